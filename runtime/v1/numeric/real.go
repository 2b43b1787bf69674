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
	c, _ := scaled.Add(scaled, big.NewFloat(float64(x.Sign())/2)).Int(nil)
	return fromBig(c, scale)
}

// isNegligible reports whether adding term cannot change total.
func isNegligible(term, total *big.Float) bool {
	return term.Sign() == 0 || term.MantExp(nil) < total.MantExp(nil)-int(total.Prec())
}

// realExp sums the Taylor series for a small fraction of x, and squares the result back.
func realExp(x *big.Float) *big.Float {
	const smallness = 12 // in bits
	halvings, point := max(x.MantExp(nil)+smallness, 0), x.Prec()
	// The series is in fixed point, where a step allocates nothing.
	small, _ := new(big.Float).SetMantExp(x, int(point)-halvings).Int(nil)
	var total, term, product, n, remainder big.Int
	total.Set(term.SetBit(&term, int(point), 1))
	for i := int64(1); term.Sign() != 0; i++ {
		term.QuoRem(product.Rsh(product.Mul(&term, small), point), n.SetInt64(i), &remainder)
		total.Add(&total, &term)
	}
	power, square := newReal(point).SetInt(&total), newReal(point)
	power.SetMantExp(power, -int(point))
	for range halvings {
		power, square = square.Mul(power, power), power
	}
	return power
}

// realLn returns the logarithm of a positive value, as precise near 1 as elsewhere.
// To a guess it adds the logarithm of what is left, x, as 2 * atanh((x-1) / (x+1)).
func (v Value) realLn(precision uint) *big.Float {
	c, unit := v.coefficient(), bigPow10(int(v.scale))
	offset := new(big.Int).Sub(c, unit)
	if offset.Sign() == 0 {
		return newReal(precision)
	}
	precision += uint(max(unit.BitLen()-offset.BitLen(), 0))
	x := v.toReal(precision)
	var mantissa big.Float
	doublings := x.MantExp(&mantissa)
	fraction, _ := mantissa.Float64()
	guess := math.Log(fraction) + float64(float64(doublings)*math.Ln2)
	x.Mul(x, realExp(newReal(precision).SetFloat64(-guess)))
	power := new(big.Float).Quo(new(big.Float).Sub(x, big.NewFloat(1)), new(big.Float).Add(x, big.NewFloat(1)))
	square, total := new(big.Float).Mul(power, power), new(big.Float).Add(power, big.NewFloat(guess/2))
	var term, odd big.Float
	for n := int64(3); !isNegligible(power.Mul(power, square), total); n += 2 {
		total.Add(total, term.Quo(power, odd.SetInt64(n)))
	}
	return total.Add(total, total)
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
