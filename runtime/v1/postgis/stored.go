package postgis

import (
	"encoding/binary"

	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/internal/values/held"
	"github.com/pgspecialize/specialize/runtime/internal/values/stored"
)

// The flags of a stored value, which follow three bytes of SRID.
const (
	storedZ        = 0x01
	storedM        = 0x02
	storedBox      = 0x04
	storedGeodetic = 0x08
	storedExtended = 0x10 // only with secondVersion
	secondVersion  = 0x40
)

// The shapes that are not lists of other shapes, numbered as stored.
const (
	point          = 1
	lineString     = 2
	polygon        = 3
	circularString = 8
	triangle       = 14
)

// wkbTypes has EWKB's number for each stored one.
var wkbTypes = [...]uint32{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 15, 17, 16}

const (
	maxDepth = 1000
	quietNaN = 0x7ff8 << 48
)

// converter writes the EWKB of a stored value.
type converter struct {
	rest       string
	out        []byte
	flags      uint32
	dimensions int
}

func load(datum string) []byte {
	c := converter{rest: datum, dimensions: 2}
	header := c.take(4)
	srid, flags := int32(binary.BigEndian.Uint32(chars.Bytes(header)))<<3>>11, header[3]
	if flags&storedZ != 0 {
		c.flags, c.dimensions = c.flags|withZ, c.dimensions+1
	}
	if flags&storedM != 0 {
		c.flags, c.dimensions = c.flags|withM, c.dimensions+1
	}
	if flags&secondVersion != 0 && flags&storedExtended != 0 {
		c.take(8)
	}
	if flags&storedBox != 0 && flags&storedGeodetic != 0 {
		c.take(8 * 3)
	} else if flags&storedBox != 0 {
		c.take(8 * c.dimensions)
	}
	c.shape(srid, 0)
	return c.out
}

func (c *converter) take(size int) (taken string) {
	held.Require(size <= len(c.rest), "geometry")
	taken, c.rest = c.rest[:size], c.rest[size:]
	return taken
}

func (c *converter) put(word uint32) { c.out = binary.LittleEndian.AppendUint32(c.out, word) }

func (c *converter) copyPoints(count uint32) {
	c.out = append(c.out, c.take(8*c.dimensions*int(count))...)
}

func (c *converter) shape(srid int32, depth int) {
	header := c.take(8)
	kind, count := stored.Word(header, 0), stored.Word(header, 4)
	held.Require(kind != 0 && int(kind) < len(wkbTypes) && depth < maxDepth, "geometry")
	c.out = append(c.out, littleEndian)
	if srid == 0 {
		c.put(wkbTypes[kind] | c.flags)
	} else {
		c.put(wkbTypes[kind] | c.flags | withSRID)
		c.put(uint32(srid))
	}
	switch {
	case kind == point && count == 0:
		for range c.dimensions {
			c.out = binary.LittleEndian.AppendUint64(c.out, quietNaN)
		}
	case kind == point:
		c.copyPoints(1)
	case kind == triangle && count > 0:
		c.put(1) // ring
		fallthrough
	case kind == lineString || kind == circularString:
		c.put(count)
		c.copyPoints(count)
	case kind == polygon:
		c.put(count)
		sizes := c.take(stored.Align(4*int(count), 8))
		for i := range int(count) {
			c.put(stored.Word(sizes, 4*i))
			c.copyPoints(stored.Word(sizes, 4*i))
		}
	default:
		c.put(count)
		for range count {
			c.shape(0, depth+1)
		}
	}
}
