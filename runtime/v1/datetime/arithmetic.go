package datetime

import (
	"cmp"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/calendar"
	"github.com/pgspecialize/specialize/runtime/internal/values/zone"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

var (
	errInfiniteDates    = &fault.Error{Code: fieldOverflow, Message: "cannot subtract infinite dates"}
	errAddInfinite      = &fault.Error{Code: fieldOverflow, Message: "cannot add infinite interval to time"}
	errSubtractInfinite = &fault.Error{Code: fieldOverflow, Message: "cannot subtract infinite interval from time"}
)

func (d Date) plusDays(days int) Date {
	if !d.IsFinite() {
		return d
	}
	require(validDay(int(d)+days), errDateRange)
	return d + Date(days)
}

// DatePlusDays is date + integer.
func DatePlusDays(d Date, days int32) Date { return d.plusDays(int(days)) }

// DaysPlusDate is integer + date.
func DaysPlusDate(days int32, d Date) Date { return d.plusDays(int(days)) }

// DateMinusDays is date - integer.
func DateMinusDays(d Date, days int32) Date { return d.plusDays(-int(days)) }

// SubDates is date - date.
func SubDates(a, b Date) int32 {
	require(a.IsFinite() && b.IsFinite(), errInfiniteDates)
	return int32(a - b)
}

// DatePlusInterval is date + interval.
func DatePlusInterval(d Date, v Interval) Timestamp { return TimestampPlus(DateToTimestamp(d), v) }

// IntervalPlusDate is interval + date.
func IntervalPlusDate(v Interval, d Date) Timestamp { return DatePlusInterval(d, v) }

// DateMinusInterval is date - interval.
func DateMinusInterval(d Date, v Interval) Timestamp { return TimestampMinus(DateToTimestamp(d), v) }

// DatePlusTime is date + time.
func DatePlusTime(d Date, t Time) Timestamp { return DatePlusInterval(d, TimeToInterval(t)) }

// TimePlusDate is time + date.
func TimePlusDate(t Time, d Date) Timestamp { return DatePlusTime(d, t) }

// DatePlusTimeTZ is date + timetz.
func DatePlusTimeTZ(d Date, t TimeTZ) TimestampTZ {
	midnight := DateToTimestamp(d)
	if !finite(midnight) {
		return TimestampTZ(midnight)
	}
	instant := int64(midnight) + t.inUTC()
	require(validStamp(instant), errDateAsStamp)
	return TimestampTZ(instant)
}

// TimeTZPlusDate is timetz + date.
func TimeTZPlusDate(t TimeTZ, d Date) TimestampTZ { return DatePlusTimeTZ(d, t) }

// TimePlus is time + interval, which wraps around midnight.
func TimePlus(t Time, v Interval) Time {
	require(v.IsFinite(), errAddInfinite)
	return wrapTime(int64(t) + v.Microseconds)
}

// IntervalPlusTime is interval + time.
func IntervalPlusTime(v Interval, t Time) Time { return TimePlus(t, v) }

// TimeMinus is time - interval.
func TimeMinus(t Time, v Interval) Time {
	require(v.IsFinite(), errSubtractInfinite)
	return wrapTime(int64(t) - v.Microseconds)
}

// SubTimes is time - time.
func SubTimes(a, b Time) Interval { return TimeToInterval(a - b) }

// TimeTZPlus is timetz + interval.
func TimeTZPlus(t TimeTZ, v Interval) TimeTZ { return TimeTZ{TimePlus(t.Time, v), t.Offset} }

// IntervalPlusTimeTZ is interval + timetz.
func IntervalPlusTimeTZ(v Interval, t TimeTZ) TimeTZ { return TimeTZPlus(t, v) }

// TimeTZMinus is timetz - interval.
func TimeTZMinus(t TimeTZ, v Interval) TimeTZ { return TimeTZ{TimeMinus(t.Time, v), t.Offset} }

// TimestampPlus is timestamp + interval.
func TimestampPlus(t Timestamp, v Interval) Timestamp {
	return Timestamp(advance(zone.UTC, TimestampTZ(t), v))
}

// IntervalPlusTimestamp is interval + timestamp.
func IntervalPlusTimestamp(v Interval, t Timestamp) Timestamp { return TimestampPlus(t, v) }

// TimestampMinus is timestamp - interval.
func TimestampMinus(t Timestamp, v Interval) Timestamp { return TimestampPlus(t, NegInterval(v)) }

// TimestampTZPlus is timestamptz + interval.
func TimestampTZPlus(env *eval.Env, t TimestampTZ, v Interval) TimestampTZ {
	return advance(sessionIf(env, v.Months|v.Days != 0), t, v)
}

// IntervalPlusTimestampTZ is interval + timestamptz.
func IntervalPlusTimestampTZ(env *eval.Env, v Interval, t TimestampTZ) TimestampTZ {
	return advance(sessionIf(env, v.Months|v.Days != 0), t, v)
}

// TimestampTZMinus is timestamptz - interval.
func TimestampTZMinus(env *eval.Env, t TimestampTZ, v Interval) TimestampTZ {
	return advance(sessionIf(env, v.Months|v.Days != 0), t, NegInterval(v))
}

// AddInZone is date_add with a zone.
func AddInZone(t TimestampTZ, v Interval, z Zone) TimestampTZ {
	return advance(z.resolve().Home(), t, v)
}

// SubtractInZone is date_subtract with a zone.
func SubtractInZone(t TimestampTZ, v Interval, z Zone) TimestampTZ {
	return advance(z.resolve().Home(), t, NegInterval(v))
}

// advance adds months and then days on z's clocks, and then the elapsed time.
func advance(z *zone.Zone, t TimestampTZ, v Interval) TimestampTZ {
	if sign := v.infinity(); sign != 0 {
		require(int64(t) != infiniteStamp(-sign), errStampRange)
		return TimestampTZ(infiniteStamp(sign))
	}
	if !finite(t) {
		return t
	}
	if v.Months != 0 {
		days, clock := calendar.Split(localOf(z, t))
		t = instantOn(z, addMonths(days, int(v.Months)), clock)
	}
	if v.Days != 0 {
		days, clock := calendar.Split(localOf(z, t))
		t = instantOn(z, days+int(v.Days), clock)
	}
	var sums calendar.Checked
	sum := sums.Add(int64(t), v.Microseconds)
	require(!sums.Overflowed, errStampRange)
	return TimestampTZ(checkStamp(sum))
}

// instantOn returns the instant at which z's clocks show a time on a day.
func instantOn(z *zone.Zone, days int, clock int64) TimestampTZ {
	return TimestampTZ(checkStamp(instantOf(z, join(days, clock))))
}

// addMonths keeps the day of the month, or as late a one as there is.
func addMonths(days, months int) int {
	year, month, day := calendar.Civil(days)
	years := int(calendar.FloorDiv(int64(month-1+months), 12))
	year, month = year+years, month+months-12*years
	return calendar.Days(year, month, min(day, calendar.MonthLength(year, month)))
}

// SubTimestamps is the difference of two timestamps of a kind, in days and time.
func SubTimestamps[T stamp](a, b T) Interval {
	if !finite(a) || !finite(b) {
		return infiniteDifference(a, b)
	}
	var sums calendar.Checked
	micros := sums.Sub(int64(a), int64(b))
	require(!sums.Overflowed, errIntervalRange)
	return Interval{Microseconds: micros % calendar.Day, Days: int32(micros / calendar.Day)}
}

func infiniteDifference[T stamp](a, b T) Interval {
	require(a != b, errIntervalRange)
	return infiniteInterval(cmp.Compare(a, b))
}

// Age is the difference of two timestamps in months, days and time.
func Age(a, b Timestamp) Interval { return age(zone.UTC, TimestampTZ(a), TimestampTZ(b)) }

// AgeTZ is Age on the session's clocks.
func AgeTZ(env *eval.Env, a, b TimestampTZ) Interval { return age(session(env), a, b) }

// AgeToday is Age from the start of today.
func AgeToday(env *eval.Env, t Timestamp) Interval {
	return Age(DateToTimestamp(TimestampTZToDate(env, Now(env))), t)
}

// AgeTodayTZ is AgeTZ from the start of today.
func AgeTodayTZ(env *eval.Env, t TimestampTZ) Interval {
	return AgeTZ(env, DateToTimestampTZ(env, TimestampTZToDate(env, Now(env))), t)
}

func age(z *zone.Zone, a, b TimestampTZ) Interval {
	if !finite(a) || !finite(b) {
		return infiniteDifference(a, b)
	}
	if a < b {
		return NegInterval(age(z, b, a))
	}
	toDays, toClock := calendar.Split(localOf(z, a))
	fromDays, fromClock := calendar.Split(localOf(z, b))
	toYear, toMonth, toDay := calendar.Civil(toDays)
	fromYear, fromMonth, fromDay := calendar.Civil(fromDays)
	borrowed, clock := calendar.Split(toClock - fromClock)
	months, days := (toYear-fromYear)*12+toMonth-fromMonth, toDay-fromDay+borrowed
	if days < 0 {
		months, days = months-1, days+calendar.MonthLength(fromYear, fromMonth)
	}
	return Interval{clock, int32(days), int32(months)}
}

// DatePlusLocalTime is timestamptz(date, time).
func DatePlusLocalTime(env *eval.Env, d Date, t Time) TimestampTZ {
	return TimestampToTZ(env, DatePlusTime(d, t))
}
