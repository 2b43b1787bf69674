//go:build unix && !linux && !race

package memory

func adviseHuge([]byte) {}

func populate([]byte) {}
