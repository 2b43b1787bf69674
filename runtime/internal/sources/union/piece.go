package union

import (
	"context"
	"fmt"

	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// Piece returns a source that has one part of each of a shard's tables, under the first shard's settings.
// A shard that cannot divide a table has all of it in part zero. Each query opens the shard anew.
func Piece(shard Shard, part table.Part, settings eval.Settings) table.Source {
	return &piece{source{shards: []Shard{shard}}, part, settings}
}

type piece struct {
	source
	part     table.Part
	settings eval.Settings
}

func (p *piece) Begin(ctx context.Context, query *table.Query) (table.Snapshot, error) {
	if p.part.Index < 0 || p.part.Index >= max(p.part.Count, 1) {
		return nil, p.shards[0].blame(fmt.Errorf("there is no part %d of %d", p.part.Index, p.part.Count))
	}
	v, err := begin(ctx, p.shards[0], query)
	if err != nil {
		return nil, err
	}
	return pieceSnapshot{p, v}, nil
}

type pieceSnapshot struct {
	piece *piece
	visit *visit
}

func (s pieceSnapshot) Settings() eval.Settings { return s.piece.settings }

func (s pieceSnapshot) Lookup(ctx context.Context, name table.Name) (*table.Relation, error) {
	return s.visit.outline(ctx, name)
}

func (s pieceSnapshot) Open(ctx context.Context, request *table.Request) (table.Scan, error) {
	own := *request
	if part := s.piece.part; part.Count > 1 {
		switch bytes, err := table.DivisibleBytes(ctx, s.visit.snapshot, request.Table.Name); {
		case err != nil:
			return nil, s.visit.blame(err)
		case bytes > 0:
			own.Part = part
		case part.Index > 0:
			return noRows{}, nil
		}
	}
	return s.visit.open(ctx, own)
}

// FindDamage implements table.DamageFinder.
func (s pieceSnapshot) FindDamage(ctx context.Context) error { return s.visit.findDamage(ctx) }

func (s pieceSnapshot) Close() error { return s.visit.close() }

type noRows struct{}

func (noRows) Size() int64                                           { return 0 }
func (noRows) Generic() []table.Name                                 { return nil }
func (noRows) Work(context.Context, *table.Deformers) (int64, error) { return 0, nil }
func (noRows) Close() error                                          { return nil }
