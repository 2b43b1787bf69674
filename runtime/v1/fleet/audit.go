package fleet

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/pgspecialize/specialize/runtime/run"
)

// receipt is a task's note of what it did. A runner promises that each message arrives once,
// whatever workers die. The audit adds the receipts up, so that an answer does not rest on that promise.
type receipt struct {
	Step        int
	Sent        tally
	Keyed, Side map[int]tally // by the step that sent them
	States      states        `json:",omitempty"` // of the shards that it opened, by name
	Warnings    []string      `json:",omitempty"`
	Stats       *run.Stats    `json:",omitempty"` // if it ran a stage
}

// verdict is what the audit sends if all is well.
type verdict struct {
	Result   tally
	Warnings []string
	Stats    run.Stats
}

var errLost = errors.New("the runner lost or repeated some of the job's data, so there is no answer: run it again")

func (t *task) audit(context.Context) error {
	receipts, err := decodeAll[receipt](&t.inbox, noted)
	if err != nil {
		return err
	}
	sent := make([]tally, len(t.steps))
	for _, r := range receipts {
		sent[r.Step] = sent[r.Step].plus(r.Sent)
	}
	for i, s := range t.steps[:t.auditStep()] {
		if !gotAll(s.Step, slices.DeleteFunc(slices.Clone(receipts), func(r receipt) bool { return r.Step != i }), sent) {
			return fmt.Errorf("%s: %w", s.Name, errLost)
		}
	}
	if err := checkStates(receipts); err != nil {
		return err
	}
	return sendValue(t, 0, summary(receipts, sent[t.lastStep()]))
}

// gotAll reports whether the tasks of a step got just what was sent to them.
func gotAll(s Step, receipts []receipt, sent []tally) bool {
	for _, from := range s.Keyed {
		var got tally
		for _, r := range receipts {
			got = got.plus(r.Keyed[from])
		}
		if got != sent[from] {
			return false
		}
	}
	for _, from := range s.Side {
		if slices.ContainsFunc(receipts, func(r receipt) bool { return r.Side[from] != sent[from] }) {
			return false
		}
	}
	return len(s.Keyed) > 0 || len(receipts) == 1
}

func checkStates(receipts []receipt) error {
	all := states{}
	for _, r := range receipts {
		for _, shard := range slices.Sorted(maps.Keys(r.States)) {
			if !all.agree(shard, r.States[shard]) {
				return fmt.Errorf("shard %s: %w", shard, errChanged)
			}
		}
	}
	return nil
}

func summary(receipts []receipt, result tally) verdict {
	v := verdict{Result: result}
	all := &v.Stats
	for _, r := range receipts {
		v.Warnings = withNew(v.Warnings, r.Warnings)
		if own := r.Stats; own != nil {
			all.Tasks, all.BytesShuffled = all.Tasks+1, all.BytesShuffled+r.Sent.Bytes
			all.RowsRead, all.Groups = all.RowsRead+own.RowsRead, all.Groups+own.Groups
			all.Batches, all.BytesSpilled = max(all.Batches, own.Batches), all.BytesSpilled+own.BytesSpilled
			all.PeakMemory, all.MemoryBudget = max(all.PeakMemory, own.PeakMemory), max(all.MemoryBudget, own.MemoryBudget)
			all.Workers = max(all.Workers, own.Workers)
			all.Generic, all.LostBets = withNew(all.Generic, own.Generic), withNew(all.LostBets, own.LostBets)
		}
	}
	return v
}

func withNew(list, more []string) []string {
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
