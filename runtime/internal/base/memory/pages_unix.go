//go:build unix && !race

package memory

import "golang.org/x/sys/unix"

func mapPages(size int) ([]byte, error) {
	region, err := unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err == nil {
		adviseHuge(region)
	}
	return region, err
}

// unmapPages could fail only for a region that mapPages did not return.
func unmapPages(region []byte) { _ = unix.Munmap(region) }

func discardPages(block []byte) {
	// A larger system page would take the neighbouring blocks with it.
	if len(block)%unix.Getpagesize() == 0 {
		_ = unix.Madvise(block, unix.MADV_DONTNEED) // only advice
	}
}
