package numeric

import (
	"database/sql/driver"
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
)

// IsNaN reports whether v is NaN.
func (v Value) IsNaN() bool { return v.hi == nanRank && !v.isFinite() }

// IsInf reports whether v is Infinity or -Infinity.
func (v Value) IsInf() bool { return v.hi != nanRank && !v.isFinite() }

// Sign returns -1, 0 or 1. NaN, which sorts above all numbers, gives 1.
func (v Value) Sign() int {
	if v.isZero() {
		return 0
	}
	return int(v.hi>>63) | 1
}

// Cmp returns -1, 0 or 1 as v sorts before, with or after w. Use it instead of
// ==, which tells 1.0 from 1.00.
func (v Value) Cmp(w Value) int { return Compare(v, w) }

// Scale returns the number of digits shown after the point.
func (v Value) Scale() int32 { return v.scale }

// Coefficient returns v * 10^v.Scale(), or nil for NaN and the infinities.
func (v Value) Coefficient() *big.Int {
	if !v.isFinite() {
		return nil
	}
	return new(big.Int).Set(v.coefficient())
}

// Rat returns v exactly, or nil for NaN and the infinities.
func (v Value) Rat() *big.Rat {
	if !v.isFinite() {
		return nil
	}
	return new(big.Rat).SetFrac(v.coefficient(), bigPow10(int(v.scale)))
}

// Float64 returns the nearest float64, which is infinite if v is too large.
func (v Value) Float64() float64 {
	f, ok := v.quickFloat()
	if !ok {
		f, _ = strconv.ParseFloat(v.String(), 64) // a range error comes with the nearest value
	}
	return f
}

// String returns v as PostgreSQL prints it.
func (v Value) String() string {
	var buffer [48]byte
	return string(appendText(nil, buffer[:0], v))
}

// MarshalText implements encoding.TextMarshaler.
func (v Value) MarshalText() ([]byte, error) { return appendText(nil, nil, v), nil }

// UnmarshalText reads a numeric as PostgreSQL does.
func (v *Value) UnmarshalText(text []byte) error { return v.Scan(text) }

// MarshalJSON writes a number with all its digits, or a string for NaN and the infinities.
func (v Value) MarshalJSON() ([]byte, error) { return appendJSON(nil, nil, v), nil }

// UnmarshalJSON reads a number, or a string that holds one.
func (v *Value) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		return nil
	}
	return v.Scan(strings.Trim(string(data), `"`))
}

// Value implements driver.Valuer.
func (v Value) Value() (driver.Value, error) { return v.String(), nil }

// Scan implements sql.Scanner.
func (v *Value) Scan(source any) error {
	var text string
	switch source := source.(type) {
	case string:
		text = source
	case []byte:
		text = string(source)
	case int64, float64:
		text = fmt.Sprint(source)
	default:
		return fmt.Errorf("cannot scan %T into a numeric", source)
	}
	return fault.Catch(func() { *v = parse(nil, text, codec.NoModifier) })
}
