// Package ranges implements ranges and multiranges over any subtype.
//
// Both are held as a string of spans that are in order, not empty, and neither overlap nor touch.
// A range has one span at most, so most operators need not know which of the two they are given.
// A span is a byte of flags and two fields, as stored.AppendField writes them, NULL if infinite.
//
// Like everything under runtime/v1, it is for generated code only.
package ranges

import (
	"slices"
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/stored"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// PostgreSQL's flags for a range. A span keeps only the two for inclusion.
const (
	emptyFlag = 1 << iota
	lowerInclusive
	upperInclusive
	lowerInfinite
	upperInfinite
)

// bound is an end of a span.
type bound[T any] struct {
	value                        T
	isUpper, inclusive, infinite bool
}

// flipped returns the end of whatever lies just outside b.
func (b bound[T]) flipped() bound[T] {
	return bound[T]{b.value, !b.isUpper, !b.inclusive, b.infinite}
}

// side is 1 for an upper bound and -1 for a lower one.
func (b bound[T]) side() int {
	if b.isUpper {
		return 1
	}
	return -1
}

// offset says whether b is at its value, or just below or above it.
func (b bound[T]) offset() int {
	if b.inclusive {
		return 0
	}
	return -b.side()
}

type span[T any] struct{ lower, upper bound[T] }

// spanOf returns a span with the given flags, whose finite bounds still lack their values.
func spanOf[T any](flags byte) span[T] {
	return span[T]{
		bound[T]{inclusive: flags&(lowerInclusive|lowerInfinite) == lowerInclusive, infinite: flags&lowerInfinite != 0},
		bound[T]{inclusive: flags&(upperInclusive|upperInfinite) == upperInclusive, infinite: flags&upperInfinite != 0, isUpper: true},
	}
}

func flagIf(set bool, flag byte) byte {
	if set {
		return flag
	}
	return 0
}

// order compares two bounds as points on the subtype's line.
func (t *Type[T]) order(a, b bound[T]) int {
	switch {
	case a.infinite && b.infinite:
		return (a.side() - b.side()) / 2
	case a.infinite:
		return a.side()
	case b.infinite:
		return -b.side()
	}
	if order := t.subtype.Compare(a.value, b.value); order != 0 {
		return order
	}
	return a.offset() - b.offset()
}

func (t *Type[T]) orderSpans(a, b span[T]) int {
	if order := t.order(a.lower, b.lower); order != 0 {
		return order
	}
	return t.order(a.upper, b.upper)
}

// touches reports whether one span ends exactly where another starts.
func (t *Type[T]) touches(upper, lower bound[T]) bool {
	return !upper.infinite && !lower.infinite && upper.inclusive != lower.inclusive && t.subtype.Compare(upper.value, lower.value) == 0
}

// apart reports whether a gap follows a span's upper bound before another's lower bound.
func (t *Type[T]) apart(upper, lower bound[T]) bool {
	return t.order(upper, lower) < 0 && !t.touches(upper, lower)
}

// cut splits off the first span of a value that is not empty.
func (t *Type[T]) cut(r string) (s span[T], rest string) {
	s = spanOf[T](r[0])
	rest = t.cutBound(&s.lower, r[1:])
	rest = t.cutBound(&s.upper, rest)
	return s, rest
}

func (t *Type[T]) cutBound(b *bound[T], r string) string {
	datum, infinite, rest := stored.CutField(r)
	b.infinite = infinite
	if !infinite {
		b.value = t.subtype.Load(stored.Env, datum)
	}
	return rest
}

// hull returns the least span that covers a value that is not empty.
func (t *Type[T]) hull(r string) span[T] {
	hull, rest := t.cut(r)
	for rest != "" {
		var last span[T]
		last, rest = t.cut(rest)
		hull.upper = last.upper
	}
	return hull
}

// put appends a span as it is.
func (t *Type[T]) put(dst []byte, s span[T]) []byte {
	dst = append(dst, flagIf(s.lower.inclusive, lowerInclusive)|flagIf(s.upper.inclusive, upperInclusive))
	for _, b := range [...]bound[T]{s.lower, s.upper} {
		if b.infinite {
			dst = append(dst, stored.NullField)
		} else {
			dst = stored.AppendField(dst, t.subtype.Store, b.value)
		}
	}
	return dst
}

// add appends a span in its canonical form, unless it is empty.
func (t *Type[T]) add(dst []byte, s span[T]) []byte {
	if t.order(s.lower, s.upper) > 0 {
		return dst
	}
	if t.successor != nil {
		if !s.lower.infinite && !s.lower.inclusive {
			s.lower.value, s.lower.inclusive = t.successor(s.lower.value)
		}
		if s.upper.inclusive {
			next, moved := t.successor(s.upper.value)
			s.upper.value, s.upper.inclusive = next, !moved
		}
		if t.order(s.lower, s.upper) > 0 {
			return dst
		}
	}
	return t.put(dst, s)
}

// addChecked is add for bounds that came from outside.
func (t *Type[T]) addChecked(dst []byte, s span[T]) []byte {
	if !s.lower.infinite && !s.upper.infinite && t.subtype.Compare(s.lower.value, s.upper.value) > 0 {
		panic(fault.Newf("22000", "range lower bound must be less than or equal to range upper bound"))
	}
	return t.add(dst, s)
}

// merged returns the least span that covers two. Of equal bounds it takes b's, as the server does.
func (t *Type[T]) merged(a, b span[T]) span[T] {
	if t.order(a.lower, b.lower) < 0 {
		b.lower = a.lower
	}
	if t.order(a.upper, b.upper) > 0 {
		b.upper = a.upper
	}
	return b
}

// normalize makes a multirange of spans that are in any order.
func (t *Type[T]) normalize(env *eval.Env, unordered string) string {
	spans := make([]span[T], 0, 8)
	for unordered != "" {
		if len(spans) == cap(spans) {
			env.CheckSize(len(spans) * int(unsafe.Sizeof(spans[0])))
		}
		var s span[T]
		s, unordered = t.cut(unordered)
		spans = append(spans, s)
	}
	slices.SortStableFunc(spans, t.orderSpans)
	b := env.Buffer()
	for i, s := range spans {
		if i+1 == len(spans) || t.apart(s.upper, spans[i+1].lower) {
			b = t.put(b, s)
		} else {
			spans[i+1] = t.merged(s, spans[i+1])
		}
	}
	return env.Keep(b)
}
