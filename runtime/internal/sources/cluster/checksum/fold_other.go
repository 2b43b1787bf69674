//go:build !amd64 || purego

package checksum

import "github.com/pgspecialize/specialize/runtime/internal/table/heap"

func fold(page *heap.Block, start *[lanes]uint32) uint32 { return foldGo(page, start) }
