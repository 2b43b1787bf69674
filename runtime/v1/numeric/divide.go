package numeric

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/pgspecialize/specialize/runtime/internal/values/numtext"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
)

// Results that cannot be exact get about resultDigits significant digits, and
// no more than maxResultScale after the point.
const (
	resultDigits   = 16
	maxResultScale = 1000
)

// resultScale picks the scale of a result near 10^exponent, given its inputs' largest.
func resultScale(exponent int, inputScale int32) int32 {
	return int32(min(max(resultDigits-exponent, int(inputScale)), maxResultScale))
}

// leading returns the first nonzero base-10000 digit of a finite value and its
// weight, on which PostgreSQL bases the scale of results. Zero gives zeros.
func (v Value) leading() (group, weight int) {
	if v.isZero() {
		return 0, 0
	}
	if v.big != nil { // which would take long to print
		highest := int(float64(v.big.BitLen()) * (math.Ln2 / math.Ln10))
		if v.big.CmpAbs(bigPow10(highest)) < 0 {
			highest--
		}
		exponent := highest - int(v.scale)
		return shortQuo(v.big, bigPow10(highest-exponent&3)), exponent >> 2
	}
	m := v.magnitude()
	highest := m.highestDigit()
	exponent := highest - int(v.scale)
	dropped := highest - exponent&3
	if dropped <= 0 {
		return int(m.lo * pow10[-dropped]), exponent >> 2
	}
	if m.hi == 0 {
		return int(m.lo / pow10[dropped]), exponent >> 2
	}
	first, _ := widePow10[dropped].quoWord(uint128{lo: m.hi}, m.lo)
	return int(first), exponent >> 2
}

// shortQuo returns |a / b| for a quotient of one group. The top bits of both nearly always tell.
func shortQuo(a, b *big.Int) int {
	top := func(n *big.Int) float64 {
		words := n.Bits()
		high := math.Ldexp(float64(words[len(words)-1]), bits.UintSize) + float64(words[len(words)-2])
		return math.Ldexp(high, (len(words)-len(b.Bits()))*bits.UintSize)
	}
	if whole, fraction := math.Modf(top(a) / top(b)); fraction > 1e-4 && fraction < 1-1e-4 {
		return int(whole)
	}
	return int(quo(a, b).Bits()[0])
}

// Div is a / b.
func Div(a, b Value) Value {
	if !a.isFinite() || !b.isFinite() || b.isZero() {
		return divSpecial(a, b)
	}
	groupA, weightA := a.leading()
	groupB, weightB := b.leading()
	weight := weightA - weightB
	if groupA <= groupB {
		weight--
	}
	return divide(a, b, resultScale(weight*groupDigits, max(a.scale, b.scale)))
}

func divSpecial(a, b Value) Value {
	switch {
	case a.IsNaN() || b.IsNaN():
		return nan
	case b.isZero():
		panic(numtext.ErrDivisionByZero)
	case a.isFinite():
		return Value{}
	case b.isFinite():
		return infinity(a.Sign() * b.Sign())
	}
	return nan
}

// divide rounds the quotient of finite values once, to scale.
func divide(a, b Value, scale int32) Value {
	n := int(scale - a.scale + b.scale)
	if a.big == nil && b.big == nil && 0 <= n && n <= wideDigits {
		if m, ok := a.magnitude().mulQuoRound(widePow10[n], b.magnitude()); ok {
			return fromMagnitude(m, a.hi^b.hi < 0, scale)
		}
	}
	return fromBig(quoRound(shift(a.coefficient(), max(n, 0)), shift(b.coefficient(), max(-n, 0))), scale)
}

// DivTrunc is the function div: the whole part of a / b.
func DivTrunc(a, b Value) Value {
	if !a.isFinite() || !b.isFinite() || b.isZero() {
		return divSpecial(a, b)
	}
	if x, y, ok := alignNarrow(a, b); ok && y != -1 {
		return FromInt(x / y)
	}
	scale := max(a.scale, b.scale)
	return fromBig(quo(a.scaledTo(scale), b.scaledTo(scale)), 0)
}

// Mod is a % b, which has the sign of a.
func Mod(a, b Value) Value {
	switch {
	case b.isZero() && !a.IsNaN():
		panic(numtext.ErrDivisionByZero)
	case !a.isFinite() || b.IsNaN():
		return nan
	case !b.isFinite():
		return a
	}
	scale := max(a.scale, b.scale)
	if x, y, ok := alignNarrow(a, b); ok {
		return FromScaled(x%y, scale)
	}
	_, remainder := quoRem(a.scaledTo(scale), b.scaledTo(scale))
	return fromBig(remainder, scale)
}

// alignNarrow returns both coefficients at the larger scale, if they fit.
func alignNarrow(a, b Value) (x, y int64, ok bool) {
	if a.big == nil && b.big == nil {
		a, b, ok = align(a, b)
	}
	return int64(a.lo), int64(b.lo), ok && a.isNarrow() && b.isNarrow()
}

// GCD is the greatest common divisor.
func GCD(a, b Value) Value {
	if !a.isFinite() || !b.isFinite() {
		return nan
	}
	scale := max(a.scale, b.scale)
	return fromBig(newInt().GCD(nil, nil, a.scaledTo(scale), b.scaledTo(scale)), scale)
}

// LCM is the least common multiple.
func LCM(a, b Value) Value {
	divisor := GCD(a, b)
	if divisor.IsNaN() || divisor.isZero() {
		return divisor
	}
	return RoundTo(Abs(Mul(DivTrunc(a, divisor), b)), divisor.scale)
}

// WidthBucket numbers the one of count equal buckets between two bounds that holds v.
func WidthBucket(v, from, to Value, count int32) int32 {
	direction := Compare(to, from)
	numtext.CheckBuckets(count, v.IsNaN() || from.IsNaN() || to.IsNaN(), from.IsInf() || to.IsInf(), direction == 0)
	switch {
	case Compare(from, v) == direction:
		return 0
	case Compare(to, v) != direction:
		return arith.AddInt4(count, 1)
	}
	return ToInt4(DivTrunc(Mul(Sub(v, from), FromInt(count)), Sub(to, from))) + 1
}

// Variance returns the variance of n values, or with root their standard
// deviation, from their sum and the sum of their squares. It needs one value at
// least, or two for a sample.
func Variance(n int64, sum, squares Value, sample, root bool) Value {
	if !sum.isFinite() || !squares.isFinite() {
		return nan
	}
	count, freedom := FromInt(n), FromInt(n)
	if sample {
		freedom = FromInt(n - 1)
	}
	spread := Sub(Mul(count, squares), Mul(sum, sum))
	if spread.Sign() <= 0 {
		return Value{}
	}
	variance := Div(spread, Mul(count, freedom))
	if root {
		return sqrt(variance, variance.scale)
	}
	return variance
}
