// Package composite implements composite types and anonymous records.
//
// A row is a string of its fields, one after another. Each is a varint, which is
// zero for NULL and otherwise one more than its length, and then what its codec's
// Store writes. Fields past the end of the string are NULL.
//
// Like everything under runtime/v1, it is for generated code only.
package composite

import (
	"encoding/binary"
	"slices"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/internal/values/stored"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
)

const (
	nullField = 0
	oneByte   = 0x80 // varints below this take one
)

var errDamaged = &fault.Error{Code: fault.DataCorrupted, Message: "stored row is damaged"}

// Append adds a field to a row that is being built.
func Append[T any](dst []byte, t *codec.Type[T], v T, null bool) []byte {
	start := len(dst)
	if dst = append(dst, nullField); null {
		return dst
	}
	dst = t.Store(dst, v)
	size := len(dst) - start
	if size < oneByte {
		dst[start] = byte(size)
		return dst
	}
	var header [binary.MaxVarintLen64]byte
	return slices.Replace(dst, start, start+1, binary.AppendUvarint(header[:0], uint64(size))...)
}

// cut splits off the first field.
func cut(r string) (datum string, null bool, rest string) {
	if r == "" {
		return "", true, ""
	}
	size, header := binary.Uvarint(chars.Bytes(r))
	switch {
	case header <= 0 || size > uint64(len(r)-header)+1:
		panic(errDamaged)
	case size == nullField:
		return "", true, r[header:]
	}
	end := header + int(size) - 1
	return r[header:end], false, r[end:]
}

// Get returns a field, counting from zero.
func Get[T any](t *codec.Type[T], r string, index int32) (v T, null bool) {
	var datum string
	for range index + 1 {
		datum, null, r = cut(r)
	}
	if null {
		return v, true
	}
	return t.Load(stored.Env, datum), false
}
