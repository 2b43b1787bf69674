package datetime

import (
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/calendar"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// ComparableTimestamp converts a date for comparison with timestamps. One that
// is too late for them comes after all but infinity.
func ComparableTimestamp(d Date) Timestamp {
	switch {
	case d >= firstDay && d < endStampDay:
		return Timestamp(d) * calendar.Day
	case d == latestDate:
		return latest
	case d > 0:
		return latest - 1
	}
	return earliest
}

// ComparableDateTZ is ComparableTimestamp for comparison with timestamptz.
func ComparableDateTZ(env *eval.Env, d Date) TimestampTZ {
	return ComparableTimestampTZ(env, ComparableTimestamp(d))
}

// ComparableTimestampTZ is TimestampToTZ without the range check.
func ComparableTimestampTZ(env *eval.Env, t Timestamp) TimestampTZ {
	if t < firstStamp || t > endStamp {
		return TimestampTZ(t)
	}
	return TimestampTZ(instantOf(session(env), int64(t)))
}

// DateToTimestamp is the cast.
func DateToTimestamp(d Date) Timestamp {
	if d >= endStampDay && d != latestDate {
		panic(errDateAsStamp)
	}
	return ComparableTimestamp(d)
}

// DateToTimestampTZ is the cast.
func DateToTimestampTZ(env *eval.Env, d Date) TimestampTZ {
	t := ComparableTimestampTZ(env, DateToTimestamp(d))
	require(validStamp(int64(t)) || !finite(t), errDateAsStamp)
	return t
}

// TimestampToTZ is the cast.
func TimestampToTZ(env *eval.Env, t Timestamp) TimestampTZ {
	return TimestampAtZone(Zone{rules: session(env)}, t)
}

// TimestampFromTZ is the cast.
func TimestampFromTZ(env *eval.Env, t TimestampTZ) Timestamp {
	return TimestampTZAtZone(Zone{rules: session(env)}, t)
}

// wallClock is TimestampFromTZ without the range check.
func wallClock(env *eval.Env, t TimestampTZ) Timestamp {
	if !finite(t) {
		return Timestamp(t)
	}
	return Timestamp(localOf(session(env), t))
}

// TimestampToDate is the cast.
func TimestampToDate(t Timestamp) Date {
	if !finite(t) {
		return Date(t >> 32)
	}
	return Date(calendar.FloorDiv(int64(t), calendar.Day))
}

// CeilingDate returns the first date that is not before t.
func CeilingDate(t Timestamp) Date {
	if !finite(t) {
		return TimestampToDate(t)
	}
	return TimestampToDate(t-1) + 1
}

// TimestampTZToDate is the cast.
func TimestampTZToDate(env *eval.Env, t TimestampTZ) Date { return TimestampToDate(wallClock(env, t)) }

// TimestampToTime is the cast, which is NULL for an infinity.
func TimestampToTime(t Timestamp) (result Time, null bool) { return wrapTime(int64(t)), !finite(t) }

// TimestampTZToTime is the cast, which is NULL for an infinity.
func TimestampTZToTime(env *eval.Env, t TimestampTZ) (result Time, null bool) {
	return TimestampToTime(wallClock(env, t))
}

// TimestampTZToTimeTZ is the cast, which is NULL for an infinity.
func TimestampTZToTimeTZ(env *eval.Env, t TimestampTZ) (result TimeTZ, null bool) {
	clock, null := TimestampTZToTime(env, t)
	return TimeTZ{clock, offsetAt(session(env), t)}, null
}

// TimeToTimeTZ is the cast. It takes the offset that the time has today.
func TimeToTimeTZ(env *eval.Env, t Time) TimeTZ {
	return TimeTZ{t, offsetOn(session(env), int(TimestampTZToDate(env, Now(env))), int64(t))}
}

// TimeTZToTime is the cast.
func TimeTZToTime(t TimeTZ) Time { return t.Time }

// TimeToInterval is the cast.
func TimeToInterval(t Time) Interval { return Interval{Microseconds: int64(t)} }

// IntervalToTime is the cast.
func IntervalToTime(v Interval) Time {
	if !v.IsFinite() {
		panic(fault.Newf(fieldOverflow, "cannot convert infinite interval to time"))
	}
	return wrapTime(v.Microseconds)
}

func wrapTime(micros int64) Time {
	_, clock := calendar.Split(micros)
	return Time(clock)
}
