package precise

import (
	"math"
	"sync"
)

// Estimate is a number of about 28 digits that knows how far off it may be. It
// is for sizes from 10^-200 to 10^200. Beyond the range of floats, it does not round.
type Estimate struct {
	value  pair
	margin float64
}

// stepError is the most that one operation adds, relative to its result.
const stepError = 0x1p-96

// MaxTens is the largest argument of PowerOfTen.
const MaxTens = 80

// after returns the result of one operation, whose arguments' errors move it by margin.
func after(value pair, margin float64) Estimate {
	return Estimate{value, margin + math.Abs(value.hi)*stepError}
}

// Unknown could be any number, and so could what is computed from it.
func Unknown() Estimate { return Estimate{exact(1), math.Inf(1)} }

// Whole returns (hi * 2^64 + lo) * 2^shift. If shift is not 0, lower bits may have been cut off a full hi.
func Whole(hi, lo uint64, shift int) Estimate {
	word := func(w uint64, unit float64) pair {
		return normal(float64(w>>32)*0x1p32*unit, float64(uint32(w))*unit)
	}
	if hi == 0 && shift == 0 {
		return Estimate{value: word(lo, 1)}
	}
	unit := math.Ldexp(1, shift)
	return after(word(hi, 0x1p64*unit).add(word(lo, unit)), 0)
}

var powersOfTen = sync.OnceValue(func() *[MaxTens + 1]pair {
	table := &[MaxTens + 1]pair{exact(1)}
	for n := 1; n < len(table); n++ {
		table[n] = table[n-1].mul(exact(10))
	}
	return table
})

// PowerOfTen returns 10^n, for an n from 0 to MaxTens.
func PowerOfTen(n int) Estimate { return after(powersOfTen()[n], 0) }

// Neg is -a.
func (a Estimate) Neg() Estimate { return Estimate{a.value.neg(), a.margin} }

// Mul is a * b.
func (a Estimate) Mul(b Estimate) Estimate {
	return after(a.value.mul(b.value), a.margin*(math.Abs(b.value.hi)+b.margin)+b.margin*math.Abs(a.value.hi))
}

// Div is a / b.
func (a Estimate) Div(b Estimate) Estimate {
	quotient := a.value.div(b.value)
	return after(quotient, (a.margin+b.margin*math.Abs(quotient.hi))/b.least())
}

// least returns the smallest size that a may have.
func (a Estimate) least() float64 { return max(math.Abs(a.value.hi)-a.margin, 0) }

// Sqrt is the square root of a positive number.
func (a Estimate) Sqrt() Estimate {
	root := a.value.sqrt()
	return after(root, a.margin/root.hi)
}

// Ln is the logarithm of a positive number.
func (a Estimate) Ln() Estimate {
	return after(log(a.value.hi).add(exact(a.value.lo/a.value.hi)), a.margin/a.least()+stepError)
}

// Exp is e^a.
func (a Estimate) Exp() Estimate {
	const limit = 450
	if !(math.Abs(a.value.hi) < limit && a.margin < 1) {
		return Unknown()
	}
	mantissa, n := expParts(a.value)
	power := mantissa.mul(exact(math.Ldexp(1, n)))
	return after(power, power.hi*(2*a.margin+math.Abs(a.value.hi)*stepError))
}

// Pow is a^n.
func (a Estimate) Pow(n int64) Estimate {
	one := Estimate{value: exact(1)}
	result := one
	for left := max(n, -n); left > 0; left /= 2 {
		if left%2 == 1 {
			result = result.Mul(a)
		}
		a = a.Mul(a)
	}
	if n < 0 {
		return one.Div(result)
	}
	return result
}

// Round returns the nearest whole number, as hi * 2^64 + lo, if the estimate is good enough to tell.
func (a Estimate) Round() (hi int64, lo uint64, certain bool) {
	const unit = 1 << 48
	if !(math.Abs(a.value.hi) < unit*unit) {
		return 0, 0, false
	}
	units := math.Floor(a.value.hi / unit)
	rest := a.value.sub(exact(units * unit))
	whole := math.Floor(rest.hi)
	whole += math.Floor(rest.hi - whole + rest.lo + 0.5)
	if off := math.Abs(rest.hi - whole + rest.lo); !(off+2*a.margin < 0.5-0x1p-50) {
		return 0, 0, false
	}
	high, low := int64(units)+int64(whole)>>48, uint64(int64(whole))%unit
	return high >> 16, uint64(high)<<48 | low, true
}
