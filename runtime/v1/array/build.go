package array

import (
	"encoding/binary"

	"github.com/pgspecialize/specialize/runtime/internal/values/arrayio"
	"github.com/pgspecialize/specialize/runtime/internal/values/stored"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// A packed element is one of these bytes, and then the bytes that an array holds for it.
const (
	packedNull = iota
	packedValue
)

// AppendPacked appends an element in a form that can be concatenated freely.
func AppendPacked[T any](element *codec.Type[T], dst []byte, v T, null bool) []byte {
	switch {
	case null:
		return append(dst, packedNull)
	case element.Length == codec.Varlena:
		return stored.AppendVarlena(append(dst, packedValue), element.Store, v)
	}
	return element.Store(append(dst, packedValue), v)
}

// FromPacked returns the one-dimensional array of the elements that AppendPacked wrote.
func FromPacked[T any](env *eval.Env, element *codec.Type[T], packed string) string {
	return assemble(env, &element.Info, packed, nil)
}

// unpack splits off the first packed element, which is empty for a NULL.
func unpack(element *codec.Info, packed string) (first, rest string) {
	if packed[0] == packedNull {
		return "", packed[1:]
	}
	size := int(element.Length)
	if size == codec.Varlena {
		_, size = stored.Varlena(packed[1:])
	}
	return packed[1 : 1+size], packed[1+size:]
}

// assemble lays out packed elements as an array: in one dimension, if shape is nil.
func assemble(env *eval.Env, element *codec.Info, packed string, shape *arrayio.Shape) string {
	var datum string
	count, dataSize, hasNull := 0, 0, false
	for rest := packed; rest != ""; count++ {
		datum, rest = unpack(element, rest)
		dataSize += stored.Align(len(datum), int(element.Align))
		hasNull = hasNull || datum == ""
	}
	if list := arrayio.List(count); shape == nil || count == 0 {
		shape = &list
	}
	bitmapStart := fixedSize + 8*shape.Dims
	dataStart, dataOffset := bitmapStart, 0
	if hasNull {
		dataOffset = stored.Align(stored.HeaderSize+bitmapStart+(count+7)/8, dataAlign)
		dataStart = dataOffset - stored.HeaderSize
	}

	b := stored.Zeros(appendHeader(env.Sized(dataStart+dataSize), element, shape, dataOffset), dataStart+dataSize-bitmapStart)
	at := dataStart
	for i := range count {
		datum, packed = unpack(element, packed)
		if hasNull && datum != "" {
			b[bitmapStart+i/8] |= 1 << (i % 8)
		}
		at += stored.Align(copy(b[at:], datum), int(element.Align))
	}
	return env.Keep(b)
}

// appendHeader appends what precedes an array's bitmap and data.
func appendHeader(dst []byte, element *codec.Info, shape *arrayio.Shape, dataOffset int) []byte {
	for _, word := range [...]uint32{uint32(shape.Dims), uint32(dataOffset), element.OID} {
		dst = binary.LittleEndian.AppendUint32(dst, word)
	}
	for _, numbers := range [...][]int32{shape.Lengths[:shape.Dims], shape.Lower[:shape.Dims]} {
		for _, n := range numbers {
			dst = binary.LittleEndian.AppendUint32(dst, uint32(n))
		}
	}
	return dst
}

// Builder collects the elements of one array.
type Builder[T any] struct {
	env     *eval.Env
	element *codec.Type[T]
	packed  []byte
}

// NewBuilder starts an array.
func NewBuilder[T any](env *eval.Env, element *codec.Type[T]) Builder[T] {
	return Builder[T]{env, element, env.Buffer()}
}

// Add appends an element.
func (b *Builder[T]) Add(v T, null bool) {
	grown := AppendPacked(b.element, b.packed, v, null)
	if cap(grown) != cap(b.packed) {
		b.env.CheckSize(len(grown))
	}
	b.packed = grown
}

// Finish returns the elements as one dimension, numbered from 1.
func (b *Builder[T]) Finish() string { return b.finish(nil) }

// FinishLike returns the elements in the dimensions of a, which has as many.
func (b *Builder[T]) FinishLike(a string) string {
	shape := shapeOf(a)
	return b.finish(&shape)
}

func (b *Builder[T]) finish(shape *arrayio.Shape) string {
	return assemble(b.env, &b.element.Info, b.env.Keep(b.packed), shape)
}
