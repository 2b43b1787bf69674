package columnar

import (
	"fmt"
	"math/bits"
	"slices"
	"unicode/utf8"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/table/fields"
	"github.com/pgspecialize/specialize/runtime/internal/values/arrayio"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// NullList is the length of a list that is NULL.
const NullList = -1

// Vector is some rows of one column. Its entries are the rows' values, or the elements of their lists.
// Its methods raise errors.
type Vector struct {
	Column
	Data    []byte   // the entries that are not NULL: little-endian, but for a Decimal128
	Ends    []uint32 // of each of those in Data, if their width varies
	Nulls   []int32  // the positions of the other entries
	Lengths []int32  // of each row's list

	// HasInfinity is set once an infinite date or timestamp has been given the extreme value of its kind.
	HasInfinity bool

	codec   *codec.Type[Appended] // for entries; nil if they are only text
	decimal *fields.Decimal       // if its text has that quick decoder
}

// Appended is all that is left of a value that has gone into a Vector.
type Appended struct{}

func newVector(c Column) *Vector {
	v := &Vector{Column: c}
	v.codec = v.newCodec()
	if precision, scale, _ := c.from.NumericScale(); c.Kind == Decimal64 && !c.List && scale >= 0 {
		v.decimal = fields.NewDecimal(precision, scale)
	}
	return v
}

// Codec returns a codec that appends a row for each value that it reads, in any form, or nil if only Parse can.
func (v *Vector) Codec() *codec.Type[Appended] {
	if v.List {
		return nil
	}
	return v.codec
}

// Parse appends a row, given its text as PostgreSQL prints it.
func (v *Vector) Parse(env *eval.Env, text string) {
	if v.List {
		v.parseList(env, text)
	} else {
		v.parseEntry(env, text)
	}
}

func (v *Vector) parseEntry(env *eval.Env, text string) {
	if v.Kind == String || v.Kind == JSON {
		v.putBytes(text)
	} else {
		v.codec.Parse(env, text, v.from.Modifier)
	}
}

// Null appends a row that is NULL.
func (v *Vector) Null() {
	if v.List {
		v.Lengths = append(v.Lengths, NullList)
	} else {
		v.nullEntry()
	}
}

func (v *Vector) nullEntry() { v.Nulls = append(v.Nulls, int32(v.Values()+len(v.Nulls))) }

func (v *Vector) parseList(env *eval.Env, text string) {
	shape := arrayio.Parse(env, text, v.from.Delimiter(), func(element string, null bool) {
		if null {
			v.nullEntry()
		} else {
			v.parseEntry(env, element)
		}
	})
	if shape.Export() != nil {
		v.refuse("a list cannot hold an array with the bounds %s", shape.AppendBounds(nil))
	}
	v.Lengths = append(v.Lengths, int32(shape.Count()))
}

// Values returns the number of entries that are not NULL.
func (v *Vector) Values() int {
	if width := v.Kind.Width(); width > 0 {
		return len(v.Data) >> bits.TrailingZeros(uint(width))
	}
	return len(v.Ends)
}

// Value returns the bytes of one of those.
func (v *Vector) Value(i int) []byte {
	switch width := v.Kind.Width(); {
	case width > 0:
		return v.Data[i*width:][:width]
	case i == 0:
		return v.Data[:v.Ends[0]]
	}
	return v.Data[v.Ends[i-1]:v.Ends[i]]
}

// Entries yields, for each entry, its number among the values or else -1.
func (v *Vector) Entries(yield func(value int) bool) {
	nulls, next := v.Nulls, 0
	for position := range int32(v.Values() + len(v.Nulls)) {
		value := -1
		if len(nulls) > 0 && nulls[0] == position {
			nulls = nulls[1:]
		} else {
			value, next = next, next+1
		}
		if !yield(value) {
			return
		}
	}
}

func (v *Vector) size() int { return len(v.Data) + 4*(len(v.Ends)+len(v.Nulls)+len(v.Lengths)) }

// reserve makes room for as many times what it has.
func (v *Vector) reserve(times int) {
	v.Data, v.Ends = slices.Grow(v.Data, times*len(v.Data)), slices.Grow(v.Ends, times*len(v.Ends))
}

func (v *Vector) reset() {
	v.Data, v.Ends, v.Nulls, v.Lengths = v.Data[:0], v.Ends[:0], v.Nulls[:0], v.Lengths[:0]
}

// checkEncoding is for databases in SQL_ASCII, whose text may be any bytes.
func (v *Vector) checkEncoding() error {
	if v.Kind != String && v.Kind != JSON || chars.IsASCII(chars.View(v.Data)) {
		return nil
	}
	for i := range v.Ends {
		if text := v.Value(i); !utf8.Valid(text) {
			return fmt.Errorf("column %q: a string must be UTF-8, which %.40q is not: use --format csv", v.Name, text)
		}
	}
	return nil
}

// Misfit is the error for a value that its column's type cannot hold exactly.
type Misfit struct{ Column, Reason string }

func (m *Misfit) Error() string { return fmt.Sprintf("column %q: %s", m.Column, m.Reason) }

func (v *Vector) refuse(format string, args ...any) {
	fault.Check(&Misfit{v.Name, fmt.Sprintf(format, args...)})
}
