//go:build !purego

package heap

import "golang.org/x/sys/cpu"

// allAlike reports whether countAlike would count every pointer.
func allAlike(block *Block, pointers []Item, like, mask shape) bool {
	const lanes = 8
	if !cpu.X86.HasAVX2 || len(pointers) < lanes {
		return countAlike(block, pointers, like, mask) == len(pointers)
	}
	return allAlikeAVX2((*[PageSize]byte)(block), (*uint32)(&pointers[0]), len(pointers),
		uint64(like), uint64(mask), uint32(like.start()), uint32(block.upper()))
}

//go:noescape
func allAlikeAVX2(page *[PageSize]byte, items *uint32, count int, like, mask uint64, start, upper uint32) bool
