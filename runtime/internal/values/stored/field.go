package stored

import (
	"encoding/binary"
	"slices"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
)

// The fields of a row and the bounds of a range are held one after another. Each is
// a varint that is one more than its length, and then what its codec's Store writes.

// NullField is all that is held of a NULL.
const NullField = 0

var errField = &fault.Error{Code: fault.DataCorrupted, Message: "stored row or range is damaged"}

// AppendField appends a field that is not NULL.
func AppendField[T any](dst []byte, store func([]byte, T) []byte, v T) []byte {
	const oneByte = 0x80 // varints below this take one
	start := len(dst)
	dst = store(append(dst, 0), v)
	size := len(dst) - start
	if size < oneByte {
		dst[start] = byte(size)
		return dst
	}
	var header [binary.MaxVarintLen64]byte
	return slices.Replace(dst, start, start+1, binary.AppendUvarint(header[:0], uint64(size))...)
}

// CutField splits off the first field. Those past the end are NULL.
func CutField(fields string) (datum string, null bool, rest string) {
	if fields == "" {
		return "", true, ""
	}
	size, header := binary.Uvarint(chars.Bytes(fields))
	switch {
	case header <= 0 || size > uint64(len(fields)-header)+1:
		panic(errField)
	case size == NullField:
		return "", true, fields[header:]
	}
	end := header + int(size) - 1
	return fields[header:end], false, fields[end:]
}
