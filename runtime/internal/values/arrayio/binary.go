package arrayio

import (
	"encoding/binary"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
)

// Receive passes each element of an array in binary form to add, and returns the shape.
func Receive(data string, add func(elementOID uint32, field string, null bool)) Shape {
	in := wire(data)
	shape, oid := in.header()
	for range shape.Count() {
		if size := in.int32(); size == -1 {
			add(oid, "", true)
		} else {
			add(oid, in.take(int(size)), false)
		}
	}
	if in != "" {
		panic(fault.ErrLongField)
	}
	if shape.Count() == 0 {
		return Shape{}
	}
	return shape
}

// wire is the unread part of an array.
type wire string

func (w *wire) take(size int) string {
	if size < 0 || size > len(*w) {
		panic(fault.Newf(fault.InvalidBinary, "insufficient data left in message"))
	}
	taken := (*w)[:size]
	*w = (*w)[size:]
	return string(taken)
}

func (w *wire) int32() int32 { return int32(binary.BigEndian.Uint32(chars.Bytes(w.take(4)))) }

func (w *wire) header() (shape Shape, elementOID uint32) {
	dims, flags, oid := w.int32(), w.int32(), uint32(w.int32())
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
		shape.Lengths[i], shape.Lower[i] = w.int32(), w.int32()
	}
	if shape.Count() < 0 {
		panic(ErrTooLarge)
	}
	return shape, oid
}
