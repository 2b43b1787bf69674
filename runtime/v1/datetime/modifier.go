package datetime

import (
	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/values/datetext"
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

var fieldUnits = [...]datetext.Unit{
	sqltype.Year: datetext.Year, sqltype.Month: datetext.Month, sqltype.Day: datetext.Day,
	sqltype.Hour: datetext.Hour, sqltype.Minute: datetext.Minute, sqltype.Second: datetext.Second,
}

func intervalFields(modifier int32) datetext.Fields {
	first, last, _ := sqltype.SplitInterval(modifier)
	return datetext.Fields{Last: fieldUnits[last], MinutesFirst: first == sqltype.Minute && last == sqltype.Second}
}

func fitInterval(_ *eval.Env, v Interval, modifier int32, _ bool) Interval {
	if modifier < 0 || !v.IsFinite() {
		return v
	}
	_, last, digits := sqltype.SplitInterval(modifier)
	if last != sqltype.Second {
		return v.truncate(fieldUnits[last])
	}
	rounded := round(v.Microseconds, digits)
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
