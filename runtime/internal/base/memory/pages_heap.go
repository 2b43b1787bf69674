//go:build !unix || race

package memory

// The race detector watches only Go's heap, and Windows has no mmap.

func mapPages(size int) ([]byte, error) { return make([]byte, size), nil }

func unmapPages([]byte) {}

func discardPages([]byte) {}

func populate([]byte) {}
