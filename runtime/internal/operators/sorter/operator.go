package sorter

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/operators/exec"
	"github.com/pgspecialize/specialize/runtime/internal/operators/gather"
	"github.com/pgspecialize/specialize/runtime/internal/operators/record"
	"github.com/pgspecialize/specialize/runtime/internal/operators/spill"
)

// Operator is one sort, over all workers.
type Operator struct {
	Step   string
	Layout record.Layout
	// Compare also says which key decided, unless the records are equal.
	Compare func(a, b unsafe.Pointer) (order, key int)
	// Prefix maps one key of records to integers in the same order, or to equal ones.
	Prefix func(rec unsafe.Pointer, key int) uint64
	// LikeServer has ties among a few records come in the order that the server leaves them, not that of their arrival.
	LikeServer bool

	run     *exec.Run
	grant   *exec.Grant
	bound   int64
	buffers []*Buffer
}

// Start readies an operator whose exported fields are set.
func (o *Operator) Start(r *exec.Run) {
	o.run, o.grant, o.bound = r, r.NewGrant(), exec.Unlimited
	o.buffers = make([]*Buffer, r.Sizes.Workers)
	for i := range o.buffers {
		o.buffers[i] = &Buffer{op: o, account: o.grant.NewAccount(), file: spill.File{Files: &o.grant.Files}}
	}
}

func (o *Operator) order(a, b unsafe.Pointer) int {
	order, _ := o.Compare(a, b)
	return order
}

// Bound says, before any Add, that only the first n records will be read.
func (o *Operator) Bound(n int64) { o.bound = n }

// Buffer returns a worker's buffer.
func (o *Operator) Buffer(w *exec.Worker) *Buffer { return o.buffers[w.ID] }

// Each passes the records to consume in order, and frees the operator.
func (o *Operator) Each(r *exec.Run, consume func(unsafe.Pointer)) {
	defer o.grant.Release()
	used := o.finish(r)
	drain := func(cursors []gather.Cursor) {
		next := o.merge(cursors)
		for rec := next(); rec != nil; rec = next() {
			r.Check()
			consume(rec)
		}
	}
	if len(used) == 1 {
		drain([]gather.Cursor{used[0].sorted(r)})
		return
	}
	gather.Streams(r, o.Step, &o.Layout, len(used), func(r *exec.Run, i int) gather.Cursor { return used[i].sorted(r) }, drain)
}

// finish ends the input, and returns the buffers that have records.
func (o *Operator) finish(r *exec.Run) (used []*Buffer) {
	if o.spilled() {
		o.settleOnDisk(r)
	}
	need := 0
	for _, b := range o.buffers {
		need += b.needToFinish()
		if b.count > 0 || len(b.runs) > 0 {
			used = append(used, b)
		}
	}
	o.grant.Keep(need)
	return used
}

func (o *Operator) spilled() bool {
	return slices.ContainsFunc(o.buffers, func(b *Buffer) bool { return len(b.runs) > 0 })
}

// settleOnDisk spills the rest of a sort that has not fitted, since merging runs takes little memory.
func (o *Operator) settleOnDisk(r *exec.Run) {
	r.Parallel(o.Step, len(o.buffers), func(r *exec.Run, w *exec.Worker) {
		if b := o.buffers[w.ID]; b.count > 0 {
			b.spillRun(r)
		}
	})
	need := 0
	for _, b := range o.buffers {
		need = max(need, (len(b.runs)+1)*b.largest+spareBlocks*b.account.BlockSize)
	}
	o.grant.Shrink(need)
	for _, b := range o.buffers {
		b.limit = o.grant.PerWorker() - spareBlocks*b.account.BlockSize
	}
}

// head is the next record of one input to a merge.
type head struct {
	prefix uint64
	rec    unsafe.Pointer
	input  int
}

// merge merges sorted inputs. Of equal records, an earlier input's comes first.
func (o *Operator) merge(inputs []gather.Cursor) gather.Cursor {
	if len(inputs) == 1 {
		return inputs[0]
	}
	before := func(a, b *head) bool {
		if a.prefix != b.prefix {
			return a.prefix < b.prefix
		}
		return cmp.Or(o.order(a.rec, b.rec), a.input-b.input) < 0
	}
	var heads []head
	for i, next := range inputs {
		if rec := next(); rec != nil {
			heads = append(heads, head{o.Prefix(rec, 0), rec, i})
		}
	}
	heapify(heads, before)
	started := false
	return func() unsafe.Pointer {
		// The record last returned had to stay valid, so its input advances only now.
		if started && len(heads) > 0 {
			top := &heads[0]
			top.rec = inputs[top.input]()
			if top.rec != nil {
				top.prefix = o.Prefix(top.rec, 0)
			} else {
				*top, heads = heads[len(heads)-1], heads[:len(heads)-1]
			}
			siftDown(heads, 0, before)
		}
		started = true
		if len(heads) == 0 {
			return nil
		}
		return heads[0].rec
	}
}

// heapify and siftDown keep a binary heap. container/heap would cost two
// interface calls for each comparison.
func heapify[T any](items []T, before func(a, b *T) bool) {
	for i := len(items)/2 - 1; i >= 0; i-- {
		siftDown(items, i, before)
	}
}

func siftDown[T any](items []T, at int, before func(a, b *T) bool) {
	for child := 2*at + 1; child < len(items); at, child = child, 2*child+1 {
		if child+1 < len(items) && before(&items[child+1], &items[child]) {
			child++
		}
		if !before(&items[child], &items[at]) {
			return
		}
		items[at], items[child] = items[child], items[at]
	}
}
