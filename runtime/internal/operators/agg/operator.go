package agg

import (
	"sync/atomic"
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/base/hashing"
	"github.com/pgspecialize/specialize/runtime/internal/operators/exec"
	"github.com/pgspecialize/specialize/runtime/internal/operators/record"
	"github.com/pgspecialize/specialize/runtime/internal/operators/spill"
)

// Strategy says when a table gives way to partitions.
type Strategy uint8

// The strategies.
const (
	Adaptive Strategy = iota // once it outgrows the cache
	Hash                     // only once it outgrows its memory
	Radix                    // from the first row
)

// serialMergeGroups is the most groups that one goroutine merges sooner than
// several could partition them.
const serialMergeGroups = 1 << 15

// Config describes one aggregation.
type Config struct {
	Step     string
	Strategy Strategy
	Groups   int // how many to size the table for at first
	Cells    int // the size of the array for small keys
	// OrderMatters is set if states round, so that a lone worker must add each
	// group's rows one by one.
	OrderMatters bool
	// Small is set if there is one group, of bounded size, so that the rest of
	// its share of the memory can go to other operators.
	Small bool
	// Bets is set if the shortcuts to groups rest on a guess, whose failures are to be reported.
	Bets bool
}

// Operator is one aggregation, over all workers.
type Operator struct {
	Config
	Layout record.Layout
	Hash   func(entry unsafe.Pointer) uint64
	// NewMerge returns the function that merges a few entries into a table.
	NewMerge func(*exec.Worker) func(*Table, []unsafe.Pointer)

	run    *exec.Run
	grant  *exec.Grant
	tables []*Table
	stream func(unsafe.Pointer)
	// largest is about the size of the largest entry.
	largest atomic.Int64
}

// Start readies an operator whose exported fields are set.
func (o *Operator) Start(r *exec.Run) {
	o.run, o.grant = r, r.NewGrant()
	if o.Small {
		o.grant.Keep(r.Sizes.Workers * (spareBlocks + 1) * r.Sizes.Block)
	}
	o.tables = make([]*Table, r.Sizes.Workers)
	for i := range o.tables {
		o.tables[i] = o.newTable()
	}
}

// Table returns a worker's table.
func (o *Operator) Table(w *exec.Worker) *Table { return o.tables[w.ID] }

// Each merges the workers' groups, and passes each one to a function that
// start makes for a worker. It frees the operator.
func (o *Operator) Each(r *exec.Run, start func(*exec.Worker) func(unsafe.Pointer)) {
	defer o.grant.Release()
	if o.Bets {
		for _, t := range o.tables {
			exec.BetOf(r, o.Step, "rows").Lose(t.losses())
		}
	}
	tables := o.mergeIfSmall(r)
	if len(tables) == 1 && tables[0].parts == nil {
		tables[0].slotMem.Free(&tables[0].account)
		o.grant.Keep(tables[0].account.Held)
		r.Groups.Add(int64(tables[0].count))
		blocks := tables[0].entries.Blocks()
		// One piece is enough for few groups, and keeps them in order of arrival.
		pieces := 1 + tables[0].count/serialMergeGroups
		r.Divide(o.Step, pieces, func(_ *exec.Run, w *exec.Worker) func(int) {
			emit := start(w)
			return func(piece int) {
				for _, block := range blocks[piece*len(blocks)/pieces : (piece+1)*len(blocks)/pieces] {
					o.Layout.Each(block[record.BlockHeader:], emit)
				}
			}
		})
	} else if len(tables) > 0 {
		o.mergePartitions(r, tables, start)
	}
}

// mergeIfSmall returns the tables that hold groups, as one if there are few.
func (o *Operator) mergeIfSmall(r *exec.Run) []*Table {
	var used []*Table
	groups, small := 0, true
	for _, t := range o.tables {
		t.check()
		if t.count > 0 || t.parts != nil {
			used = append(used, t)
			groups += t.count
			small = small && t.parts == nil
		}
	}
	if len(used) < 2 || !small || groups > serialMergeGroups {
		return used
	}
	m := o.newMerger(r, r.NewWorker(0), nil)
	for _, t := range used[1:] {
		for _, block := range t.entries.Blocks() {
			m.addBlock(used[0], block, false)
		}
		t.release()
	}
	return used[:1]
}

