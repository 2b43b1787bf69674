//go:build !linux && !darwin

package memory

func machineSize() int64 { return 0 }
