package numeric

import "math/bits"

// MaxDecodedScale is the largest scale that a Decoder can have.
const MaxDecodedScale = 8

const (
	shapeBits   = 8
	shapeDigits = 4        // that fit in the word after the header
	headMask    = 0xffffff // the varlena's 1-byte header, and the numeric's
)

// Decoder reads the usual stored values of one scale as scaled integers below
// 10^16, without a branch on their length, weight or sign. Those three are all
// in a value's first bytes, which a perfect hash maps to a Shape.
type Decoder struct {
	shapes     [1 << shapeBits]Shape
	multiplier uint32
}

// Shape has the place value of each stored digit, zero for those that are absent.
type Shape struct {
	// A scale that is no multiple of 4 needs a division by 10^k, which is exact.
	// So places are multiplied by the inverse of 5^k, and a shift does the rest.
	places [shapeDigits]int64
	head   uint32
	_      [28]byte // one cache line each
}

// NewDecoder returns the decoder for a scale from 0 to MaxDecodedScale.
func NewDecoder(scale int) Decoder {
	shapes := shapesOf(scale)
	d := Decoder{multiplier: 0x9e3779b1}
	for !d.separates(shapes) {
		d.multiplier = d.multiplier*1664525 + 1013904223
	}
	for i := range d.shapes {
		d.shapes[i].head = headMask + 1 // matches nothing
	}
	for _, shape := range shapes {
		*d.Shape(shape.head) = shape
	}
	return d
}

func (d *Decoder) separates(shapes []Shape) bool {
	var taken [1 << shapeBits]bool
	for _, shape := range shapes {
		slot := shape.head * d.multiplier >> (32 - shapeBits)
		if taken[slot] {
			return false
		}
		taken[slot] = true
	}
	return true
}

func shapesOf(scale int) []Shape {
	const inverseOfFive = -0x3333333333333333 // modulo 2^64
	lowest, unit := -(scale+groupDigits-1)/groupDigits, int64(1)
	for range -lowest*groupDigits - scale {
		unit *= inverseOfFive
	}
	head := func(digits, weight, sign int) uint32 {
		return uint32((3+2*digits)<<1 | 1 | (tagShort|sign|scale<<shortScaleShift|weight&shortWeightMask)<<8)
	}
	shapes := []Shape{{head: head(0, 0, 0)}}
	for weight := lowest; weight < lowest+shapeDigits; weight++ {
		var positive, negative Shape
		for digit := 0; weight-digit >= lowest; digit++ {
			place := unit * int64(pow10[(weight-digit-lowest)*groupDigits])
			positive.places[digit], positive.head = place, head(digit+1, weight, 0)
			negative.places[digit], negative.head = -place, head(digit+1, weight, shortNegative)
			shapes = append(shapes, positive, negative)
		}
	}
	return shapes
}

// Shape returns the only shape that a value with these first four bytes can have.
func (d *Decoder) Shape(head uint32) *Shape {
	return &d.shapes[head&headMask*d.multiplier>>(32-shapeBits)]
}

// Fits reports whether the value does have this shape.
func (s *Shape) Fits(head uint32) bool { return s.head == head&headMask }

// Scaled returns the value, given the eight bytes after its first three.
func (s *Shape) Scaled(digits uint64, scale uint) int64 {
	return (int64(uint16(digits))*s.places[0] + int64(uint32(digits)>>16)*s.places[1] +
		int64(uint16(digits>>32))*s.places[2] + int64(digits>>48)*s.places[3]) >> (-scale % groupDigits)
}

// DecodedScale returns the scale of the Decoder that would read a stored value with these first four bytes, if there is one.
func DecodedScale(head uint32) (scale int, ok bool) {
	const longest = 3 + 2*shapeDigits
	header := int(uint16(head >> 8))
	scale = header >> shortScaleShift & (shortNegative>>shortScaleShift - 1)
	return scale, head&1 == 1 && uint8(head)>>1 <= longest && header&^(2*shortNegative-1) == tagShort && scale <= MaxDecodedScale
}

// MulScaled returns a*b, and whether it fits.
func MulScaled(a, b int64) (product int64, ok bool) {
	hi, lo := bits.Mul64(uint64(a), uint64(b))
	return int64(lo), int64(hi)-a>>63&b-b>>63&a == int64(lo)>>63
}

// Small reports whether v is within ±2^size.
func Small(v int64, size uint) bool { return uint64(v+1<<size) < 2<<size }
