package arith

import (
	"math"

	"github.com/pgspecialize/specialize/runtime/internal/values/precise"
)

// The hyperbolic functions use the formulas that C libraries have from fdlibm, so as to round alike.
const (
	// Beyond this, e^-x is lost beside e^x.
	oneSided = 22
	// Beyond this, 1 is lost beside x².
	farFromOne = 1 << 28
)

// halfExp returns e^x / 2 for a large x.
func halfExp(x float64) float64 {
	if e := precise.Exp(x); !math.IsInf(e, 0) {
		return e / 2
	}
	root := precise.Exp(x / 2)
	return root / 2 * root
}

// Sinh is the hyperbolic sine. Unlike most functions it overflows to an infinity.
func Sinh(x float64) float64 {
	size := math.Abs(x)
	switch t := math.Expm1(min(size, oneSided)); {
	case size < 1.0/farFromOne:
		return x
	case size < 1:
		return math.Copysign(0.5, x) * (2*t - t*t/(t+1))
	case size < oneSided:
		return math.Copysign(0.5, x) * (t + t/(t+1))
	}
	return math.Copysign(halfExp(size), x)
}

// Cosh is the hyperbolic cosine.
func Cosh(x float64) float64 {
	switch size := math.Abs(x); {
	case size < math.Ln2/2:
		t := math.Expm1(size)
		return 1 + t*t/(2*(1+t))
	case size < oneSided:
		e := precise.Exp(size)
		return e/2 + 0.5/e
	default:
		return halfExp(size)
	}
}

// Tanh is the hyperbolic tangent.
func Tanh(x float64) float64 {
	size := math.Abs(x)
	if size >= 1 {
		return math.Copysign(1-2/(math.Expm1(2*size)+2), x)
	}
	t := math.Expm1(-2 * size)
	return math.Copysign(t/(t+2), x)
}

// Asinh is the inverse hyperbolic sine.
func Asinh(x float64) float64 {
	switch size, square := math.Abs(x), float64(x*x); {
	case size < 1.0/farFromOne:
		return x
	case size > farFromOne:
		return math.Copysign(precise.Log(size)+math.Ln2, x)
	case size > 2:
		return math.Copysign(precise.Log(2*size+1/(math.Sqrt(square+1)+size)), x)
	default:
		return math.Copysign(math.Log1p(size+square/(1+math.Sqrt(1+square))), x)
	}
}

// Acosh is the inverse hyperbolic cosine.
func Acosh(x float64) float64 {
	switch {
	case x < 1:
		panic(errInputRange)
	case x >= farFromOne:
		return precise.Log(x) + math.Ln2
	case x > 2:
		return precise.Log(2*x - 1/(x+math.Sqrt(float64(x*x)-1)))
	}
	t := x - 1
	return math.Log1p(t + math.Sqrt(2*t+float64(t*t)))
}

// Atanh is the inverse hyperbolic tangent.
func Atanh(x float64) float64 { return math.Atanh(within(x, 1)) }

// Erf is the error function.
func Erf(x float64) float64 { return math.Erf(x) }

// Erfc is 1 - Erf(x), without the loss of precision.
func Erfc(x float64) float64 { return math.Erfc(x) }

// Gamma is the gamma function.
func Gamma(x float64) float64 {
	if x <= 0 && x == math.Floor(x) {
		panic(errOverflow)
	}
	if !isFinite(x) {
		return x
	}
	return checkRange(precise.Gamma(x), true)
}

// Lgamma is the logarithm of the size of Gamma(x).
func Lgamma(x float64) float64 {
	if !isFinite(x) {
		return math.Abs(x)
	}
	result := precise.Lgamma(x)
	if math.IsInf(result, 0) {
		panic(errOverflow)
	}
	return result
}
