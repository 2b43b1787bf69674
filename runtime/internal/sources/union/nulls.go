package union

import (
	"context"
	"errors"
	"fmt"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/internal/table/fields"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
)

// CheckNulls fails if a shard has a NULL where the first has NOT NULL. A query may never read
// such a column, and still rely on it. Only columns that the shard does not itself constrain are read.
func CheckNulls(ctx context.Context, shard Shard, first, own Facts) error {
	for _, t := range own.Tables {
		expected := first.Table(t.Name)
		if expected == nil {
			continue // as Agree reports
		}
		doubted := &table.Table{Name: t.Name}
		for _, c := range t.Columns {
			if other := expected.column(c.Name); other != nil && other.NotNull && !c.NotNull && !c.Generated {
				doubted.Columns = append(doubted.Columns, table.Expected{Name: c.Name, Length: c.Length})
			}
		}
		if doubted.Columns == nil {
			continue
		}
		v, err := begin(ctx, shard, quietQuery([]table.Name{t.Name}))
		if err == nil {
			err = errors.Join(v.findNull(ctx, doubted), v.close())
		}
		if err != nil {
			return fmt.Errorf("%w (table %s lacks a NOT NULL that it has in the first shard, %s)", err, t.Name, first.Shard)
		}
	}
	return nil
}

func (v *visit) findNull(ctx context.Context, doubted *table.Table) error {
	const bufferSize = 128 << 10
	planned := table.Planned{Table: doubted}
	for i := range doubted.Columns {
		planned.Wanted = append(planned.Wanted, i)
	}
	scan, err := v.open(ctx, unpruned(planned, v.facts.Settings(), bufferSize))
	if err != nil {
		return err
	}
	check := func(next func() bool, isNull func(field int) bool) {
		for next() {
			for i := range doubted.Columns {
				if isNull(i) {
					fault.Check(fmt.Errorf("%w", doubted.Columns[i].NullViolation(doubted.Name))) // wrapped, as the shard's and not the query's
				}
			}
		}
	}
	_, err = scan.Work(ctx, &table.Deformers{
		Datums: func(rows *heap.Rows) { check(rows.Next, rows.Null) },
		Text:   func(rows *fields.Text) { check(rows.Next, rows.Null) },
		Binary: func(rows *fields.Binary) { check(rows.Next, rows.Null) },
	})
	return errors.Join(err, scan.Close())
}
