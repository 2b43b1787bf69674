package datetime

import (
	"cmp"
	"math"

	"github.com/pgspecialize/specialize/runtime/internal/values/calendar"
	"github.com/pgspecialize/specialize/runtime/internal/values/numtext"
)

// narrow builds the result of a calculation, which must not overflow, even into an infinity.
func narrow(sums *calendar.Checked, months, days, micros int64) Interval {
	v := Interval{micros, sums.Narrow(days), sums.Narrow(months)}
	require(!sums.Overflowed && v.IsFinite(), errIntervalRange)
	return v
}

// sumOfInfinities adds by the intervals' infinity signs, not both 0.
func sumOfInfinities(a, b int) Interval {
	require(a+b != 0, errIntervalRange)
	return infiniteInterval(a + b)
}

// AddInterval is interval + interval. No field carries into another.
func AddInterval(a, b Interval) Interval {
	if !a.IsFinite() || !b.IsFinite() {
		return sumOfInfinities(a.infinity(), b.infinity())
	}
	var sums calendar.Checked
	return narrow(&sums, int64(a.Months)+int64(b.Months), int64(a.Days)+int64(b.Days), sums.Add(a.Microseconds, b.Microseconds))
}

// SubInterval is interval - interval.
func SubInterval(a, b Interval) Interval {
	if !a.IsFinite() || !b.IsFinite() {
		return sumOfInfinities(a.infinity(), -b.infinity())
	}
	var sums calendar.Checked
	return narrow(&sums, int64(a.Months)-int64(b.Months), int64(a.Days)-int64(b.Days), sums.Sub(a.Microseconds, b.Microseconds))
}

// NegInterval is -interval.
func NegInterval(v Interval) Interval { return SubInterval(Interval{}, v) }

// MulInterval is interval * float8.
func MulInterval(v Interval, factor float64) Interval {
	require(!math.IsNaN(factor), errIntervalRange)
	if !v.IsFinite() || math.IsInf(factor, 0) {
		sign := compareInterval(v, Interval{}) * cmp.Compare(factor, 0)
		require(sign != 0, errIntervalRange)
		return infiniteInterval(sign)
	}
	return spill(float64(float64(v.Months)*factor), float64(float64(v.Days)*factor), float64(float64(v.Microseconds)*factor))
}

// FactorTimesInterval is float8 * interval.
func FactorTimesInterval(factor float64, v Interval) Interval { return MulInterval(v, factor) }

// DivInterval is interval / float8.
func DivInterval(v Interval, divisor float64) Interval {
	if divisor == 0 {
		panic(numtext.ErrDivisionByZero)
	}
	if !v.IsFinite() {
		require(!math.IsInf(divisor, 0), errIntervalRange)
		return MulInterval(v, divisor)
	}
	return spill(float64(v.Months)/divisor, float64(v.Days)/divisor, float64(v.Microseconds)/divisor)
}

// spill moves fractions of months into days, and of days into the time. Products
// are converted to float64 so that no processor fuses them with an addition.
func spill(months, days, micros float64) Interval {
	var sums calendar.Checked
	sums.Require(months >= math.MinInt32 && days >= math.MinInt32 && days < -math.MinInt32)
	wholeMonths, wholeDays := sums.Truncate(months), sums.Truncate(days)
	spilledDays := toMillionths((months - float64(wholeMonths)) * daysPerMonth)
	seconds := toMillionths((days - float64(wholeDays) + spilledDays - math.Trunc(spilledDays)) * calendar.DaySeconds)
	carried := int64(seconds / calendar.DaySeconds)
	seconds -= float64(carried * calendar.DaySeconds)
	clock := sums.Truncate(math.RoundToEven(micros + float64(seconds*calendar.Second)))
	return narrow(&sums, wholeMonths, int64(sums.Narrow(wholeDays+carried))+int64(spilledDays), clock)
}

func toMillionths(f float64) float64 { return math.RoundToEven(f*1e6) / 1e6 }

// AvgInterval finishes avg(interval) over n values, n > 0.
func AvgInterval(sum Interval, n int64) Interval { return DivInterval(sum, float64(n)) }

// LerpInterval interpolates for percentile_cont.
func LerpInterval(lo, hi Interval, fraction float64) Interval {
	return AddInterval(MulInterval(SubInterval(hi, lo), fraction), lo)
}

// carry moves whole units from small to large, and gives both the same sign.
func carry(large, small, unit int64) (newLarge, newSmall int64) {
	large, small = large+small/unit, small%unit
	require(large == int64(int32(large)), errIntervalRange)
	switch {
	case large > 0 && small < 0:
		return large - 1, small + unit
	case large < 0 && small > 0:
		return large + 1, small - unit
	}
	return large, small
}

// JustifyHours turns each 24 hours into a day.
func JustifyHours(v Interval) Interval {
	if !v.IsFinite() {
		return v
	}
	days, micros := carry(int64(v.Days), v.Microseconds, calendar.Day)
	return Interval{micros, int32(days), v.Months}
}

// JustifyDays turns each 30 days into a month.
func JustifyDays(v Interval) Interval {
	if !v.IsFinite() {
		return v
	}
	months, days := carry(int64(v.Months), int64(v.Days), daysPerMonth)
	return Interval{v.Microseconds, int32(days), int32(months)}
}

// JustifyInterval does both, and gives all fields the same sign.
func JustifyInterval(v Interval) Interval {
	if !v.IsFinite() {
		return v
	}
	days := int64(v.Days) + v.Microseconds/calendar.Day
	rest := days%daysPerMonth*calendar.Day + v.Microseconds%calendar.Day
	months, rest := carry(int64(v.Months)+days/daysPerMonth, rest, daysPerMonth*calendar.Day)
	return Interval{rest % calendar.Day, int32(rest / calendar.Day), int32(months)}
}
