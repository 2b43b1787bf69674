//go:build !purego

package memory

func prefetch(at Address)
