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
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/internal/whole"
)

// columnFile is a file of Parquet or Arrow.
type columnFile struct {
	file    *columnar.File
	share   int64 // of the memory, for each worker
	batches []*columnar.Batch
}

func newColumns(t *whole.Table, to io.Writer, request runflags.Export, set options.Set) (_ encoding, err error) {
	workers := whole.Workers(set)
	f := &columnFile{
		share:   cmp.Or(set.Memory, memory.DefaultLimit()) / int64(workers),
		batches: make([]*columnar.Batch, workers),
	}
	columns := make([]columnar.Column, len(t.Columns))
	for i, c := range t.Columns {
		if slices.ContainsFunc(request.AsText, func(pattern string) bool { return namesColumn(pattern, t, c) }) {
			c.Type = sqltype.Of(sqltype.Unknown)
		}
		columns[i] = columnar.ColumnOf(c.Name, c.Type)
	}
	f.file, err = columnar.NewFile(request.Format, to, columns, func(message string) { set.Warn(fmt.Sprintf("table %s, %s", t.Name, message)) })
	return f, err
}

func (f *columnFile) Worker(id int) func(*whole.Rows) {
	if f.batches[id] == nil {
		f.batches[id] = f.file.NewBatch(f.share)
	}
	return (&filler{batch: f.batches[id]}).fill
}

// filler moves one worker's rows into its batch.
type filler struct {
	batch   *columnar.Batch
	printed []byte
}

// tileRows are few enough to stay in the nearest cache while each of their columns is read in turn.
const tileRows = 64

func (f *filler) fill(rows *whole.Rows) {
	for text := rows.Text(); text != nil && text.Left() > 0; {
		start, count := *text, min(text.Left(), tileRows)
		for i, vector := range f.batch.Vectors {
			if *text = start; vector.Codec() != nil {
				vector.ParseColumn(text, i, count)
				continue
			}
			for range count {
				rows.Next()
				f.add(vector, rows, i)
			}
		}
		fault.Check(f.batch.EndRows(count))
	}
	for rows.Next() {
		for i, vector := range f.batch.Vectors {
			f.add(vector, rows, i)
		}
		fault.Check(f.batch.EndRows(1))
	}
}

func (f *filler) add(vector *columnar.Vector, rows *whole.Rows, i int) {
	switch codec := vector.Codec(); {
	case rows.Null(i):
		vector.Null()
	case codec != nil:
		whole.Field(rows, i, codec)
	default:
		f.printed = rows.AppendText(f.printed[:0], i)
		vector.Parse(rows.Env(), chars.View(f.printed))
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
