package numeric

import (
	"github.com/pgspecialize/specialize/runtime/internal/values/precise"
)

// estimate returns a finite value to about 28 digits. That of a very long one is of no use, and says so.
func (v Value) estimate() precise.Estimate {
	const maxBits = 400
	length := v.bitLen()
	if length > maxBits || v.scale > precise.MaxTens {
		return precise.Unknown()
	}
	m, dropped := v.magnitude(), 0
	if v.big != nil {
		dropped = length - 127
		m = magnitudeOfBig(newInt().Rsh(v.big, uint(dropped)))
	}
	e := precise.Whole(m.hi, m.lo, dropped).Div(precise.PowerOfTen(int(v.scale)))
	if v.hi < 0 {
		return e.Neg()
	}
	return e
}

// fromEstimate rounds e to scale, if it is good enough to be certain of the last digit.
func fromEstimate(e precise.Estimate, scale int32) (_ Value, certain bool) {
	if scale > precise.MaxTens {
		return Value{}, false
	}
	hi, lo, certain := e.Mul(precise.PowerOfTen(int(scale))).Round()
	return FromWide(hi, lo, scale), certain
}
