package array

import (
	"slices"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/arrayio"
	"github.com/pgspecialize/specialize/runtime/internal/values/stored"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// Concat is array_cat. An operand with one dimension fewer is one more item of the other.
func Concat[T any](env *eval.Env, element *codec.Type[T], a, b string) string {
	outer, inner := shapeOf(a), shapeOf(b)
	switch {
	case outer.Dims == 0:
		return b
	case inner.Dims == 0:
		return a
	case outer.Dims < inner.Dims:
		outer, inner = inner, outer
	}
	items, from := int32(1), 0
	if outer.Dims == inner.Dims {
		items, from = inner.Lengths[0], 1
	}
	if !slices.Equal(outer.Lengths[1:outer.Dims], inner.Lengths[from:inner.Dims]) || !slices.Equal(outer.Lower[1:outer.Dims], inner.Lower[from:inner.Dims]) {
		panic(fault.Newf("2202E", "cannot concatenate incompatible arrays"))
	}
	outer.Lengths[0] += items
	return joined(env, element, a, b, &outer)
}

// Append is array_append. The value, which may be NULL, comes in an array of its own.
func Append[T any](env *eval.Env, element *codec.Type[T], a, value string) string {
	shape := oneLonger(a)
	return joined(env, element, a, value, &shape)
}

// Prepend is array_prepend, with its value as for Append.
func Prepend[T any](env *eval.Env, element *codec.Type[T], value, a string) string {
	shape := oneLonger(a)
	return joined(env, element, value, a, &shape)
}

func oneLonger(a string) arrayio.Shape {
	shape := shapeOf(a)
	if shape.Dims == 0 {
		return arrayio.List(1)
	}
	if shape.Dims > 1 {
		panic(fault.Newf("22000", "argument must be empty or one-dimensional array"))
	}
	shape.Lengths[0]++
	return shape
}

func joined[T any](env *eval.Env, element *codec.Type[T], a, b string, shape *arrayio.Shape) string {
	if shape.Count() < 0 {
		panic(arrayio.ErrTooLarge)
	}
	if x, y := newCursor(&element.Info, a), newCursor(&element.Info, b); x.isDense() && y.isDense() {
		header := appendHeader(env.Sized(len(a)+len(b)+fixedSize), &element.Info, shape, 0)
		return env.Keep(append(append(header, x.data...), y.data...))
	}
	result := NewBuilder(env, element)
	for _, part := range [...]string{a, b} {
		for it := Elements(element, part); it.Next(); {
			result.Add(it.Value())
		}
	}
	return result.finish(shape)
}

// isDense reports whether a new cursor's data is just its elements, all of one length and none NULL.
func (c *cursor) isDense() bool {
	return c.present == "" && c.length > 0 && len(c.data) == c.count*stored.Align(c.length, c.align)
}

// Position is array_position, with its value as for Append.
func Position[T any](element *codec.Type[T], a, value string) (_ int32, null bool) {
	shape := shapeOf(a)
	if shape.Dims > 1 {
		panic(fault.Newf(fault.FeatureNotSupported, "searching for elements in multidimensional arrays is not supported"))
	}
	requireEquality(element)
	wanted, wantsNull := Subscript(element, value, 1)
	for it, index := Elements(element, a), shape.Lower[0]; it.Next(); index++ {
		if v, null := it.Value(); null == wantsNull && (null || element.Compare(v, wanted) == 0) {
			return index, false
		}
	}
	return 0, true
}
