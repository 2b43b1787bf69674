package prism

import (
	"context"
	"fmt"
	"reflect"
	"sync"

	pipepb "github.com/apache/beam/sdks/v2/go/pkg/beam/model/pipeline_v1"

	"github.com/pgspecialize/specialize/beam/internal/failure"
)

// job is a jobservices.Job, from the outside.
type job struct {
	methods
	ctx          context.Context // ends with the job
	environments map[string]*pipepb.Environment
	keepers      sync.WaitGroup
}

type methods interface {
	String() string
	Failed(error)
}

func jobOf(pointer reflect.Value) *job {
	field := func(name string) any { return pointer.Elem().FieldByName(name).Interface() }
	return &job{
		methods:      pointer.Interface().(methods),
		ctx:          field("RootCtx").(context.Context),
		environments: field("Pipeline").(*pipepb.Pipeline).GetComponents().GetEnvironments(),
	}
}

// workerID returns the name that Prism gives to the one worker of an environment.
func (j *job) workerID(environment string) string { return j.String() + "_" + environment }

// fail ends the job, unless it has ended.
func (j *job) fail(format string, args ...any) {
	if j.ctx.Err() == nil {
		j.Failed(failure.Mark(fmt.Errorf(format, args...)))
	}
}

func (j *job) loseWorker() { j.fail("a worker ended before the job did, and Prism does not retry") }
