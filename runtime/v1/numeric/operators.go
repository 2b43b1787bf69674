package numeric

import (
	"bytes"
	"cmp"
	"math/bits"

	"github.com/pgspecialize/specialize/runtime/internal/base/hashing"
)

// Add is a + b.
func Add(a, b Value) Value {
	if a.big != nil || b.big != nil {
		return addBig(a, b)
	}
	if a.scale != b.scale {
		var ok bool
		a, b, ok = align(a, b)
		if !ok {
			return addBig(a, b)
		}
	}
	lo, carry := bits.Add64(a.lo, b.lo, 0)
	hi := a.hi + b.hi + int64(carry)
	if (a.hi^hi)&(b.hi^hi) < 0 {
		return addBig(a, b)
	}
	return Value{lo: lo, hi: hi, scale: a.scale}
}

func addBig(a, b Value) Value {
	switch {
	case a.isFinite() && b.isFinite():
		scale := max(a.scale, b.scale)
		return fromBig(newInt().Add(a.scaledTo(scale), b.scaledTo(scale)), scale)
	case a.isFinite():
		return b
	case b.isFinite() || a == b:
		return a
	}
	return nan
}

// align brings values that are not big to the larger of their scales, or returns them unchanged.
func align(a, b Value) (x, y Value, ok bool) {
	if a.scale < b.scale {
		a, ok = a.widen(b.scale)
	} else {
		b, ok = b.widen(a.scale)
	}
	return a, b, ok
}

// widen raises the scale of a value that is not big, or returns it unchanged.
func (v Value) widen(scale int32) (wider Value, ok bool) {
	n := int(scale - v.scale)
	if n <= narrowDigits && v.isNarrow() {
		return product(int64(v.lo), int64(pow10[n]), scale), true
	}
	if m, ok := v.magnitude().mulPow10(n); ok {
		return fromMagnitude(m, v.hi < 0, scale), true
	}
	return v, false
}

func product(a, b int64, scale int32) Value {
	hi, lo := bits.Mul64(uint64(a), uint64(b))
	return Value{lo: lo, hi: int64(hi) - (a >> 63 & b) - (b >> 63 & a), scale: scale}
}

// Sub is a - b.
func Sub(a, b Value) Value { return Add(a, Neg(b)) }

// Neg is -v.
func Neg(v Value) Value {
	lo, borrow := bits.Sub64(0, v.lo, 0)
	hi := -v.hi - int64(borrow)
	if v.big != nil || v.hi&hi < 0 {
		return negBig(v)
	}
	return Value{lo: lo, hi: hi, scale: v.scale}
}

func negBig(v Value) Value {
	switch {
	case v.IsNaN():
		return v
	case !v.isFinite():
		return infinity(-v.Sign())
	}
	return fromBig(newInt().Neg(v.coefficient()), v.scale)
}

// Abs is the absolute value.
func Abs(v Value) Value {
	if v.hi < 0 {
		return Neg(v)
	}
	return v
}

// Mul is a * b.
func Mul(a, b Value) Value {
	if scale := a.scale + b.scale; a.isNarrow() && b.isNarrow() && scale <= maxScale {
		return product(int64(a.lo), int64(b.lo), scale)
	}
	return mulWide(a, b)
}

func mulWide(a, b Value) Value {
	scale := a.scale + b.scale
	if a.big == nil && b.big == nil && scale <= maxScale {
		large, small := a.magnitude(), b.magnitude()
		if large.less(small) {
			large, small = small, large
		}
		if m, ok := large.mulAdd(small.lo, 0); ok && small.hi == 0 {
			return fromMagnitude(m, a.hi^b.hi < 0, scale)
		}
	}
	switch {
	case a.isFinite() && b.isFinite():
		c, kept := newInt().Mul(a.coefficient(), b.coefficient()), min(scale, maxScale)
		return fromBig(shift(c, int(kept-scale)), kept)
	case a.IsNaN() || b.IsNaN() || a.isZero() || b.isZero():
		return nan
	}
	return infinity(a.Sign() * b.Sign())
}

// Compare orders values by size alone, with NaN last.
func Compare(a, b Value) int {
	if a.big != nil || b.big != nil {
		return compareBig(a, b)
	}
	if a.scale != b.scale {
		var ok bool
		a, b, ok = align(a, b)
		if !ok {
			return compareBig(a, b)
		}
	}
	if a.hi != b.hi {
		return cmp.Compare(a.hi, b.hi)
	}
	return cmp.Compare(a.lo, b.lo)
}

func compareBig(a, b Value) int {
	switch {
	case !a.isFinite() || !b.isFinite():
		return cmp.Compare(a.rank(), b.rank())
	case a.Sign() != b.Sign():
		return cmp.Compare(a.Sign(), b.Sign())
	case a.scale == b.scale:
		return a.coefficient().Cmp(b.coefficient())
	}
	scale := max(a.scale, b.scale)
	return a.scaledTo(scale).Cmp(b.scaledTo(scale))
}

// rank orders the values that are not finite around those that are.
func (v Value) rank() int64 {
	if v.isFinite() {
		return 0
	}
	return v.hi
}

// Hash gives equal values equal hashes, whatever their scales.
func Hash(v Value) uint64 {
	v = TrimScale(v)
	if v.isNarrow() {
		return hashing.Word(v.lo + uint64(v.scale)<<48)
	}
	// The lowest 128-bit coefficient can be held either way, so both hash by words.
	h := uint64(v.scale)
	if v.big != nil && v.big.BitLen() > 128 {
		for _, word := range v.big.Bits() {
			h = hashing.Combine(h, uint64(word))
		}
		return h
	}
	m := v.magnitude()
	if v.big != nil {
		m = magnitudeOfBig(v.big)
	}
	return hashing.Combine(hashing.Combine(h+uint64(v.hi>>63), m.hi), m.lo)
}

// TrimScale drops trailing zeros after the point.
func TrimScale(v Value) Value {
	switch {
	case v.isNarrow():
		c, scale := int64(v.lo), v.scale
		for ; scale > 0 && c%10 == 0; scale-- {
			c /= 10
		}
		return FromScaled(c, scale)
	case v.big == nil:
		for zeros := int32(16); zeros > 0 && v.scale > 0; {
			if m, rest := v.magnitude().quoRem(pow10[zeros]); rest == 0 && zeros <= v.scale {
				v = fromMagnitude(m, v.hi < 0, v.scale-zeros)
			} else {
				zeros /= 2
			}
		}
	case v.isFinite() && v.scale > 0 && v.big.Bit(0) == 0:
		var buffer [4 * wideDigits]byte
		digits := v.appendDigits(buffer[:0])
		zeros := int32(len(digits) - len(bytes.TrimRight(digits, "0")))
		return TruncTo(v, max(v.scale-zeros, 0))
	}
	return v
}
