package array

import (
	"math"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/arrayio"
	"github.com/pgspecialize/specialize/runtime/internal/values/stored"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// This file makes arrays of several dimensions.

// subscriptError is the code of errors about an array's shape.
const subscriptError = "2202E"

func checkDims(dims int) {
	if dims > arrayio.MaxDims {
		panic(fault.Newf(fault.LimitExceeded, "number of array dimensions (%d) exceeds the maximum allowed (%d)", dims, arrayio.MaxDims))
	}
}

// stack collects arrays of one shape as the items of an array with one more dimension.
type stack[T any] struct {
	Builder[T]
	item  arrayio.Shape
	items int32
}

// push adds an array, and reports whether it has the shape of those before it.
func (s *stack[T]) push(a string) bool {
	shape := shapeOf(a)
	s.items++
	if s.items == 1 {
		s.item = shape
		checkDims(shape.Dims + 1)
	}
	for it := Elements(s.element, a); it.Next(); {
		s.Add(it.Value())
	}
	return shape == s.item
}

func (s *stack[T]) stacked() string {
	shape := arrayio.Shape{Dims: s.item.Dims + 1}
	shape.Lengths[0], shape.Lower[0] = s.items, 1
	copy(shape.Lengths[1:], s.item.Lengths[:])
	copy(shape.Lower[1:], s.item.Lower[:])
	return s.finish(&shape)
}

// Nest is ARRAY[...] of arrays. A NULL one counts as empty.
func Nest[T any](env *eval.Env, element *codec.Type[T], items ...eval.Argument) string {
	s := stack[T]{Builder: NewBuilder(env, element)}
	for _, item := range items {
		if item.Null {
			item.Text = ""
		}
		if !s.push(item.Text) {
			panic(fault.Newf(subscriptError, "multidimensional arrays must have array expressions with matching dimensions"))
		}
	}
	return s.stacked()
}

// Accumulate is the step of array_agg of arrays.
func Accumulate(_ *eval.Env, dst []byte, t *codec.Type[string], a string, null bool) []byte {
	if null {
		panic(fault.Newf("22004", "cannot accumulate null arrays"))
	}
	return stored.AppendField(dst, t.Store, a)
}

// Aggregate finishes array_agg of arrays, given what Accumulate wrote.
func Aggregate[T any](env *eval.Env, element *codec.Type[T], inputs string) string {
	s := stack[T]{Builder: NewBuilder(env, element)}
	for inputs != "" {
		var a string
		a, _, inputs = stored.CutField(inputs)
		if !s.push(a) {
			panic(fault.Newf(subscriptError, "cannot accumulate arrays of different dimensionality"))
		}
		if s.item.Dims == 0 {
			panic(fault.Newf(subscriptError, "cannot accumulate empty arrays"))
		}
	}
	return s.stacked()
}

var errNoDimensions = &fault.Error{Code: "22004", Message: "dimension array or low bound array cannot be null"}

// Fill is array_fill.
func Fill[T any](env *eval.Env, element *codec.Type[T], v T, null bool, lengths string, noLengths bool) string {
	if noLengths {
		panic(errNoDimensions)
	}
	shape := arrayio.Shape{Lower: [...]int32{1, 1, 1, 1, 1, 1}}
	shape.Dims = readDimensions(&shape.Lengths, lengths)
	return fill(env, element, v, null, &shape)
}

// FillFrom is array_fill with lower bounds.
func FillFrom[T any](env *eval.Env, element *codec.Type[T], v T, null bool, lengths string, noLengths bool, lower string, noLower bool) string {
	if noLengths || noLower {
		panic(errNoDimensions)
	}
	var shape arrayio.Shape
	shape.Dims = readDimensions(&shape.Lengths, lengths)
	if readDimensions(&shape.Lower, lower) != shape.Dims {
		panic(errSubscripts)
	}
	return fill(env, element, v, null, &shape)
}

var errSubscripts = &fault.Error{Code: subscriptError, Message: "wrong number of array subscripts"}

func readDimensions(into *[arrayio.MaxDims]int32, list string) (count int) {
	if shapeOf(list).Dims > 1 {
		panic(errSubscripts)
	}
	count, complete := readIntegers(into, list)
	if !complete {
		panic(fault.Newf("22004", "dimension values cannot be null"))
	}
	return count
}

// readIntegers reads a number for each dimension, and reports whether none is NULL.
func readIntegers(into *[arrayio.MaxDims]int32, list string) (count int, complete bool) {
	it := Elements(arith.Int4Type, list)
	checkDims(it.count)
	for i := 0; it.Next(); i++ {
		var null bool
		into[i], null = it.Value()
		if null {
			return 0, false
		}
	}
	return it.count, true
}

func fill[T any](env *eval.Env, element *codec.Type[T], v T, null bool, shape *arrayio.Shape) string {
	if unbounded := (arrayio.Shape{Dims: shape.Dims, Lengths: shape.Lengths}); unbounded.Count() < 0 {
		panic(arrayio.ErrTooLarge)
	}
	for dim, lower := range shape.Lower[:shape.Dims] {
		if int(lower)+int(shape.Lengths[dim]) > math.MaxInt32 {
			panic(fault.Newf(fault.LimitExceeded, "array lower bound is too large: %d", lower))
		}
	}
	b := NewBuilder(env, element)
	for range shape.Count() {
		b.Add(v, null)
	}
	return b.finish(shape)
}

// SubscriptAt is a[i][j]... for any number of subscripts.
func SubscriptAt[T any](element *codec.Type[T], a, subscripts string) (v T, null bool) {
	var indexes [arrayio.MaxDims]int32
	count, complete := readIntegers(&indexes, subscripts)
	if !complete {
		return v, true
	}
	return subscript(element, a, indexes[:count]...)
}

// SliceAt is Slice for any number of dimensions.
func SliceAt[T any](env *eval.Env, element *codec.Type[T], a, lowers, uppers string) (_ string, null bool) {
	var from, to [arrayio.MaxDims]int32
	count, hasLowers := readIntegers(&from, lowers)
	if _, hasUppers := readIntegers(&to, uppers); !hasLowers || !hasUppers {
		return "", true
	}
	shape, b := shapeOf(a), NewBuilder(env, element)
	if count > shape.Dims {
		return b.Finish(), false
	}
	slice := arrayio.Shape{Dims: shape.Dims}
	for dim, lower := range shape.Lower[:shape.Dims] {
		first, last := lower, lower+shape.Lengths[dim]-1
		if dim < count {
			first, last = max(first, from[dim]), min(last, to[dim])
		}
		if first > last {
			return b.Finish(), false
		}
		from[dim], slice.Lengths[dim], slice.Lower[dim] = first-lower, last-first+1, 1
	}
	for it, position := Elements(element, a), 0; it.Next(); position++ {
		inside := true
		for dim, rest := shape.Dims-1, int32(position); dim >= 0; dim, rest = dim-1, rest/shape.Lengths[dim] {
			offset := rest%shape.Lengths[dim] - from[dim]
			inside = inside && offset >= 0 && offset < slice.Lengths[dim]
		}
		if inside {
			b.Add(it.Value())
		}
	}
	return b.finish(&slice), false
}
