package engine

import (
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/operators/join"
)

// The parts of a join.
type (
	// Link is the first field, after any Header, of both sides' records.
	Link = join.Link
	// Joiner is one worker's part in a join.
	Joiner = join.Part
	// Outcome is what a probe row has found so far.
	Outcome = join.Outcome
)

// The outcomes, from weakest to strongest.
const (
	NoMatch = join.NoMatch
	Unknown = join.Unknown
	Matched = join.Matched
)

// Join is a join of build records of type B with probe rows, which become
// records of type P if the join spills.
type Join[B, P any] struct{ op join.Operator }

// Start readies the join. filtered is whether a scan uses Joiner.Excludes.
func (j *Join[B, P]) Start(r *Run, step string, filtered bool) {
	j.op.Step, j.op.Build, j.op.Probe, j.op.Filtered = step, layoutOf[B](), layoutOf[P](), filtered
	j.op.Start(&r.run)
}

// Lead says that each build record is given to Joiner.Lead, and whether that key is its only one.
func (j *Join[B, P]) Lead(alone bool) {
	j.op.Lead = join.LeadsOthers
	if alone {
		j.op.Lead = join.LeadsAlone
	}
}

// Batch has the probe defer its rows even in memory, so that their cache misses
// overlap. It comes after Start. newResume makes, for a worker, the function
// that probes with a deferred row.
func (j *Join[B, P]) Batch(newResume func(*Worker) func(*P)) {
	j.op.Batch(retyped[func(*Worker) visitor](newResume))
}

// Part returns a worker's part.
func (j *Join[B, P]) Part(w *Worker) *Joiner { return j.op.Part(w) }

// Run runs build and then probe. For a worker, start then makes the function
// that probes with a deferred row, and if build rows are returned by
// themselves, the one that visits each of them.
func (j *Join[B, P]) Run(r *Run, build, probe func(), start func(*Worker) (resume func(*P), visit func(*B))) {
	j.op.Run(&r.run, build, probe, consumers(start))
}

// RunAgain is Run for a join in a recursive term. Only the first call runs build.
func (j *Join[B, P]) RunAgain(r *Run, build, probe func(), start func(*Worker) (resume func(*P), visit func(*B))) {
	j.op.RunAgain(&r.run, build, probe, consumers(start))
}

// Release frees a join that RunAgain has kept.
func (j *Join[B, P]) Release() { j.op.Release() }

func consumers[B, P any](start func(*Worker) (func(*P), func(*B))) func(*Worker) join.Consumer {
	return func(w *Worker) join.Consumer {
		resume, visit := start(w)
		return join.Consumer{Resume: retyped[visitor](resume), Visit: retyped[visitor](visit)}
	}
}

// SecondRow raises the error of a scalar subquery with more than one row.
func SecondRow() { panic(errSecondRow) }

var errSecondRow = fault.Newf("21000", "more than one row returned by a subquery used as an expression")

// NextUnmatched is Link.Next for a join that needs one match of each build
// record. link is rec's own.
func NextUnmatched[B any](rec *B, link *Link) *B {
	return (*B)(join.NextUnmatched(link, uintptr(unsafe.Pointer(link))-uintptr(unsafe.Pointer(rec))))
}
