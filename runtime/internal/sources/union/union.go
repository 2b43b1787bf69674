// Package union joins shards into one source, each of whose tables is the UNION ALL of theirs.
//
// A query first visits every shard, so that one that differs or cannot be read fails it before
// any row is read. A few stay open. Each of the others is opened again for every scan, by the
// worker that comes to it, and its stamp shows that it has not changed in between. A live server
// would have, so its first scan sets aside what the later ones want.
package union

import (
	"context"
	"errors"
	"fmt"

	"github.com/pgspecialize/specialize/runtime/internal/table"
)

// Shard is a source that is opened when it is needed, perhaps many times and by several goroutines.
type Shard struct {
	// Name is the value of specialize_shard, and stands for the shard in messages.
	Name string
	Open func(context.Context) (table.Source, error)
}

// Opened returns a source that is open already as a shard. Its owner closes it.
func Opened(name string, source table.Source) Shard {
	return Shard{name, func(context.Context) (table.Source, error) { return borrowed{source}, nil }}
}

type borrowed struct{ table.Source }

func (borrowed) Close() error { return nil }

func (s Shard) blame(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("shard %s: %w", s.Name, err)
}

// ask opens a shard for one question.
func ask[T any](ctx context.Context, shard Shard, question func(table.Source) (T, error)) (answer T, _ error) {
	source, err := shard.Open(ctx)
	if err != nil {
		return answer, shard.blame(err)
	}
	answer, err = question(source)
	return answer, shard.blame(errors.Join(err, source.Close()))
}

// anyFormat stands for the formats of shards that are not open.
const anyFormat = table.Heap | table.Text | table.Binary

// Of returns the union of one or more shards, and opens none yet. The first gives
// the schema, the settings, and all the rows of the tables that are named as replicated.
func Of(shards []Shard, replicated []string) table.Source { return &source{shards, replicated} }

type source struct {
	shards     []Shard
	replicated []string
}

func (*source) Formats() table.Format { return anyFormat }

func (*source) Close() error { return nil }

func (s *source) Tables(ctx context.Context) ([]table.Listed, error) {
	return ask(ctx, s.shards[0], func(first table.Source) ([]table.Listed, error) { return first.Tables(ctx) })
}

func (s *source) DDL(ctx context.Context) (string, error) {
	return ask(ctx, s.shards[0], func(first table.Source) (string, error) {
		copies, err := findReplicas(ctx, first, s.replicated)
		if err != nil {
			return "", err
		}
		ddl, err := first.DDL(ctx)
		return scaleEstimates(ddl, len(s.shards), copies), err
	})
}
