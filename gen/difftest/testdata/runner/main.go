// This is the main of a job whose tasks run in turn, in this process. It takes every liberty that a runner may:
// messages come in any order, and some tasks run twice. With --fault it takes one that no runner may.
package main

import (
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/pgspecialize/specialize/runtime/v1/fleet"
)

func main() {
	for _, query := range staged {
		fleet.Register(query)
	}
	fleet.Main(queries, staged, &runner{random: rand.New(rand.NewPCG(1, 2))})
}

type message struct {
	key  int64
	body []byte
}

type runner struct {
	random  *rand.Rand
	fault   string
	faultAt int
	touch   string
	sent    [][]message // by step
	notes   []message
}

func (r *runner) Define(set *pflag.FlagSet) {
	set.StringVar(&r.fault, "fault", "", "lose, repeat or damage a message")
	set.IntVar(&r.faultAt, "fault-at", 0, "which one, from 1")
	set.StringVar(&r.touch, "touch", "", "a file to append a line to, before the first stage")
}

func (r *runner) Run(ctx context.Context, job *fleet.Job, _ string, receive func([]byte) error) error {
	job, err := fleet.Decode(job.Encode())
	if err != nil {
		return err
	}
	for i, step := range job.Steps() {
		if r.touch != "" && strings.HasPrefix(step.Name, "stage 1,") {
			text, err := os.ReadFile(r.touch)
			if err := errors.Join(err, os.WriteFile(r.touch, append(text, '\n'), 0o600)); err != nil {
				return err
			}
		}
		if err := r.runStep(ctx, job, i, step); err != nil {
			return err
		}
	}
	if r.faultAt > 0 {
		return errors.New("the job has no such message")
	}
	for _, m := range r.from(slices.Concat(job.Result().Keyed, job.Result().Side)) {
		if err := receive(m.body); err != nil {
			return err
		}
	}
	return nil
}

func (r *runner) runStep(ctx context.Context, job *fleet.Job, position int, step fleet.Step) error {
	keyed, tasks := r.from(step.Keyed), map[int64][]message{}
	if step.Audits {
		keyed = append(keyed, r.notes...)
	} else if len(step.Keyed) == 0 {
		tasks[0] = nil
	}
	for _, m := range keyed {
		tasks[m.key] = append(tasks[m.key], m)
	}
	r.sent = append(r.sent, nil)
	for _, key := range slices.Sorted(maps.Keys(tasks)) {
		var sent, notes []message
		for range 1 + r.random.IntN(8)/7 {
			sent, notes = nil, nil
			err := job.Run(ctx, position, fleet.Task{
				Keyed: bodies(tasks[key]), Side: bodies(r.from(step.Side)),
				Send: func(key int64, body []byte) { sent = append(sent, message{key, body}) },
				Note: func(body []byte) { notes = append(notes, message{0, body}) },
			})
			if err != nil {
				return err
			}
		}
		r.sent[position], r.notes = append(r.sent[position], r.carry(sent)...), append(r.notes, r.carry(notes)...)
	}
	return nil
}

func (r *runner) carry(messages []message) (arrived []message) {
	for _, m := range messages {
		r.faultAt--
		switch {
		case r.faultAt != 0:
			arrived = append(arrived, m)
		case r.fault == "repeat":
			arrived = append(arrived, m, m)
		case r.fault == "damage":
			m.body[len(m.body)-1]++
			arrived = append(arrived, m)
		}
	}
	return arrived
}

func (r *runner) from(steps []int) (messages []message) {
	for _, step := range steps {
		messages = append(messages, r.sent[step]...)
	}
	r.random.Shuffle(len(messages), func(i, j int) { messages[i], messages[j] = messages[j], messages[i] })
	return messages
}

func bodies(messages []message) func(func([]byte) bool) {
	return func(yield func([]byte) bool) {
		for _, m := range messages {
			if !yield(m.body) {
				return
			}
		}
	}
}
