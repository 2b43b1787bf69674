package memory

import "golang.org/x/sys/unix"

func machineSize() int64 {
	size, _ := unix.SysctlUint64("hw.memsize") // zero on failure
	return int64(size)
}
