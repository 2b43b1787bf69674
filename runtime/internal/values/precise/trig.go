package precise

import (
	"math"
	"math/bits"
)

// reduce writes a finite x that is not negative as quarter turns and a small angle.
func reduce(x float64) (quarters uint64, angle pair) {
	if x <= math.Pi/4 {
		return 0, exact(x)
	}
	fraction, exponent := math.Frexp(x)
	significand, offset := uint64(fraction*(1<<53)), exponent-53+64
	// Whole turns do not matter, so three words of the product are enough.
	var turns [3]uint64
	var carry uint64
	for i := len(turns) - 1; i >= 0; i-- {
		words := turnsPerRadian[offset/64+i:]
		hi, lo := bits.Mul64(significand, words[0]<<(offset%64)|words[1]>>(64-offset%64))
		turns[i], carry = bits.Add64(lo, carry, 0)
		carry += hi
	}
	quarters = (turns[0] + 1<<61) >> 62
	turns[0] -= quarters << 62
	sign := uint64(int64(turns[0]) >> 63)
	unit := 4 * 0x1p-64
	for _, word := range turns {
		word ^= sign
		angle = angle.add(normal(float64(word>>32)*0x1p32*unit, float64(uint32(word))*unit))
		unit *= 0x1p-64
	}
	if sign != 0 {
		angle = angle.neg()
	}
	return quarters, angle.mul(halfPi)
}

// sine returns the sine of quarter turns plus a small angle.
func sine(quarters uint64, angle pair) (result pair) {
	square := angle.mul(angle).neg()
	if quarters%2 == 0 {
		result = series(square, 1, 25, 2).mul(angle)
	} else {
		result = series(square, 0, 24, 2)
	}
	if quarters%4 >= 2 {
		return result.neg()
	}
	return result
}

// Sin is math.Sin, correctly rounded.
func Sin(x float64) float64 {
	if !isOrdinary(x) {
		return math.Sin(x)
	}
	if result, certain := quickTrig(steppedAngle.sin, x); certain {
		return result
	}
	return math.Copysign(1, x) * sine(reduce(math.Abs(x))).hi
}

// Cos is math.Cos, correctly rounded.
func Cos(x float64) float64 {
	if !isOrdinary(x) {
		return math.Cos(x)
	}
	if result, certain := quickTrig(steppedAngle.cos, x); certain {
		return result
	}
	quarters, angle := reduce(math.Abs(x))
	return sine(quarters+1, angle).hi
}

// Tan is math.Tan, correctly rounded.
func Tan(x float64) float64 {
	if !isOrdinary(x) {
		return math.Tan(x)
	}
	if result, certain := quickTrig(steppedAngle.tan, x); certain {
		return result
	}
	quarters, angle := reduce(math.Abs(x))
	return math.Copysign(1, x) * sine(quarters, angle).div(sine(quarters+1, angle)).hi
}

// Atan2 is math.Atan2, correctly rounded.
func Atan2(y, x float64) float64 {
	if !isOrdinary(x) || !isOrdinary(y) {
		return math.Atan2(y, x)
	}
	if x > 0 && math.Abs(y/x) < 0x1p-100 {
		return y / x
	}
	_, n := math.Frexp(max(math.Abs(x), math.Abs(y))) // scaled so that no product overflows
	return atan2(exact(math.Ldexp(y, -n)), exact(math.Ldexp(x, -n)))
}

// atan2 turns the point back by a first guess, and adds the angle that is left.
func atan2(y, x pair) float64 {
	if math.Signbit(y.hi) {
		return -atan2(y.neg(), x)
	}
	guess := math.Atan2(y.hi, x.hi)
	stepped := inSteps(guess)
	sin, sinMargin := stepped.sin()
	cos, cosMargin := stepped.cos()
	if result, certain := (pair{guess, angleLeft(y, x, sin, cos)}).rounded(sinMargin + sin.hi*cosMargin); certain {
		return result
	}
	quarters, angle := reduce(guess)
	return guess + angleLeft(y, x, sine(quarters, angle), sine(quarters+1, angle))
}

func angleLeft(y, x, sin, cos pair) float64 {
	return y.mul(cos).sub(x.mul(sin)).hi / (x.hi*cos.hi + y.hi*sin.hi)
}

// Asin is math.Asin from -1 to 1, correctly rounded.
func Asin(x float64) float64 { return atan2(exact(x), otherSide(x)) }

// Acos is math.Acos from -1 to 1, correctly rounded.
func Acos(x float64) float64 { return atan2(otherSide(x), exact(x)) }

func otherSide(x float64) pair { return sum(1, x).mul(sum(1, -x)).sqrt() }
