package fleet

import (
	"context"
	"errors"

	"github.com/pgspecialize/specialize/runtime/v1/program"
)

// Request is what a user asks a query to run over.
type Request struct {
	Shards     []string // locations, which may be globs
	Replicated []string // tables
	Flags      []string // run flags, such as --db=shop
	Params     []string // as text
	Partitions int      // of each shuffle; zero follows the size of the shards
	SplitSize  int64    // about how many bytes of a table one task reads; zero is the default
}

// Job is one run of a query.
type Job struct{}

var errUnwritten = errors.New("not written yet")

// Register makes a query known to Decode. Every process of a job must have called it.
func Register(query *Query) {}

// NewJob checks a request. It refuses live servers, streams and locations that hold credentials.
func NewJob(ctx context.Context, query *Query, request Request) (*Job, error) {
	return nil, errUnwritten
}

// Encode returns the job as it goes into a runner's graph. It holds no credentials.
func (j *Job) Encode() []byte { return nil }

// Decode is the inverse of Encode. It fails in another build.
func Decode(encoded []byte) (*Job, error) { return nil, errUnwritten }

// Query returns the registered query that the job runs.
func (j *Job) Query() *Query { return nil }

// Steps returns the job's graph.
func (j *Job) Steps() []Step { return nil }

// Result is the step that follows all others. Its tasks are for Deliver.
func (j *Job) Result() Step { return Step{} }

// Run runs a task of the step at a position in Steps.
func (j *Job) Run(ctx context.Context, step int, task Task) error { return errUnwritten }

// Deliver runs a task of the job's Result, which sends and notes nothing.
func Deliver[R any](ctx context.Context, job *Job, rows Rows[R], task Task, yield func(R)) error {
	return errUnwritten
}

// Main is program.Main for queries that a runner runs. The two lists are parallel, and staged is registered.
func Main(queries []program.Query, staged []*Query, runner Runner) {}
