// Package steps lays a job's steps out as transforms of Beam. Every collection
// between them holds pairs of a key and a message.
package steps

import (
	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"

	"github.com/pgspecialize/specialize/runtime/v1/fleet"
)

func init() {
	register.Function3x0(start)
	register.Emitter2[int64, []byte]()
}

// Graph is the steps of one job in a pipeline.
type Graph struct {
	sent, noted []beam.PCollection // by step
	oneTask     beam.PCollection   // the groups of a step that has no keyed input
	nothing     beam.PCollection
}

// Add adds every step of a job but its Result.
func Add(s beam.Scope, job *fleet.Job) *Graph {
	first := s.Scope("Start")
	one, nothing := beam.ParDo2(first, start, beam.Impulse(first))
	g := &Graph{oneTask: beam.GroupByKey(first, one), nothing: nothing}
	encoded := job.Encode()
	for i, step := range job.Steps() {
		scope := s.Scope(step.Name)
		groups, side := g.Inputs(scope, step)
		sent, noted := beam.ParDo2(scope, &runStep{Tasks: TasksOf(encoded, step), Step: i}, groups, side)
		g.sent, g.noted = append(g.sent, sent), append(g.noted, noted)
	}
	return g
}

// start has a second output, which stays empty, for the steps that have no side input.
func start(_ []byte, one, _ func(int64, []byte)) { one(0, nil) }

// Inputs returns a group for each task of the next step, and what all of them read.
func (g *Graph) Inputs(s beam.Scope, step fleet.Step) (groups beam.PCollection, side beam.SideInput) {
	groups = g.oneTask
	if hasKeys(step) {
		groups = beam.GroupByKey(s, g.flatten(s, g.keyed(step)))
	}
	return groups, beam.SideInput{Input: g.flatten(s, g.sentBy(step.Side))}
}

// Gathered is Inputs for one task that gets all the step's messages, as its side input.
func (g *Graph) Gathered(s beam.Scope, step fleet.Step) (groups beam.PCollection, side beam.SideInput) {
	return g.oneTask, beam.SideInput{Input: g.flatten(s, append(g.keyed(step), g.sentBy(step.Side)...))}
}

func hasKeys(step fleet.Step) bool { return len(step.Keyed) > 0 || step.Audits }

func (g *Graph) keyed(step fleet.Step) []beam.PCollection {
	if step.Audits {
		return append(g.sentBy(step.Keyed), g.noted...)
	}
	return g.sentBy(step.Keyed)
}

func (g *Graph) sentBy(steps []int) (sent []beam.PCollection) {
	for _, i := range steps {
		sent = append(sent, g.sent[i])
	}
	return sent
}

func (g *Graph) flatten(s beam.Scope, parts []beam.PCollection) beam.PCollection {
	if len(parts) == 0 {
		return g.nothing
	}
	return beam.Flatten(s, parts...)
}
