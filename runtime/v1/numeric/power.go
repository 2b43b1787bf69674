package numeric

import (
	"bytes"
	"math"
	"math/big"

	"github.com/pgspecialize/specialize/runtime/internal/values/numtext"
	"github.com/pgspecialize/specialize/runtime/internal/values/precise"
)

// The functions in this file take their scale from an estimate of the result's
// size, which has to be as rough as the server's, and in the same way.

const (
	expLimit    = 6000              // e^x overflows from here, and is zero below the negative
	digitsPerLn = 0.434294481903252 // log10(e), to the digits that the server has
)

// Sqrt is the square root.
func Sqrt(v Value) Value {
	if v.hi < 0 {
		panic(numtext.ErrRootOfNegative)
	}
	if !v.isFinite() {
		return v
	}
	_, weight := v.leading()
	return sqrt(v, resultScale(weight*groupDigits/2+1, v.scale))
}

// sqrt rounds the root of a finite value that is not negative once, to scale.
func sqrt(v Value, scale int32) Value {
	if root, certain := fromEstimate(v.estimate().Sqrt(), scale); certain {
		return root
	}
	exact := max(scale+1, (v.scale+1)/2) // digits cut off beyond these cannot change the rounding
	root := wholeRoot(v.scaledTo(2 * exact))
	return fromBig(shift(root, int(scale-exact)), scale)
}

// Exp is e to the power of v.
func Exp(v Value) Value {
	if !v.isFinite() {
		if v.hi < 0 {
			return Value{}
		}
		return v
	}
	x := max(v.Float64(), -expLimit)
	if x >= expLimit {
		panic(errOverflow)
	}
	exponent := int(x * digitsPerLn)
	scale := resultScale(exponent, v.scale)
	if x == -expLimit {
		return Value{scale: scale}
	}
	if power, certain := fromEstimate(v.estimate().Exp(), scale); certain {
		return power
	}
	return fromReal(realExp(v.toReal(bitsFor(exponent+int(scale)))), scale)
}

// Ln is the natural logarithm.
func Ln(v Value) Value {
	checkPositive(v)
	if !v.isFinite() {
		return v
	}
	exponent := v.lnExponent()
	return v.ln(exponent, resultScale(exponent, v.scale))
}

// ln rounds the logarithm of a finite, positive value, which is near 10^exponent, to scale.
func (v Value) ln(exponent int, scale int32) Value {
	if log, certain := fromEstimate(v.estimate().Ln(), scale); certain {
		return log
	}
	return fromReal(v.realLn(bitsFor(exponent+int(scale))), scale)
}

// Log10 is the logarithm to base 10.
func Log10(v Value) Value { return Log(FromScaled(10, 0), v) }

// Log is the logarithm of v to a base.
func Log(base, v Value) Value {
	if base.IsNaN() || v.IsNaN() {
		return nan
	}
	if (base.IsInf() || v.IsInf()) && v.hi < 0 {
		panic(numtext.ErrLogOfNegative)
	}
	checkPositive(base)
	checkPositive(v)
	switch {
	case base.IsInf():
		return divSpecial(v, base)
	case v.IsInf():
		return v
	case Compare(base, one) == 0:
		panic(numtext.ErrDivisionByZero)
	}
	exponent := v.lnExponent() - base.lnExponent()
	scale := resultScale(exponent, max(base.scale, v.scale))
	if log, certain := fromEstimate(v.estimate().Ln().Div(base.estimate().Ln()), scale); certain {
		return log
	}
	precision := bitsFor(exponent + int(scale))
	return fromReal(new(big.Float).Quo(v.realLn(precision), base.realLn(precision)), scale)
}

func checkPositive(v Value) {
	if v.isZero() {
		panic(numtext.ErrLogOfZero)
	}
	if v.hi < 0 {
		panic(numtext.ErrLogOfNegative)
	}
}

// lnExponent estimates the power of ten nearest to the logarithm of a positive value.
func (v Value) lnExponent() int {
	if offset := Abs(Sub(v, one)); Compare(offset, FromScaled(1, 1)) <= 0 {
		if offset.isZero() {
			return 0
		}
		return len(offset.appendDigits(nil)) - 1 - int(offset.scale)
	}
	mantissa, exponent := v.approximate(2)
	return int(precise.Log10(math.Abs(precise.Log(mantissa) + float64(exponent*math.Ln10))))
}

