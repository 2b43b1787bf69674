package steps

import (
	"context"
	"iter"

	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"

	"github.com/pgspecialize/specialize/beam/internal/failure"
	"github.com/pgspecialize/specialize/runtime/v1/fleet"
)

func init() {
	register.DoFn6x1[context.Context, int64, Group, Side, emit, emit, error](&runStep{})
	register.Iter1[[]byte]()
	register.Iter2[int64, []byte]()
}

type (
	// Group is how Beam passes a DoFn the messages of one key.
	Group = func(message *[]byte) bool
	// Side is how it passes those of a side input.
	Side = func(key *int64, message *[]byte) bool
	emit = func(key int64, message []byte)
)

// Tasks is what a DoFn needs to run the tasks of a step. Its exported fields travel in the job's graph.
type Tasks struct {
	Encoded []byte
	HasKeys bool // or else the one group is a stand-in
	job     *fleet.Job
}

// TasksOf returns the tasks of a step of an encoded job.
func TasksOf(encoded []byte, step fleet.Step) Tasks {
	return Tasks{Encoded: encoded, HasKeys: hasKeys(step)}
}

// Run passes the job and the inputs of one task to work.
func (t *Tasks) Run(group Group, side Side, work func(*fleet.Job, fleet.Task) error) (err error) {
	if t.job == nil {
		if t.job, err = fleet.Decode(t.Encoded); err != nil {
			return failure.Mark(err)
		}
	}
	keyed := each(func(message *[]byte) bool { return t.HasKeys && group(message) })
	return failure.Mark(work(t.job, fleet.Task{Keyed: keyed, Side: Values(side)}))
}

// Values returns the messages of a side input.
func Values(side Side) iter.Seq[[]byte] {
	var key int64
	return each(func(message *[]byte) bool { return side(&key, message) })
}

func each(next Group) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		var message []byte
		for next(&message) {
			if !yield(message) {
				return
			}
		}
	}
}

// runStep is the DoFn of every step.
type runStep struct {
	Tasks Tasks
	Step  int
}

func (f *runStep) ProcessElement(ctx context.Context, _ int64, group Group, side Side, send, note emit) error {
	return f.Tasks.Run(group, side, func(job *fleet.Job, task fleet.Task) error {
		task.Send, task.Note = send, func(message []byte) { note(0, message) }
		return job.Run(ctx, f.Step, task)
	})
}
