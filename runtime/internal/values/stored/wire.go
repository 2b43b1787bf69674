package stored

import (
	"encoding/binary"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
)

// Wire is the unread part of an array, row or range in binary COPY data.
type Wire string

// Take consumes some bytes.
func (w *Wire) Take(size int) string {
	if size < 0 || size > len(*w) {
		panic(fault.Newf(fault.InvalidBinary, "insufficient data left in message"))
	}
	taken := (*w)[:size]
	*w = (*w)[size:]
	return string(taken)
}

// Int32 consumes an integer.
func (w *Wire) Int32() int32 { return int32(binary.BigEndian.Uint32(chars.Bytes(w.Take(4)))) }

// Field consumes a length and that many bytes.
func (w *Wire) Field() (field string, null bool) {
	size := w.Int32()
	if size == -1 {
		return "", true
	}
	return w.Take(int(size)), false
}

// End raises an error unless everything has been read.
func (w *Wire) End() {
	if *w != "" {
		panic(fault.ErrLongField)
	}
}
