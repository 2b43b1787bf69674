package engine

import (
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/operators/exchange"
	"github.com/pgspecialize/specialize/runtime/internal/operators/exec"
	"github.com/pgspecialize/specialize/runtime/internal/operators/record"
)

// This file holds what passes between the stages of a query that runs on a fleet.

// The partitions that an Outbox's records may go to.
const (
	ByHash = exchange.ByHash
	ToAny  = exchange.ToAny
	ToOne  = exchange.ToOne
)

// Packer is one worker's part in an Outbox.
type Packer = exchange.Packer

// Outbox takes the records that a stage makes.
type Outbox struct{ op exchange.Outbox }

// Start readies the outbox.
func (o *Outbox) Start(r *Run, route exchange.Route) { o.op.Start(&r.run, route) }

// Part returns a worker's part.
func (o *Outbox) Part(w *Worker) *Packer { return o.op.Packer(w) }

// Close sends the last records.
func (o *Outbox) Close() { o.op.Close() }

// Receive passes every record from a stage to a function that start makes for a worker.
func Receive[R any](r *Run, step string, stage int, start func(*Worker) func(*R)) {
	layout := layoutOf[R]()
	exchange.Receive(&r.run, step, stage, func(_ *exec.Run, w *Worker) func([]byte) {
		visit := retyped[visitor](start(w))
		return func(records []byte) { layout.Each(records, visit) }
	})
}

// ReceiveInOrder passes them to visit, each task's in the order in which it made them.
func ReceiveInOrder[R any](r *Run, stage int, visit func(*R)) {
	layout := layoutOf[R]()
	exchange.ReceiveInOrder(&r.run, stage, func(records []byte) { layout.Each(records, retyped[visitor](visit)) })
}

// Send is Each for groups that another stage will finish.
func (a *Aggregate[G]) Send(r *Run, to *Outbox) {
	a.op.Each(&r.run, func(w *Worker) visitor {
		packer := to.Part(w)
		return func(entry unsafe.Pointer) {
			size := a.op.Layout.FlatSize(entry)
			a.op.Layout.Flatten(record.Bytes(packer.Add(a.op.Hash(entry), size), size), entry)
		}
	})
}

// Receive merges the groups that the tasks of a stage have sent.
func (a *Aggregate[G]) Receive(r *Run, stage int) {
	exchange.Receive(&r.run, a.op.Step, stage, a.op.Merger)
}
