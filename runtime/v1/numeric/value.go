// Package numeric is PostgreSQL's exact decimal type.
//
// Like everything under runtime/v1, it is for generated code only. Users meet
// Value and its methods through package pg.
package numeric

import (
	"math/big"
	"math/bits"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
)

// Value is an exact decimal with a display scale, an infinity or NaN. It is
// immutable, and the zero value is 0.
type Value struct {
	// The value is coefficient / 10^scale, where the coefficient is hi:lo in two's
	// complement unless big is set. Then hi holds only a sign, or nanRank.
	// Go keeps a struct in registers only up to four fields.
	lo    uint64
	hi    int64
	scale int32
	big   *big.Int
}

// The limits of PostgreSQL's format.
const (
	maxScale       = 16383
	maxWholeDigits = 131072
)

// nanRank puts NaN above the infinities, whose ranks are their signs.
const nanRank = 2

// noDigits is the coefficient of the values that are not finite.
var noDigits big.Int

var (
	nan = Value{hi: nanRank, big: &noDigits}
	one = Value{lo: 1}
)

var (
	errOverflow      = &fault.Error{Code: fault.OutOfRange, Message: "value overflows numeric format"}
	errFieldOverflow = &fault.Error{Code: fault.OutOfRange, Message: "numeric field overflow"}
)

// FromInt is the cast from an integer.
func FromInt[T arith.Int](v T) Value { return FromScaled(int64(v), 0) }

// FromScaled returns coefficient / 10^scale, for a scale from 0 to 16383.
func FromScaled(coefficient int64, scale int32) Value {
	return Value{lo: uint64(coefficient), hi: coefficient >> 63, scale: scale}
}

// FromWide is FromScaled for a 128-bit coefficient in two's complement.
func FromWide(hi int64, lo uint64, scale int32) Value { return Value{lo: lo, hi: hi, scale: scale} }

// Wide is the inverse of FromWide. It fails for NaN, infinities and larger coefficients.
func Wide(v Value) (hi int64, lo uint64, scale int32, ok bool) {
	return v.hi, v.lo, v.scale, v.big == nil
}

func infinity(sign int) Value { return Value{hi: int64(sign), big: &noDigits} }

func (v Value) isFinite() bool { return v.big != &noDigits }

func (v Value) isZero() bool { return v.lo|uint64(v.hi) == 0 }

// isNarrow reports whether int64(v.lo) is the whole coefficient.
func (v Value) isNarrow() bool { return v.hi == int64(v.lo)>>63 && v.big == nil }

// magnitude returns the absolute value of a coefficient that is not big.
func (v Value) magnitude() uint128 {
	m := uint128{uint64(v.hi), v.lo}
	if v.hi < 0 {
		return m.negate()
	}
	return m
}

// fromMagnitude needs a magnitude below 2^127.
func fromMagnitude(m uint128, negative bool, scale int32) Value {
	if negative {
		m = m.negate()
	}
	return Value{lo: m.lo, hi: int64(m.hi), scale: scale}
}

// coefficient returns a finite value's coefficient, which must not be changed.
func (v Value) coefficient() *big.Int {
	if v.big != nil {
		return v.big
	}
	c := v.magnitude().toBig()
	if v.hi < 0 {
		c.Neg(c)
	}
	return c
}

// bitLen returns the length of a finite value's coefficient, unsigned.
func (v Value) bitLen() int {
	if v.big != nil {
		return v.big.BitLen()
	}
	m := v.magnitude()
	if m.hi == 0 {
		return bits.Len64(m.lo)
	}
	return 64 + bits.Len64(m.hi)
}

// scaledTo returns the coefficient at another scale, rounded if that is smaller. It must not be changed.
func (v Value) scaledTo(scale int32) *big.Int { return shift(v.coefficient(), int(scale-v.scale)) }

// fromBig keeps c, and raises an error if the value is beyond the format's limits.
func fromBig(c *big.Int, scale int32) Value {
	if scale > maxScale {
		panic(errOverflow)
	}
	if c.BitLen() < 128 {
		return fromMagnitude(magnitudeOfBig(c), c.Sign() < 0, scale)
	}
	if limit := maxWholeDigits + int(scale); c.BitLen() > 3*limit && c.CmpAbs(bigPow10(limit)) >= 0 {
		panic(errOverflow)
	}
	return Value{hi: int64(c.Sign()), scale: scale, big: c}
}

// appendDigits appends the digits of a finite value's coefficient, unsigned.
func (v Value) appendDigits(dst []byte) []byte {
	if v.big != nil {
		return appendWords(dst, v.big.Bits())
	}
	return v.magnitude().appendDigits(dst)
}
