package fleet

import (
	"context"
	"fmt"
	"slices"
)

// step is a Step and its work.
type step struct {
	Step
	run func(*task, context.Context) error
}

// Every job starts with these steps, and ends with the audit.
const (
	listing = iota
	surveying
	settling // its one message has the key zero, so a step that is keyed by it has that task at least
)

func (j *Job) layOut() {
	j.steps = []step{
		listing:   {Step{Name: "list shards"}, (*task).listShards},
		surveying: {Step{Name: "survey shards", Keyed: []int{listing}}, (*task).survey},
		settling:  {Step{Name: "compare shards", Side: []int{surveying}}, (*task).settle},
	}
	stepsOf := func(stages []int) (steps []int) {
		for _, stage := range stages {
			steps = append(steps, j.stepOf[stage])
		}
		return steps
	}
	for i := range j.query.Stages {
		stage, name := &j.query.Stages[i], fmt.Sprintf("stage %d, %s", i+1, j.query.Stages[i].Name)
		starter := settling
		if stage.Spread && len(stage.Scans) > 0 {
			starter = len(j.steps)
			j.steps = append(j.steps, step{Step{Name: "split " + name, Side: []int{surveying}}, func(t *task, _ context.Context) error { return t.split(stage) }})
		}
		j.stepOf = append(j.stepOf, len(j.steps))
		j.steps = append(j.steps, step{
			Step{Name: name, Keyed: append(stepsOf(stage.Keyed), starter), Side: append(stepsOf(stage.Side), settling)},
			func(t *task, ctx context.Context) error { return t.runStage(ctx, stage, starter) },
		})
	}
	j.steps = append(j.steps, step{Step{Name: "audit", Keyed: []int{settling}, Audits: true}, (*task).audit})
}

// Steps returns the job's graph.
func (j *Job) Steps() (steps []Step) {
	for _, s := range j.steps {
		steps = append(steps, Step{s.Name, slices.Clone(s.Keyed), slices.Clone(s.Side), s.Audits})
	}
	return steps
}

func (j *Job) auditStep() int { return len(j.steps) - 1 }

func (j *Job) lastStep() int { return j.stepOf[len(j.stepOf)-1] }

// Result is the step that follows all others. Its tasks are for Deliver.
func (j *Job) Result() Step {
	return Step{Name: "result", Keyed: []int{j.lastStep()}, Side: []int{settling, j.auditStep()}}
}
