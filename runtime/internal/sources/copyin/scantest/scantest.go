// Package scantest drives scans of COPY data as generated code would, for tests.
package scantest

import (
	"context"
	"errors"
	"io"
	"strconv"
	"strings"
	"sync"

	"github.com/pgspecialize/specialize/runtime/internal/base/memory"
	"github.com/pgspecialize/specialize/runtime/internal/sources/copyin"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/internal/table/fields"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// Column is a column whose values can be printed.
type Column struct {
	table.Expected
	print func(env *eval.Env, field string, binary bool) string
}

// Typed returns a nullable column.
func Typed[T any](name string, t *codec.Type[T]) Column {
	return Column{table.Expected{Name: name, Type: t, Modifier: codec.NoModifier}, func(env *eval.Env, field string, binary bool) string {
		if binary {
			return t.Text(env, t.Receive(env, field, codec.NoModifier))
		}
		return t.Text(env, t.Parse(env, field, codec.NoModifier))
	}}
}

// Reader reads the table public.t.
type Reader struct {
	Query   *table.Query
	Request *table.Request
	columns []Column
}

// New returns a reader of all of these columns, with one worker and the smallest buffer.
func New(columns ...Column) *Reader {
	r := &Reader{
		Query:   &table.Query{Budget: memory.NewBudget(64 << 20)},
		Request: &table.Request{Table: &table.Table{Name: table.Name{Schema: "public", Table: "t"}}, Workers: 1, BufferSize: 32 << 10},
		columns: columns,
	}
	for i, c := range columns {
		r.Request.Table.Columns = append(r.Request.Table.Columns, c.Expected)
		r.Request.Wanted = append(r.Request.Wanted, i)
	}
	return r
}

// Scan returns a scan of parts.
func (r *Reader) Scan(parts ...*copyin.Part) table.Scan {
	return copyin.NewScan(r.Query, r.Request, copyin.Input{Next: func(context.Context) (*copyin.Part, error) {
		if len(parts) == 0 {
			return nil, io.EOF
		}
		part := parts[0]
		parts = parts[1:]
		return part, nil
	}})
}

// Deformers returns deformers that pass on each row, in the form of Row.
func (r *Reader) Deformers(emit func(row string)) *table.Deformers {
	deform := func(rows *fields.Cursor, binary bool) {
		for rows.Next() {
			values := make([]*string, len(r.Request.Wanted))
			for i, index := range r.Request.Wanted {
				if !rows.Null(i) {
					values[i] = new(r.columns[index].print(rows.Env(), rows.Field(i), binary))
				}
			}
			emit(Row(values))
		}
	}
	return &table.Deformers{
		Text:   func(rows *fields.Text) { deform(&rows.Cursor, false) },
		Binary: func(rows *fields.Binary) { deform(&rows.Cursor, true) },
	}
}

// Rows runs a scan to its end and closes it.
func (r *Reader) Rows(ctx context.Context, scan table.Scan) ([]string, error) {
	var workers sync.WaitGroup
	found, errs := make([][]string, r.Request.Workers), make([]error, r.Request.Workers)
	for i := range found {
		workers.Go(func() {
			var count int64
			count, errs[i] = scan.Work(ctx, r.Deformers(func(row string) { found[i] = append(found[i], row) }))
			if errs[i] == nil && count != int64(len(found[i])) {
				errs[i] = errors.New("the scan miscounted its rows")
			}
		})
	}
	workers.Wait()
	var rows []string
	for _, some := range found {
		rows = append(rows, some...)
	}
	errs = append(errs, scan.Close())
	if r.Query.Budget.Used() != 0 {
		errs = append(errs, errors.New("the scan kept some of the budget"))
	}
	return rows, errors.Join(errs...)
}

// Row prints values quoted, and nil as NULL.
func Row(values []*string) string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = "NULL"
		if value != nil {
			texts[i] = strconv.Quote(*value)
		}
	}
	return strings.Join(texts, " ")
}

// Trickle returns data in reads of at most size bytes.
func Trickle(data string, size int) io.Reader { return trickle{strings.NewReader(data), size} }

type trickle struct {
	io.Reader
	size int
}

func (t trickle) Read(p []byte) (int, error) { return t.Reader.Read(p[:min(len(p), t.size)]) }
