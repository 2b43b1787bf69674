package arith

import (
	"math"

	"github.com/pgspecialize/specialize/runtime/internal/base/hashing"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/numtext"
)

var (
	errOverflow  = &fault.Error{Code: fault.OutOfRange, Message: "value out of range: overflow"}
	errUnderflow = &fault.Error{Code: fault.OutOfRange, Message: "value out of range: underflow"}
)

// A value times zero is zero unless it is infinite or NaN. The operators below
// spell that test out, which keeps them within the inliner's budget.
func isFinite[T Float](v T) bool { return v*0 == 0 }

// AddFloat4 is real + real.
func AddFloat4(a, b float32) float32 {
	sum := a + b
	if sum*0 != 0 && a*0 == b*0 {
		panic(errOverflow)
	}
	return sum
}

// AddFloat8 is double precision + double precision.
func AddFloat8(a, b float64) float64 {
	sum := a + b
	if sum*0 != 0 && a*0 == b*0 {
		panic(errOverflow)
	}
	return sum
}

// SubFloat is a - b.
func SubFloat[T Float](a, b T) T {
	difference := a - b
	if difference*0 != 0 && a*0 == b*0 {
		panic(errOverflow)
	}
	return difference
}

// MulFloat is a * b.
func MulFloat[T Float](a, b T) T {
	product := T(a * b) //nolint:unconvert // it forbids fusing with a later addition
	if product*0 != 0 && a*0 == b*0 {
		panic(errOverflow)
	}
	if product == 0 && a != 0 && b != 0 {
		panic(errUnderflow)
	}
	return product
}

// DivFloat is a / b.
func DivFloat[T Float](a, b T) T {
	if b == 0 && a == a { //nolint:gocritic // a is not NaN
		panic(numtext.ErrDivisionByZero)
	}
	quotient := a / b
	if quotient*0 != 0 && a*0 == b*0 {
		panic(errOverflow)
	}
	if quotient == 0 && a != 0 && b*0 == 0 {
		panic(errUnderflow)
	}
	return quotient
}

// AddMixed adds a real and a double precision, in either order.
func AddMixed[A, B Float](a A, b B) float64 { return AddFloat8(float64(a), float64(b)) }

// SubMixed is to SubFloat as AddMixed is to AddFloat8.
func SubMixed[A, B Float](a A, b B) float64 { return SubFloat(float64(a), float64(b)) }

// MulMixed is to MulFloat as AddMixed is to AddFloat8.
func MulMixed[A, B Float](a A, b B) float64 { return MulFloat(float64(a), float64(b)) }

// DivMixed is to DivFloat as AddMixed is to AddFloat8.
func DivMixed[A, B Float](a A, b B) float64 { return DivFloat(float64(a), float64(b)) }

// NegFloat is a float's unary minus.
func NegFloat[T Float](v T) T { return -v }

// AbsFloat is a float's absolute value.
func AbsFloat[T Float](v T) T { return T(math.Abs(float64(v))) }

// EqualFloat is a = b, where NaN equals NaN.
func EqualFloat[T Float](a, b T) bool {
	return a == b || math.IsNaN(float64(a)) && math.IsNaN(float64(b))
}

// LessFloat is a < b, where NaN is greatest.
func LessFloat[T Float](a, b T) bool { return !(a >= b) && !math.IsNaN(float64(a)) } //nolint:staticcheck // b may be NaN

// CompareFloat orders floats as LessFloat and EqualFloat do.
func CompareFloat[T Float](a, b T) int {
	switch {
	case a < b:
		return -1
	case a > b:
		return 1
	}
	return CompareBool(math.IsNaN(float64(a)), math.IsNaN(float64(b)))
}

// HashFloat hashes all NaNs alike, and both zeros.
func HashFloat[T Float](v T) uint64 {
	var word uint64
	if v < 0 || v > 0 {
		word = math.Float64bits(float64(v))
	}
	return hashing.Word(word)
}

// ToFloat4 is the cast from double precision to real.
func ToFloat4(v float64) float32 {
	narrow := float32(v)
	if narrow*0 != 0 && v*0 == 0 {
		panic(errOverflow)
	}
	if narrow == 0 && v != 0 {
		panic(errUnderflow)
	}
	return narrow
}

// FloatToInt2 is the cast to smallint, which rounds halves to even.
func FloatToInt2[T Float](v T) int16 { return int16(roundWithin(float64(v), 1<<15, errInt2Range)) }

// FloatToInt4 is the cast to integer.
func FloatToInt4[T Float](v T) int32 { return int32(roundWithin(float64(v), 1<<31, errInt4Range)) }

// FloatToInt8 is the cast to bigint.
func FloatToInt8[T Float](v T) int64 { return roundWithin(float64(v), 1<<63, errInt8Range) }

func roundWithin(v, limit float64, err *fault.Error) int64 {
	v = math.RoundToEven(v)
	if v >= -limit && v < limit {
		return int64(v)
	}
	panic(err)
}
