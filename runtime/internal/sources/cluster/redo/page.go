package redo

import (
	"encoding/binary"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
)

// The layout of a page's header.
const (
	flagsAt, lowerAt, upperAt, specialAt, versionAt = 10, 12, 14, 16, 18

	headerSize = 24
	allVisible = 0x0004
	maxItems   = 291
)

// pointer is a line pointer: 15 bits of offset, 2 of state, 15 of length.
type pointer uint32

const (
	unused   pointer = 0
	normal   pointer = 1 << 15
	redirect pointer = 2 << 15
	dead     pointer = 3 << 15
)

func pointTo(offset, size int) pointer { return pointer(offset) | normal | pointer(size)<<17 }
func (p pointer) state() pointer       { return p & dead }
func (p pointer) offset() int          { return int(p & 0x7fff) }
func (p pointer) size() int            { return int(p >> 17) }

func aligned(size int) int { return (size + 7) &^ 7 }

// page is a block whose header has proved sound.
type page heap.Block

func (p *page) field(at int) int    { return int(binary.LittleEndian.Uint16(p[at:])) }
func (p *page) setField(at, to int) { binary.LittleEndian.PutUint16(p[at:], uint16(to)) }
func (p *page) count() int          { return (p.field(lowerAt) - headerSize) / 4 }
func (p *page) setCount(count int)  { p.setField(lowerAt, headerSize+4*count) }

func (p *page) reset(specialSize int) {
	clear(p[:])
	p.setCount(0)
	p.setField(upperAt, heap.PageSize-specialSize)
	p.setField(specialAt, heap.PageSize-specialSize)
	p.setField(versionAt, heap.PageSize|4)
}

func (p *page) setAllVisible(is bool) {
	if p[flagsAt] &^= allVisible; is {
		p[flagsAt] |= allVisible
	}
}

func (p *page) slot(item uint16) []byte {
	if item < 1 || int(item) > p.count() {
		panic(fault.Corruptf("it names item %d, but the page has %d", item, p.count()))
	}
	return p[headerSize+4*(int(item)-1):]
}

func (p *page) pointer(item uint16) pointer { return pointer(binary.LittleEndian.Uint32(p.slot(item))) }
func (p *page) point(item uint16, to pointer) {
	binary.LittleEndian.PutUint32(p.slot(item), uint32(to))
}

func (p *page) tuple(item uint16) tuple {
	at := p.pointer(item)
	if at.state() != normal || at.size() < tupleHeaderSize || at.offset() < p.field(upperAt) || at.offset()+at.size() > p.field(specialAt) {
		panic(fault.Corruptf("it names item %d, which is not a row", item))
	}
	return p[at.offset():][:at.size()]
}

// add makes room for a tuple, whose header it clears.
func (p *page) add(item uint16, size int) tuple {
	if int(item) == p.count()+1 && item <= maxItems && p.field(lowerAt) < p.field(upperAt) {
		p.setCount(int(item))
	} else if p.pointer(item).state() != unused {
		panic(fault.Corruptf("it adds item %d, which is in use", item))
	}
	upper := p.field(upperAt) - aligned(size)
	if upper < p.field(lowerAt) || size < tupleHeaderSize {
		panic(fault.Corruptf("its row of %d bytes does not fit", size))
	}
	p.setField(upperAt, upper)
	p.point(item, pointTo(upper, size))
	clear(p[upper:][:tupleHeaderSize])
	return p[upper:][:size]
}

// compact closes the gaps between tuples, and lays them out in the order of their pointers.
func (p *page) compact() {
	lower, oldUpper, special := p.field(lowerAt), p.field(upperAt), p.field(specialAt)
	before, upper := *p, special
	for slots := p[headerSize:lower]; len(slots) > 0; slots = slots[4:] {
		at := pointer(binary.LittleEndian.Uint32(slots))
		if at.state() != normal {
			continue
		}
		if upper -= aligned(at.size()); upper < lower || at.offset() < oldUpper || at.offset()+at.size() > special {
			panic(fault.Corruptf("the page's rows overlap, or lie outside it"))
		}
		if at.offset() != upper {
			copy(p[upper:], before[at.offset():][:at.size()])
			binary.LittleEndian.PutUint32(slots, uint32(pointTo(upper, at.size())))
		}
	}
	p.setField(upperAt, upper)
}

// trim removes the unused pointers at the end, down to a number.
func (p *page) trim(fewest int) {
	for p.count() > fewest && p.pointer(uint16(p.count())).state() == unused {
		p.setCount(p.count() - 1)
	}
}
