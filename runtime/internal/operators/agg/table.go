// Package agg groups rows within a memory limit.
//
// Generated code knows what a group's key and states mean; this package knows
// where groups live. Its one primitive is Insert, which returns a zeroed entry
// for a key that the probe did not find. The zero state is the empty group, and
// any two entries with one key can be merged, so Insert is free to put the entry
// wherever is best:
//
//   - An open table keeps it, and later probes find it.
//   - A table that has outgrown the cache or its memory is closed. Its groups go
//     on being found, but new entries go to hash partitions, one for each row.
//   - If few probes of a closed table succeed, its groups move to the partitions
//     too. That is radix partitioning: every probe fails at once.
//
// Partitions spill when memory is full. At the end each is merged in a table of
// its own, which may overflow in the same way, by further bits of the hash.
package agg

import (
	"math/bits"
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/base/memory"
	"github.com/pgspecialize/specialize/runtime/internal/operators/record"
	"github.com/pgspecialize/specialize/runtime/internal/operators/spill"
)

// A slot is zero, or an entry's address above 16 bits of its hash. Probing is
// linear from the hash's top bits, and at most half of the slots are used.
const (
	tagBits   = 16
	tagShift  = 24
	slotSize  = 8
	tinySlots = 16
)

func slotFor(entry unsafe.Pointer, hash uint64) uint64 {
	return uint64(memory.AddressOf(entry))<<tagBits | uint64(uint16(hash>>tagShift))
}

// Table holds one worker's groups.
type Table struct {
	slots       unsafe.Pointer
	mask, shift uint64
	lookups     int
	preloaded   uint64 // keeps Preload from being optimised away
	shortcuts

	entries       record.Arena
	count, growAt int
	closed        bool
	overflow

	// Blobs holds the growing states of the entries.
	Blobs   record.Blobs
	account memory.Account
	op      *Operator
	limits  limits
	slotMem memory.Array[uint64]
	tiny    [tinySlots]uint64 // the first slots, and the empty ones that no probe finds anything in
	_       [64]byte          // keeps the next worker's counters off this cache line
}

func (o *Operator) newTable() *Table {
	t := &Table{op: o, account: o.grant.NewAccount()}
	t.Blobs = record.NewBlobs(&t.account)
	t.useSlots(t.tiny[:])
	t.growAt = 0 // the first Insert sets the limits
	return t
}

func (t *Table) useSlots(slots []uint64) {
	t.slots, t.mask = unsafe.Pointer(&slots[0]), uint64(len(slots)-1)
	t.shift, t.growAt = uint64(bits.LeadingZeros64(t.mask)), len(slots)/2
}

func (t *Table) slot(at uint64) *uint64 { return (*uint64)(unsafe.Add(t.slots, at&t.mask*slotSize)) }

// Start returns where the probe for a hash begins.
func (t *Table) Start(hash uint64) uint64 {
	t.lookups++
	return hash >> (t.shift & 63)
}

// Preload brings the first slot of a coming probe into the cache.
func (t *Table) Preload(hash uint64) {
	t.preloaded += *(*uint64)(unsafe.Add(t.slots, hash>>(t.shift&63)*slotSize))
}

// Next returns the next entry that may have this hash and where to go on from,
// or nil and where to Insert.
func (t *Table) Next(at, hash uint64) (unsafe.Pointer, uint64) {
	for {
		slot := *(*uint64)(unsafe.Add(t.slots, at&t.mask*slotSize))
		if slot == 0 {
			return nil, at
		}
		at++
		if uint16(slot) == uint16(hash>>tagShift) {
			return memory.Address(slot >> tagBits).Pointer(), at
		}
	}
}

// Insert returns room for a new entry, valid until the next Insert or Settle.
func (t *Table) Insert(at, hash uint64, size int) unsafe.Pointer {
	if t.closed {
		t.diverted++
		t.sketch.Add(hash)
		if arena := t.parts.Arena(hash); arena.Fits(size) {
			entry := arena.Bump(size)
			memory.PrefetchAhead(memory.AddressOf(entry), size)
			return entry
		}
		return t.divertSlowly(hash, size)
	}
	if t.count >= t.growAt || !t.entries.Fits(size) {
		if !t.makeRoom(size) {
			return t.Insert(0, hash, size)
		}
		at = t.freeSlot(hash)
	}
	entry := t.entries.Bump(size)
	*t.slot(at) = slotFor(entry, hash)
	t.count++
	return entry
}

func (t *Table) freeSlot(hash uint64) uint64 {
	at := hash >> (t.shift & 63)
	for *t.slot(at) != 0 {
		at++
	}
	return at
}

// makeRoom readies an open table for one more entry, or closes it.
func (t *Table) makeRoom(size int) bool {
	if t.limits.total == 0 {
		t.begin(t.op.scanLimits())
		if t.closed {
			return false
		}
	}
	t.op.noteSize(size)
	if t.op.stream != nil {
		t.endStreamedGroup()
	}
	slots, need := int(t.mask+1), t.account.Held
	if t.count >= t.growAt {
		need += slots * slotSize
	}
	if !t.entries.Fits(size) {
		need += t.account.Rounded(record.BlockHeader + size)
	}
	// The first entry always fits, so that every pass finishes some group.
	if t.count > 0 && t.limits.shift < spill.UsableBits && need-t.heldAtOpen > t.limits.table {
		t.close()
		return false
	}
	if t.parts != nil && need > t.limits.total {
		before := t.account.Held
		t.spillPartitions()
		t.heldAtOpen -= before - t.account.Held
	}
	if t.count >= t.growAt {
		t.check()
		t.resize(2 * slots)
	}
	if !t.entries.Fits(size) {
		t.entries.Grow(&t.account, size)
	}
	return true
}

// begin sets up an empty table.
func (t *Table) begin(l limits) {
	t.limits = l
	if l.cells > 0 && l.cells*slotSize <= l.table/4 {
		t.cells = memory.NewArray[memory.Address](&t.account, l.cells)
	}
	if l.partitionAll {
		t.close()
		t.scatter()
		return
	}
	// Slots take 16 to 32 bytes a group, so they may have a good part of the room.
	slots := min(1<<bits.Len(uint(2*l.groups)), 1<<(bits.Len(uint(l.table*2/3/slotSize))-1))
	t.resize(max(slots, tinySlots))
}

// resize rebuilds the slots from the entries, so old and new never coexist.
func (t *Table) resize(n int) {
	if n == len(t.slotMem.Items) {
		clear(t.slotMem.Items)
	} else {
		t.slotMem.Free(&t.account)
	}
	switch {
	case n <= tinySlots:
		t.tiny = [tinySlots]uint64{}
		t.useSlots(t.tiny[:])
	case t.slotMem.Items == nil:
		t.slotMem = memory.NewArray[uint64](&t.account, n)
		fallthrough
	default:
		t.useSlots(t.slotMem.Items)
	}
	t.entries.Each(&t.op.Layout, func(entry unsafe.Pointer) {
		hash := t.op.Hash(entry)
		*t.slot(t.freeSlot(hash)) = slotFor(entry, hash)
	})
}

// dropEntries forgets the table's own groups.
func (t *Table) dropEntries() {
	t.entries.Free(&t.account)
	t.count, t.last = 0, 0
	clear(t.cells.Items)
}

// release frees everything.
func (t *Table) release() {
	t.dropEntries()
	t.resize(0)
	t.cells.Free(&t.account)
	t.Blobs.Free()
	if t.parts != nil {
		t.parts.Close()
	}
	// Whoever drained the partitions did not credit this account.
	t.overflow, t.closed, t.account.Held = overflow{}, false, 0
}
