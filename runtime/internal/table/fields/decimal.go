package fields

import (
	"encoding/binary"
	"unsafe"
)

// Slack is how many bytes past the end of a block a cursor may load.
const Slack = 8

// maxDigits is the most that a Decimal gives, as does the decoder of stored numerics.
const maxDigits = 16

const (
	eachByte = 0x0101010101010101
	zeros    = '0' * eachByte
	topBits  = 0x80 * eachByte
)

// Decimal reads the text of a numeric(p, s) as an integer at that scale.
type Decimal struct {
	scale int
	limit uint64 // above every magnitude

	// These describe eight bytes that end with the field, as the server prints it.
	point  uint64 // what is left of '.' once '0' is taken from each byte
	excess uint64 // sets the top bit of a digit above 9, or of what is not the point
	whole  uint64 // the bytes before the point
}

// NewDecimal takes a scale that is not negative.
func NewDecimal(precision, scale int) *Decimal {
	d := &Decimal{scale: scale, limit: 1, excess: (0x7f - 9) * eachByte}
	for range min(precision, maxDigits) {
		d.limit *= 10
	}
	switch at := 8 * (7 - scale); {
	case at < 0:
		d.excess = topBits // no point fits, so nothing does
	case scale > 0:
		d.point, d.excess, d.whole = ('.'^'0')<<at, d.excess|0x7f<<at, 1<<at-1
	}
	return d
}

// Decimal returns column i of the current row, if it is a plain number that needs
// no rounding and fits. Anything else is for the type's own parser to read or refuse.
func (t *Text) Decimal(i int, d *Decimal) (coefficient int64, ok bool) {
	span := t.spans[t.first+i]
	start, size := unsafe.Add(t.block, span.Start), uint(span.Size)
	var minus uint
	if *(*byte)(start) == '-' {
		minus = 1
	}
	size -= minus
	w := (binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(start, minus))[:])^zeros)<<((64-8*size)&63) ^ d.point
	if size-1 >= 8 || (w|(w+d.excess)|d.excess)&topBits != 0 {
		return d.read(t.Field(i))
	}
	w += w & d.whole * 0xff // moves the whole part over the point
	w = w * (1 + 10<<8) >> 8 & 0x00ff00ff00ff00ff
	w = w * (1 + 100<<16) >> 16 & 0x0000ffff0000ffff
	w = w * (1 + 10000<<32) >> 32
	return int64(w^-uint64(minus)) + int64(minus), w < d.limit
}

// HasDecimals reports whether column i, which Decimal has read, is written with this many of them.
func (t *Text) HasDecimals(i, count int) bool {
	field := t.Field(i)
	return len(field) > count && field[len(field)-count-1] == '.'
}

// read is for a field that is long, or has fewer decimals than the scale.
func (d *Decimal) read(field string) (coefficient int64, ok bool) {
	sign := int64(1)
	if field != "" && field[0] == '-' {
		field, sign = field[1:], -1
	}
	if len(field) > maxDigits+2 || field == "" || field == "." {
		return 0, false
	}
	magnitude, point := uint64(0), -1
	for i := range len(field) {
		switch digit := field[i] - '0'; {
		case digit <= 9:
			magnitude = magnitude*10 + uint64(digit)
		case field[i] == '.' && point < 0:
			point = i
		default:
			return 0, false
		}
	}
	missing := d.scale
	if point >= 0 {
		missing -= len(field) - 1 - point
	}
	for ; missing > 0 && magnitude < d.limit; missing-- {
		magnitude *= 10
	}
	return sign * int64(magnitude), missing == 0 && magnitude < d.limit
}
