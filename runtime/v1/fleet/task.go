package fleet

import (
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"sync"
)

// task is a Task whose messages have arrived.
type task struct {
	Task
	*Job
	inbox
	key int64

	mu      sync.Mutex // while generated code runs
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
			given.Note(seal(header{Step: noted, Build: j.Build, Sender: int64(step), Number: t.key}, text))
		}
		return err
	})
}

func (j *Job) withTask(work func(*task) error) error {
	t := &task{Job: j, receipt: receipt{Keyed: map[int]tally{}, Side: map[int]tally{}, States: states{}}}
	t.inbox = inbox{bySender: map[int][]letter{}, room: j.options.Memory / inboxShare, tempDir: j.options.TempDir}
	defer t.close()
	return work(t)
}

// open takes in all of a task's messages, and then does its work.
func (j *Job) open(step Step, given Task, work func(*task) error) error {
	return j.withTask(func(t *task) error {
		t.Task = given
		if err := t.takeAll(given.Side, step.Side, t.receipt.Side); err != nil {
			return err
		}
		t.key = 0 // only keyed messages tell it
		if err := t.takeAll(given.Keyed, step.Keyed, t.receipt.Keyed); err != nil {
			return err
		}
		t.sort()
		return work(t)
	})
}

func (t *task) takeAll(messages iter.Seq[[]byte], senders []int, tallies map[int]tally) error {
	if len(senders) == 0 {
		return nil
	}
	for message := range messages {
		if err := t.takeIn(message, senders, tallies); err != nil {
			return err
		}
	}
	return nil
}

func (t *task) takeIn(message []byte, senders []int, tallies map[int]tally) error {
	h, body, err := unseal(message, t.Build)
	if err != nil {
		return err
	} else if h.Step != noted && !slices.Contains(senders, int(h.Step)) {
		return fmt.Errorf("a task was given a message of step %d, which it does not read", h.Step)
	}
	t.key, tallies[int(h.Step)] = h.Key, tallies[int(h.Step)].plus(tallyOf(message))
	return t.add(h, body)
}

func (t *task) sealNext(key int64, body []byte) []byte {
	return t.sealAs(t.receipt.Sent.Count, key, body)
}

// sealAs returns a message from the task, and counts it as sent.
func (t *task) sealAs(number, key int64, body []byte) []byte {
	message := seal(header{Step: int32(t.receipt.Step), Build: t.Build, Key: key, Sender: t.key, Number: number}, body)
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
