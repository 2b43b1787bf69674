package engine

import (
	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/table/fields"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
)

// Cursor steps through a batch of a scan's rows, in whatever format its source
// has them. Its fields are numbered as in the scan's list of wanted columns.
type Cursor struct {
	// One of these is set.
	tuples *heap.Rows
	copied *fields.Cursor

	binary    bool // whether copied has binary COPY data, and not text
	modifiers []int32

	text *TextRows // what a loop for text is reading
	row  fields.Cursor
}

// Over puts the cursor before a tuple that the generated deformer has left to the generic one.
func (c *Cursor) Over(page *Page, t Tuple) *Cursor {
	c.tuples, c.copied = page.Generic(t), nil
	return c
}

// Again puts the cursor before the row that a loop for text has left to the general one.
func (c *Cursor) Again() *Cursor {
	c.row = c.text.Current()
	c.tuples, c.copied, c.binary = nil, &c.row, false
	return c
}

// NewDecimal returns what a loop for text reads a numeric(precision, scale) with.
func NewDecimal(precision, scale int) *fields.Decimal { return fields.NewDecimal(precision, scale) }

// Next moves to the next row, and reports whether there is one.
func (c *Cursor) Next() bool {
	if c.copied != nil {
		return c.copied.Next()
	}
	return c.tuples.Next()
}

// Null reports whether a field of the current row is NULL.
func (c *Cursor) Null(i int) bool {
	if c.copied != nil {
		return c.copied.Null(i)
	}
	return c.tuples.Null(i)
}

// Field decodes a field that is not NULL. The value may be borrowed until the next Next.
func Field[T any](c *Cursor, i int, t *codec.Type[T]) T {
	switch {
	case c.copied == nil:
		return t.Load(c.tuples.Env(), c.tuples.Field(i))
	case c.binary:
		return t.Receive(c.copied.Env(), c.copied.Field(i), c.modifiers[i])
	}
	return t.Parse(c.copied.Env(), c.copied.Field(i), c.modifiers[i])
}

// ScanTable is Run.Scan for workers of type W, with one loop for heap pages of
// the generated layout, which may be nil, and one for all other rows.
func ScanTable[W any](r *Run, scan *Scan, restriction Restriction, newWorker func(*Worker) *W, page func(*W, *Page, *Cursor), rows func(*W, *Cursor)) {
	scanWith(r, scan, restriction, newWorker, rows, func(deformers *Deformers, worker *W, cursor *Cursor) {
		if page != nil {
			deformers.Page = func(p *Page) { page(worker, p, cursor) }
		}
	})
}

// ScanText is ScanTable with a loop for COPY text and CSV in place of that for pages.
func ScanText[W any](r *Run, scan *Scan, restriction Restriction, newWorker func(*Worker) *W, text func(*W, *TextRows, *Cursor), rows func(*W, *Cursor)) {
	scanWith(r, scan, restriction, newWorker, rows, func(deformers *Deformers, worker *W, cursor *Cursor) {
		deformers.Text = func(batch *TextRows) {
			cursor.text = batch
			text(worker, batch, cursor)
		}
	})
}

func scanWith[W any](r *Run, scan *Scan, restriction Restriction, newWorker func(*Worker) *W, rows func(*W, *Cursor), addFastLoop func(*Deformers, *W, *Cursor)) {
	modifiers := make([]int32, len(scan.Wanted))
	for i, column := range scan.Wanted {
		modifiers[i] = scan.Table.Columns[column].Modifier
	}
	r.Scan(scan, restriction, func(w *Worker) Deformers {
		worker, cursor := newWorker(w), &Cursor{modifiers: modifiers}
		read := func(tuples *heap.Rows, copied *fields.Cursor, binary bool) {
			cursor.tuples, cursor.copied, cursor.binary = tuples, copied, binary
			rows(worker, cursor)
		}
		deformers := Deformers{
			Datums: func(tuples *Datums) { read(tuples, nil, false) },
			Text:   func(text *TextRows) { read(nil, &text.Cursor, false) },
			Binary: func(binary *BinaryRows) { read(nil, &binary.Cursor, true) },
		}
		addFastLoop(&deformers, worker, cursor)
		return deformers
	})
}

// Modifier returns the type modifier of a built-in type as SQL spells it, such as numeric(10,2).
func Modifier(spelling string) int32 {
	return sqltype.Read(new(sqltext.NewCursor(spelling)), sqltype.Named).Modifier
}