func (o *Operator) mergePartitions(r *exec.Run, tables []*Table, start func(*exec.Worker) func(unsafe.Pointer)) {
	share := o.grant.PerWorker()
	narrowFanout(tables, share)
	r.Parallel(o.Step, len(tables), func(_ *exec.Run, w *exec.Worker) {
		t := tables[w.ID]
		t.close()
		t.scatter()
		t.leaveRoomToMerge(share)
	})
	var all hashing.Sketch
	held := 0
	for _, t := range tables {
		all.Union(t.sketch)
		held = max(held, t.account.Held)
	}
	first := tables[0].parts
	groups := all.Estimate() / first.Len()
	o.grant.Shrink(held + o.roomToMerge(tables, groups))
	limits := o.mergeLimits(o.grant.PerWorker()-held, first.NextShift(), groups)
	mergers := make([]*merger, r.Sizes.Workers)
	r.Divide(o.Step, first.Len(), func(r *exec.Run, w *exec.Worker) func(int) {
		m := o.newMerger(r, w, start(w))
		mergers[w.ID] = m
		return func(i int) {
			m.merge(0, limits, func(into *Table, visit spill.BlockVisitor) {
				for _, t := range tables {
					t.parts.DrainBlocks(i, &into.account, visit)
				}
			})
		}
	})
	for _, m := range mergers {
		if m != nil {
			r.Groups.Add(int64(m.emitted))
		}
	}
}

// roomToMerge returns the memory in which a partition of about this many groups is merged in one pass.
func (o *Operator) roomToMerge(tables []*Table, groups int) int {
	entries, bytes := 1, 0
	for _, t := range tables {
		entries, bytes = entries+t.diverted, bytes+t.account.Held+t.parts.BytesOnDisk()
	}
	entry := max(bytes/entries, o.Layout.Size)
	if len(o.Layout.Blobs) > 0 { // they grow as they merge
		entry = blobCopies * bytes / max(groups*tables[0].parts.Len(), 1)
	}
	return groups*(entry+4*slotSize)*5/4 + leastMergeBlocks*o.run.Sizes.Block + copiesInMerge*int(o.largest.Load())
}

// narrowFanout has tables that never overflowed make no more partitions than
// their size calls for, since each takes a block from every worker.
func narrowFanout(tables []*Table, share int) {
	held := 0
	for _, t := range tables {
		held += t.account.Held
		if t.parts != nil || share < roomy {
			return
		}
	}
	for _, t := range tables {
		t.limits.fanout = min(t.limits.fanout, spill.Fanout(held, bytesPerPartition))
	}
}

// leaveRoomToMerge spills the partitions unless they leave enough of total.
func (t *Table) leaveRoomToMerge(total int) {
	t.cells.Free(&t.account)
	need := max(total/8, leastMergeBlocks*t.account.BlockSize) + copiesInMerge*int(t.op.largest.Load())
	need += min(blobCopies*t.Blobs.Held(), total/2)
	if t.parts.Spilled() || total-t.account.Held < need {
		t.spill()
	}
}

// Stream aggregates rows that input adds on one goroutine, each group's
// together. Only the current group is kept: a new key sends it to emit.
func (o *Operator) Stream(r *exec.Run, input func(), emit func(unsafe.Pointer)) {
	defer o.grant.Release()
	o.stream = func(entry unsafe.Pointer) {
		r.Groups.Add(1)
		emit(entry)
	}
	input()
	o.tables[0].endStreamedGroup()
}

func (t *Table) endStreamedGroup() {
	t.entries.Each(&t.op.Layout, t.op.stream)
	t.entries.Reset(&t.account)
	t.Blobs.Free()
	t.tiny, t.count, t.growAt = [tinySlots]uint64{}, 0, 1
}

// noteSize is told of each entry that needs a new block.
func (o *Operator) noteSize(size int) {
	for old := o.largest.Load(); int64(size) > old && !o.largest.CompareAndSwap(old, int64(size)); {
		old = o.largest.Load()
	}
}
