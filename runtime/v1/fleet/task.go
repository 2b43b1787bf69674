package fleet

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"slices"
)

// task is a Task whose messages have arrived.
type task struct {
	Task
	*Job
	inbox
	key     int64
	receipt receipt
}

// inboxShare is how many times more a task's budget is than the messages that it keeps in memory.
const inboxShare = 8

// Run runs a task of the step at a position in Steps.
func (j *Job) Run(ctx context.Context, step int, given Task) error {
	return j.open(j.steps[step].Step, given, func(t *task) error {
		t.receipt.Step = step
		if err := j.steps[step].run(t, ctx); err != nil {
			return err
		}
		text, err := json.Marshal(t.receipt)
		if err == nil {
			given.Note(seal(header{Step: noted, Build: j.build, Sender: int64(step), Number: t.key}, text))
		}
		return err
	})
}

// open takes in all of a task's messages, and then does its work.
func (j *Job) open(step Step, given Task, work func(*task) error) (err error) {
	t := &task{Task: given, Job: j, receipt: receipt{Keyed: map[int]tally{}, Side: map[int]tally{}}}
	t.inbox = inbox{bySender: map[int][]letter{}, room: j.options.Memory / inboxShare, tempDir: j.options.TempDir}
	defer func() { err = cmp.Or(err, t.close()) }()
	if err := t.takeIn(given.Keyed, step.Keyed, t.receipt.Keyed, func(h header) { t.key = h.Key }); err != nil {
		return err
	}
	if err := t.takeIn(given.Side, step.Side, t.receipt.Side, func(header) {}); err != nil {
		return err
	}
	t.sort()
	return work(t)
}

func (t *task) takeIn(messages iter.Seq[[]byte], steps []int, tallies map[int]tally, seen func(header)) error {
	if len(steps) == 0 {
		return nil
	}
	for message := range messages {
		h, body, err := unseal(message, t.build)
		if err != nil {
			return err
		} else if h.Step != noted && !slices.Contains(steps, int(h.Step)) {
			return fmt.Errorf("a task was given a message of step %d, which it does not read", h.Step)
		}
		seen(h)
		tallies[int(h.Step)] = tallies[int(h.Step)].plus(tallyOf(message))
		if err := t.add(h, body); err != nil {
			return err
		}
	}
	return nil
}

// sealNext returns the task's next message, and counts it as sent.
func (t *task) sealNext(key int64, body []byte) []byte {
	message := seal(header{Step: int32(t.receipt.Step), Build: t.build, Key: key, Sender: t.key, Number: t.receipt.Sent.Count}, body)
	t.receipt.Sent = t.receipt.Sent.plus(tallyOf(message))
	return message
}

func sendValue[T any](t *task, key int64, value T) error {
	text, err := json.Marshal(value)
	if err == nil {
		t.Send(key, t.sealNext(key, text))
	}
	return err
}
