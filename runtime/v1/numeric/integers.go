package numeric

import (
	"math"
	"math/big"
	"math/bits"
	"slices"
	"sync"

	"github.com/pgspecialize/specialize/runtime/internal/values/numtext"
)

// The most decimal digits that always fit in an int64, a uint64 and an int128.
const (
	narrowDigits = 18
	wordDigits   = 19
	wideDigits   = 38
)

var pow10 = [wordDigits + 1]uint64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19,
}

// uint128 is the magnitude of a coefficient. Operations that can overflow
// succeed only if the result is below 2^127, so that it can take a sign.
type uint128 struct{ hi, lo uint64 }

func (m uint128) negate() uint128 {
	lo, borrow := bits.Sub64(0, m.lo, 0)
	return uint128{-m.hi - borrow, lo}
}

func (m uint128) less(n uint128) bool { return m.hi < n.hi || m.hi == n.hi && m.lo < n.lo }

// mulAdd returns m*factor + addend.
func (m uint128) mulAdd(factor, addend uint64) (result uint128, ok bool) {
	carry, lo := bits.Mul64(m.lo, factor)
	over, hi := bits.Mul64(m.hi, factor)
	lo, bit := bits.Add64(lo, addend, 0)
	hi, bit = bits.Add64(hi, carry, bit)
	return uint128{hi, lo}, over|bit|hi>>63 == 0
}

// mulPow10 returns m * 10^n, for n >= 0.
func (m uint128) mulPow10(n int) (result uint128, ok bool) {
	for ; n > wordDigits && m != (uint128{}); n -= wordDigits {
		m, ok = m.mulAdd(pow10[wordDigits], 0)
		if !ok {
			return m, false
		}
	}
	return m.mulAdd(pow10[min(n, wordDigits)], 0)
}

func (m uint128) quoRem(divisor uint64) (quotient uint128, remainder uint64) {
	if m.hi >= divisor {
		quotient.hi, m.hi = m.hi/divisor, m.hi%divisor
	}
	quotient.lo, remainder = bits.Div64(m.hi, m.lo, divisor)
	return quotient, remainder
}

// quoRound divides, and rounds halves up.
func (m uint128) quoRound(divisor uint64) uint128 {
	quotient, remainder := m.quoRem(divisor)
	if remainder >= divisor-remainder {
		quotient, _ = quotient.mulAdd(1, 1) // there was a remainder, so m was halved at least
	}
	return quotient
}

func (m uint128) appendDigits(dst []byte) []byte {
	if m.hi == 0 {
		return numtext.AppendUint(dst, m.lo)
	}
	high, low := m.quoRem(pow10[wordDigits])
	return appendPadded(numtext.AppendUint(dst, high.lo), low)
}

// appendPadded appends a word below 10^wordDigits as that many digits.
func appendPadded(dst []byte, word uint64) []byte {
	var buffer [wordDigits + 1]byte
	digits := numtext.AppendUint(buffer[:0], word)
	return append(append(dst, "0000000000000000000"[len(digits):]...), digits...)
}

// appendWords appends the digits of a big.Int's words, which are not zero. A few need no allocation.
func appendWords(dst []byte, words []big.Word) []byte {
	var room [usualWords]big.Word
	switch {
	case len(words) == 1:
		return numtext.AppendUint(dst, uint64(words[0]))
	case len(words) > len(room):
		return append(dst, new(big.Int).SetBits(slices.Clone(words)).String()...)
	}
	high := room[:copy(room[:], words)]
	low := divideWords(high, uint(pow10[wordDigits]))
	if high[len(high)-1] == 0 {
		high = high[:len(high)-1]
	}
	return appendPadded(appendWords(dst, high), uint64(low))
}

// divideWords divides a big.Int's words in place.
func divideWords(words []big.Word, divisor uint) (remainder uint) {
	for i, word := range slices.Backward(words) {
		var part uint
		part, remainder = bits.Div(remainder, uint(word), divisor)
		words[i] = big.Word(part)
	}
	return remainder
}

