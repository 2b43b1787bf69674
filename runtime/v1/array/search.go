package array

import (
	"math"
	"sort"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// is reports whether the current element is not distinct from a value.
func (it *Iterator[T]) is(v T, null bool) bool {
	if it.null || null {
		return it.null && null
	}
	requireEquality(it.element)
	current, _ := it.Value()
	return it.element.Compare(current, v) == 0
}

// firstIndex returns the subscript of the first element of an array that is to be searched.
func firstIndex(a string) int32 {
	shape := shapeOf(a)
	if shape.Dims > 1 {
		panic(fault.Newf(fault.FeatureNotSupported, "searching for elements in multidimensional arrays is not supported"))
	}
	return shape.Lower[0]
}

// Find is array_position.
func Find[T any](element *codec.Type[T], a string, v T, null bool) (_ int32, absent bool) {
	return findFrom(element, a, v, null, math.MinInt32)
}

// FindFrom is array_position with a subscript to start at.
func FindFrom[T any](element *codec.Type[T], a string, v T, null bool, start int32, noStart bool) (_ int32, absent bool) {
	if !noStart {
		return findFrom(element, a, v, null, start)
	}
	if _, absent := Find(element, a, v, null); null && absent || Cardinality(a) == 0 {
		return 0, true
	}
	panic(fault.Newf("22004", "initial position must not be null"))
}

func findFrom[T any](element *codec.Type[T], a string, v T, null bool, start int32) (_ int32, absent bool) {
	for it, index := Elements(element, a), firstIndex(a); it.Next(); index++ {
		if index >= start && it.is(v, null) {
			return index, false
		}
	}
	return 0, true
}

// Positions is array_positions.
func Positions[T any](env *eval.Env, element *codec.Type[T], a string, v T, null bool) string {
	b := NewBuilder(env, arith.Int4Type)
	for it, index := Elements(element, a), firstIndex(a); it.Next(); index++ {
		if it.is(v, null) {
			b.Add(index, false)
		}
	}
	return b.Finish()
}

// Remove is array_remove.
func Remove[T any](env *eval.Env, element *codec.Type[T], a string, v T, null bool) string {
	shape, b := shapeOf(a), NewBuilder(env, element)
	if shape.Dims > 1 {
		panic(fault.Newf(fault.FeatureNotSupported, "removing elements from multidimensional arrays is not supported"))
	}
	for it := Elements(element, a); it.Next(); {
		if it.is(v, null) {
			shape.Lengths[0]--
		} else {
			b.Add(it.Value())
		}
	}
	return b.finish(&shape)
}

// Replace is array_replace.
func Replace[T any](env *eval.Env, element *codec.Type[T], a string, old T, oldNull bool, v T, null bool) string {
	b := NewBuilder(env, element)
	for it := Elements(element, a); it.Next(); {
		if it.is(old, oldNull) {
			b.Add(v, null)
		} else {
			b.Add(it.Value())
		}
	}
	return b.FinishLike(a)
}

// Bucket is width_bucket. It bisects as the server does, which matters if the thresholds are not in order.
func Bucket[T any](element *codec.Type[T], v T, thresholds string) int32 {
	if shapeOf(thresholds).Dims > 1 {
		panic(fault.Newf(subscriptError, "thresholds must be one-dimensional array"))
	}
	values := make([]T, 0, 16)
	for it := Elements(element, thresholds); it.Next(); {
		threshold, null := it.Value()
		if null {
			panic(fault.Newf("22004", "thresholds array must not contain NULLs"))
		}
		values = append(values, threshold)
	}
	return int32(sort.Search(len(values), func(i int) bool { return element.Compare(v, values[i]) < 0 }))
}
