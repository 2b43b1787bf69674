package supplied

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// Values returns a table of Go values. Each scan ranges over rows once, and no
// two scans of a query overlap. For each column that is not dropped, in order,
// store calls Append or AppendNull. It may raise an error.
func Values[R any](declared *table.Table, rows iter.Seq[R], store func(*Builder, *R)) Table {
	source := valueSource{declared, func(b *Builder, endRow func() bool) {
		var current R // outside the loop, so that it escapes once
		for current = range rows {
			b.rows++
			b.storing = true
			store(b, &current)
			b.storing = false
			if !endRow() {
				return
			}
		}
	}}
	return Table{
		given: declared.Name.String(), name: declared.Name, format: table.Heap,
		begin: func(*table.Query, int) reading { return source },
	}
}

// Builder receives the columns of one row.
type Builder struct {
	data    []byte
	columns []datum
	scratch []byte
	env     eval.Env

	// These say where an error arose.
	rows    int64
	storing bool
}

// Env returns the Env to convert the row's values with.
func (b *Builder) Env() *eval.Env { return &b.env }

type datum struct {
	start, end int
	null       bool
}

// Scratch returns an empty slice for codec.Type.Store to append to.
func (b *Builder) Scratch() []byte { return b.scratch[:0] }

// Append adds the next column, in the form that codec.Type.Store writes.
func (b *Builder) Append(stored []byte) {
	b.columns = append(b.columns, datum{start: len(b.data), end: len(b.data) + len(stored)})
	b.data = append(b.data, stored...)
	if len(stored) > cap(b.scratch) {
		b.scratch = make([]byte, 0, 2*len(stored))
	}
}

// AppendNull adds the next column as NULL.
func (b *Builder) AppendNull() { b.columns = append(b.columns, datum{null: true}) }

type valueSource struct {
	declared *table.Table
	each     func(b *Builder, endRow func() bool)
}

func (valueSource) close() error { return nil }

func (v valueSource) liveColumns() []table.Expected {
	return slices.DeleteFunc(slices.Clone(v.declared.Columns), func(c table.Expected) bool { return c.Name == "" })
}

func (v valueSource) open(_ context.Context, request *table.Request) (table.Scan, error) {
	live := v.liveColumns()
	s := &valueScan{
		source: v, request: request,
		full: make(chan *heap.Batch), free: make(chan *heap.Batch, request.Workers+1),
		stop: make(chan struct{}), done: make(chan struct{}),
	}
	for _, i := range request.Wanted {
		wanted := &request.Table.Columns[i]
		at := slices.IndexFunc(live, func(c table.Expected) bool {
			return c.Name == wanted.Name && c.Type != nil && wanted.Type != nil && c.Type.Describe().Name == wanted.Type.Describe().Name &&
				slices.Equal(c.Type.Describe().Labels, wanted.Type.Describe().Labels)
		})
		if at < 0 {
			return nil, fmt.Errorf("the values supplied for table %s lack column %q as the query knows it", v.declared.Name, wanted.Name)
		}
		s.picks = append(s.picks, at)
	}
	s.filling = s.emptyBatch()
	go s.produce()
	return s, nil
}
