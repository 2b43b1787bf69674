//go:build !amd64 || purego

package heap

// allAlike reports whether countAlike would count every pointer.
func allAlike(block *Block, pointers []Item, like, mask shape) bool {
	return countAlike(block, pointers, like, mask) == len(pointers)
}
