package program

import "encoding/binary"

const (
	eachByte = 0x0101010101010101
	topBits  = 0x80 * eachByte
)

// suspects tests eight bytes at a time for any that may be special: those that are not
// printable ASCII, and two that are. Each of the two fills a word.
type suspects [2]uint64

func newSuspects(special *[256]bool) (s suspects) {
	found := 0
	for c := uint64(' '); c <= '~'; c++ {
		if special[c] {
			s[found], found = c*eachByte, found+1
		}
	}
	return s
}

// skipPlain returns the end of value, from somewhere before its first special byte.
func (s *suspects) skipPlain(value []byte) []byte {
	if len(value) < 8 {
		return value
	}
	last := value[len(value)-8:]
	for ; len(value) > 8; value = value[8:] {
		if s.areIn(value) {
			return value
		}
	}
	if s.areIn(last) {
		return value
	}
	return nil
}

// areIn relies on borrows and carries reaching a byte only from one that is itself suspect.
func (s *suspects) areIn(eight []byte) bool {
	w := binary.LittleEndian.Uint64(eight)
	return (w|(w+eachByte)|(w-' '*eachByte)|((w^s[0])-eachByte)|((w^s[1])-eachByte))&topBits != 0
}
