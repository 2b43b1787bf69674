package agg

import (
	"encoding/binary"
	"strings"
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/base/memory"
)

// This file has the ways to a group that bypass the hash table. Each only remembers what that found.

// NoCell is past the end of every array of cells, however it is multiplied.
const NoCell = 1 << 32

type shortcuts struct {
	cells memory.Array[memory.Address] // entries by small key
	last  memory.Address               // the entry of the row before
	codes []*codes                     // for each key that is a string

	followed, missed int // how often Last was asked, and how often a cell was of no use
}

// Cell returns the entry that SetCell noted for a small key, or nil.
func (t *Table) Cell(key uint) unsafe.Pointer {
	if key < uint(len(t.cells.Items)) {
		return t.cells.Items[key].Pointer()
	}
	return nil
}

// SetCell notes the entry of a small key, if it is one that stays in place.
// It must come before Settle.
func (t *Table) SetCell(key uint, entry unsafe.Pointer) {
	if key >= uint(len(t.cells.Items)) || t.cells.Items[key] != 0 {
		t.missed++
	}
	if key < uint(len(t.cells.Items)) && !t.closed {
		t.cells.Items[key] = memory.AddressOf(entry)
	}
}

// Last returns the entry that SetLast noted, if it is still in place, or nil.
func (t *Table) Last() unsafe.Pointer {
	t.followed++
	if t.last == 0 {
		return nil // the compiler takes what Pointer returns never to be nil
	}
	return t.last.Pointer()
}

// SetLast notes the entry of the current row. It must follow every probe, and come before Settle.
func (t *Table) SetLast(entry unsafe.Pointer) {
	t.missed++
	t.last = memory.AddressOf(entry)
}

// losses counts the rows for which a bet did not pay. Runs pay if they are two rows long.
func (t *Table) losses() int {
	if 2*t.missed <= t.followed {
		return 0
	}
	return t.missed
}

const (
	codeBits     = 8
	longestCoded = 128
	inWords      = 16 // strings up to this length are told apart by their ends
)

// codes numbers strings in the order of their arrival.
type codes struct {
	slots [1 << codeBits]codeSlot
	count uint
}

type codeSlot struct {
	head, tail uint64
	text       string
	code       uint // counted from 1
}

// Code returns a number below limit for a value of the key'th key, or NoCell if there are too many values.
func (t *Table) Code(key int, s string, limit uint) uint {
	for key >= len(t.codes) {
		t.codes = append(t.codes, new(codes))
	}
	var head, tail uint64
	switch b, n := unsafe.Slice(unsafe.StringData(s), len(s)), len(s); {
	case n >= 8:
		head, tail = binary.LittleEndian.Uint64(b), binary.LittleEndian.Uint64(b[n-8:])
	case n >= 4:
		head, tail = uint64(binary.LittleEndian.Uint32(b)), uint64(binary.LittleEndian.Uint32(b[n-4:]))
	case n > 0:
		head = uint64(b[0])<<16 | uint64(b[n/2])<<8 | uint64(b[n-1])
	}
	c := t.codes[key]
	for at := (head*0x9e3779b97f4a7c15 + tail*0xd6e8feb86659fd93) >> (64 - codeBits); ; at++ {
		slot := &c.slots[at%(1<<codeBits)]
		switch {
		case slot.code == 0 && (c.count >= min(limit, 1<<codeBits/2) || len(s) > longestCoded):
			return NoCell
		case slot.code == 0:
			c.count++
			*slot = codeSlot{head, tail, strings.Clone(s), c.count}
			return slot.code - 1
		case slot.head == head && slot.tail == tail && len(slot.text) == len(s) && (len(s) <= inWords || slot.text == s):
			return slot.code - 1
		}
	}
}
