// Package checksum computes PostgreSQL's page checksum.
package checksum

import (
	"encoding/binary"

	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
)

//go:generate go run fold_avo.go -out fold_amd64.s -pkg checksum

// A page is hashed as rows of 32 words, with one running sum for each column.
const (
	lanes     = 32
	rowSize   = 4 * lanes
	extraRows = 2 // of zeros, to mix the last words in
	prime     = 16777619
	shift     = 17
)

var seeds = [lanes]uint32{
	0x5B1F36E9, 0xB8525960, 0x02AB50AA, 0x1DE66D2A, 0x79FF467A, 0x9BB9F8A3, 0x217E7CD2, 0x83E13D2C,
	0xF8D4474F, 0xE39EB970, 0x42C6AE16, 0x993216FA, 0x7B093B5D, 0x98DAFF3C, 0xF718902A, 0x0B1C9CDB,
	0xE58F764B, 0x187636BC, 0x5D7B3BB1, 0xE73DE7DE, 0x92BEC979, 0xCCA6C0B2, 0x304A0979, 0x85AA43D4,
	0x783125BB, 0x6CA8EAA2, 0xE407EAC6, 0x4B5CFC3E, 0x9FBF8C76, 0x15CA20BE, 0xF2CA9FD3, 0x959BD756,
}

// Of returns the checksum that a page should hold. Its number counts from the
// start of the relation, not of the segment.
func Of(page *heap.Block, number uint32) uint16 {
	start := seeds
	start[2] ^= uint32(page.Checksum()) // cancels the stored checksum, which counts as zero
	return uint16((fold(page, &start)^number)%65535 + 1)
}

func mix(sum, word uint32) uint32 {
	sum ^= word
	return sum*prime ^ sum>>shift
}

// foldGo takes four columns at a time, so that their sums stay in registers.
func foldGo(page *heap.Block, start *[lanes]uint32) (result uint32) {
	word := binary.LittleEndian.Uint32
	for lane := 0; lane < lanes; lane += 4 {
		a, b, c, d := start[lane], start[lane+1], start[lane+2], start[lane+3]
		for at := 4 * lane; at <= heap.PageSize-16; at += rowSize {
			w := (*[16]byte)(page[at:])
			a, b, c, d = mix(a, word(w[:])), mix(b, word(w[4:])), mix(c, word(w[8:])), mix(d, word(w[12:]))
		}
		for range extraRows {
			a, b, c, d = mix(a, 0), mix(b, 0), mix(c, 0), mix(d, 0)
		}
		result ^= a ^ b ^ c ^ d
	}
	return result
}
