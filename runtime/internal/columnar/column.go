// Package columnar holds rows column by column, in the types that Parquet and Arrow share. It
// decides what each SQL value becomes there. Package runtime/arrow, which is heavy, writes the files.
package columnar

import (
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// Kind is a type that both formats have.
type Kind uint8

// The kinds. Dates and times count days or microseconds from 1970.
const (
	String Kind = iota // also the text of every type that has no kind of its own
	JSON
	Binary
	Bool
	Int16
	Int32
	Int64
	Uint32
	Float32
	Float64
	Decimal64
	Decimal128
	Date
	Time
	Timestamp
	TimestampTZ
	UUID
)

// The most digits of each kind of decimal.
const (
	decimal64Digits  = 18
	decimal128Digits = 38
)

// Width returns the bytes that a Vector has for each value, or zero if that varies.
func (k Kind) Width() int { return widths[k] }

var widths = [...]int{
	Bool: 1, Int16: 4, Int32: 4, Uint32: 4, Float32: 4, Date: 4,
	Int64: 8, Float64: 8, Decimal64: 8, Time: 8, Timestamp: 8, TimestampTZ: 8, Decimal128: 16, UUID: 16,
}

// Column is a column of a file. Any value may be NULL, and so may an element of a list.
type Column struct {
	Name             string
	Kind             Kind // of a list's elements
	List             bool
	Precision, Scale int32 // of a decimal

	from sqltype.Type
}

var kinds = map[sqltype.Kind]Kind{
	sqltype.JSON: JSON, sqltype.JSONB: JSON, sqltype.Bytea: Binary, sqltype.Bool: Bool, sqltype.UUID: UUID,
	sqltype.Int2: Int16, sqltype.Int4: Int32, sqltype.Int8: Int64, sqltype.OID: Uint32, sqltype.Float4: Float32, sqltype.Float8: Float64,
	sqltype.Date: Date, sqltype.Time: Time, sqltype.Timestamp: Timestamp, sqltype.TimestampTZ: TimestampTZ,
}

// ColumnOf returns the column that holds a SQL type.
func ColumnOf(name string, t sqltype.Type) Column {
	c := Column{Name: name, Kind: kinds[t.Kind], List: t.Array, from: t}
	precision, scale, declared := sqltype.SplitNumeric(t.Modifier)
	switch {
	case t.Kind == sqltype.Money:
		precision, scale = 19, 2
	case t.Kind != sqltype.Numeric || !declared:
		return c
	}
	// The formats want a scale from zero to the precision.
	switch precision = max(precision-min(scale, 0), scale); {
	case precision <= decimal64Digits:
		c.Kind = Decimal64
	case precision <= decimal128Digits:
		c.Kind = Decimal128
	default:
		return c
	}
	c.Precision, c.Scale = precision, max(scale, 0)
	return c
}
