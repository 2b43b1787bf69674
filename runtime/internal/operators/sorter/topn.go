package sorter

import (
	"cmp"
	"slices"

	"github.com/pgspecialize/specialize/runtime/internal/base/memory"
	"github.com/pgspecialize/specialize/runtime/internal/operators/record"
)

// topN is a heap of the best records so far, with the worst of them on top.
// A record that it lets go stays in the arena until the next compaction, and
// would sort after the bound, so the heap can be given up at any time.
type topN struct {
	heap      memory.Array[entry]
	size      int
	compactAt int
}

func (t *topN) stop(account *memory.Account) { t.heap.Free(account) }

func (b *Buffer) startTop() {
	if n := b.op.bound; n > 0 && n <= int64(b.limit/8/entrySize) && n <= 1<<20 {
		b.top = topN{heap: memory.NewArray[entry](&b.account, int(n))}
	}
}

// worseFirst is the order of the heap.
func (b *Buffer) worseFirst() func(x, y *entry) bool {
	order := radixSort{op: b.op, blocks: b.records.Blocks()}
	return func(x, y *entry) bool { return order.compare(*x, *y) > 0 }
}

// Trim drops the record just added if it cannot be within the bound.
func (b *Buffer) Trim() {
	heap := b.top.heap.Items
	if heap == nil {
		return
	}
	prefix := b.op.Prefix(b.last, 0)
	if b.top.size == len(heap) && (prefix > heap[0].prefix ||
		prefix == heap[0].prefix && b.op.order(b.last, recordAt(b.records.Blocks(), heap[0])) >= 0) {
		b.records.Undo(b.op.Layout.SizeOf(b.last))
		b.count--
		return
	}
	b.keepLast(prefix)
}

func (b *Buffer) keepLast(prefix uint64) {
	heap, blocks := b.top.heap.Items, b.records.Blocks()
	added := entry{prefix, placeOf(blocks, len(blocks)-1, b.last)}
	if b.top.size == len(heap) {
		heap[0] = added
		siftDown(heap, 0, b.worseFirst())
		return
	}
	heap[b.top.size] = added
	b.top.size++
	if b.top.size == len(heap) {
		heapify(heap, b.worseFirst())
	}
}

// compactTop frees the records that the heap has let go, or gives the heap up
// if those that it keeps need much of the memory.
func (b *Buffer) compactTop() {
	heap := b.top.heap.Items
	if heap == nil || b.account.Held < min(b.top.compactAt, b.limit/3) {
		return
	}
	if b.top.size == len(heap) && b.account.Held <= b.limit/2 {
		slices.SortFunc(heap, func(x, y entry) int { return cmp.Compare(x.place, y.place) })
		old := b.records
		b.records, b.count = record.Arena{}, len(heap)
		for i, e := range heap {
			rec := b.records.Append(&b.account, b.op.Layout.Bytes(recordAt(old.Blocks(), e)))
			blocks := b.records.Blocks()
			heap[i].place = placeOf(blocks, len(blocks)-1, rec)
		}
		old.Free(&b.account)
		heapify(heap, b.worseFirst())
	}
	b.top.compactAt = 2 * b.account.Held
	if b.account.Held > b.limit/4 {
		b.top.stop(&b.account)
	}
}
