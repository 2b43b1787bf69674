// Package marks finds the bytes that structure COPY text and CSV, 64 at a time.
//
// Each kernel is generated AVX2 assembly with a portable twin, which runs on
// other processors and under the purego build tag.
package marks

import (
	"encoding/binary"
	"math/bits"
)

// WordSize is the number of bytes that one Word describes.
const WordSize = 64

// Word has one bit in each mask for each of 64 bytes, the first lowest.
type Word struct {
	Breaks  uint64 // delimiters and line ends
	Ends    uint64 // CR and LF
	Escapes uint64 // the quote, or the backslash
	Unusual uint64 // NUL, and whatever is not ASCII
}

// Summary describes a run of words.
type Summary struct {
	Ends    int  // how many there are
	Escapes bool // whether there are any
	Unusual bool
}

// Classify describes data in words, which must have room, and returns those it filled.
func Classify(words []Word, data []byte, delimiter, escape byte) ([]Word, Summary) {
	whole, rest := len(data)/WordSize, len(data)%WordSize
	ends, escapes, unusual := classify(words[:whole], data[:whole*WordSize], delimiter, escape)
	if rest > 0 {
		var padded [WordSize]byte
		copy(padded[:], data[whole*WordSize:])
		classify(words[whole:whole+1], padded[:], delimiter, escape)
		last, valid := &words[whole], uint64(1)<<rest-1
		*last = Word{last.Breaks & valid, last.Ends & valid, last.Escapes & valid, last.Unusual & valid}
		ends, escapes, unusual = ends+bits.OnesCount64(last.Ends), escapes|last.Escapes, unusual|last.Unusual
		whole++
	}
	return words[:whole], Summary{Ends: ends, Escapes: escapes != 0, Unusual: unusual != 0}
}

// Slack is how far past the positions that it returns AppendBreaks may write.
const Slack = 16

// AppendBreaks appends the position of every break, counting from base.
// positions must have room for one at every byte, plus Slack.
func AppendBreaks(positions []uint32, words []Word, base uint32) []uint32 {
	used := len(positions)
	return positions[:used+flatten(positions[used:used+len(words)*WordSize+Slack], words, base)]
}

const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

func classifyPortable(words []Word, data []byte, delimiter, escape byte) (ends int, escapes, unusual uint64) {
	delimiters, escapers := lowBits*uint64(delimiter), lowBits*uint64(escape)
	for i := range words {
		var word Word
		chunk := (*[WordSize]byte)(data[i*WordSize:])
		for at := 0; at < WordSize; at += 8 {
			eight := binary.LittleEndian.Uint64(chunk[at:])
			word.Breaks |= gather(zeros(eight^delimiters)) << at
			word.Ends |= gather(zeros(eight^lowBits*'\n')|zeros(eight^lowBits*'\r')) << at
			word.Escapes |= gather(zeros(eight^escapers)) << at
			word.Unusual |= gather(zeros(eight)|eight&highBits) << at
		}
		word.Breaks |= word.Ends
		words[i] = word
		ends, escapes, unusual = ends+bits.OnesCount64(word.Ends), escapes|word.Escapes, unusual|word.Unusual
	}
	return ends, escapes, unusual
}

// zeros returns the high bit of each byte of x that is zero.
func zeros(x uint64) uint64 { return ^(x&^highBits + ^uint64(highBits) | x) & highBits }

// gather packs the high bits of x's bytes into one byte.
func gather(x uint64) uint64 { return x * 0x0002040810204081 >> 56 }

func flattenPortable(positions []uint32, words []Word, base uint32) int {
	count := 0
	for i := range words {
		for mask := words[i].Breaks; mask != 0; mask &= mask - 1 {
			positions[count] = base + uint32(bits.TrailingZeros64(mask))
			count++
		}
		base += WordSize
	}
	return count
}
