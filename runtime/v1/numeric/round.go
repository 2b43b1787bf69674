package numeric

import "math/big"

// Round rounds to a whole number, halves away from zero.
func Round(v Value) Value { return RoundTo(v, 0) }

// Trunc drops the fraction.
func Trunc(v Value) Value { return TruncTo(v, 0) }

// RoundTo rounds to a number of places after the point, which may be negative.
func RoundTo(v Value, places int32) Value { return rescale(v, places, true) }

// TruncTo is RoundTo towards zero.
func TruncTo(v Value, places int32) Value { return rescale(v, places, false) }

func rescale(v Value, places int32, round bool) Value {
	if !v.isFinite() || v.scale == places {
		return v
	}
	places = min(max(places, -maxWholeDigits-1), maxScale)
	scale, dropped := max(places, 0), int(v.scale-places)
	if v.big == nil && dropped <= wordDigits {
		m := v.magnitude()
		if dropped > 0 && round {
			m = m.quoRound(pow10[dropped])
		} else if dropped > 0 {
			m, _ = m.quoRem(pow10[dropped])
		}
		if m, ok := m.mulPow10(int(scale-places) + max(-dropped, 0)); ok {
			return fromMagnitude(m, v.hi < 0, scale)
		}
	}
	var c *big.Int
	if round || dropped <= 0 {
		c = v.scaledTo(places)
	} else {
		c = quo(v.coefficient(), bigPow10(dropped))
	}
	return fromBig(shift(c, int(scale-places)), scale)
}

// Ceil is the nearest whole number that is not smaller.
func Ceil(v Value) Value {
	whole := Trunc(v)
	if Compare(whole, v) < 0 {
		return Add(whole, one)
	}
	return whole
}

// Floor is the nearest whole number that is not larger.
func Floor(v Value) Value { return Neg(Ceil(Neg(v))) }

// Sign is -1, 0, 1 or NaN.
func Sign(v Value) Value {
	if v.IsNaN() {
		return v
	}
	return FromInt(int64(v.Sign()))
}

// Scale is the display scale, which only finite values have.
func Scale(v Value) (scale int32, null bool) { return v.scale, !v.isFinite() }

// MinScale is the smallest scale that shows v exactly.
func MinScale(v Value) (scale int32, null bool) { return Scale(TrimScale(v)) }
