package datetime

import (
	"github.com/pgspecialize/specialize/runtime/internal/datetext"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

const maxPrecision = 6

// precisionStep is the last digit's worth in microseconds, for each precision.
var precisionStep = [maxPrecision + 1]int64{1e6, 1e5, 1e4, 1e3, 100, 10, 1}

// round rounds to a number of decimals, halves away from zero.
func round(micros int64, precision int32) int64 {
	if uint32(precision) >= maxPrecision {
		return micros
	}
	step := precisionStep[precision]
	if micros < 0 {
		return (micros - step/2) / step * step
	}
	return (micros + step/2) / step * step
}

func fitTime(_ *eval.Env, t Time, modifier int32, _ bool) Time {
	return Time(round(int64(t), modifier))
}

func fitTimeTZ(_ *eval.Env, t TimeTZ, modifier int32, _ bool) TimeTZ {
	return TimeTZ{Time(round(int64(t.Time), modifier)), t.Offset}
}

func fitStamp[T stamp](_ *eval.Env, t T, modifier int32, _ bool) T {
	if !finite(t) {
		return t
	}
	return T(round(int64(t), modifier))
}

// An interval's modifier has a bit for each field above a 16-bit precision.
const (
	monthBit  = 1 << (16 + 1)
	yearBit   = 1 << (16 + 2)
	dayBit    = 1 << (16 + 3)
	hourBit   = 1 << (16 + 10)
	minuteBit = 1 << (16 + 11)
	secondBit = 1 << (16 + 12)

	precisionBits = 1<<16 - 1
)

func intervalFields(modifier int32) datetext.Fields {
	last := datetext.Second
	switch {
	case modifier&secondBit != 0:
	case modifier&minuteBit != 0:
		last = datetext.Minute
	case modifier&hourBit != 0:
		last = datetext.Hour
	case modifier&dayBit != 0:
		last = datetext.Day
	case modifier&monthBit != 0:
		last = datetext.Month
	case modifier&yearBit != 0:
		last = datetext.Year
	}
	return datetext.Fields{Last: last, MinutesFirst: modifier&^precisionBits == minuteBit|secondBit}
}

func fitInterval(_ *eval.Env, v Interval, modifier int32, _ bool) Interval {
	if modifier < 0 || !v.IsFinite() {
		return v
	}
	if last := intervalFields(modifier).Last; last != datetext.Second {
		return v.truncate(last)
	}
	rounded := round(v.Microseconds, modifier&precisionBits)
	if rounded != 0 && rounded^v.Microseconds < 0 {
		panic(errIntervalRange)
	}
	v.Microseconds = rounded
	return v
}

// truncate drops the fields below a unit, which is not Week.
func (v Interval) truncate(unit datetext.Unit) Interval {
	switch {
	case unit >= datetext.Year:
		return Interval{Months: v.Months - v.Months%int32(12*unit.Years())}
	case unit == datetext.Quarter:
		return Interval{Months: v.Months - v.Months%3}
	case unit == datetext.Month:
		return Interval{Months: v.Months}
	case unit == datetext.Day:
		return Interval{Months: v.Months, Days: v.Days}
	}
	v.Microseconds -= v.Microseconds % unit.Micros()
	return v
}
