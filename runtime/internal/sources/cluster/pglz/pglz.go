// Package pglz decompresses PostgreSQL's own compression format.
//
// Each control byte governs eight items, lowest bit first. An item is one
// literal byte, or a match of two or three bytes that repeats earlier output.
package pglz

import "math/bits"

const (
	minMatch      = 3
	extendedMatch = 18 // a length that a third byte adds to
)

// Decompress fills dst from src, and reports whether both ended together.
func Decompress(dst []byte, src string) bool {
	in, out := 0, 0
	for in < len(src) && out < len(dst) {
		control := uint(src[in]) | 1<<8 // the marker bit is all that is left after eight items
		in++
		for control > 1 && in < len(src) && out < len(dst) {
			if control&1 == 0 {
				run := min(bits.TrailingZeros(control), len(src)-in)
				run = copy(dst[out:], src[in:in+run])
				in, out, control = in+run, out+run, control>>run
				continue
			}
			if in+1 >= len(src) {
				return false
			}
			length, distance := int(src[in]&0x0f)+minMatch, int(src[in]&0xf0)<<4|int(src[in+1])
			in, control = in+2, control>>1
			if length == extendedMatch {
				if in == len(src) {
					return false
				}
				length += int(src[in])
				in++
			}
			if distance == 0 || distance > out {
				return false
			}
			// A match may overlap itself; each copy doubles what can be copied next.
			for from, end := out-distance, min(out+length, len(dst)); out < end; {
				out += copy(dst[out:end], dst[from:out])
			}
		}
	}
	return in == len(src) && out == len(dst)
}
