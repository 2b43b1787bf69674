//go:build !amd64 || purego

package checksum

import "github.com/pgspecialize/specialize/runtime/internal/table/heap"

// Prefetches reports whether Of also brings the bytes after its page into the cache.
func Prefetches() bool { return false }

func fold(page *heap.Block, start *[lanes]uint32) uint32 { return foldGo(page, start) }
