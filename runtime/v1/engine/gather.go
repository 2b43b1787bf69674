package engine

import (
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/operators/gather"
	"github.com/pgspecialize/specialize/runtime/internal/operators/record"
)

// Sender is one worker's end of a gather.
type Sender = gather.Sender

// Gather brings records of type R from the workers to one goroutine.
type Gather[R any] struct{ op *gather.Operator }

// Start readies the gather. Its rings publish after 1/2^publishShift of their size.
func (g *Gather[R]) Start(r *Run, step string, publishShift uint) {
	g.op = gather.New(&r.run, step, publishShift)
}

// Part returns a worker's end.
func (g *Gather[R]) Part(w *Worker) *Sender { return g.op.Sender(w) }

// RunBatches runs produce beside the calling goroutine, which consumes what it sends.
func (g *Gather[R]) RunBatches(r *Run, consume func(Batch[R]), produce func(*Run)) {
	g.op.Run(&r.run, onRun(produce), func(records []byte) { consume(Batch[R]{unsafe.Pointer(&records[0]), 0, len(records)}) })
}

// Run is RunBatches with a call for each record.
func (g *Gather[R]) Run(r *Run, consume func(*R), produce func(*Run)) {
	layout := layoutOf[R]()
	g.op.Run(&r.run, onRun(produce), func(records []byte) { layout.Each(records, retyped[visitor](consume)) })
}

// Batch is some records, which lie where their worker wrote them.
type Batch[R any] struct {
	base    unsafe.Pointer
	at, end int
}

// More reports whether there is a record.
func (b Batch[R]) More() bool { return b.at < b.end }

// First returns the first record.
func (b Batch[R]) First() *R { return (*R)(unsafe.Add(b.base, b.at)) }

// Rest returns the records after the first, if they have no Header.
func (b Batch[R]) Rest() Batch[R] { return Batch[R]{b.base, b.at + SizeOf[R](0), b.end} }

// VariableRest is Rest for records that have a Header.
func (b Batch[R]) VariableRest() Batch[R] {
	return Batch[R]{b.base, b.at + record.VariableSize(unsafe.Add(b.base, b.at)), b.end}
}

// Print takes the place of a Gather whose rows would only be printed: the workers of produce print their own.
func Print(r *Run, step string, printer gather.Printer, produce func(*Run)) {
	gather.Print(&r.run, step, printer, onRun(produce))
}
