package datetime

import (
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/calendar"
	"github.com/pgspecialize/specialize/runtime/internal/values/datetext"
	"github.com/pgspecialize/specialize/runtime/internal/values/zone"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// Trunc is date_trunc for a timestamp.
func Trunc(u Unit, t Timestamp) Timestamp {
	u.requireLength(timestampName)
	if !finite(t) {
		return t
	}
	return Timestamp(checkStamp(truncate(u.kind, int64(t))))
}

// TruncTZ is date_trunc for a timestamptz.
func TruncTZ(env *eval.Env, u Unit, t TimestampTZ) TimestampTZ {
	return truncIn(sessionIf(env, u.variesByZone()), u, t)
}

// TruncInZone is date_trunc with a zone.
func TruncInZone(u Unit, t TimestampTZ, z Zone) TimestampTZ { return truncIn(z.resolve().Home(), u, t) }

func truncIn(z *zone.Zone, u Unit, t TimestampTZ) TimestampTZ {
	u.requireLength(timestampTZName)
	if !finite(t) {
		return t
	}
	local := localOf(z, t)
	start := truncate(u.kind, local)
	if u.kind < datetext.Day { // keeping the offset tells repeated hours apart
		return TimestampTZ(checkStamp(int64(t) - local + start))
	}
	return TimestampTZ(checkStamp(instantOf(z, start)))
}

// floorTo is for constant steps, which need no division once it is inlined.
func floorTo(micros, step int64) int64 { return calendar.FloorDiv(micros, step) * step }

func truncate(unit datetext.Unit, local int64) int64 {
	switch unit {
	case datetext.Microsecond:
		return local
	case datetext.Millisecond:
		return floorTo(local, calendar.Millisecond)
	case datetext.Second:
		return floorTo(local, calendar.Second)
	case datetext.Minute:
		return floorTo(local, calendar.Minute)
	case datetext.Hour:
		return floorTo(local, calendar.Hour)
	case datetext.Day:
		return floorTo(local, calendar.Day)
	}
	days, _ := calendar.Split(local)
	return int64(firstDayOf(unit, days)) * calendar.Day
}

// firstDayOf returns the start of the week or longer unit that holds a day.
func firstDayOf(unit datetext.Unit, days int) int {
	if unit == datetext.Week {
		return days + 1 - calendar.ISOWeekday(days)
	}
	year, month, day := calendar.Civil(days)
	switch unit {
	case datetext.Month:
		return days + 1 - day
	case datetext.Quarter:
		return calendar.Days(year, month-(month-1)%3, 1)
	case datetext.Decade:
		year = int(floorTo(int64(year), 10))
	case datetext.Century, datetext.Millennium:
		year = int(floorTo(int64(year-1), int64(unit.Years()))) + 1
	}
	return calendar.Days(year, 1, 1)
}

// TruncInterval is date_trunc for an interval.
func TruncInterval(u Unit, v Interval) Interval {
	u.requireLength(intervalName)
	if u.kind == datetext.Week {
		panic(u.refusal(intervalName))
	}
	if !v.IsFinite() {
		return v
	}
	return v.truncate(u.kind)
}

// Bin is date_bin.
func Bin[T stamp](stride Interval, t, origin T) T {
	switch {
	case !finite(t):
		return t
	case !finite(origin):
		panic(fault.Newf(fieldOverflow, "origin out of range"))
	case !stride.IsFinite():
		panic(fault.Newf(fieldOverflow, "timestamps cannot be binned into infinite intervals"))
	case stride.Months != 0:
		panic(fault.Newf(fault.FeatureNotSupported, "timestamps cannot be binned into intervals containing months or years"))
	}
	var sums calendar.Checked
	step := sums.Add(sums.Scale(int64(stride.Days), calendar.Day), stride.Microseconds)
	if step <= 0 && !sums.Overflowed {
		panic(fault.Newf(fieldOverflow, "stride must be greater than zero"))
	}
	elapsed := sums.Sub(int64(t), int64(origin))
	require(!sums.Overflowed, errIntervalRange)
	excess := elapsed % step
	if excess < 0 {
		excess += step
	}
	start := sums.Sub(int64(t), excess)
	require(!sums.Overflowed, errStampRange)
	return T(checkStamp(start))
}

// variesByZone takes every zone's offset to be whole minutes, as all have been since 1972.
func (u Unit) variesByZone() bool { return u.kind > datetext.Second && u.kind != datetext.Epoch }
