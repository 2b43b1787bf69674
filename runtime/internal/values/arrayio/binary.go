package arrayio

import (
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/stored"
)

// Receive passes each element of an array in binary form to add, and returns the shape.
func Receive(data string, add func(elementOID uint32, field string, null bool)) Shape {
	in := stored.Wire(data)
	shape, oid := receiveHeader(&in)
	for range shape.Count() {
		field, null := in.Field()
		add(oid, field, null)
	}
	in.End()
	if shape.Count() == 0 {
		return Shape{}
	}
	return shape
}

func receiveHeader(w *stored.Wire) (shape Shape, elementOID uint32) {
	dims, flags, oid := w.Int32(), w.Int32(), uint32(w.Int32())
	switch {
	case dims < 0:
		panic(fault.Newf(fault.InvalidBinary, "invalid number of dimensions: %d", dims))
	case dims > MaxDims:
		panic(fault.Newf(fault.LimitExceeded,
			"number of array dimensions (%d) exceeds the maximum allowed (%d)", dims, MaxDims))
	case flags&^1 != 0:
		panic(fault.Newf(fault.InvalidBinary, "invalid array flags"))
	}
	shape.Dims = int(dims)
	for i := range dims {
		shape.Lengths[i], shape.Lower[i] = w.Int32(), w.Int32()
	}
	if shape.Count() < 0 {
		panic(ErrTooLarge)
	}
	return shape, oid
}
