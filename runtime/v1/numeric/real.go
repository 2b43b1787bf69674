package numeric

import (
	"math"
	"math/big"
)

// This file approximates in binary floating point, with enough spare bits that
// the decimal result is the correctly rounded one.

// guardBits absorb the error of every step, of up to 2^31 multiplications.
const guardBits = 96

func bitsFor(digits int) uint { return uint(float64(max(digits, 0))*math.Ln10/math.Ln2) + guardBits }

func newReal(precision uint) *big.Float { return new(big.Float).SetPrec(precision) }

func realRatio(a, b *big.Int, precision uint) *big.Float {
	return newReal(precision).Quo(new(big.Float).SetInt(a), new(big.Float).SetInt(b))
}

func (v Value) toReal(precision uint) *big.Float {
	return realRatio(v.coefficient(), bigPow10(int(v.scale)), precision)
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
	halvings := max(x.MantExp(nil)+smallness, 0)
	small := new(big.Float).SetMantExp(x, -halvings)
	total, term := newReal(x.Prec()).SetInt64(1), newReal(x.Prec()).SetInt64(1)
	for n := new(big.Float).SetInt64(1); !isNegligible(term, total); n.Add(n, big.NewFloat(1)) {
		total.Add(total, term.Quo(term.Mul(term, small), n))
	}
	for range halvings {
		total.Mul(total, total)
	}
	return total
}

// realLn returns the logarithm of a positive value, as precise near 1 as elsewhere.
func (v Value) realLn(precision uint) *big.Float {
	c, unit := v.coefficient(), bigPow10(int(v.scale))
	doublings := c.BitLen() - unit.BitLen()
	if doublings >= -1 && doublings <= 1 {
		return lnRatio(c, unit, precision)
	}
	near := lnRatio(new(big.Int).Lsh(c, uint(max(-doublings, 0))), unit.Lsh(unit, uint(max(doublings, 0))), precision)
	far := lnRatio(big.NewInt(2), big.NewInt(1), precision)
	return near.Add(near, far.Mul(far, big.NewFloat(float64(doublings))))
}

// lnRatio returns ln(a/b) for a ratio near 1, as 2 * atanh((a-b) / (a+b)).
func lnRatio(a, b *big.Int, precision uint) *big.Float {
	power := realRatio(new(big.Int).Sub(a, b), new(big.Int).Add(a, b), precision)
	square, total := new(big.Float).Mul(power, power), new(big.Float).Set(power)
	var term, odd big.Float
	for n := int64(3); !isNegligible(power, total); n += 2 {
		total.Add(total, term.Quo(power.Mul(power, square), odd.SetInt64(n)))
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
