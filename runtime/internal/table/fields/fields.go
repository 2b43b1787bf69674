// Package fields holds the cursors through which generated code reads rows
// that arrive as a list of fields: COPY data, CSV and INSERT statements.
//
// A cursor covers a batch of rows that are already split and checked. A bad
// row, such as one with a NULL in a NOT NULL column, ends the batch before it
// and fails the scan, so no method here has an error path.
package fields

import (
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// Text is a cursor whose fields are in their types' input syntax: unescaped,
// and valid UTF-8 unless the database's encoding is SQL_ASCII.
type Text struct{ Cursor }

// Binary is a cursor whose fields are in their types' binary wire format.
type Binary struct{ Cursor }

// Span is the place of one field in a block.
type Span struct{ Start, Size uint32 }

// NullSpan stands for NULL. No field starts at the first byte of a block.
var NullSpan = Span{}

// Cursor steps through a batch of rows. Its columns are numbered as in the
// scan's list of wanted columns.
type Cursor struct {
	block unsafe.Pointer
	spans []Span
	first int // index in spans of the current row
	width int
	left  int
	env   *eval.Env
}

// Reset puts the cursor before the first of some rows, each of width spans.
// The caller vouches that every span lies inside block and starts before its end,
// and that block has room for Slack more bytes.
func (c *Cursor) Reset(env *eval.Env, block []byte, spans []Span, rows, width int) {
	*c = Cursor{
		block: unsafe.Pointer(unsafe.SliceData(block)),
		spans: spans[:rows*width],
		first: -width,
		width: width,
		left:  rows,
		env:   env,
	}
}

// Next moves to the next row and reports whether there is one.
func (c *Cursor) Next() bool {
	c.first += c.width
	c.left--
	return c.left >= 0
}

// Current returns a cursor that is before the current row, and ends after it.
func (c *Cursor) Current() Cursor {
	return Cursor{block: c.block, spans: c.spans, first: c.first - c.width, width: c.width, left: 1, env: c.env}
}

// Left returns the number of rows after the current one, or less than zero
// once Next has returned false.
func (c *Cursor) Left() int { return c.left }

// Null reports whether column i of the current row is NULL.
func (c *Cursor) Null(i int) bool { return c.spans[c.first+i].Start == 0 }

// Field returns column i of the current row, borrowed until the next Next.
// It is empty for a NULL.
func (c *Cursor) Field(i int) string {
	span := c.spans[c.first+i]
	return unsafe.String((*byte)(unsafe.Add(c.block, span.Start)), span.Size)
}

// Env returns the environment in which fields are to be decoded.
func (c *Cursor) Env() *eval.Env { return c.env }
