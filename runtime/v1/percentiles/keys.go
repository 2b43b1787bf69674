package percentiles

import (
	"math"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
)

// A key is an int64 that stands for a value, in the same order. An integer is its own.

// Integer returns the value of an integer's key.
func Integer[T ~int16 | ~int32 | ~uint32 | ~int64](key int64) T { return T(key) }

// FloatKey puts NaN last.
func FloatKey(v float64) int64 {
	if math.IsNaN(v) {
		v = math.NaN() // whose sign is positive
	}
	return flipNegative(int64(math.Float64bits(v)))
}

// Float is the inverse of FloatKey.
func Float[T float32 | float64](key int64) T {
	return T(math.Float64frombits(uint64(flipNegative(key))))
}

func flipNegative(bits int64) int64 { return bits ^ bits>>63&math.MaxInt64 }

const numericNaN = math.MaxInt64

// NumericKey is for a numeric that is declared with this scale and at most 18 digits.
func NumericKey(v numeric.Value, scale int32) int64 {
	if hi, lo, has, ok := numeric.Wide(v); ok && has == scale && hi == int64(lo)>>63 && lo != numericNaN {
		return int64(lo)
	}
	if !v.IsNaN() {
		panic(fault.Corruptf("a percentile's input %s does not have the precision and scale of its type", v))
	}
	return numericNaN
}

// Numeric returns the inverse of NumericKey.
func Numeric(scale int32) func(key int64) numeric.Value {
	return func(key int64) numeric.Value {
		if key == numericNaN {
			return numeric.Type.Parse(nil, "NaN", codec.NoModifier)
		}
		return numeric.FromScaled(key, scale)
	}
}
