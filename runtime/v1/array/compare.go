package array

import (
	"cmp"
	"slices"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/text"
)

// CompareCollated orders arrays of a text type by a collation.
func CompareCollated(c *text.Collator, element *codec.Type[string], a, b string) int {
	if element == text.BpcharType {
		return compare(element, func(x, y string) int { return c.Compare(text.TrimPad(x), text.TrimPad(y)) }, a, b)
	}
	if element.Fold != nil {
		return compare(element, func(x, y string) int { return c.Compare(element.Fold(x), element.Fold(y)) }, a, b)
	}
	return compare(element, c.Compare, a, b)
}

// compare orders by elements, NULLs last, and then by shape.
func compare[T any](element *codec.Type[T], order func(x, y T) int, a, b string) int {
	left, right := Elements(element, a), Elements(element, b)
	for left.Next() && right.Next() {
		x, xNull := left.Value()
		y, yNull := right.Value()
		switch {
		case xNull && yNull:
		case xNull:
			return 1
		case yNull:
			return -1
		default:
			if result := order(x, y); result != 0 {
				return result
			}
		}
	}
	s, t := shapeOf(a), shapeOf(b)
	return cmp.Or(cmp.Compare(left.count, right.count), cmp.Compare(s.Dims, t.Dims),
		slices.Compare(s.Lengths[:], t.Lengths[:]), slices.Compare(s.Lower[:], t.Lower[:]))
}

// Contains is a @> b.
func Contains[T any](element *codec.Type[T], a, b string) bool { return !findAny(element, a, b, false) }

// ContainedBy is a <@ b.
func ContainedBy[T any](element *codec.Type[T], a, b string) bool { return Contains(element, b, a) }

// Overlaps is a && b.
func Overlaps[T any](element *codec.Type[T], a, b string) bool { return findAny(element, a, b, true) }

// findAny reports whether some element of b is in a, or if !present, is missing from it.
func findAny[T any](element *codec.Type[T], a, b string, present bool) bool {
	requireEquality(element)
	start, wanted := Elements(element, a), Elements(element, b)
	for wanted.Next() {
		v, null := wanted.Value()
		if found := !null && start.has(v); found == present {
			return true
		}
	}
	return false
}

func requireEquality[T any](element *codec.Type[T]) {
	if element.Compare == nil {
		panic(fault.Newf("42883", "could not identify an equality operator for type %s", element.Name))
	}
}

// has reports whether v is among the elements to come, without moving on.
func (it *Iterator[T]) has(v T) bool {
	rest := *it
	for rest.Next() {
		if other, null := rest.Value(); !null && it.element.Compare(v, other) == 0 {
			return true
		}
	}
	return false
}
