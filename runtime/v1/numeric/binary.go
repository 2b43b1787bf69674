package numeric

import (
	"encoding/binary"
	"math/big"
	"math/bits"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// Both binary forms hold a value as 16-bit groups of decimal digits. The weight
// is the power of groupBase that the first group stands for.
const (
	groupDigits = 4
	groupBase   = 10000
)

// The first 16 bits of a stored value, and the sign field of a sent one.
const (
	tagMask     = 0xC000
	tagPositive = 0x0000
	tagNegative = 0x4000
	tagShort    = 0x8000
	tagNaN      = 0xC000
	tagInfinity = 0xD000
	tagMinusInf = 0xF000
)

// The short stored form has a sign, a scale and a 7-bit signed weight after its tag.
const (
	shortNegative   = 0x2000
	shortScaleShift = 7
	shortScaleMax   = 0x3F
	shortWeightMask = 0x7F
	shortWeightMax  = 0x3F
)

var (
	errDamaged   = &fault.Error{Code: fault.DataCorrupted, Message: "damaged numeric value"}
	errSentSign  = &fault.Error{Code: fault.InvalidBinary, Message: `invalid sign in external "numeric" value`}
	errSentScale = &fault.Error{Code: fault.InvalidBinary, Message: `invalid scale in external "numeric" value`}
	errSentDigit = &fault.Error{Code: fault.InvalidBinary, Message: `invalid digit in external "numeric" value`}
)

func littleEndian(s string) uint16 { return uint16(s[0]) | uint16(s[1])<<8 }

func bigEndian(s string) uint16 { return bits.ReverseBytes16(littleEndian(s)) }

func load(_ *eval.Env, datum string) Value {
	if len(datum) < 2 || len(datum)%2 != 0 {
		panic(errDamaged)
	}
	header := littleEndian(datum)
	switch tag := header & tagMask; {
	case tag == tagShort:
		weight, scale := int(int8(header<<1)>>1), int32(header>>shortScaleShift&shortScaleMax)
		return groups{datum[2:], false}.value(weight, scale, header&shortNegative != 0)
	case tag != tagNaN && len(datum) >= 4:
		return groups{datum[4:], false}.value(int(int16(littleEndian(datum[2:]))), int32(header&^tagMask), tag == tagNegative)
	}
	return special(header, errDamaged)
}

func receive(_ *eval.Env, field string, modifier int32) Value {
	const headerSize = 8
	if len(field) < headerSize {
		panic(fault.ErrShortField)
	}
	size := headerSize + 2*int(bigEndian(field))
	weight, tag, scale := int(int16(bigEndian(field[2:]))), bigEndian(field[4:]), int32(bigEndian(field[6:]))
	switch {
	case scale > maxScale:
		panic(errSentScale)
	case len(field) < size:
		panic(fault.ErrShortField)
	case len(field) > size:
		panic(fault.ErrLongField)
	}
	v := groups{field[headerSize:], true}.value(weight, scale, tag == tagNegative)
	if tag != tagPositive && tag != tagNegative {
		v = special(tag, errSentSign)
	}
	return fit(nil, v, modifier, false)
}

func special(tag uint16, otherwise *fault.Error) Value {
	switch tag {
	case tagNaN:
		return nan
	case tagInfinity:
		return infinity(1)
	case tagMinusInf:
		return infinity(-1)
	}
	panic(otherwise)
}

// groups are the digits of a value, stored (little-endian) or sent (big-endian).
type groups struct {
	bytes string
	sent  bool
}

func (g groups) at(i int) uint64 {
	group, err := littleEndian(g.bytes[2*i:]), errDamaged
	if g.sent {
		group, err = bits.ReverseBytes16(group), errSentDigit
	}
	if group >= groupBase {
		panic(err)
	}
	return uint64(group)
}

// value cuts off any digits beyond scale, as the server does.
func (g groups) value(weight int, scale int32, negative bool) Value {
	count := len(g.bytes) / 2
	exponent := (weight+1-count)*groupDigits + int(scale) // of the last digit, within the coefficient
	if count*groupDigits+max(exponent, 0) > narrowDigits || exponent <= -groupDigits {
		return g.wideValue(exponent, scale, negative)
	}
	var c uint64
	for i := range count {
		c = c*groupBase + g.at(i)
	}
	switch exponent { // constant divisors compile to multiplications
	case -3:
		c /= 1000
	case -2:
		c /= 100
	case -1:
		c /= 10
	default:
		c *= pow10[exponent]
	}
	if negative {
		c = -c
	}
	return FromScaled(int64(c), scale)
}

func (g groups) wideValue(exponent int, scale int32, negative bool) Value {
	count := len(g.bytes) / 2
	m, ok := uint128{}, exponent > -groupDigits && count*groupDigits < wideDigits+2*groupDigits
	for i := 0; ok && i < count; i++ {
		cut := 0
		if i == count-1 {
			cut = max(-exponent, 0)
		}
		m, ok = m.mulAdd(pow10[groupDigits-cut], g.at(i)/pow10[cut])
	}
	if ok {
		m, ok = m.mulPow10(max(exponent, 0))
		if ok {
			return fromMagnitude(m, negative, scale)
		}
	}
	c := g.integer(0, count)
	if exponent < 0 {
		c = quo(c, bigPow10(-exponent))
	}
	if negative {
		c.Neg(c)
	}
	return fromBig(shift(c, max(exponent, 0)), scale)
}

// integer joins a range of groups: a long one by halves, which is faster than one by one.
func (g groups) integer(from, to int) *big.Int {
	const long, inWord = 256, 4
	if to-from < long {
		c := newInt()
		words := c.Bits()
		for ; from < to; from += inWord {
			factor, carry := uint(1), uint(0)
			for i := from; i < min(from+inWord, to); i++ {
				factor, carry = factor*groupBase, carry*groupBase+uint(g.at(i))
			}
			for i, word := range words {
				hi, lo := bits.Mul(uint(word), factor)
				lo, bit := bits.Add(lo, carry, 0)
				words[i], carry = big.Word(lo), hi+bit
			}
			if carry != 0 {
				words = append(words, big.Word(carry))
			}
		}
		return c.SetBits(words)
	}
	middle := (from + to) / 2
	c := shift(g.integer(from, middle), (to-middle)*groupDigits)
	return c.Add(c, g.integer(middle, to))
}

func store(dst []byte, v Value) []byte {
	if !v.isFinite() {
		return binary.LittleEndian.AppendUint16(dst, [...]uint16{tagMinusInf, 0, tagInfinity, tagNaN}[v.hi+1])
	}
	if v.isZero() {
		return appendHeader(dst, v, 0)
	}
	var buffer [wideDigits + 1]byte
	digits := v.appendDigits(buffer[:0])
	exponent := len(digits) - 1 - int(v.scale)
	dst = appendHeader(dst, v, exponent>>2)
	for digits[len(digits)-1] == '0' {
		digits = digits[:len(digits)-1]
	}
	for start := exponent&3 + 1 - groupDigits; start < len(digits); start += groupDigits {
		dst = binary.LittleEndian.AppendUint16(dst, uint16(groupAt(digits, start)))
	}
	return dst
}

func appendHeader(dst []byte, v Value, weight int) []byte {
	negative := uint16(v.hi >> 63) // all ones or none
	if v.scale <= shortScaleMax && weight <= shortWeightMax && weight >= -shortWeightMax-1 {
		header := tagShort | negative&shortNegative | uint16(v.scale)<<shortScaleShift | uint16(weight)&shortWeightMask
		return binary.LittleEndian.AppendUint16(dst, header)
	}
	dst = binary.LittleEndian.AppendUint16(dst, negative&tagNegative|uint16(v.scale))
	return binary.LittleEndian.AppendUint16(dst, uint16(weight))
}

// groupAt reads the group that begins at start, with zeros beyond either end of digits.
func groupAt(digits []byte, start int) (group int) {
	for i := start; i < start+groupDigits; i++ {
		group *= 10
		if i >= 0 && i < len(digits) {
			group += int(digits[i] - '0')
		}
	}
	return group
}
