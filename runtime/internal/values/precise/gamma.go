package precise

import "math"

var logRootOfTurn = pair{0.9189385332046728, -3.8782941580672414e-17} // ln(2π)/2

// gammaParts returns Γ(x) as mantissa * 2^n, for an x of at least 1, by Stirling's series.
func gammaParts(x pair) (mantissa pair, n int) {
	const converges = 16
	rising := exact(1)
	for ; x.hi < converges; x = x.add(exact(1)) {
		rising = rising.mul(x)
	}
	s := 1 / (x.hi * x.hi)
	rest := s * (-1.0/360 + s*(1.0/1260+s*(-1.0/1680+s*(1.0/1188+s*(-691.0/360360+s*(1.0/156-s*3617/122400))))))
	correction := inverseFactorials[3].mul(exact(0.5)).add(exact(rest)).div(x)
	logarithm := log(x.hi).add(exact(x.lo / x.hi))
	mantissa, n = expParts(x.sub(exact(0.5)).mul(logarithm).sub(x).add(logRootOfTurn).add(correction))
	return mantissa.div(rising), n
}

// Gamma is math.Gamma, rounded once, of a finite x that is not zero or a negative integer.
func Gamma(x float64) float64 {
	const limit = 200 // of the x whose result is within range
	switch {
	case math.Abs(x) > limit || math.Abs(x) < 0x1p-100:
		return math.Gamma(x)
	case x > 0:
		mantissa, n := gammaParts(sum(x, 1))
		return mantissa.div(exact(x)).scaled(n)
	}
	// Γ(x) Γ(1-x) sin(πx) = π
	quarters := math.Round(-2 * x)
	sin := sine(uint64(quarters), exact(-2*x-quarters).mul(halfPi))
	mantissa, n := gammaParts(sum(1, -x))
	sign := math.Copysign(1, sin.hi)
	return -sign * halfPi.div(mantissa.mul(sin).mul(exact(sign))).scaled(1-n)
}

// Lgamma is the logarithm of the size of Gamma(x), for a finite x. Package math's loses digits near its zeros.
func Lgamma(x float64) float64 {
	const limit = 1e6
	switch {
	case x == 1 || x == 2:
		return 0
	case x != 0 && math.Abs(x) < 0x1p-100:
		return -Log(math.Abs(x))
	case x <= 0 || x > limit:
		result, _ := math.Lgamma(x)
		return result
	}
	mantissa, n := gammaParts(sum(x, 1))
	mantissa = mantissa.div(exact(x))
	return log(mantissa.hi).add(exact(mantissa.lo / mantissa.hi)).add(ln2.mul(exact(float64(n)))).hi
}
