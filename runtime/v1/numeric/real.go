package numeric

import (
	"math"
	"math/big"
)

// This file approximates in binary floating point, with enough spare bits that
// the decimal result is the correctly rounded one. It is for the results that an
// estimate cannot settle: long ones, and the few that lie almost halfway.

// guardBits absorb the error of every step, of up to 2^31 multiplications.
const guardBits = 96

func bitsFor(digits int) uint { return uint(float64(max(digits, 0))*math.Ln10/math.Ln2) + guardBits }

func newReal(precision uint) *big.Float { return new(big.Float).SetPrec(precision) }

func (v Value) toReal(precision uint) *big.Float {
	return newReal(precision).Quo(new(big.Float).SetInt(v.coefficient()), new(big.Float).SetInt(bigPow10(int(v.scale))))
}

// fromReal rounds x to scale.
func fromReal(x *big.Float, scale int32) Value {
	scaled := new(big.Float).Mul(x, new(big.Float).SetInt(bigPow10(int(scale))))
	halves, _ := scaled.SetMantExp(scaled, 1).Int(newInt())
	return fromBig(quoRound(halves, big.NewInt(2)), scale)
}

// realExp sums the Taylor series for a small fraction of x, and squares the result back.
func realExp(x *big.Float) *big.Float {
	const smallness = 12 // in bits
	halvings, point := max(x.MantExp(nil)+smallness, 0), x.Prec()
	// The series is in fixed point, where a step allocates nothing.
	small, _ := new(big.Float).SetMantExp(x, int(point)-halvings).Int(nil)
	total, term, product, n, remainder := newInt(), newInt(), newInt(), newInt(), newInt()
	total.Set(term.SetBit(term, int(point), 1))
	for i := int64(1); term.Sign() != 0; i++ {
		term.QuoRem(product.Rsh(product.Mul(term, small), point), n.SetInt64(i), remainder)
		total.Add(total, term)
	}
	power, square := newReal(point).SetInt(total), newReal(point)
	power.SetMantExp(power, -int(point))
	for range halvings {
		power, square = square.Mul(power, power), power
	}
	return power
}

// realLn returns the logarithm of a positive value, as precise near 1 as elsewhere.
func (v Value) realLn(precision uint) *big.Float {
	const nearOne = 6 // in bits
	c, unit := v.coefficient(), bigPow10(int(v.scale))
	if closeness := unit.BitLen() - newInt().Sub(c, unit).BitLen(); closeness >= nearOne {
		return lnRatio(c, unit, precision+uint(closeness))
	}
	// A guess is taken out, which leaves a ratio very near 1.
	x := v.toReal(precision + nearOne)
	var mantissa big.Float
	doublings := x.MantExp(&mantissa)
	fraction, _ := mantissa.Float64()
	guess := newReal(x.Prec()).SetFloat64(math.Log(fraction) + float64(float64(doublings)*math.Ln2))
	x.Mul(x, realExp(new(big.Float).Neg(guess)))
	left, _ := x.SetMantExp(x, int(x.Prec())).Int(newInt())
	return guess.Add(guess, lnRatio(left, newInt().Lsh(big.NewInt(1), x.Prec()), x.Prec()))
}

// lnRatio returns ln(a/b) for a ratio near 1, as 2 * atanh((a-b) / (a+b)), to so many bits after the point.
func lnRatio(a, b *big.Int, point uint) *big.Float {
	total, square, term, product, odd, remainder := newInt(), newInt(), newInt(), newInt(), newInt(), newInt()
	power := quo(product.Lsh(term.Abs(term.Sub(a, b)), point), square.Add(a, b))
	square.Rsh(square.Mul(power, power), point)
	for n := int64(1); power.Sign() != 0; n += 2 {
		term.QuoRem(power, odd.SetInt64(n), remainder)
		total.Add(total, term)
		power.Rsh(product.Mul(power, square), point)
	}
	if a.Cmp(b) < 0 {
		total.Neg(total)
	}
	log := newReal(point).SetInt(total)
	return log.SetMantExp(log, 1-int(point))
}

// realPower raises x to a whole power by squaring, and uses x up.
func realPower(x *big.Float, power int64) *big.Float {
	result := newReal(x.Prec()).SetInt64(1)
	for left := max(power, -power); left > 0; left /= 2 {
		if left%2 == 1 {
			result.Mul(result, x)
		}
		x.Mul(x, x)
	}
	if power < 0 {
		result.Quo(big.NewFloat(1), result)
	}
	return result
}
