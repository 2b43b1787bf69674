//go:build !race

package memory

import "golang.org/x/sys/unix"

const hugePageSize = 2 << 20

// populate faults in a region that is too small for huge pages in one call. Page by page, a table that is read before it is written faults twice.
func populate(region []byte) {
	if len(region) < hugePageSize {
		_ = unix.Madvise(region, unix.MADV_POPULATE_WRITE) // only advice
	}
}

func adviseHuge(region []byte) {
	if len(region) >= hugePageSize {
		_ = unix.Madvise(region, unix.MADV_HUGEPAGE) // only advice
	}
}
