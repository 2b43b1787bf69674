// Package stored reads and writes the pieces that arrays and jsonb values are
// made of on disk.
package stored

import (
	"encoding/binary"

	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// HeaderSize is the size of an ordinary varlena header.
const HeaderSize = 4

// Env has the zero Settings, under which a codec's Load inverts its Store.
// Load builds no strings then, so every goroutine can pass it this one Env.
var Env = &eval.Env{}

// Word returns the 32 bits at an offset that the caller has checked.
func Word(s string, offset int) uint32 { return binary.LittleEndian.Uint32(chars.Bytes(s)[offset:]) }

// Align rounds n up to a multiple of a power of two.
func Align(n, to int) int { return (n + to - 1) &^ (to - 1) }

// Zeros appends n zero bytes.
func Zeros(dst []byte, n int) []byte { return append(dst, make([]byte, n)...) }

// Varlena returns the payload and whole size of the uncompressed varlena that
// s starts with. The size is zero if s starts with anything else.
func Varlena(s string) (payload string, size int) {
	header := HeaderSize
	switch {
	case len(s) >= HeaderSize && s[0]&3 == 0:
		size = int(Word(s, 0) >> 2)
	case s != "" && s[0]&1 == 1:
		header, size = 1, int(s[0]>>1)
	}
	if size < header || size > len(s) {
		return "", 0
	}
	return s[header:size], size
}

// AppendVarlena appends a header and the payload that store gives for v.
func AppendVarlena[T any](dst []byte, store func([]byte, T) []byte, v T) []byte {
	start := len(dst)
	dst = store(append(dst, 0, 0, 0, 0), v)
	binary.LittleEndian.PutUint32(dst[start:], uint32(len(dst)-start)<<2)
	return dst
}
