//go:build !purego

package checksum

import (
	"golang.org/x/sys/cpu"

	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
)

// Prefetches reports whether Of also brings the bytes after its page into the cache.
func Prefetches() bool { return cpu.X86.HasAVX2 }

func fold(page *heap.Block, start *[lanes]uint32) uint32 {
	if cpu.X86.HasAVX2 {
		return foldAVX2((*[heap.PageSize]byte)(page), start)
	}
	return foldGo(page, start)
}

//go:noescape
func foldAVX2(page *[heap.PageSize]byte, start *[lanes]uint32) uint32
