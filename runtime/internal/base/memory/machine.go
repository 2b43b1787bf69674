package memory

import "sync"

// assumedMachine stands in for a machine that does not tell its size.
const assumedMachine = 4 << 30

// DefaultLimit returns a quarter of the machine's or the container's memory.
var DefaultLimit = sync.OnceValue(func() int64 {
	if size := machineSize(); size > 0 {
		return size / 4
	}
	return assumedMachine / 4
})
