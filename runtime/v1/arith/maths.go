package arith

import (
	"math"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/numtext"
	"github.com/pgspecialize/specialize/runtime/internal/values/precise"
)

const radiansPerDegree = math.Pi / 180

var errInputRange = &fault.Error{Code: fault.OutOfRange, Message: "input is out of range"}

// Ceil is the nearest whole number that is not smaller.
func Ceil(x float64) float64 { return math.Ceil(x) }

// Floor is the nearest whole number that is not larger.
func Floor(x float64) float64 { return math.Floor(x) }

// Round rounds to a whole number, halves to even.
func Round(x float64) float64 { return math.RoundToEven(x) }

// Trunc drops the fraction.
func Trunc(x float64) float64 { return math.Trunc(x) }

// Sign is -1, 0 or 1; NaN gives 0.
func Sign(x float64) float64 { return float64(CompareBool(x > 0, x < 0)) }

// Pi is the function pi.
func Pi() float64 { return math.Pi }

// Degrees converts from radians.
func Degrees(radians float64) float64 { return DivFloat(radians, radiansPerDegree) }

// Radians converts from degrees.
func Radians(degrees float64) float64 { return MulFloat(degrees, radiansPerDegree) }

// Sqrt is the square root.
func Sqrt(x float64) float64 {
	if x < 0 {
		panic(numtext.ErrRootOfNegative)
	}
	return math.Sqrt(x)
}

// Cbrt is the cube root.
func Cbrt(x float64) float64 { return precise.Cbrt(x) }

// Exp is e to the power of x.
func Exp(x float64) float64 { return checkRange(precise.Exp(x), isFinite(x)) }

// Power is x to the power of y.
func Power(x, y float64) float64 {
	if x == 0 && y < 0 {
		panic(numtext.ErrPowerOfZero)
	}
	if x < 0 && math.Floor(y) < y {
		panic(numtext.ErrComplexPower)
	}
	return checkRange(precise.Pow(x, y), x != 0 && isFinite(x) && isFinite(y))
}

// checkRange rejects an infinite or zero result, if the true one is neither.
func checkRange(result float64, isOrdinary bool) float64 {
	if isOrdinary && math.IsInf(result, 0) {
		panic(errOverflow)
	}
	if isOrdinary && result == 0 {
		panic(errUnderflow)
	}
	return result
}

// Ln is the natural logarithm.
func Ln(x float64) float64 { return precise.Log(positive(x)) }

// Log10 is the logarithm to base 10.
func Log10(x float64) float64 { return precise.Log10(positive(x)) }

func positive(x float64) float64 {
	if x == 0 {
		panic(numtext.ErrLogOfZero)
	}
	if x < 0 {
		panic(numtext.ErrLogOfNegative)
	}
	return x
}

// Sin is the sine.
func Sin(x float64) float64 { return precise.Sin(within(x, math.MaxFloat64)) }

// Cos is the cosine.
func Cos(x float64) float64 { return precise.Cos(within(x, math.MaxFloat64)) }

// Tan is the tangent.
func Tan(x float64) float64 { return precise.Tan(within(x, math.MaxFloat64)) }

// Cot is the cotangent.
func Cot(x float64) float64 { return 1 / Tan(x) }

// Asin is the inverse sine.
func Asin(x float64) float64 {
	if math.IsNaN(x) {
		return x
	}
	return precise.Asin(within(x, 1))
}

// Acos is the inverse cosine.
func Acos(x float64) float64 {
	if math.IsNaN(x) {
		return x
	}
	return precise.Acos(within(x, 1))
}

// Atan is the inverse tangent.
func Atan(x float64) float64 { return precise.Atan2(x, 1) }

// Atan2 is the angle of the point (x, y).
func Atan2(y, x float64) float64 { return precise.Atan2(y, x) }

func within(x, limit float64) float64 {
	if math.Abs(x) > limit {
		panic(errInputRange)
	}
	return x
}

// WidthBucket numbers the one of count equal buckets between two bounds that holds x.
func WidthBucket(x, from, to float64, count int32) int32 {
	numtext.CheckBuckets(count, math.IsNaN(x) || math.IsNaN(from) || math.IsNaN(to), !isFinite(from) || !isFinite(to), from == to)
	if from > to {
		x, from, to = -x, -from, -to
	}
	switch {
	case x < from:
		return 0
	case x >= to:
		return AddInt4(count, 1)
	case !isFinite(to - from):
		x, from, to = x/2, from/2, to/2
	}
	return min(int32(float64(count)*((x-from)/(to-from))), count-1) + 1
}
