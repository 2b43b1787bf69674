// Package fleet runs a query over many shards as steps that exchange messages. It schedules
// nothing and moves nothing: a Runner does, such as the one for Apache Beam.
//
// Like everything under runtime/v1, it is for generated code only.
package fleet

import (
	"context"
	"iter"

	"github.com/spf13/pflag"

	"github.com/pgspecialize/specialize/runtime/run"
	"github.com/pgspecialize/specialize/runtime/source"
	"github.com/pgspecialize/specialize/runtime/v1/engine"
)

// Query is a query that has been cut into stages.
type Query struct {
	Name   string
	Build  string  // a hash of the generated code
	Stages []Stage // each after those that it reads; the last makes the result
}

// Stage is the part of a query between exchanges.
type Stage struct {
	Name string
	// Spread is set if there is a task for each piece of a scan's table, and for each
	// partition of Keyed. Otherwise one task has them all.
	Spread bool
	// Optional is set if no row may turn out to need the stage, whose errors of data then do not count.
	Optional bool
	Scans    []Scan
	// Keyed are the stages of which a task gets one partition, and Side those of which it gets everything.
	Keyed, Side []int
	Run         func(ctx context.Context, db *source.DB, params []string, options ...run.Option) error
}

// Scan is a stage's reading of a table.
type Scan struct {
	Step  string
	Table *engine.Table
}

// Rows is the generated function that turns the result's batches into rows.
type Rows[R any] func(ctx context.Context, db *source.DB, params []string, options ...run.Option) iter.Seq2[R, error]

// Step is a node of a job's graph. Its inputs are the positions of earlier steps.
type Step struct {
	Name string
	// Keyed are the steps whose messages are grouped by key. There is a task for each key, or with no such step, one task.
	Keyed []int
	// Side are the steps all of whose messages each task gets.
	Side []int
	// Audits adds the notes of every earlier step to the keyed messages, under the key zero.
	Audits bool
}

// Task is one run of a step. It keeps nothing, so it may be run again, anywhere.
// All its functions are called on the goroutine that runs it, and no message is changed once it is passed on.
type Task struct {
	Keyed, Side iter.Seq[[]byte] // each is ranged over at most once
	Send        func(key int64, message []byte)
	Note        func(message []byte)
}

// Runner runs jobs for Main.
type Runner interface {
	// Define adds its own flags to the program's.
	Define(set *pflag.FlagSet)
	// Run runs the job's steps, and only if all succeed, passes to receive each message
	// of the steps that Job.Result names, in any order. tempDir is --temp-dir.
	Run(ctx context.Context, job *Job, tempDir string, receive func(message []byte) error) error
}
