package agg

import (
	"slices"
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/base/hashing"
	"github.com/pgspecialize/specialize/runtime/internal/base/memory"
	"github.com/pgspecialize/specialize/runtime/internal/operators/record"
	"github.com/pgspecialize/specialize/runtime/internal/operators/spill"
)

const (
	// probeWindow is how many lookups it takes to judge a closed table.
	probeWindow = 4096
	// compactFrom is the size at which partitions are first checked for repeats.
	compactFrom = 16 << 20
)

// overflow is the state of a table that has been closed at least once.
type overflow struct {
	parts    *spill.Partitions
	diverted int // entries that the partitions have received
	sketch   *hashing.Sketch

	// shared is whether some group may have entries in the table and in the partitions.
	shared bool
	// filledWell is whether most lookups succeeded while the table was open.
	filledWell bool
	// heldAtOpen is what the partitions held when the table last opened.
	heldAtOpen     int
	windowDiverted int
	compactAt      int
}

func (t *Table) close() {
	t.check()
	if t.parts == nil {
		t.parts = spill.NewPartitions(&t.op.Layout, &t.account, &t.op.grant.Files, t.limits.shift, t.limits.fanout)
		t.sketch, t.compactAt = new(hashing.Sketch), compactFrom
	}
	t.closed, t.filledWell = true, t.lookups > 2*t.count
	t.lookups, t.windowDiverted = 0, t.diverted
}

func (t *Table) reopen() {
	t.closed, t.lookups, t.heldAtOpen = false, 0, t.account.Held
}

// scatter moves the table's own groups to the partitions.
func (t *Table) scatter() {
	// Blobs may have taken the room that was left for the partitions' first blocks.
	if t.count > 0 && t.Blobs.InUse() && t.isFull(min(t.count, t.parts.Len())*t.account.BlockSize) {
		t.spill()
		return
	}
	entries := t.entries
	t.entries = record.Arena{}
	t.forgetMoved()
	entries.Drain(&t.account, func(block []byte) {
		t.op.Layout.Each(block[record.BlockHeader:], func(entry unsafe.Pointer) {
			hash, bytes := t.op.Hash(entry), t.op.Layout.Bytes(entry)
			t.sketch.Add(hash)
			if !t.parts.Arena(hash).Fits(len(bytes)) && t.isFull(len(bytes)) {
				t.spillPartitions()
			}
			copy(record.Bytes(t.parts.Alloc(hash, len(bytes)), len(bytes)), bytes)
		})
	})
}

// forgetMoved empties a table whose groups now belong to the partitions.
func (t *Table) forgetMoved() {
	t.diverted += t.count
	t.dropEntries()
	t.resize(0)
	t.shared = true
}

func (t *Table) isFull(size int) bool {
	return t.account.Held+t.account.Rounded(record.BlockHeader+size) > t.limits.total
}

// divertSlowly is Insert for a closed table whose partition needs a new block.
// That is seldom enough to reconsider how the table is being used.
func (t *Table) divertSlowly(hash uint64, size int) unsafe.Pointer {
	t.op.noteSize(size)
	if t.count > 0 && t.lookups >= probeWindow {
		if missed := t.diverted - t.windowDiverted; 4*missed > 3*t.lookups {
			t.scatter()
			// Keys that come in runs fill a table well and then never return.
			if t.filledWell && !t.op.OrderMatters {
				t.reopen()
				return t.Insert(t.freeSlot(hash), hash, size)
			}
		}
		t.lookups, t.windowDiverted = 0, t.diverted
	}
	if full := t.isFull(size); full || t.account.Held > t.compactAt {
		t.compactIfRepetitive(full)
	}
	if t.isFull(size) {
		t.spill()
	}
	return t.parts.Alloc(hash, size)
}

// spill empties the memory. Blobs can be freed only all at once, so if there
// are any, the table's own groups go too.
func (t *Table) spill() {
	if !t.Blobs.InUse() {
		t.parts.Spill()
		return
	}
	// The slots are done with, so they list the entries in order of partition.
	const addressBits = 64 - tagBits
	listed := unsafe.Slice((*uint64)(t.slots), t.mask+1)[:0]
	t.entries.Each(&t.op.Layout, func(entry unsafe.Pointer) {
		hash := t.op.Hash(entry)
		t.sketch.Add(hash)
		listed = append(listed, uint64(t.parts.Index(hash))<<addressBits|uint64(memory.AddressOf(entry)))
	})
	slices.Sort(listed)
	t.parts.SpillFlat(func(i int, write func(unsafe.Pointer)) {
		for ; len(listed) > 0 && listed[0]>>addressBits == uint64(i); listed = listed[1:] {
			write(memory.Address(listed[0] % (1 << addressBits)).Pointer())
		}
	})
	t.forgetMoved()
	t.Blobs.Free()
}

// spillPartitions leaves the table's own groups, and all blobs, in memory.
func (t *Table) spillPartitions() {
	if t.Blobs.InUse() {
		t.parts.SpillFlat(func(int, func(unsafe.Pointer)) {})
	} else {
		t.parts.Spill()
	}
}

// Settle is called after an update that may have grown a blob.
func (t *Table) Settle() {
	if t.account.Held > t.limits.total {
		t.evict()
	}
}

func (t *Table) evict() {
	// A lone group has nowhere to go: it grows until the budget itself is spent.
	if !t.Blobs.InUse() || (t.count <= 1 && t.diverted == 0) || t.limits.shift >= spill.UsableBits {
		return
	}
	t.last = 0
	t.close()
	t.spill()
	t.reopen()
}

// compactIfRepetitive merges each partition in place if its keys repeat, so
// that memory follows the number of groups and not the number of rows.
func (t *Table) compactIfRepetitive(full bool) {
	repeats := 4
	if full {
		repeats = 2
	}
	// Blobs are copied, and grow as they merge, before the old ones can be freed.
	room := t.limits.total - t.account.Held + t.limits.compaction/8
	if t.limits.compaction > 0 && t.diverted > repeats*t.sketch.Estimate() && blobCopies*t.Blobs.Held() <= room {
		t.compact()
	}
	t.compactAt = max(compactFrom, t.account.Held*5/4)
}

func (t *Table) compact() {
	layout, old := &t.op.Layout, t.Blobs
	t.Blobs, t.diverted = record.NewBlobs(&t.account), 0
	t.entries.Each(layout, func(entry unsafe.Pointer) { t.Blobs.Adopt(layout, entry) })
	w := t.op.run.NewWorker(0)
	w.Aside = true
	m := t.op.newMerger(t.op.run, w, nil)
	limits := t.op.mergeLimits(t.limits.compaction, t.parts.NextShift(), t.sketch.Estimate()/t.parts.Len())
	for i := range t.parts.Len() {
		m.emit = func(entry unsafe.Pointer) {
			t.diverted++
			t.Blobs.Adopt(layout, t.parts.Append(i, layout.Bytes(entry)))
		}
		m.merge(0, limits, func(_ *Table, visit spill.BlockVisitor) { t.parts.DrainMemory(i, &t.account, visit) })
	}
	m.release()
	old.Free()
	t.lookups, t.windowDiverted = 0, t.diverted
}
