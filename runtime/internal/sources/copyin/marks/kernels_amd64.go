//go:build !purego

package marks

import "golang.org/x/sys/cpu"

//go:generate go run generate.go -out kernels_amd64.s -pkg marks

var vectorized = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasPOPCNT

func classify(words []Word, data []byte, delimiter, escape byte) (ends int, escapes, unusual uint64) {
	if !vectorized || len(words) == 0 {
		return classifyPortable(words, data, delimiter, escape)
	}
	return classifyAVX2(&words[0].Breaks, &data[0], len(words), delimiter, escape)
}

func flatten(positions []uint32, words []Word, base uint32) int {
	if !vectorized || len(words) == 0 {
		return flattenPortable(positions, words, base)
	}
	return flattenBMI(&positions[0], &words[0].Breaks, len(words), base)
}

//go:noescape
func classifyAVX2(words *uint64, data *byte, count int, delimiter, escape byte) (ends int, escapes, unusual uint64)

//go:noescape
func flattenBMI(positions *uint32, words *uint64, count int, base uint32) int
