// Package hashing hashes keys for the tables of one process. Every bit of a
// result is usable: tables take the high half and partitions the low half.
package hashing

import (
	"encoding/binary"
	"math/bits"
	"unsafe"
)

const (
	golden = 0x9e3779b97f4a7c15
	salt   = 0x2d358dccaa6c78a5
)

func fold(a, b uint64) uint64 {
	hi, lo := bits.Mul64(a, b)
	return hi ^ lo
}

// Word hashes one 64-bit value.
func Word(v uint64) uint64 { return fold(v^salt, golden) }

// Combine hashes an ordered pair of hashes or values.
func Combine(h, v uint64) uint64 { return Word(bits.RotateLeft64(h, 23)*golden + v) }

// String hashes the bytes of s.
func String(s string) uint64 {
	b := unsafe.Slice(unsafe.StringData(s), len(s))
	h := uint64(len(b)) * golden
	switch n := len(b); {
	case n >= 8:
		last := binary.LittleEndian.Uint64(b[n-8:])
		for ; len(b) > 8; b = b[8:] {
			h = Word(h ^ binary.LittleEndian.Uint64(b))
		}
		return Word(h ^ last)
	case n >= 4:
		return Word(h ^ uint64(binary.LittleEndian.Uint32(b))<<32 ^ uint64(binary.LittleEndian.Uint32(b[n-4:])))
	case n > 0:
		return Word(h ^ uint64(b[0])<<16 ^ uint64(b[n/2])<<8 ^ uint64(b[n-1]))
	}
	return Word(h)
}
