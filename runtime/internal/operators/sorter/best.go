package sorter

import (
	"math/bits"
	"slices"

	"github.com/pgspecialize/specialize/runtime/internal/base/memory"
	"github.com/pgspecialize/specialize/runtime/internal/operators/record"
)

const (
	// maxBest is the most records of a group that are worth keeping track of.
	maxBest = 1 << 16
	// maxBestBytes bounds the table: far beyond the cache, looking costs more than sorting.
	maxBestBytes = 32 << 20
	firstCells   = 1 << 10
)

// bestOfGroups is a hash table of each group's best records so far. It only serves
// to drop records early, so it may lack any group, and be forgotten at any time.
//
// A cell is a word of the hash's high half above a count, and then the addresses of that
// many records. Once there are enough of them they are a heap, with the worst on top.
type bestOfGroups struct {
	words        memory.Array[memory.Address]
	cells, taken int
}

func (t *bestOfGroups) forget(account *memory.Account) {
	t.words.Free(account)
	t.cells, t.taken = 0, 0
}

// find returns the cell of a hash, or the empty one where it belongs.
func (t *bestOfGroups) find(hash uint64, width int) []memory.Address {
	at, _ := bits.Mul64(hash>>32<<32, uint64(t.cells))
	for i := int(at); ; i = (i + 1) & (t.cells - 1) {
		if cell := t.words.Items[i*width:][:width]; cell[0] == 0 || uint64(cell[0])>>32 == hash>>32 {
			return cell
		}
	}
}

// growBest makes room for another group, and reports whether it could.
func (d *Dealer) growBest(width int) bool {
	old := d.best
	cells := max(2*old.cells, 1<<bits.Len(uint(firstCells/width)), 2)
	if size := 8 * cells * width; size > min(d.limit/4, maxBestBytes) || d.account.Held+d.account.Rounded(size) > d.limit {
		return false
	}
	d.best.words, d.best.cells = memory.NewArray[memory.Address](&d.account, cells*width), cells
	for words := old.words.Items; len(words) > 0; words = words[width:] {
		if words[0] != 0 {
			copy(d.best.find(uint64(words[0]), width), words[:width])
		}
	}
	old.words.Free(&d.account)
	return true
}

// Trim says that only the first n records of each group will be read, and with
// ties those equal to the last of them. It drops what it can of the rest.
func (d *Dealer) Trim(n int64, ties bool) {
	if n <= 0 {
		d.dropLast()
		return
	}
	t, width := &d.best, int(n)+1
	if n > maxBest || t.cells == 0 && !d.growBest(width) {
		return
	}
	cell := t.find(d.hash, width)
	heap, count := cell[1:], int(uint32(cell[0]))
	if count == 0 {
		if 4*(t.taken+1) > 3*t.cells {
			if !d.growBest(width) {
				return
			}
			cell = t.find(d.hash, width)
		}
		cell[0], cell[1] = memory.Address(d.hash>>32<<32|1), memory.AddressOf(d.last)
		t.taken++
		return
	}
	switch order, key := d.op.Compare(d.last, heap[0].Pointer()); {
	case order != 0 && key < d.op.GroupKeys: // another group with the same hash
	case count < len(heap):
		heap[count] = memory.AddressOf(d.last)
		if cell[0]++; count+1 == len(heap) {
			heapify(heap, d.isWorse)
		}
	case order < 0:
		d.replaceWorst(heap, ties)
	case order > 0 || !ties:
		d.dropLast()
	}
}

func (d *Dealer) isWorse(a, b *memory.Address) bool { return d.op.order(a.Pointer(), b.Pointer()) > 0 }

func (d *Dealer) dropLast() {
	d.buckets.Arena(d.hash).Undo(d.op.Layout.SizeOf(d.last))
	d.count--
}

// replaceWorst puts the last record in a heap. If it can, it moves it to the room of
// the one that leaves, so that input in the worst order does not all pile up.
func (d *Dealer) replaceWorst(heap []memory.Address, ties bool) {
	worst, size := heap[0], d.op.Layout.SizeOf(d.last)
	stillTied := ties && slices.ContainsFunc(heap[1:min(len(heap), 3)], func(next memory.Address) bool { return !d.isWorse(&worst, &next) })
	if stillTied || size != d.op.Layout.SizeOf(worst.Pointer()) {
		heap[0] = memory.AddressOf(d.last)
	} else {
		copy(record.Bytes(worst.Pointer(), size), record.Bytes(d.last, size))
		d.dropLast()
	}
	siftDown(heap, 0, d.isWorse)
}
