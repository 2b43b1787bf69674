package numeric

import (
	"math"
	"strconv"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
)

// ToInt2 is the cast to smallint, which rounds halves away from zero.
func ToInt2(v Value) int16 { return toInt[int16](v, "smallint") }

// ToInt4 is the cast to integer.
func ToInt4(v Value) int32 { return toInt[int32](v, "integer") }

// ToInt8 is the cast to bigint.
func ToInt8(v Value) int64 { return toInt[int64](v, "bigint") }

func toInt[T arith.Int](v Value, name string) T {
	v = Round(v)
	switch {
	case v.isNarrow() && uint64(T(v.lo)) == v.lo:
		return T(v.lo)
	case v.IsNaN():
		panic(fault.Newf(fault.FeatureNotSupported, "cannot convert NaN to %s", name))
	case !v.isFinite():
		panic(fault.Newf(fault.FeatureNotSupported, "cannot convert infinity to %s", name))
	}
	panic(fault.Newf(fault.OutOfRange, "%s out of range", name))
}

// ToFloat4 is the cast to real.
func ToFloat4(v Value) float32 {
	if c := int64(v.lo); v.isNarrow() && c > -1<<24 && c < 1<<24 && v.scale <= 10 {
		return float32(c) / float32(pow10[v.scale]) // both are exact, so this rounds once
	}
	return arith.Float4Type.Parse(nil, v.String(), codec.NoModifier)
}

// ToFloat8 is the cast to double precision.
func ToFloat8(v Value) float64 {
	if f, ok := v.quickFloat(); ok {
		return f
	}
	return arith.Float8Type.Parse(nil, v.String(), codec.NoModifier)
}

// quickFloat succeeds if both terms of the division are exact, so that it rounds once.
func (v Value) quickFloat() (f float64, ok bool) {
	if c := int64(v.lo); v.isNarrow() && c > -1<<53 && c < 1<<53 && v.scale <= wordDigits {
		return float64(c) / float64(pow10[v.scale]), true
	}
	return 0, false
}

// The significant digits that floats keep on their way to decimal.
const (
	float4Digits = 6
	float8Digits = 15
)

// FromFloat4 is the cast from real.
func FromFloat4(f float32) Value { return fromFloat(float64(f), float4Digits) }

// FromFloat8 is the cast from double precision.
func FromFloat8(f float64) Value { return fromFloat(f, float8Digits) }

func fromFloat(f float64, digits int) Value {
	if math.IsNaN(f) {
		return nan
	}
	var buffer [32]byte
	return parse(nil, string(strconv.AppendFloat(buffer[:0], f, 'g', digits, 64)), codec.NoModifier)
}
