package precise

import "math"

// expLimit is an exponent beyond which e^x is certain to overflow or underflow.
const expLimit = 750

// expm1 returns e^x - 1 for a small x, up to about ln(2)/2.
func expm1(x pair) pair {
	const halvings = 4
	x = x.mul(exact(1.0 / (1 << halvings)))
	e := series(x, 1, 12, 1).mul(x)
	for range halvings {
		e = e.mul(e.add(exact(2)))
	}
	return e
}

// expParts returns e^x as mantissa * 2^n.
func expParts(x pair) (mantissa pair, n int) {
	doublings := math.Round(x.hi / math.Ln2)
	return expm1(x.sub(ln2.mul(exact(doublings)))).add(exact(1)), int(doublings)
}

func exp(x pair) float64 {
	mantissa, n := expParts(x)
	return mantissa.scaled(n)
}

// log improves math.Log by one step of Newton's method.
func log(x float64) pair {
	m, n := math.Frexp(x)
	if m < math.Sqrt2/2 {
		m, n = 2*m, n-1
	}
	guess := exact(math.Log(m))
	step := expm1(guess.neg()).mul(exact(m)).add(exact(m - 1))
	return guess.add(step).add(ln2.mul(exact(float64(n))))
}

// isOrdinary reports whether x is finite and not zero.
func isOrdinary(x float64) bool { return x != 0 && math.Abs(x) <= math.MaxFloat64 }

// Exp is math.Exp, correctly rounded.
func Exp(x float64) float64 {
	if result, certain := quickExp(exact(x), 0); certain {
		return result
	}
	if math.Abs(x) < expLimit {
		return exp(exact(x))
	}
	return math.Exp(x)
}

// Log is math.Log, correctly rounded.
func Log(x float64) float64 {
	if x < 0 || !isOrdinary(x) {
		return math.Log(x)
	}
	attempt := quickLog(x)
	if result, certain := attempt.rounded(math.Abs(attempt.hi) * quickLogError); certain {
		return result
	}
	return log(x).hi
}

// Log10 is math.Log10, rounded at the same steps as glibc's. It is exact for powers of ten.
func Log10(x float64) float64 {
	const (
		perDoubling     = 0x1.34413509f6p-2 // log10(2), short enough to multiply exactly
		perDoublingRest = math.Ln2/math.Ln10 - perDoubling
	)
	if x < 0 || !isOrdinary(x) {
		return math.Log(x)
	}
	m, n := math.Frexp(x)
	if x >= 1 {
		m, n = 2*m, n-1
	}
	// The conversions forbid fused operations.
	return float64(float64(n)*perDoublingRest) + float64(math.Log10E*Log(m)) + float64(float64(n)*perDoubling)
}

// Pow is math.Pow, correctly rounded.
func Pow(x, y float64) float64 {
	const maxMultiplied = 64
	isWhole := y == math.Trunc(y)
	switch {
	case !isOrdinary(x) || !isOrdinary(y) || x == 1 || y == 0.5 || x < 0 && !isWhole:
		return math.Pow(x, y)
	case y == 2:
		return float64(x * x)
	case x < 0 && y/2 != math.Trunc(y/2):
		return -Pow(-x, y)
	case x < 0:
		return Pow(-x, y)
	}
	attempt := quickLog(x).mul(exact(y))
	if result, certain := quickExp(attempt, math.Abs(attempt.hi)*quickLogError); certain {
		return result
	}
	if isWhole && math.Abs(y) <= maxMultiplied {
		return multiply(x, int(y))
	}
	exponent := log(x)
	if rough := exponent.hi * y; math.Abs(rough) > expLimit {
		return math.Exp(rough)
	}
	return exp(exponent.mul(exact(y)))
}

// multiply is exact when the power lies halfway between two floats.
func multiply(x float64, power int) float64 {
	m, n := math.Frexp(x)
	result, factor := exact(1), exact(m)
	for left := max(power, -power); left > 0; left /= 2 {
		if left%2 == 1 {
			result = result.mul(factor)
		}
		factor = factor.mul(factor)
	}
	if power < 0 {
		result = exact(1).div(result)
	}
	return result.scaled(n * power)
}

// Cbrt is math.Cbrt, correctly rounded.
func Cbrt(x float64) float64 {
	if !isOrdinary(x) {
		return x
	}
	m, n := math.Frexp(x)
	m = math.Ldexp(m, n%3)
	guess := exact(math.Cbrt(m))
	square := guess.mul(guess)
	return math.Ldexp(guess.hi+exact(m).sub(square.mul(guess)).hi/(3*square.hi), n/3)
}
