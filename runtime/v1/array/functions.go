package array

import (
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/text"
)

// Subscript is a[i].
func Subscript[T any](element *codec.Type[T], a string, i int32) (v T, null bool) {
	return subscript(element, a, i)
}

// Subscript2 is a[i][j].
func Subscript2[T any](element *codec.Type[T], a string, i, j int32) (v T, null bool) {
	return subscript(element, a, i, j)
}

// Subscript3 is a[i][j][k].
func Subscript3[T any](element *codec.Type[T], a string, i, j, k int32) (v T, null bool) {
	return subscript(element, a, i, j, k)
}

func subscript[T any](element *codec.Type[T], a string, indexes ...int32) (v T, null bool) {
	shape := shapeOf(a)
	if shape.Dims != len(indexes) {
		return v, true
	}
	position := 0
	for dim, index := range indexes {
		offset, length := int(index)-int(shape.Lower[dim]), int(shape.Lengths[dim])
		if offset < 0 || offset >= length {
			return v, true
		}
		position = position*length + offset
	}
	it := Elements(element, a)
	it.skip(position)
	it.Next()
	return it.Value()
}

// Slice is a[lower:upper]. Bounds are clipped to the array's, and later dimensions stay whole.
func Slice[T any](env *eval.Env, element *codec.Type[T], a string, lower, upper int32) string {
	shape, it, b := shapeOf(a), Elements(element, a), NewBuilder(env, element)
	from := max(int(lower)-int(shape.Lower[0]), 0)
	to := min(int(upper)-int(shape.Lower[0])+1, int(shape.Lengths[0]))
	if from >= to {
		return b.Finish()
	}
	stride := it.count / int(shape.Lengths[0])
	it.skip(from * stride)
	for range (to - from) * stride {
		it.Next()
		b.Add(it.Value())
	}
	shape.Lengths[0] = int32(to - from)
	for dim := range shape.Dims {
		shape.Lower[dim] = 1
	}
	return b.finish(&shape)
}

// Cardinality is cardinality.
func Cardinality(a string) int32 {
	shape := shapeOf(a)
	return int32(shape.Count())
}

// NDims is array_ndims.
func NDims(a string) (n int32, null bool) {
	n = int32(shapeOf(a).Dims)
	return n, n == 0
}

// Dims is array_dims.
func Dims(env *eval.Env, a string) (_ string, null bool) {
	shape := shapeOf(a)
	return env.Keep(shape.AppendBounds(env.Buffer())), shape.Dims == 0
}

func dimension(a string, dim int32) (lower, length int32, null bool) {
	shape := shapeOf(a)
	if dim < 1 || int(dim) > shape.Dims {
		return 0, 0, true
	}
	return shape.Lower[dim-1], shape.Lengths[dim-1], false
}

// Length is array_length.
func Length(a string, dim int32) (_ int32, null bool) {
	_, length, null := dimension(a, dim)
	return length, null
}

// Lower is array_lower.
func Lower(a string, dim int32) (_ int32, null bool) {
	lower, _, null := dimension(a, dim)
	return lower, null
}

// Upper is array_upper.
func Upper(a string, dim int32) (_ int32, null bool) {
	lower, length, null := dimension(a, dim)
	return lower + length - 1, null
}

// ToString is array_to_string, which leaves out NULLs.
func ToString[T any](env *eval.Env, element *codec.Type[T], a, delimiter string) string {
	return toString(env, element, a, delimiter, nil)
}

// ToStringOr is array_to_string with a text for NULLs.
func ToStringOr[T any](env *eval.Env, element *codec.Type[T], a, delimiter, forNull string) string {
	return toString(env, element, a, delimiter, &forNull)
}

func toString[T any](env *eval.Env, element *codec.Type[T], a, delimiter string, forNull *string) string {
	b, before, it := env.Buffer(), "", Elements(element, a)
	for it.Next() {
		if v, null := it.Value(); !null {
			b, before = element.Append(env, append(b, before...), v), delimiter
		} else if forNull != nil {
			b, before = append(append(b, before...), *forNull...), delimiter
		}
		env.CheckSize(len(b))
	}
	return env.Keep(b)
}

// FromString is string_to_array. A NULL delimiter, which splits s into
// characters, is passed as a zero byte, which no text holds.
func FromString(env *eval.Env, s, delimiter string) string {
	b := NewBuilder(env, text.Type)
	switch {
	case s == "":
	case delimiter == "\x00":
		for s != "" {
			width := chars.Width(env, s)
			b.Add(s[:width], false)
			s = s[width:]
		}
	case delimiter == "":
		b.Add(s, false)
	default:
		for field := range strings.SplitSeq(s, delimiter) {
			b.Add(field, false)
		}
	}
	return b.Finish()
}
