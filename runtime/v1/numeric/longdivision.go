package numeric

import "math/bits"

var widePow10 = func() (table [wideDigits + 1]uint128) {
	for n := range table {
		table[n], _ = uint128{lo: 1}.mulPow10(n)
	}
	return table
}()

// highestDigit returns the power of ten of m's first digit. m is not zero.
func (m uint128) highestDigit() int {
	length := bits.Len64(m.lo)
	if m.hi != 0 {
		length = 64 + bits.Len64(m.hi)
	}
	n := length * 1233 >> 12 // times log10(2)
	if m.less(widePow10[n]) {
		n--
	}
	return n
}

func (m uint128) sub(n uint128) uint128 {
	lo, borrow := bits.Sub64(m.lo, n.lo, 0)
	return uint128{m.hi - n.hi - borrow, lo}
}

// mulWord returns the 192 bits of m*factor + addend.
func (m uint128) mulWord(factor, addend uint64) (high uint128, low uint64) {
	carry, low := bits.Mul64(m.lo, factor)
	high.hi, high.lo = bits.Mul64(m.hi, factor)
	low, bit := bits.Add64(low, addend, 0)
	high.lo, bit = bits.Add64(high.lo, carry, bit)
	high.hi += bit
	return high, low
}

// mulQuoRound returns m*factor/divisor, with halves rounded up. A quotient of
// quotients needs a 256-bit dividend, which big.Int would allocate for.
func (m uint128) mulQuoRound(factor, divisor uint128) (quotient uint128, ok bool) {
	partial, last := m.mulWord(factor.lo, 0)
	rest, next := m.mulWord(factor.hi, partial.lo)
	rest, _ = rest.mulAdd(1, partial.hi)
	if !rest.less(divisor) {
		return quotient, false
	}
	quotient.hi, rest = divisor.quoWord(rest, next)
	quotient.lo, rest = divisor.quoWord(rest, last)
	var up uint64
	if !rest.less(divisor.sub(rest)) {
		up = 1
	}
	return quotient.mulAdd(1, up)
}

// quoWord is one step of long division by m: it brings down a word beside a remainder, which is less than m.
func (m uint128) quoWord(remainder uint128, next uint64) (digit uint64, _ uint128) {
	if m.hi == 0 {
		digit, remainder.lo = bits.Div64(remainder.lo, next, m.lo)
		return digit, remainder
	}
	// The leading 64 bits of the divisor give a guess that is at most 2 too large.
	zeros := uint(bits.LeadingZeros64(m.hi))
	leading, top := m.hi<<zeros|m.lo>>(64-zeros), remainder.hi<<zeros|remainder.lo>>(64-zeros)
	digit = ^uint64(0)
	if top < leading {
		digit, _ = bits.Div64(top, remainder.lo<<zeros|next>>(64-zeros), leading)
	}
	for ; ; digit-- {
		if high, low := m.mulWord(digit, 0); high.less(remainder) || high == remainder && low <= next {
			return digit, uint128{remainder.lo, next}.sub(uint128{high.lo, low})
		}
	}
}
