package agg

import (
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/exec"
	"github.com/pgspecialize/specialize/runtime/internal/spill"
)

// merger is one worker's recursion through partitions.
type merger struct {
	op      *Operator
	run     *exec.Run
	add     func(*Table, unsafe.Pointer)
	emit    func(unsafe.Pointer)
	emitted int
	tables  []*Table // one for each depth, kept for their slots
}

func (o *Operator) newMerger(r *exec.Run, w *exec.Worker, emit func(unsafe.Pointer)) *merger {
	return &merger{op: o, run: r, add: o.NewMerge(w), emit: emit}
}

// merge emits one entry for each key among those that feed visits.
func (m *merger) merge(depth int, l limits, feed func(into *Table, visit func(unsafe.Pointer))) {
	m.run.Check()
	if depth == len(m.tables) {
		m.tables = append(m.tables, m.op.newTable())
	}
	t := m.tables[depth]
	t.begin(l)
	add := m.add
	feed(t, func(entry unsafe.Pointer) { add(t, entry) })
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
	m.mergeEach(depth+1, t.parts, m.op.mergeLimits(total-t.account.Held, t.parts.NextShift(), t.sketch.estimate()/t.parts.Len()))
	t.release()
}

func (m *merger) mergeEach(depth int, parts *spill.Partitions, l limits) {
	for i := range parts.Len() {
		m.merge(depth, l, func(into *Table, visit func(unsafe.Pointer)) { parts.Drain(i, &into.account, visit) })
	}
	m.tables[depth].release()
}

func (m *merger) release() {
	for _, t := range m.tables {
		t.release()
	}
}
