package precise

import (
	"math"
	"sync"
)

// This file makes a first attempt, from a table and a short series, that is good
// to about 65 bits. That settles the rounding of all but one result in a
// thousand, and only those are computed again at full precision.

// The most that the first attempts err by, relative to their results.
const (
	quickExpError  = 0x1p-67
	quickLogError  = 0x1p-67
	quickSineError = 0x1p-64
)

// steps is how many table entries cover a doubling, or half a turn.
const steps = 256

// rounded returns the nearest float, if that is the same for all values within margin of a.
func (a pair) rounded(margin float64) (_ float64, certain bool) {
	above := a.hi + (a.lo + margin)
	return above, above == a.hi+(a.lo-margin)
}

// nearest rounds a float of up to 2^51 to a whole number.
func nearest(x float64) float64 { return float64(x+0x1.8p52) - 0x1.8p52 }

var powersOfTwo = sync.OnceValue(func() *[steps]pair {
	table := new([steps]pair)
	for i := range table {
		mantissa, n := expParts(ln2.mul(exact(float64(i) / steps)))
		table[i] = mantissa.mul(exact(math.Ldexp(1, n)))
	}
	return table
})

// quickExp rounds e^x, where x may be off by margin.
func quickExp(x pair, margin float64) (_ float64, certain bool) {
	const (
		limit    = 700                      // keeps the result normal
		step     = 0x1.62e42fef8p-1 / steps // ln(2) / steps, short enough to multiply exactly
		stepRest = math.Ln2/steps - step
	)
	if !(math.Abs(x.hi) < limit) {
		return 0, false
	}
	k := nearest(x.hi * (steps / math.Ln2))
	r := sum(x.hi-k*step, x.lo-k*stepRest)
	square := r.hi * r.hi
	tail := r.lo + square*((1.0/2+r.hi*(1.0/6))+square*(1.0/24+r.hi*(1.0/120)+square*(1.0/720)))
	power := powersOfTwo()[int(k)&(steps-1)]
	linear := product(power.hi, r.hi)
	e := normal(power.hi, linear.hi)
	e.lo += linear.lo + power.lo*(1+r.hi) + power.hi*tail
	mantissa, certain := e.rounded(e.hi * (quickExpError + margin))
	return mantissa * math.Float64frombits(uint64(int64(k)>>8+1023)<<52), certain
}

type logEntry struct {
	inverse float64 // of the entry's number of steps
	log     pair    // of 1/inverse
}

// logs serves the mantissas from 0.75 to 1.5.
var logs = sync.OnceValue(func() *[2 * steps]logEntry {
	table := new([2 * steps]logEntry)
	for i := steps * 3 / 4; i <= steps*3/2; i++ {
		inverse := steps / float64(i)
		table[i] = logEntry{inverse, log(inverse).neg()}
	}
	return table
})

// quickLog is the first attempt at the logarithm of a finite, positive x.
func quickLog(x float64) pair {
	const (
		doubling     = 0x1.62e42fefa38p-1 // ln(2), short enough to multiply exactly
		doublingRest = math.Ln2 - doubling
	)
	m, n := math.Frexp(x)
	if m < 0.75 {
		m, n = 2*m, n-1
	}
	entry := &logs()[int(m*steps+0.5)]
	r := product(m, entry.inverse)
	r = sum(r.hi-1, r.lo)
	square := product(r.hi, r.hi)
	s := square.hi
	tail := s * r.hi * ((1.0/3 - r.hi*(1.0/4)) + s*((1.0/5-r.hi*(1.0/6))+s*(1.0/7-r.hi*(1.0/8)+s*(1.0/9))))
	far, near := sum(float64(n)*doubling, entry.log.hi), normal(r.hi, -s/2)
	total := sum(far.hi, near.hi)
	small := far.lo + entry.log.lo + float64(n)*doublingRest + near.lo + r.lo*(1-r.hi) - square.lo/2
	return normal(total.hi, total.lo+small+tail)
}

var sines = sync.OnceValue(func() *[2 * steps]pair {
	const quarter = steps / 2
	table := new([2 * steps]pair)
	for i := range table {
		quarters := (i + quarter/2) / quarter
		table[i] = sine(uint64(quarters), halfPi.mul(exact(float64(i-quarters*quarter)/quarter)))
	}
	return table
})

// steppedAngle is a whole number of steps of the table, and the radians that are left.
type steppedAngle struct {
	steps int64
	rest  pair
	drift float64 // the most that rest is off by
}

// maxSteppedAngle keeps the drift below the precision of a float.
const maxSteppedAngle = 0x1p42

func inSteps(x float64) steppedAngle {
	const quarter = steps / 2
	k := nearest(x * (steps / math.Pi))
	whole := product(k, halfPi.hi/quarter)
	return steppedAngle{int64(k), sum(x-whole.hi, -whole.lo-k*(halfPi.lo/quarter)), math.Abs(x) * 0x1p-102}
}

// sin returns the first attempt at the sine, and the most that it errs by.
func (a steppedAngle) sin() (_ pair, margin float64) {
	table, r := sines(), a.rest
	sin, cos := table[a.steps&(2*steps-1)], table[(a.steps+steps/2)&(2*steps-1)]
	square := r.hi * r.hi
	sinTail := r.lo - r.hi*square*(1.0/6-square*(1.0/120-square*(1.0/5040)))
	cosTail := -r.hi*r.lo - square*(1.0/2-square*(1.0/24-square*(1.0/720)))
	linear := product(cos.hi, r.hi)
	total := sum(sin.hi, linear.hi)
	total = normal(total.hi, total.lo+linear.lo+sin.lo+cos.lo*r.hi+cos.hi*sinTail+sin.hi*cosTail)
	return total, math.Abs(total.hi)*quickSineError + a.drift
}

func (a steppedAngle) cos() (_ pair, margin float64) {
	a.steps += steps / 2
	return a.sin()
}

func (a steppedAngle) tan() (_ pair, margin float64) {
	sin, sinMargin := a.sin()
	cos, cosMargin := a.cos()
	tan := sin.div(cos)
	return tan, (sinMargin + math.Abs(tan.hi)*cosMargin) / math.Abs(cos.hi)
}

// quickTrig rounds a function of an angle.
func quickTrig(f func(steppedAngle) (pair, float64), x float64) (_ float64, certain bool) {
	if !(math.Abs(x) < maxSteppedAngle) {
		return 0, false
	}
	result, margin := f(inSteps(x))
	return result.rounded(margin)
}
