package engine

import "github.com/pgspecialize/specialize/runtime/internal/operators/materialize"

// RowStore is one worker's part in a Materialize.
type RowStore = materialize.Store

// Materialize keeps records of type R, to be read any number of times.
type Materialize[R any] struct{ op materialize.Operator }

// Start readies the operator.
func (m *Materialize[R]) Start(r *Run) {
	m.op.Layout = layoutOf[R]()
	m.op.Start(&r.run)
}

// Part returns a worker's part.
func (m *Materialize[R]) Part(w *Worker) *RowStore { return m.op.Store(w) }

// Run runs fill, which adds the records, and then read, which may call Each and InOrder.
func (m *Materialize[R]) Run(fill, read func()) { m.op.Run(fill, read) }

// Each passes every record to a function that start makes for a worker.
func (m *Materialize[R]) Each(r *Run, step string, start func(*Worker) func(*R)) {
	m.op.Each(&r.run, step, retyped[func(*Worker) visitor](start))
}

// InOrder passes the records, which one goroutine added, to visit in that order.
func (m *Materialize[R]) InOrder(r *Run, visit func(*R)) {
	m.op.InOrder(&r.run, retyped[visitor](visit))
}
