package fleet

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"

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
	if err == nil {
		state := sha256.Sum256([]byte(table.StampOf(snapshot).Content))
		w.task.mu.Lock()
		defer w.task.mu.Unlock()
		w.task.receipt.States[w.name] = withNew(w.task.receipt.States[w.name], []string{fmt.Sprintf("%x", state[:8])})
	}
	return snapshot, err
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
	return union.Piece(shard, own.Part, agreed.ofDatabase()), func(step string) bool { return step == own.Scan }, cmp.Or(err, shardErr)
}
