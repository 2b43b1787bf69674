package engine

import (
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/operators/materialize"
)

// Recursion is a recursive query whose rows are records of type R.
type Recursion[R any] struct{ op materialize.Recursion }

// Start readies the operator. hash and same are nil for UNION ALL. kept has the
// Release of each join that lasts from one round to the next.
func (c *Recursion[R]) Start(r *Run, step string, hash func(*R) uint64, same func(a, b *R) bool, kept ...func()) {
	c.op.Step, c.op.Layout, c.op.Kept = step, layoutOf[R](), kept
	c.op.Hash, c.op.Same = retyped[func(unsafe.Pointer) uint64](hash), retyped[func(a, b unsafe.Pointer) bool](same)
	c.op.Start(&r.run)
}

// Part returns where a worker adds the rows that it makes.
func (c *Recursion[R]) Part(w *Worker) *RowStore { return c.op.Store(w) }

// Run runs first and then next for each round, and passes every row to consume.
// restart, unless nil, readies the operators of next to run again.
func (c *Recursion[R]) Run(r *Run, consume func(*R), first, next, restart func()) {
	c.op.Run(&r.run, first, next, restart, retyped[visitor](consume))
}

// EachWorking passes the last round's records to a function that start makes for a worker.
func (c *Recursion[R]) EachWorking(r *Run, step string, start func(*Worker) func(*R)) {
	c.op.EachWorking(&r.run, step, retyped[func(*Worker) visitor](start))
}

// Pass consumes at once a record that has been added, in a round of UNION ALL that Run's goroutine makes alone.
func (c *Recursion[R]) Pass(rec *R) { c.op.Pass(unsafe.Pointer(rec)) }
