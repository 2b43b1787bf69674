// Package engine is the face of the query engine: thin, typed wrappers over
// its internal packages, so that generated code needs no unsafe.
//
// Like everything under runtime/v1, it is for generated code only.
package engine

import (
	"context"
	"errors"
	"iter"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/operators/exec"
	"github.com/pgspecialize/specialize/runtime/internal/options"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/run"
)

// The oldest and newest generator output that this runtime supports. Generated
// code has constants that fail to compile outside this range.
const (
	MinVersion = 1
	MaxVersion = 1
)

// The parts of a running query.
type (
	// Needs is what a query must be given before it starts.
	Needs = exec.Needs
	// Worker is one goroutine's part in a pipeline.
	Worker = exec.Worker
	// Limit is LIMIT and OFFSET.
	Limit = exec.Limit
)

// Run is one goroutine's handle on a query.
type Run struct{ run exec.Run }

// onRun lets the engine call a function that takes a Run.
func onRun(f func(*Run)) func(*exec.Run) { return retyped[func(*exec.Run)](f) }

// NewWorker returns a worker with an Env of its own.
func (r *Run) NewWorker(id int) *Worker { return r.run.NewWorker(id) }

// Unlimited is the count of a Limit that only skips rows.
const Unlimited = exec.Unlimited

// NewLimit returns a Limit, or raises the server's error for a negative number.
func NewLimit(count, offset int64) *Limit { return exec.NewLimit(count, offset) }

// Execute runs a query. idle, if not nil, is called whenever body's goroutine is about to wait.
func Execute(ctx context.Context, db *table.DB, needs *Needs, opts []run.Option, idle func(), body func(*Run)) error {
	var set options.Set
	for _, option := range opts {
		option(&set)
	}
	return exec.Execute(ctx, table.SourceOf(db), needs, set, idle, onRun(body))
}

var errLoopEnded = errors.New("the caller left the loop")

// Rows runs a query each time that its result is ranged over.
func Rows[R any](ctx context.Context, db *table.DB, needs *Needs, opts []run.Option, body func(r *Run, yield func(R))) iter.Seq2[R, error] {
	return func(yield func(R, error) bool) {
		ended := false
		err := Execute(ctx, db, needs, opts, nil, func(r *Run) {
			body(r, func(row R) {
				r.run.EnterCaller()
				ended = !yield(row, nil)
				r.run.LeaveCaller()
				if ended {
					fault.Check(errLoopEnded)
				}
			})
		})
		if err != nil && !ended {
			yield(*new(R), err)
		}
	}
}

// One returns the first of some rows, or run.ErrNoRows.
func One[R any](rows iter.Seq2[R, error]) (R, error) {
	for row, err := range rows {
		return row, err
	}
	return *new(R), run.ErrNoRows
}
