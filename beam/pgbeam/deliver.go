package pgbeam

import (
	"context"
	"fmt"
	"reflect"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"

	"github.com/pgspecialize/specialize/beam/internal/steps"
	"github.com/pgspecialize/specialize/runtime/v1/fleet"
)

func init() {
	register.DoFn5x1[context.Context, int64, steps.Group, steps.Side, func(beam.X), error](&deliverRows{})
}

// deliverers turn the last messages of each query into rows. Only init functions write to it.
var deliverers = map[*fleet.Query]func(context.Context, *fleet.Job, fleet.Task, func(beam.X)) error{}

// Register is for generated code only, which calls it in init.
func Register[R any](query *fleet.Query, rows fleet.Rows[R]) {
	fleet.Register(query)
	registerCoder(reflect.TypeFor[R]())
	deliverers[query] = func(ctx context.Context, job *fleet.Job, task fleet.Task, emit func(beam.X)) error {
		return fleet.Deliver(ctx, job, rows, task, func(row R) { emit(row) })
	}
}

// deliverRows is the last DoFn of every query.
type deliverRows struct{ Tasks steps.Tasks }

func (f *deliverRows) ProcessElement(ctx context.Context, _ int64, group steps.Group, side steps.Side, emit func(beam.X)) error {
	return f.Tasks.Run(group, side, func(job *fleet.Job, task fleet.Task) error {
		deliver := deliverers[job.Query()]
		if deliver == nil {
			return fmt.Errorf("this worker has no transform for %s: run the same program everywhere", job.Query().Name)
		}
		return deliver(ctx, job, task, emit)
	})
}
