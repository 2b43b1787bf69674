package export

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/pgspecialize/specialize/internal/runflags"
	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/base/memory"
	"github.com/pgspecialize/specialize/runtime/internal/columnar"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/options"
	"github.com/pgspecialize/specialize/runtime/internal/table/fields"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/internal/whole"
)

// columnFile is a file of Parquet or Arrow.
type columnFile struct {
	file     *columnar.File
	decimals []*fields.Decimal // for the columns whose text has a quick decoder
	share    int64             // of the memory, for each worker
	batches  []*columnar.Batch
}

func newColumns(t *whole.Table, to io.Writer, request runflags.Export, set options.Set) (_ encoding, err error) {
	workers := whole.Workers(set)
	f := &columnFile{
		decimals: make([]*fields.Decimal, len(t.Columns)),
		share:    cmp.Or(set.Memory, memory.DefaultLimit()) / int64(workers),
		batches:  make([]*columnar.Batch, workers),
	}
	columns := make([]columnar.Column, len(t.Columns))
	for i, c := range t.Columns {
		if slices.ContainsFunc(request.AsText, func(pattern string) bool { return namesColumn(pattern, t, c) }) {
			c.Type = sqltype.Of(sqltype.Unknown)
		}
		columns[i] = columnar.ColumnOf(c.Name, c.Type)
		if precision, scale, _ := c.Type.NumericScale(); columns[i].Kind == columnar.Decimal64 && !c.Type.Array && scale >= 0 {
			f.decimals[i] = fields.NewDecimal(precision, scale)
		}
	}
	f.file, err = columnar.NewFile(request.Format, to, columns, func(message string) { set.Warn(fmt.Sprintf("table %s, %s", t.Name, message)) })
	return f, err
}

func (f *columnFile) Worker(id int) func(*whole.Rows) {
	if f.batches[id] == nil {
		f.batches[id] = f.file.NewBatch(f.share)
	}
	batch := f.batches[id]
	var printed []byte
	return func(rows *whole.Rows) {
		text := rows.Text()
		for rows.Next() {
			for i, vector := range batch.Vectors {
				if rows.Null(i) {
					vector.Null()
					continue
				}
				if text != nil && f.decimals[i] != nil {
					if coefficient, ok := text.Decimal(i, f.decimals[i]); ok {
						vector.Scaled(coefficient)
						continue
					}
				}
				if codec := vector.Codec(); codec != nil {
					whole.Field(rows, i, codec)
				} else {
					printed = rows.AppendText(printed[:0], i)
					vector.Parse(rows.Env(), chars.View(printed))
				}
			}
			fault.Check(batch.EndRow())
		}
	}
}

func (f *columnFile) finish() error {
	var group errgroup.Group
	for _, batch := range f.batches {
		if batch != nil {
			group.Go(batch.Flush)
		}
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return f.file.Finish()
}
