package pg

import (
	"database/sql/driver"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/values/rowio"
)

// Range is a value of a range type, such as int4range. The zero value has no bounds, and so holds everything.
type Range[T any] struct {
	Lower, Upper                   Null[T] // NULL on a side that is unbounded
	LowerInclusive, UpperInclusive bool
	Empty                          bool // if set, the other fields mean nothing
}

// RangeOf returns the range from lower up to, but not including, upper.
func RangeOf[T any](lower, upper T) Range[T] {
	return Range[T]{Lower: Some(lower), Upper: Some(upper), LowerInclusive: true}
}

// String returns PostgreSQL's text, such as [1,5).
func (r Range[T]) String() string {
	if r.Empty {
		return "empty"
	}
	opening, closing := "(", ")"
	if r.LowerInclusive && r.Lower.Valid {
		opening = "["
	}
	if r.UpperInclusive && r.Upper.Valid {
		closing = "]"
	}
	return opening + boundText(r.Lower) + "," + boundText(r.Upper) + closing
}

func boundText[T any](bound Null[T]) string {
	if !bound.Valid {
		return ""
	}
	return string(rowio.QuoteBound([]byte(bound.String()), 0))
}

// Value implements driver.Valuer.
func (r Range[T]) Value() (driver.Value, error) { return r.String(), nil }

// Multirange is a value of a multirange type. In a result its ranges are in order, and apart.
type Multirange[T any] []Range[T]

// String returns PostgreSQL's text, such as {[1,3),[5,8)}.
func (m Multirange[T]) String() string {
	texts := make([]string, len(m))
	for i, r := range m {
		texts[i] = r.String()
	}
	return "{" + strings.Join(texts, ",") + "}"
}

// Value implements driver.Valuer.
func (m Multirange[T]) Value() (driver.Value, error) { return m.String(), nil }
