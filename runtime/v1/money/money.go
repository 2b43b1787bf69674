// Package money is PostgreSQL's money type, as the C and en_US locales have it.
//
// Like everything under runtime/v1, it is for generated code only. Users meet
// Value and its methods through package pg.
package money

import (
	"math"
	"math/bits"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
)

// Value is an amount in cents.
type Value int64

const (
	scale        = 2
	centsPerUnit = 100
)

var errRange = &fault.Error{Code: fault.OutOfRange, Message: "money out of range"}

// Add is a + b.
func Add(a, b Value) Value {
	sum := a + b
	if (sum > a) != (b > 0) {
		panic(errRange)
	}
	return sum
}

// Sub is a - b.
func Sub(a, b Value) Value {
	difference := a - b
	if (difference < a) != (b > 0) {
		panic(errRange)
	}
	return difference
}

// MulInt is money * an integer.
func MulInt[T arith.Int](v Value, factor T) Value {
	a, b := int64(v), int64(factor)
	hi, lo := bits.Mul64(uint64(a), uint64(b))
	if int64(hi)-(a>>63&b)-(b>>63&a) != int64(lo)>>63 {
		panic(errRange)
	}
	return Value(lo)
}

// IntMul is an integer * money.
func IntMul[T arith.Int](factor T, v Value) Value { return MulInt(v, factor) }

// DivInt is money / an integer, towards zero.
func DivInt[T arith.Int](v Value, divisor T) Value {
	if divisor == -1 {
		return Sub(0, v)
	}
	return Value(arith.Div(int64(v), int64(divisor)))
}

// MulFloat is money * a float.
func MulFloat[T arith.Float](v Value, factor T) Value {
	return fromCents(arith.MulFloat(float64(v), float64(factor)))
}

// FloatMul is a float * money.
func FloatMul[T arith.Float](factor T, v Value) Value { return MulFloat(v, factor) }

// DivFloat is money / a float.
func DivFloat[T arith.Float](v Value, divisor T) Value {
	return fromCents(arith.DivFloat(float64(v), float64(divisor)))
}

func fromCents(cents float64) Value {
	cents = math.RoundToEven(cents)
	if cents >= -1<<63 && cents < 1<<63 {
		return Value(cents)
	}
	panic(errRange)
}

// Ratio is money / money.
func Ratio(a, b Value) float64 { return arith.DivFloat(float64(a), float64(b)) }

// FromInt is the cast from an integer.
func FromInt[T arith.Int](units T) Value { return Value(arith.MulInt8(int64(units), centsPerUnit)) }

// FromNumeric is the cast from numeric.
func FromNumeric(units numeric.Value) Value {
	return Value(numeric.ToInt8(numeric.Mul(units, numeric.FromScaled(centsPerUnit, 0))))
}

// ToNumeric is the cast to numeric.
func ToNumeric(v Value) numeric.Value { return numeric.FromScaled(int64(v), scale) }
