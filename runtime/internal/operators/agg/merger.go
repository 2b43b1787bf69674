package agg

import (
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/operators/exec"
	"github.com/pgspecialize/specialize/runtime/internal/operators/record"
	"github.com/pgspecialize/specialize/runtime/internal/operators/spill"
)

// batchSize is how many entries have their cache misses overlap.
const batchSize = 64

// merger is one worker's recursion through partitions.
type merger struct {
	op      *Operator
	run     *exec.Run
	add     func(*Table, []unsafe.Pointer)
	batch   [batchSize]unsafe.Pointer
	emit    func(unsafe.Pointer)
	emitted int
	tables  []*Table // one for each depth, kept for their slots
}

func (o *Operator) newMerger(r *exec.Run, w *exec.Worker, emit func(unsafe.Pointer)) *merger {
	return &merger{op: o, run: r, add: o.NewMerge(w), emit: emit}
}

// merge emits one entry for each key among those that feed visits.
func (m *merger) merge(depth int, l limits, feed func(into *Table, visit spill.BlockVisitor)) {
	m.run.Check()
	if depth == len(m.tables) {
		m.tables = append(m.tables, m.op.newTable())
	}
	t := m.tables[depth]
	t.begin(l)
	feed(t, func(block []byte, flat bool) { m.addBlock(t, block, flat) })
	t.check()
	if t.shared {
		t.scatter()
	}
	m.emitted += t.count
	t.entries.Each(&m.op.Layout, m.emit)
	t.dropEntries()
	if t.parts == nil {
		t.Blobs.Free()
		return
	}
	t.resize(0)
	total := l.total + spareBlocks*t.account.BlockSize
	t.leaveRoomToMerge(total)
	m.mergeEach(depth+1, t.parts, m.op.mergeLimits(total-t.account.Held, t.parts.NextShift(), t.sketch.Estimate()/t.parts.Len()))
	t.release()
}

// Merger returns a function that adds flattened entries, such as another process's, to a worker's table.
func (o *Operator) Merger(r *exec.Run, w *exec.Worker) func(entries []byte) {
	m := o.newMerger(r, w, nil)
	return func(entries []byte) { m.addEntries(o.Table(w), entries, true) }
}

func (m *merger) addBlock(t *Table, block []byte, flat bool) {
	m.addEntries(t, block[record.BlockHeader:], flat)
}

func (m *merger) addEntries(t *Table, rest []byte, flat bool) {
	for len(rest) > 0 {
		var entries []unsafe.Pointer
		entries, rest = m.op.Layout.List(m.batch[:], rest, flat)
		m.add(t, entries)
	}
}

func (m *merger) mergeEach(depth int, parts *spill.Partitions, l limits) {
	for i := range parts.Len() {
		m.merge(depth, l, func(into *Table, visit spill.BlockVisitor) { parts.DrainBlocks(i, &into.account, visit) })
	}
	m.tables[depth].release()
}

func (m *merger) release() {
	for _, t := range m.tables {
		t.release()
	}
}
