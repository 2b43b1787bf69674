//go:build !amd64 || purego

package memory

func prefetch(Address) {}
