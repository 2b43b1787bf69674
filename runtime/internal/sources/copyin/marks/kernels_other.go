//go:build !amd64 || purego

package marks

func classify(words []Word, data []byte, delimiter, escape byte) (ends int, escapes, unusual uint64) {
	return classifyPortable(words, data, delimiter, escape)
}

func flatten(positions []uint32, words []Word, base uint32) int {
	return flattenPortable(positions, words, base)
}