func (m uint128) toBig() *big.Int {
	c := newInt()
	return c.SetBits(append(c.Bits(), big.Word(m.lo), big.Word(m.hi)))
}

// usualWords hold some 150 digits.
const usualWords = 8

// newInt returns a zero that has room for usualWords, in one allocation.
func newInt() *big.Int {
	both := new(struct {
		big.Int
		words [usualWords]big.Word
	})
	return both.SetBits(both.words[:0])
}

// magnitudeOfBig needs c to have 128 bits at most.
func magnitudeOfBig(c *big.Int) uint128 {
	var words [2]big.Word
	copy(words[:], c.Bits())
	return uint128{uint64(words[1]), uint64(words[0])}
}

var bigPowersOfTen = sync.OnceValue(func() *[400]big.Int {
	table := new([400]big.Int)
	table[0].SetInt64(1)
	for n := 1; n < len(table); n++ {
		table[n].Mul(&table[n-1], big.NewInt(10))
	}
	return table
})

// bigPow10 returns 10^n, which must not be changed.
func bigPow10(n int) *big.Int {
	if table := bigPowersOfTen(); n < len(table) {
		return &table[n]
	}
	return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil)
}

// wholeRoot is big.Int's Sqrt, from a first guess that saves it most of its divisions.
func wholeRoot(n *big.Int) *big.Int {
	const guessedBits = 48
	if n.Sign() == 0 {
		return n
	}
	dropped := uint(max(n.BitLen()/2-guessedBits, 0))
	next, remainder := newInt(), newInt()
	top, _ := next.Rsh(n, 2*dropped).Float64()
	root := newInt().SetInt64(int64(math.Sqrt(top)) + 2)
	root.Lsh(root, dropped)
	// From above, each step of Newton's method doubles the bits that are right, and stays above.
	for right := guessedBits - 2; ; right *= 2 {
		next.QuoRem(n, root, remainder)
		root.Rsh(root.Add(root, next), 1)
		if 2*right >= root.BitLen() {
			break
		}
	}
	for next.Mul(root, root).Cmp(n) > 0 {
		root.Sub(root, big.NewInt(1))
	}
	return root
}

// shift returns c * 10^n, rounded if n is negative. That may be c itself.
func shift(c *big.Int, n int) *big.Int {
	if n == 0 {
		return c
	}
	if n < 0 {
		return quoRound(c, bigPow10(-n))
	}
	return newInt().Mul(c, bigPow10(n))
}

// quoRem returns a new a / b, cut towards zero, and its remainder.
func quoRem(a, b *big.Int) (quotient, remainder *big.Int) { return newInt().QuoRem(a, b, newInt()) }

func quo(a, b *big.Int) *big.Int {
	quotient, _ := quoHalf(a, b)
	return quotient
}

// quoHalf is quo, and reports whether it cut off a half or more. The usual
// divisor has one word, and then the remainder needs no allocation.
func quoHalf(a, b *big.Int) (quotient *big.Int, half bool) {
	if len(b.Bits()) != 1 {
		quotient, remainder := quoRem(a, b)
		return quotient, remainder.Lsh(remainder, 1).CmpAbs(b) >= 0
	}
	quotient = newInt().Set(a)
	words, divisor := quotient.Bits(), uint(b.Bits()[0])
	remainder := divideWords(words, divisor)
	quotient.SetBits(words)
	if a.Sign() != b.Sign() {
		quotient.Neg(quotient)
	}
	return quotient, remainder >= divisor-remainder
}

// quoRound returns a new a / b, with halves rounded away from zero.
func quoRound(a, b *big.Int) *big.Int {
	quotient, half := quoHalf(a, b)
	if half {
		quotient.Add(quotient, big.NewInt(int64(a.Sign()*b.Sign())))
	}
	return quotient
}
