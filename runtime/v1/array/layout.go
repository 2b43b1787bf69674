// Package array implements arrays of any element type.
//
// An array is a string in PostgreSQL's on-disk layout, without the varlena
// header. Its elements are as their codec's Store writes them.
//
// Like everything under runtime/v1, it is for generated code only.
package array

import (
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/arrayio"
	"github.com/pgspecialize/specialize/runtime/internal/values/stored"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
)

// The fixed part is three words: the number of dimensions, the offset of the
// data if there is a null bitmap, and the element type. Then come the lengths,
// the lower bounds, the bitmap and the data. Offsets count the varlena header.
const (
	fixedSize = 12
	dataAlign = 8
)

var errDamaged = &fault.Error{Code: fault.DataCorrupted, Message: "stored array is damaged"}

func shapeOf(a string) (shape arrayio.Shape) {
	if a == "" { // the zero value, which generated code may hold for a NULL
		return shape
	}
	if len(a) < fixedSize {
		panic(errDamaged)
	}
	dims := int(stored.Word(a, 0))
	if dims > arrayio.MaxDims || len(a) < fixedSize+8*dims {
		panic(errDamaged)
	}
	shape.Dims = dims
	for i := range dims {
		shape.Lengths[i] = int32(stored.Word(a, fixedSize+4*i))
		shape.Lower[i] = int32(stored.Word(a, fixedSize+4*(dims+i)))
	}
	return shape
}

// cursor walks the stored bytes of an array's elements.
type cursor struct {
	present      string // the null bitmap, if there is one
	data         string // from the next element on
	length       int    // of each element, or codec.Varlena
	align        int
	index, count int

	datum string
	null  bool
}

func newCursor(element *codec.Info, a string) cursor {
	shape := shapeOf(a)
	c := cursor{length: int(element.Length), align: int(element.Align), count: shape.Count()}
	if c.count == 0 {
		return c
	}
	bitmapStart := fixedSize + 8*shape.Dims
	bitmapEnd, dataStart := bitmapStart, bitmapStart
	if offset := stored.Word(a, 4); offset != 0 {
		bitmapEnd, dataStart = bitmapStart+(c.count+7)/8, int(offset)-stored.HeaderSize
	}
	if c.count < 0 || dataStart < bitmapEnd || dataStart > len(a) {
		panic(errDamaged)
	}
	c.present, c.data = a[bitmapStart:bitmapEnd], a[dataStart:]
	return c
}

func (c *cursor) next() bool {
	if c.index == c.count {
		return false
	}
	c.null = c.present != "" && c.present[c.index/8]>>(c.index%8)&1 == 0
	c.index++
	if c.null {
		return true
	}
	size := c.length
	if size == codec.Varlena {
		c.datum, size = stored.Varlena(c.data)
	} else {
		c.datum = c.data[:min(size, len(c.data))]
	}
	if size == 0 || size > len(c.data) {
		panic(errDamaged)
	}
	c.data = c.data[min(stored.Align(size, c.align), len(c.data)):]
	return true
}

// skip steps over n elements, which exist.
func (c *cursor) skip(n int) {
	if size := n * stored.Align(c.length, c.align); c.present == "" && c.length > 0 && size <= len(c.data) {
		c.data, c.index = c.data[size:], c.index+n
		return
	}
	for range n {
		c.next()
	}
}

// Iterator yields an array's elements in storage order.
type Iterator[T any] struct {
	cursor
	element *codec.Type[T]
}

// Elements returns an iterator that stands before the first element of a.
func Elements[T any](element *codec.Type[T], a string) Iterator[T] {
	return Iterator[T]{newCursor(&element.Info, a), element}
}

// Next moves to the next element, and reports whether there is one.
func (it *Iterator[T]) Next() bool { return it.next() }

// Value returns the current element.
func (it *Iterator[T]) Value() (v T, null bool) {
	if it.null {
		return v, true
	}
	return it.element.Load(stored.Env, it.datum), false
}
