package whole

import (
	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/internal/table/fields"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/datetime"
	"github.com/pgspecialize/specialize/runtime/v1/datum"
	_ "github.com/pgspecialize/specialize/runtime/v1/datum/rare" // a table may have any type
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
	"github.com/pgspecialize/specialize/runtime/v1/text"
)

// Column is a column of a Table.
type Column struct {
	Name      string
	Type      sqltype.Type // a domain is its base type
	Generated bool         // and so missing from dumps
	// Codec holds values as their stored bytes, whatever the type. For a scalar, Field is quicker with the type's own codec.
	Codec *codec.Type[string]

	appendText printer
}

type printer func(r *Rows, dst []byte, i int) []byte

func printerOf[T any](t *codec.Type[T]) printer {
	return func(r *Rows, dst []byte, i int) []byte { return t.Append(r.env, dst, Field(r, i, t)) }
}

// printers spare the usual types the trip through their stored bytes.
var printers = map[sqltype.Kind]printer{
	sqltype.Bool: printerOf(arith.BoolType), sqltype.Int2: printerOf(arith.Int2Type),
	sqltype.Int4: printerOf(arith.Int4Type), sqltype.Int8: printerOf(arith.Int8Type),
	sqltype.Float4: printerOf(arith.Float4Type), sqltype.Float8: printerOf(arith.Float8Type),
	sqltype.Numeric: printerOf(numeric.Type), sqltype.Text: printerOf(text.Type),
	sqltype.Varchar: printerOf(text.VarcharType), sqltype.Bpchar: printerOf(text.BpcharType),
	sqltype.Date: printerOf(datetime.DateType), sqltype.Timestamp: printerOf(datetime.TimestampType),
	sqltype.TimestampTZ: printerOf(datetime.TimestampTZType),
}

func newColumn(listed table.ListedColumn) Column {
	c := Column{Name: listed.Name, Type: listed.Type, Generated: listed.Generated, Codec: datum.Codec(listed.Type)}
	c.appendText = printers[c.Type.Kind]
	if c.appendText == nil || c.Type.Array {
		c.appendText = printerOf(c.Codec)
	}
	return c
}

// Rows steps through a batch of rows. Fields are numbered as the table's Columns.
// Decoding one raises its errors, as package fault has it.
type Rows struct {
	// One of these is set.
	tuples *heap.Rows
	copied *fields.Cursor

	text    *fields.Text // if that is what copied is
	env     *eval.Env
	columns []Column
}

// Next moves to the next row, and reports whether there is one.
func (r *Rows) Next() bool {
	if r.copied != nil {
		return r.copied.Next()
	}
	return r.tuples.Next()
}

// Null reports whether a field of the current row is NULL.
func (r *Rows) Null(i int) bool {
	if r.copied != nil {
		return r.copied.Null(i)
	}
	return r.tuples.Null(i)
}

// Env returns the worker's environment.
func (r *Rows) Env() *eval.Env { return r.env }

// Text returns the cursor underneath if the rows are COPY text, for its quick decoders, or else nil.
func (r *Rows) Text() *fields.Text { return r.text }

// Field decodes a field that is not NULL. The value may be borrowed until the next Next.
func Field[T any](r *Rows, i int, t *codec.Type[T]) T {
	switch {
	case r.text != nil:
		return t.Parse(r.env, r.copied.Field(i), r.columns[i].Type.Modifier)
	case r.copied != nil:
		return t.Receive(r.env, r.copied.Field(i), r.columns[i].Type.Modifier)
	}
	return t.Load(r.env, r.tuples.Field(i))
}

// AppendText appends a field that is not NULL, as PostgreSQL prints it.
func (r *Rows) AppendText(dst []byte, i int) []byte { return r.columns[i].appendText(r, dst, i) }

// deformers returns the entries through which a scan passes its rows to write.
func deformers(columns []Column, write func(*Rows)) *table.Deformers {
	rows := &Rows{columns: columns}
	over := func(tuples *heap.Rows, copied *fields.Cursor, text *fields.Text, env *eval.Env) {
		rows.tuples, rows.copied, rows.text, rows.env = tuples, copied, text, env
		write(rows)
	}
	return &table.Deformers{
		Datums: func(tuples *heap.Rows) { over(tuples, nil, nil, tuples.Env()) },
		Text:   func(text *fields.Text) { over(nil, &text.Cursor, text, text.Env()) },
		Binary: func(binary *fields.Binary) { over(nil, &binary.Cursor, nil, binary.Env()) },
	}
}
