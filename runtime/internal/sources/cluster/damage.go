package cluster

import (
	"context"
	"errors"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
)

// FindDamage implements table.DamageFinder.
func (s *snapshot) FindDamage(ctx context.Context) error {
	quiet := newSnapshot(s.catalog, &table.Query{Budget: s.query.Budget})
	for _, request := range s.requests {
		err := quiet.validate(ctx, request)
		if cause, ok := errors.AsType[*fault.Error](err); ok && cause.Code == fault.DataCorrupted {
			return err
		}
	}
	return nil
}

func (s *snapshot) validate(ctx context.Context, request *table.Request) error {
	scan, err := s.Open(ctx, request)
	if err != nil {
		return err
	}
	_, err = scan.Work(ctx, &table.Deformers{Datums: func(rows *heap.Rows) {
		for rows.Next() {
			for field, index := range request.Wanted {
				if c := &request.Table.Columns[index]; c.Type != nil && !rows.Null(field) {
					c.Type.ValidateStored(rows.Env(), rows.Field(field))
				}
			}
		}
	}})
	return errors.Join(err, scan.Close())
}
