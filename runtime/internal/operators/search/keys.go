package search

import (
	"math/bits"
	"slices"
)

// key is a value that Go's own operators compare.
type key interface{ int64 | string }

func sortedKeys[T any, K key](values []T, convert func(T) K) []K {
	keys := make([]K, len(values))
	for i, v := range values {
		keys[i] = convert(v)
	}
	slices.Sort(keys)
	return keys
}

func find[K key](method Method, keys []K, table slots, wanted K, hash func(K) uint64) bool {
	switch method {
	case Linear:
		return slices.Contains(keys, wanted)
	case Binary:
		_, found := slices.BinarySearch(keys, wanted)
		return found
	}
	return table.any(hash(wanted), func(i uint32) bool { return keys[i] == wanted })
}

// slots is an open-addressing table of positions, counted from 1. It is at
// most a quarter full, so most searches for an absent value compare nothing.
type slots []uint32

func newSlots(n int, hash func(i int) uint64) slots {
	s := make(slots, 4<<bits.Len(uint(n)))
	for i := range n {
		at := hash(i) >> 32
		for *s.at(at) != 0 {
			at++
		}
		*s.at(at) = uint32(i + 1)
	}
	return s
}

func (s slots) at(i uint64) *uint32 { return &s[i&uint64(len(s)-1)] }

func (s slots) any(hash uint64, matches func(i uint32) bool) bool {
	for at := hash >> 32; ; at++ {
		if position := s[at&uint64(len(s)-1)]; position == 0 || matches(position-1) {
			return position != 0
		}
	}
}
