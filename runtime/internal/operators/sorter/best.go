package sorter

import (
	"math/bits"
	"slices"
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/base/memory"
	"github.com/pgspecialize/specialize/runtime/internal/operators/record"
)

const (
	// maxBest is the most records of a group that are worth keeping track of.
	maxBest = 1 << 16
	// maxBestBytes bounds the table: far beyond the cache, looking costs more than sorting.
	maxBestBytes = 32 << 20
	firstWords   = 1 << 10
	// maxParked is enough records to keep the processor's loads in flight.
	maxParked = 64
)

// bestOfGroups is a hash table of each group's best records so far. It only serves
// to drop records early, so it may lack any group, and be forgotten at any time.
type bestOfGroups struct {
	keep         int // records of each group, or zero for all
	ties         bool
	words        memory.Array[memory.Address]
	cells, taken int
}

// cell is a word of a hash's high half above a count, and then the addresses of that
// many records. Once there are enough of them they are a heap, with the worst on top.
type cell []memory.Address

func (c cell) count() int { return int(uint32(c[0])) }

// parked is the records that wait to be looked up, so that their cache misses overlap.
type parked struct {
	arena   record.Arena
	count   int
	hashes  [maxParked]uint64
	records [maxParked]unsafe.Pointer
	loaded  memory.Address // keeps the early loads from being optimised away
}

func (t *bestOfGroups) forget(account *memory.Account) {
	t.words.Free(account)
	t.cells, t.taken = 0, 0
}

func (t *bestOfGroups) home(hash uint64) int { return int(hash >> 32 * uint64(t.cells) >> 32) }

// find returns the cell of a hash, or the empty one where it belongs.
func (t *bestOfGroups) find(hash uint64) cell {
	width := t.keep + 1
	for i := t.home(hash); ; i = (i + 1) & (t.cells - 1) {
		if c := t.words.Items[i*width:][:width]; c[0] == 0 || uint64(c[0])>>32 == hash>>32 {
			return c
		}
	}
}

// growBest makes room for another group, and reports whether it could.
func (d *Dealer) growBest() bool {
	old, width := d.best, d.best.keep+1
	cells := max(2*old.cells, 1<<bits.Len(uint(firstWords/width)), 2)
	if size := 8 * cells * width; size > min(d.limit/4, maxBestBytes) || d.account.Held+d.account.Rounded(size) > d.limit {
		return false
	}
	d.best.words, d.best.cells = memory.NewArray[memory.Address](&d.account, cells*width), cells
	for words := old.words.Items; len(words) > 0; words = words[width:] {
		if words[0] != 0 {
			copy(d.best.find(uint64(words[0])), words[:width])
		}
	}
	old.words.Free(&d.account)
	return true
}

// Trim says that only the first n records of each group will be read, and with ties
// those equal to the last of them. Once there are many, most of the rest are dropped as they come.
func (d *Dealer) Trim(n int64, ties bool) {
	if d.count >= maxLikeServer && n <= maxBest {
		d.best.keep, d.best.ties = int(max(n, 1)), ties
	}
}

func (d *Dealer) park(hash uint64, size int) unsafe.Pointer {
	p := &d.parked
	if p.count == maxParked || !p.arena.Fits(size) {
		d.sift()
	}
	rec := p.arena.Alloc(&d.account, size)
	p.hashes[p.count], p.records[p.count] = hash, rec
	p.count++
	return rec
}

// sift deals those of the parked records that may be among the best.
func (d *Dealer) sift() {
	p := &d.parked
	if d.best.cells > 0 {
		p.loaded += d.best.preload(p.hashes[:p.count], d.op.Layout.Size)
	}
	for i, rec := range p.records[:p.count] {
		d.consider(p.hashes[i], rec)
	}
	p.count = 0
	p.arena.Reset(&d.account)
}

// preload reads the cells of some hashes, and then their worst records. No load in a loop waits for the one before it.
func (t *bestOfGroups) preload(hashes []uint64, size int) (sum memory.Address) {
	for _, hash := range hashes {
		sum += t.words.Items[t.home(hash)*(t.keep+1)]
	}
	var cells [maxParked]cell
	for i, hash := range hashes {
		cells[i] = t.find(hash)
	}
	for _, c := range cells[:len(hashes)] {
		for _, rec := range c[1:min(len(c), 4)] { // the worst, and those that may take its place
			if rec != 0 {
				// Both ends, since a record often lies across two cache lines.
				sum += *(*memory.Address)(rec.Pointer()) + *(*memory.Address)(unsafe.Add(rec.Pointer(), size-8))
			}
		}
	}
	return sum
}

func (d *Dealer) consider(hash uint64, rec unsafe.Pointer) {
	t, bytes := &d.best, d.op.Layout.Bytes(rec)
	if !d.buckets.Arena(hash).Fits(len(bytes)) {
		d.makeRoom(len(bytes)) // first, since it may forget the table
	}
	deal := func() memory.Address {
		d.count++
		return memory.AddressOf(d.buckets.Append(d.buckets.Index(hash), bytes))
	}
	c := d.cellFor(hash)
	if c == nil {
		deal()
		return
	}
	heap, count := c[1:], c.count()
	if count == 0 {
		c[0], c[1] = memory.Address(hash>>32<<32|1), deal()
		t.taken++
		return
	}
	switch order, key := d.op.Compare(rec, heap[0].Pointer()); {
	case order != 0 && key < d.op.GroupKeys: // another group with the same hash
		deal()
	case count < len(heap):
		heap[count] = deal()
		c[0]++
		if count+1 == len(heap) {
			heapify(heap, d.isWorse)
		}
	case order == 0 && t.ties:
		deal()
	case order < 0:
		// Reusing the room of the record that leaves keeps input in the worst order from piling up.
		if room := d.op.Layout.Bytes(heap[0].Pointer()); len(room) == len(bytes) && !d.staysTied(heap) {
			copy(room, bytes)
		} else {
			heap[0] = deal()
		}
		siftDown(heap, 0, d.isWorse)
	}
}

// cellFor returns the cell of a hash, or nil if it has none and the table is full.
func (d *Dealer) cellFor(hash uint64) cell {
	t := &d.best
	if t.cells > 0 {
		if c := t.find(hash); c[0] != 0 || 4*(t.taken+1) <= 3*t.cells {
			return c
		}
	}
	if !d.growBest() {
		return nil
	}
	return t.find(hash)
}

func (d *Dealer) isWorse(a, b *memory.Address) bool { return d.op.order(a.Pointer(), b.Pointer()) > 0 }

// staysTied reports whether a heap's worst record is wanted even once a better one has come.
func (d *Dealer) staysTied(heap []memory.Address) bool {
	return d.best.ties && slices.ContainsFunc(heap[1:min(len(heap), 3)], func(next memory.Address) bool { return !d.isWorse(&heap[0], &next) })
}
