// Package pgbeam runs generated queries in pipelines of Apache Beam.
//
// With `beam: true` in specialize.yaml, a query X also gets a function
// XTransform, which takes a [Fleet] and the query's parameters:
//
//	flag.Parse()
//	beam.Init()
//	pipeline, scope := beam.NewPipelineWithRoot()
//	rows, err := reports.RevenueTransform(pgbeam.Fleet{Shards: []string{"s3://backups/shard-*"}}).Expand(scope)
//	...
//	err = pgbeam.Run(ctx, pipeline)
package pgbeam

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"

	"github.com/pgspecialize/specialize/beam/internal/steps"
	"github.com/pgspecialize/specialize/beam/internal/submit"
	"github.com/pgspecialize/specialize/runtime/v1/fleet"
)

// Fleet is the data that a query reads. It travels in the job's graph, so it
// may hold no credentials: workers find those in their own environment.
type Fleet struct {
	Shards     []string // locations that every worker can read, which may be globs
	Replicated []string // the tables that are the same in every shard
	Flags      []string // run flags, such as --db=shop
	Partitions int      // of each shuffle; zero follows the size of the shards
	SplitSize  int64    // about how many bytes of a table one task reads; zero is the default
}

// PTransform is a query over a fleet, whose rows have the type R.
type PTransform[R any] struct {
	query  *fleet.Query
	over   Fleet
	params func() ([]string, error)
}

// Transform is for generated code only. params returns the query's parameters as text.
func Transform[R any](query *fleet.Query, over Fleet, params func() ([]string, error)) PTransform[R] {
	return PTransform[R]{query, over, params}
}

// Expand adds the query to a pipeline, and returns its rows as a PCollection of R.
// Like any PCollection it has no order, although ORDER BY still decides what LIMIT keeps.
func (t PTransform[R]) Expand(s beam.Scope) (beam.PCollection, error) {
	if deliverers[t.query] == nil || !s.IsValid() {
		return beam.PCollection{}, errors.New("pgbeam: Expand needs a transform from a generated package, and a scope from a pipeline")
	}
	job, err := t.job()
	if err != nil {
		return beam.PCollection{}, fmt.Errorf("%s: %w", t.query.Name, err)
	}
	s = s.Scope(t.query.Name)
	graph, result := steps.Add(s, job), job.Result()
	s = s.Scope(result.Name)
	groups, side := graph.Inputs(s, result)
	return beam.ParDo(s, &deliverRows{steps.TasksOf(job.Encode(), result)}, groups, side,
		beam.TypeDefinition{Var: beam.XType, T: reflect.TypeFor[R]()}), nil
}

func (t PTransform[R]) job() (_ *fleet.Job, err error) {
	request := fleet.Request{
		Shards: t.over.Shards, Replicated: t.over.Replicated, Flags: t.over.Flags,
		Partitions: t.over.Partitions, SplitSize: t.over.SplitSize,
	}
	if t.params != nil {
		if request.Params, err = t.params(); err != nil {
			return nil, err
		}
	}
	return fleet.NewJob(context.Background(), t.query, request)
}

// Run runs a pipeline on the runner that Beam's flags name, and waits for it.
// Call flag.Parse and beam.Init first. If a query fails, the error is just its own text.
//
// The default is Prism, in this process. Unlike the Prism of beam.Run and beamx.Run,
// it listens on the loopback interface only. Flink and Spark need no import, but any
// other runner does, such as Dataflow.
func Run(ctx context.Context, pipeline *beam.Pipeline) error { return submit.Run(ctx, pipeline) }
