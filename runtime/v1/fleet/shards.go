package fleet

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"

	"github.com/pgspecialize/specialize/runtime/internal/sources/union"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

// shard returns one of the job's, which notes in the task's receipt what state it is found in.
func (t *task) shard(ctx context.Context, index int) (union.Shard, error) {
	alone, err := t.flags.Shards(ctx, t.Shards[index])
	if err != nil {
		return union.Shard{}, err
	}
	shard := alone[0]
	return union.Shard{Name: shard.Name, Open: func(ctx context.Context) (table.Source, error) {
		opened, err := shard.Open(ctx)
		if err != nil {
			return nil, err
		}
		return witness{opened, t, shard.Name}, nil
	}}, nil
}

type witness struct {
	table.Source
	task *task
	name string
}

func (w witness) Begin(ctx context.Context, query *table.Query) (table.Snapshot, error) {
	snapshot, err := w.Source.Begin(ctx, query)
	if err != nil {
		return nil, err
	}
	w.task.mu.Lock()
	defer w.task.mu.Unlock()
	if !w.task.receipt.States.agree(w.name, stateOf(table.StampOf(snapshot))) {
		return nil, errors.Join(errChanged, snapshot.Close())
	}
	return snapshot, nil
}

// stateOf is short, since every task's receipt has it.
func stateOf(stamp table.Stamp) string {
	if stamp.Content == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(stamp.Content))
	return hex.EncodeToString(sum[:12])
}

// states has that of some shards, by name.
type states map[string]string

var errChanged = errors.New("it changed while the job ran, or is not the same for every worker: " +
	"read a copy, or fix its moment with --target-time")

// agree notes a shard's state, and reports whether that is its only one.
func (s states) agree(shard, state string) bool {
	if _, seen := s[shard]; !seen {
		s[shard] = state
	}
	return s[shard] == state
}

// sourceFor returns what a task of a stage reads, and which of the stage's scans read it.
func (t *task) sourceFor(ctx context.Context, stage *Stage, splitter int, agreed settings) (_ table.Source, scans func(step string) bool, _ error) {
	if !stage.Spread && len(stage.Scans) > 0 {
		shards := make([]union.Shard, len(t.Shards))
		for i := range shards {
			var err error
			if shards[i], err = t.shard(ctx, i); err != nil {
				return nil, nil, err
			}
		}
		return union.Of(shards, t.Replicated), func(string) bool { return true }, nil
	} else if t.key < firstPiece {
		return settled(agreed.ofDatabase()), func(string) bool { return false }, nil
	}
	own, err := decodeOne[piece](&t.inbox, splitter)
	shard, shardErr := t.shard(ctx, own.Shard)
	t.receipt.States.agree(shard.Name, own.State) // so as to fail now, and not in the audit
	return union.Piece(shard, own.Part, agreed.ofDatabase()), func(step string) bool { return step == own.Scan }, cmp.Or(err, shardErr)
}
