package materialize

import (
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/operators/exec"
	"github.com/pgspecialize/specialize/runtime/internal/operators/record"
)

// Recursion is a recursive query. Each round makes rows from those of the last, until one makes none.
type Recursion struct {
	Step   string
	Layout record.Layout
	// Hash and Same are set for UNION, which drops every row that it has seen before.
	Hash func(unsafe.Pointer) uint64
	Same func(a, b unsafe.Pointer) bool
	// Kept releases the operators that last from one round to the next.
	Kept []func()

	made, work Operator
	seen       *seenRows
	consume    func(unsafe.Pointer)
	passed     bool // the last round's rows have been consumed already
	// readers take the rows of small rounds, by step. They last until an operator is restarted.
	readers map[string]func(unsafe.Pointer)
}

// Start readies a recursion whose exported fields are set.
func (o *Recursion) Start(r *exec.Run) {
	grant := r.NewGrant()
	for _, rows := range []*Operator{&o.made, &o.work} {
		rows.Layout = o.Layout
		rows.startWithin(r, grant, 2)
	}
	o.seen, o.readers = nil, map[string]func(unsafe.Pointer){}
	if o.Same != nil {
		o.seen = newSeenRows(r, o)
	}
}

// Store returns where a worker adds the rows that it makes.
func (o *Recursion) Store(w *exec.Worker) *Store { return o.made.Store(w) }

// Run runs first and then next for each round, and passes every row to consume.
// restart, unless nil, readies the operators of next to run again.
func (o *Recursion) Run(r *exec.Run, first, next, restart func(), consume func(unsafe.Pointer)) {
	defer o.release()
	o.made.grant.Shrink(0) // it fills for as long as the operators around it do
	o.consume, o.passed = consume, false
	first()
	poller := r.NewWorker(0)
	for round := 0; o.advance(r); round++ {
		if !o.passed {
			o.work.InOrder(r, consume)
		}
		o.passed = false
		if round > 0 && restart != nil {
			clear(o.readers)
			restart()
		}
		poller.Poll()
		next()
	}
}

// Pass consumes a row that has just been added, so that a LIMIT can stop a round that
// has no end. It is for all the rows of a round or none, and only those of Run's goroutine.
func (o *Recursion) Pass(rec unsafe.Pointer) {
	o.passed = true
	o.consume(rec)
}

// advance makes the new rows the ones to work from, and reports whether there are any.
func (o *Recursion) advance(r *exec.Run) bool {
	o.work.clear()
	if o.seen == nil {
		for i, made := range o.made.stores {
			work := o.work.stores[i]
			made.rows, work.rows = work.rows, made.rows
		}
		return o.work.size() > 0
	}
	o.made.InOrder(r, func(rec unsafe.Pointer) {
		if o.seen.add(rec) {
			bytes := o.Layout.Bytes(rec)
			copy(record.Bytes(o.work.stores[0].Add(len(bytes)), len(bytes)), bytes)
		}
	})
	o.made.clear()
	return o.work.size() > 0
}

// EachWorking passes the last round's rows to a function that start makes for a
// worker. A few are not worth a goroutine.
func (o *Recursion) EachWorking(r *exec.Run, step string, start func(*exec.Worker) func(unsafe.Pointer)) {
	if o.work.size() > blocksPerPiece*r.Sizes.Block {
		o.work.Each(r, step, start)
		return
	}
	if o.readers[step] == nil {
		o.readers[step] = start(r.NewWorker(0))
	}
	o.work.InOrder(r, o.readers[step])
}

func (o *Recursion) release() {
	for _, release := range o.Kept {
		release()
	}
	if o.seen != nil {
		o.seen.grant.Release()
	}
	o.made.grant.Release()
}
