package exec

import (
	"context"
	"runtime/pprof"
	"sync"
	"sync/atomic"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// The pprof labels on every worker.
const (
	QueryLabel = "specialize.query"
	StepLabel  = "specialize.step"
)

// Worker is one goroutine's part in a pipeline.
type Worker struct {
	// ID picks the worker's own part of each operator. No two goroutines with
	// one ID feed the same operator at the same time.
	ID  int
	Env *eval.Env
	// Aside is set for one that does a chore in the middle of a pipeline, beside the true owner of its ID.
	Aside bool

	holders []func() bool
	run     *Run
	polls   uint
}

// pollInterval is how many rows go by between looks at the run.
const pollInterval = 1 << 12

// Poll is called for each row that comes from no morsel, since there may be no end
// to them. Now and then it sends on the rows made so far, or stops a cancelled run.
func (w *Worker) Poll() {
	w.polls++
	if w.polls%pollInterval == 0 {
		w.look()
	}
}

func (w *Worker) look() {
	w.run.Check()
	w.run.flush(w.ID)
}

// OnFlush has Run.Flush call release, which passes on the rows that an operator
// holds for w, and reports whether there were any.
func OnFlush(w *Worker, release func() bool) { w.holders = append(w.holders, release) }

// NewWorker returns a worker with an Env of its own.
func (r *Run) NewWorker(id int) *Worker {
	return &Worker{ID: id, Env: &eval.Env{Settings: r.settings}, run: r}
}

// Task is a goroutine that works beside the one that started it.
type Task struct {
	cancel context.CancelFunc
	done   sync.WaitGroup
}

// Go starts work and then finish, which gets what work raised. flush, if not
// nil, becomes the way in which work's workers send on their rows.
func (r *Run) Go(step string, flush func(worker int), work func(*Run), finish func(error)) *Task {
	child := *r
	task := &Task{}
	child.ctx, task.cancel = context.WithCancel(r.ctx)
	if flush != nil {
		child.flush, child.idle = flush, func() { flush(0) }
	}
	task.done.Go(func() {
		pprof.SetGoroutineLabels(pprof.WithLabels(child.ctx, pprof.Labels(QueryLabel, r.needs.Name, StepLabel, step)))
		finish(fault.Guard(func() { work(&child) }))
	})
	return task
}

// Stop cancels the task and waits for it.
func (t *Task) Stop() {
	t.cancel()
	t.done.Wait()
}

// Parallel runs work on n workers and waits for them. The first error stops
// the rest, and is raised.
func (r *Run) Parallel(step string, n int, work func(*Run, *Worker)) {
	group := *r
	var cancel context.CancelCauseFunc
	group.ctx, cancel = context.WithCancelCause(r.ctx)
	defer cancel(nil)
	tasks := make([]*Task, n)
	for id := range tasks {
		tasks[id] = group.Go(step, nil, func(r *Run) { work(r, r.NewWorker(id)) }, func(err error) {
			if err != nil {
				cancel(err)
			}
		})
	}
	for _, task := range tasks {
		task.done.Wait()
	}
	fault.Check(context.Cause(group.ctx))
}

// Divide shares n pieces of work among the workers. Each calls start once,
// and then what it returned for every piece that it takes.
func (r *Run) Divide(step string, n int, start func(*Run, *Worker) func(piece int)) {
	var next atomic.Int64
	r.Parallel(step, min(n, r.Sizes.Workers), func(r *Run, w *Worker) {
		work := start(r, w)
		for piece := int(next.Add(1)) - 1; piece < n; piece = int(next.Add(1)) - 1 {
			r.Check()
			work(piece)
			r.Flush(w)
		}
	})
}
