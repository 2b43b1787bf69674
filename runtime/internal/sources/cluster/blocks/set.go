package blocks

import (
	"iter"
	"math/bits"
	"sync/atomic"
)

// Set is some of a relation's blocks.
type Set []uint64

// NewSet returns an empty set for a relation of some size.
func NewSet(blocks uint32) Set { return make(Set, (int64(blocks)+63)/64) }

// Add reports whether a block is new. Several goroutines may call it at once.
func (s Set) Add(block uint32) bool {
	word, bit := &s[block/64], uint64(1)<<(block%64)
	return atomic.LoadUint64(word)&bit == 0 && atomic.OrUint64(word, bit)&bit == 0
}

// From yields the blocks from one on, in order.
func (s Set) From(first uint32) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for i, skipped := first/64, first%64; i < uint32(len(s)); i, skipped = i+1, 0 {
			for word := s[i] >> skipped << skipped; word != 0; word &= word - 1 {
				if !yield(i*64 + uint32(bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}

// EachRun visits a number of blocks, from one that is in the set, as runs of neighbours.
func (s Set) EachRun(first uint32, blocks int, visit func(first, count uint32)) {
	count := uint32(0)
	for block := range s.From(first) {
		if block != first+count {
			visit(first, count)
			first, count = block, 0
		}
		count++
		if blocks--; blocks == 0 {
			break
		}
	}
	visit(first, count)
}