// approximate cuts a nonzero value to its first groups, as mantissa * 10^exponent, unsigned.
func (v Value) approximate(groups int) (mantissa, exponent float64) {
	var buffer [wideDigits + 1]byte
	digits := v.appendDigits(buffer[:0])
	whole := len(digits) - int(v.scale)
	digits = bytes.TrimRight(digits, "0")
	start := (whole-1)&3 + 1 - groupDigits
	for ; groups > 0 && start < len(digits); groups, start = groups-1, start+groupDigits {
		mantissa = float64(mantissa*groupBase) + float64(groupAt(digits, start))
	}
	return mantissa, float64(whole - start)
}

// Power is base to the power of v.
func Power(base, v Value) Value {
	isWhole := Compare(Trunc(v), v) == 0
	switch {
	case v.IsNaN() && Compare(base, one) != 0:
		return nan
	case base.isZero() && v.hi < 0:
		panic(numtext.ErrPowerOfZero)
	case base.hi < 0 && !isWhole:
		panic(numtext.ErrComplexPower)
	case base.hi < 0 && Abs(Mod(v, FromScaled(2, 0))).Cmp(one) == 0:
		return Neg(Power(Neg(base), v))
	case !base.isFinite() || !v.isFinite():
		return specialPower(Abs(base), v)
	}
	if n := Trunc(v); isWhole && n.isNarrow() && uint64(int32(n.lo)) == n.lo {
		return wholePower(Abs(base), int64(n.lo), max(base.scale, v.scale))
	}
	return realValuedPower(Abs(base), v)
}

func specialPower(base, v Value) Value {
	side := Compare(base, one)
	switch {
	case side == 0 || v.isZero():
		return one
	case base.IsNaN():
		return nan
	case side == v.Sign():
		return infinity(1)
	}
	return Value{}
}

func wholePower(base Value, power int64, inputScale int32) Value {
	const maxExactBits = 1 << 14
	var exponent float64
	if !base.isZero() {
		mantissa, tens := base.approximate(4)
		exponent = float64(power) * (precise.Log10(mantissa) + tens)
	}
	if exponent > maxWholeDigits {
		panic(errOverflow)
	}
	if exponent+1 < -maxResultScale {
		return Value{scale: maxResultScale}
	}
	scale := resultScale(int(exponent), inputScale)
	base = TrimScale(base)
	count := max(power, -power)
	exactBits := int64(base.bitLen()) * count
	if exactBits >= 128 {
		if result, certain := fromEstimate(base.estimate().Pow(power), scale); certain {
			return result
		}
	}
	if exactBits > maxExactBits {
		return fromReal(realPower(base.toReal(bitsFor(int(exponent)+int(scale))), power), scale)
	}
	// A short result can lie exactly halfway, which only exact arithmetic rounds reliably.
	if power < 0 {
		return divide(one, exactPower(base, count), scale)
	}
	return RoundTo(exactPower(base, count), scale)
}

func exactPower(base Value, count int64) Value {
	switch {
	case count == 0:
		return one
	case count == 1:
		return base
	case int64(base.bitLen())*count >= 256:
		return fromBig(new(big.Int).Exp(base.coefficient(), big.NewInt(count), nil), base.scale*int32(count))
	}
	return Mul(exactPower(Mul(base, base), count/2), exactPower(base, count%2))
}

func realValuedPower(base, v Value) Value {
	const roughDigits = 8
	if base.isZero() {
		return Value{scale: resultDigits}
	}
	lnExponent := base.lnExponent()
	roughScale := int32(min(max(roughDigits-lnExponent, 0), maxScale))
	rough := RoundTo(Mul(base.ln(lnExponent, roughScale), v), roughScale).Float64()
	if rough*digitsPerLn < -maxResultScale-2 {
		return Value{scale: maxResultScale}
	}
	if rough > 2*expLimit {
		panic(errOverflow)
	}
	exponent := int(rough * digitsPerLn)
	scale := resultScale(exponent, max(base.scale, v.scale))
	if power, certain := fromEstimate(base.estimate().Ln().Mul(v.estimate()).Exp(), scale); certain {
		return power
	}
	precision := bitsFor(exponent + int(scale))
	x := new(big.Float).Mul(base.realLn(precision), v.toReal(precision))
	if x.Cmp(big.NewFloat(expLimit)) >= 0 {
		panic(errOverflow)
	}
	return fromReal(realExp(x), scale)
}
