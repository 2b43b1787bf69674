package pglz

import (
	"bytes"
	"testing"
)

// slowly decompresses a byte at a time, as the format is defined.
func slowly(src []byte, size int) (out []byte, ok bool) {
	var control byte
	for item := 0; len(src) > 0 && len(out) < size; item++ {
		if item%8 == 0 {
			control, src = src[0], src[1:]
			if len(src) == 0 {
				break
			}
		}
		if control>>(item%8)&1 == 0 {
			out, src = append(out, src[0]), src[1:]
			continue
		}
		width, length := 2, int(src[0]&15)+3
		if length == 18 {
			width++
		}
		if len(src) < width {
			return nil, false
		}
		if width == 3 {
			length += int(src[2])
		}
		distance := int(src[0]>>4)*256 + int(src[1])
		src = src[width:]
		if distance == 0 || distance > len(out) {
			return nil, false
		}
		for range min(length, size-len(out)) {
			out = append(out, out[len(out)-distance])
		}
	}
	return out, len(src) == 0 && len(out) == size
}

// The tests of package cluster decompress what a server wrote.
func FuzzDecompress(f *testing.F) {
	f.Add([]byte("\x04ab\x0f\x02\x05"), uint16(25))
	f.Add([]byte("\x04ab\x0f\x02"), uint16(20))
	f.Add([]byte("\x00abcdefgh\x01\x00\x09"), uint16(11))
	f.Fuzz(func(t *testing.T, src []byte, size uint16) {
		got := make([]byte, size)
		ok := Decompress(got, string(src))
		if want, wantOK := slowly(src, int(size)); ok != wantOK || ok && !bytes.Equal(got, want) {
			t.Errorf("got %q, %t; want %q, %t", got, ok, want, wantOK)
		}
	})
}
