// Package btree finds the entries of a B-tree index by their first column, which
// is an integer, an OID or a uuid in form. It raises its errors.
package btree

import (
	"encoding/binary"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/blocks"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
)

// The layout of pages and entries.
const (
	metaMagic       = 0x053162
	metaMagicOffset = 24
	metaRootOffset  = 32

	special      = heap.PageSize - 16
	leftOffset   = special
	rightOffset  = special + 4
	levelOffset  = special + 8
	flagsOffset  = special + 12
	leafFlag     = 0x01
	removedFlags = 0x14 // deleted, or half way there

	locationSize = 6
	infoOffset   = 6
	keyOffset    = 8
	bitmapSize   = 8 // with its padding
	nullsInfo    = 0x8000
	postingInfo  = 0x2000 // in a leaf: the location holds the offset and length of a list of them
	postingCount = 0x0fff
)

// Location is the place of a tuple in its table.
type Location struct {
	Block uint32
	Item  int
}

func parseLocation(b []byte) Location {
	half := binary.LittleEndian.Uint16
	return Location{uint32(half(b))<<16 | uint32(half(b[2:])), int(half(b[4:]))}
}

// Column is how an index stores and orders its first column.
type Column struct {
	Length                           int // 2, 4, 8, or 16 for a uuid
	Unsigned, Descending, NullsFirst bool
}

// place turns a key into one that ascends through the index.
func (c *Column) place(key table.Key) table.Key {
	if c.Descending {
		return table.Key{High: ^key.High, Low: ^key.Low}
	}
	return key
}

// span returns the places of a range's ends.
func (c *Column) span(r table.KeyRange) (first, last table.Key) {
	if c.Descending {
		return c.place(r.Last), c.place(r.First)
	}
	return r.First, r.Last
}

// page is a page of an index other than its first.
type page struct{ blocks.Page }

func (p *page) word(at int) uint32 { return binary.LittleEndian.Uint32(p.Bytes[at:]) }
func (p *page) left() uint32       { return p.word(leftOffset) }
func (p *page) right() uint32      { return p.word(rightOffset) }
func (p *page) isLeaf() bool       { return p.Bytes[flagsOffset]&leafFlag != 0 }
func (p *page) isRemoved() bool    { return p.Bytes[flagsOffset]&removedFlags != 0 }

// highKey is the item by which every page but the rightmost bounds its keys.
const highKey = 1

func (p *page) firstItem() int {
	if p.right() != 0 {
		return highKey + 1
	}
	return 1
}

func (p *page) entry(item, minSize int) []byte {
	entry, _ := p.Entry(item)
	if len(entry) < minSize {
		p.tooShort(item)
	}
	return entry
}

func (p *page) tooShort(item int) {
	fault.Check(p.Damaged("damaged index: item %d is too short", item))
}

// key returns the place of an item in the index's order. That of a NULL is at one end, which a uuid may share.
func (p *page) key(c *Column, item int) table.Key {
	entry := p.entry(item, keyOffset+1)
	value := entry[keyOffset:]
	if binary.LittleEndian.Uint16(entry[infoOffset:])&nullsInfo != 0 {
		switch {
		case value[0]&1 != 0:
			value = value[min(bitmapSize, len(value)):]
		case c.NullsFirst:
			return table.LeastKey
		default:
			return table.GreatestKey
		}
	}
	if len(value) < c.Length {
		p.tooShort(item)
	}
	var key table.Key
	switch {
	case c.Unsigned:
		key = table.IntegerKey(int64(binary.LittleEndian.Uint32(value)))
	case c.Length == 4:
		key = table.IntegerKey(int64(int32(binary.LittleEndian.Uint32(value))))
	case c.Length == 8:
		key = table.IntegerKey(int64(binary.LittleEndian.Uint64(value)))
	case c.Length == 2:
		key = table.IntegerKey(int64(int16(binary.LittleEndian.Uint16(value))))
	default:
		key = table.UUIDKey([16]byte(value))
	}
	return c.place(key)
}

// search returns the first item, from a given one, that is not before a place.
func (p *page) search(c *Column, from int, place table.Key) int {
	for end := p.Count + 1; from < end; {
		if middle := (from + end) / 2; p.key(c, middle).Less(place) {
			from = middle + 1
		} else {
			end = middle
		}
	}
	return from
}

// locations returns those of a leaf's entry: one, or several with an equal key.
func (p *page) locations(item int) []byte {
	entry := p.entry(item, keyOffset)
	if binary.LittleEndian.Uint16(entry[infoOffset:])&postingInfo == 0 {
		return entry[:locationSize]
	}
	list := parseLocation(entry)
	start := int(min(list.Block, heap.PageSize))
	end := start + list.Item&postingCount*locationSize
	return p.entry(item, end)[start:end]
}

// checkOrder raises an error unless a leaf's keys ascend to its high key.
func (p *page) checkOrder(c *Column) {
	next := table.GreatestKey
	if p.right() != 0 {
		next = p.key(c, highKey)
	}
	for item := p.Count; item >= p.firstItem(); item-- {
		key := p.key(c, item)
		if next.Less(key) {
			fault.Check(p.Damaged("damaged index: item %d is out of order", item))
		}
		next = key
	}
}
