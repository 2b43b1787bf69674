package hashing

import (
	"encoding/binary"
	"math/bits"
)

// Postgres is Bob Jenkins's hash, as a little-endian server varies and seeds it.
func Postgres(data []byte, seed uint64) uint64 {
	const initialState = 0x9e3779b9 + 3923095
	start := initialState + uint32(len(data))
	s := hashState{start + uint32(seed>>32), start + uint32(seed), start}
	if seed != 0 {
		s.mix()
	}
	for ; len(data) >= 12; data = data[12:] {
		s.add(data)
		s.mix()
	}
	// The lowest byte of the third word stays empty.
	var tail [12]byte
	copy(tail[9:], data[copy(tail[:8], data):])
	s.add(tail[:])
	for i, turn := range [...]int{14, 11, 25, 16, 4, 14, 24} {
		word, previous := &s[(i+2)%3], s[(i+1)%3]
		*word = *word ^ previous - bits.RotateLeft32(previous, turn)
	}
	return uint64(s[1])<<32 | uint64(s[2])
}

type hashState [3]uint32

func (s *hashState) add(block []byte) {
	for i := range s {
		s[i] += binary.LittleEndian.Uint32(block[4*i:])
	}
}

func (s *hashState) mix() {
	for i, turn := range [...]int{4, 6, 8, 16, 19, 4} {
		word, previous := &s[i%3], &s[(i+2)%3]
		*word = (*word - *previous) ^ bits.RotateLeft32(*previous, turn)
		*previous += s[(i+1)%3]
	}
}
