//go:build !race

package memory

import "golang.org/x/sys/unix"

const hugePageSize = 2 << 20

func adviseHuge(region []byte) {
	if len(region) >= hugePageSize {
		_ = unix.Madvise(region, unix.MADV_HUGEPAGE) // only advice
	}
}
