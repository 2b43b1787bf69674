package ranges

import (
	"cmp"

	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/base/hashing"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/datetime"
)

// Type is a type of range, and its multirange.
type Type[T any] struct {
	Range, Multirange *codec.Type[string]

	subtype   *codec.Type[T]
	successor Successor[T]
}

// Successor returns the next value of a discrete subtype, or else the same value and false.
type Successor[T any] func(T) (next T, moved bool)

// NextInt4 is the Successor of int4range.
func NextInt4(v int32) (next int32, moved bool) { return arith.AddInt4(v, 1), true }

// NextInt8 is the Successor of int8range.
func NextInt8(v int64) (next int64, moved bool) { return arith.AddInt8(v, 1), true }

// NextDate is the Successor of daterange.
func NextDate(v datetime.Date) (next datetime.Date, moved bool) {
	return datetime.DatePlusDays(v, 1), v.IsFinite()
}

// New returns a type of range, given the codec names of it and its multirange.
// With a successor, its values are put in the form [a,b).
func New[T any](name, multirange string, subtype *codec.Type[T], successor Successor[T]) *Type[T] {
	t := &Type[T]{subtype: subtype, successor: successor}
	t.Range, t.Multirange = t.codec(name), t.codec(multirange)
	t.Range.Parse, t.Range.Append, t.Range.Receive, t.Range.Load = t.parse, t.append, t.receive, t.load
	t.Multirange.Parse, t.Multirange.Append, t.Multirange.Receive, t.Multirange.Load = t.parseMulti, t.appendMulti, t.receiveMulti, t.loadMulti
	return t
}

func (t *Type[T]) codec(name string) *codec.Type[string] {
	c := &codec.Type[string]{
		Info:    codec.Info{Name: name, Length: codec.Varlena, Align: max(t.subtype.Align, 4)},
		Store:   func(dst []byte, r string) []byte { return append(dst, r...) },
		Compare: t.compare,
		Hash:    t.hash,
	}
	c.Labels = []string{sqltype.PartLabel(sqltype.SubtypePart, t.subtype.Name, codec.NoModifier, t.subtype.Labels)}
	return c
}

func (t *Type[T]) compare(a, b string) int {
	for a != "" && b != "" {
		x, aRest := t.cut(a)
		y, bRest := t.cut(b)
		if order := t.orderSpans(x, y); order != 0 {
			return order
		}
		a, b = aRest, bRest
	}
	return cmp.Compare(len(a), len(b))
}

func (t *Type[T]) hash(r string) (h uint64) {
	for r != "" {
		var s span[T]
		h = hashing.Combine(h, uint64(r[0])+1)
		s, r = t.cut(r)
		for _, b := range [...]bound[T]{s.lower, s.upper} {
			if !b.infinite {
				h = hashing.Combine(h, t.subtype.Hash(b.value))
			}
		}
	}
	return h
}
