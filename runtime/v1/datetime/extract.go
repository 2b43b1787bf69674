package datetime

import (
	"math"

	"github.com/pgspecialize/specialize/runtime/internal/values/calendar"
	"github.com/pgspecialize/specialize/runtime/internal/values/datetext"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
)

// extract gives a numeric and date_part a float8. The second is not the first
// converted: it rounds step by step, as the server does.

// yearSeconds is the length of an interval's year, 365.25 days.
const yearSeconds = 36525 * calendar.DaySeconds / 100

func exact(u Unit, field int64) numeric.Value {
	switch u.kind {
	case datetext.Millisecond:
		return numeric.FromScaled(field, 3)
	case datetext.Second, datetext.Epoch:
		return numeric.FromScaled(field, maxPrecision)
	}
	return numeric.FromScaled(field, 0)
}

func approximate(u Unit, field int64) float64 {
	switch u.kind {
	case datetext.Millisecond:
		return float64(field/calendar.Second*1000) + float64(field%calendar.Second)/calendar.Millisecond
	case datetext.Second:
		return inSeconds(field)
	}
	return float64(field)
}

func inSeconds(micros int64) float64 {
	return float64(micros/calendar.Second) + float64(micros%calendar.Second)/calendar.Second
}

func exactInfinity(sign int) numeric.Value { return numeric.FromFloat8(math.Inf(sign)) }

// ExtractDate is extract for a date.
func ExtractDate(u Unit, d Date) (result numeric.Value, null bool) {
	if !u.ofDays() {
		panic(u.refusal(dateName))
	}
	if !d.IsFinite() {
		return exactInfinity(int(d)), !u.grows(dateName)
	}
	return numeric.FromScaled(int64(dayField(u.kind, int(d))), 0), false
}

// PartDate is date_part for a date.
func PartDate(u Unit, d Date) (result float64, null bool) {
	return PartTimestamp(u, DateToTimestamp(d))
}

// ExtractTimestamp is extract for a timestamp.
func ExtractTimestamp(u Unit, t Timestamp) (result numeric.Value, null bool) {
	return extractStamp(u, timestampName, int64(t), 0)
}

// PartTimestamp is date_part for a timestamp.
func PartTimestamp(u Unit, t Timestamp) (result float64, null bool) {
	return partStamp(u, timestampName, int64(t), 0)
}

// ExtractTimestampTZ is extract for a timestamptz.
func ExtractTimestampTZ(env *eval.Env, u Unit, t TimestampTZ) (result numeric.Value, null bool) {
	return extractStamp(u, timestampTZName, int64(t), offsetAt(sessionIf(env, u.variesByZone()), t))
}

// PartTimestampTZ is date_part for a timestamptz.
func PartTimestampTZ(env *eval.Env, u Unit, t TimestampTZ) (result float64, null bool) {
	return partStamp(u, timestampTZName, int64(t), offsetAt(sessionIf(env, u.variesByZone()), t))
}

func extractStamp(u Unit, typeName string, t int64, offset int32) (result numeric.Value, null bool) {
	switch {
	case !finite(Timestamp(t)):
		return exactInfinity(int(t)), !u.grows(typeName)
	case u.kind == datetext.Julian:
		days, clock := calendar.Split(t + int64(offset)*calendar.Second)
		fraction := numeric.Div(numeric.FromInt(clock), numeric.FromInt(int64(calendar.Day)))
		return numeric.Add(numeric.FromInt(int64(dayField(u.kind, days))), fraction), false
	case u.kind != datetext.Epoch:
		return exact(u, stampField(u, typeName, t, offset)), false
	case t < latest+unixStamp:
		return exact(u, t-unixStamp), false
	}
	// In the last 30 years of the range, the server divides, and loses digits.
	micros := numeric.Sub(numeric.FromInt(t), numeric.FromInt(int64(unixStamp)))
	return numeric.RoundTo(numeric.Div(micros, numeric.FromInt(int64(calendar.Second))), maxPrecision), false
}

func partStamp(u Unit, typeName string, t int64, offset int32) (result float64, null bool) {
	switch {
	case !finite(Timestamp(t)):
		return math.Inf(int(t)), !u.grows(typeName)
	case u.kind == datetext.Julian:
		days, clock := calendar.Split(t + int64(offset)*calendar.Second)
		return float64(dayField(u.kind, days)) + inSeconds(clock)/calendar.DaySeconds, false
	case u.kind != datetext.Epoch:
		return approximate(u, stampField(u, typeName, t, offset)), false
	case t < latest+unixStamp:
		return float64(t-unixStamp) / calendar.Second, false
	}
	return (float64(t) - unixStamp) / calendar.Second, false
}

// ExtractTime is extract for a time.
func ExtractTime(u Unit, t Time) numeric.Value {
	return exact(u, timeField(u, timeName, TimeTZ{Time: t}))
}

// PartTime is date_part for a time.
func PartTime(u Unit, t Time) float64 { return partTime(u, timeName, TimeTZ{Time: t}) }

// ExtractTimeTZ is extract for a timetz.
func ExtractTimeTZ(u Unit, t TimeTZ) numeric.Value { return exact(u, timeField(u, timeTZName, t)) }

// PartTimeTZ is date_part for a timetz.
func PartTimeTZ(u Unit, t TimeTZ) float64 { return partTime(u, timeTZName, t) }

func partTime(u Unit, typeName string, t TimeTZ) float64 {
	if u.kind == datetext.Epoch {
		return float64(t.Time)/calendar.Second - float64(t.Offset)
	}
	return approximate(u, timeField(u, typeName, t))
}

// calendarSeconds returns the lengths of an interval's years, months and days.
func (v Interval) calendarSeconds() (years, months, days int64) {
	return int64(v.Months/12) * yearSeconds, int64(v.Months%12) * daysPerMonth * calendar.DaySeconds, int64(v.Days) * calendar.DaySeconds
}

// ExtractInterval is extract for an interval.
func ExtractInterval(u Unit, v Interval) (result numeric.Value, null bool) {
	switch {
	case !v.IsFinite():
		return exactInfinity(v.infinity()), !u.growsInInterval()
	case u.kind == datetext.Epoch:
		years, months, days := v.calendarSeconds()
		return numeric.Add(numeric.FromInt(years+months+days), exact(u, v.Microseconds)), false
	}
	return exact(u, intervalField(u, v)), false
}

// PartInterval is date_part for an interval.
func PartInterval(u Unit, v Interval) (result float64, null bool) {
	switch {
	case !v.IsFinite():
		return math.Inf(v.infinity()), !u.growsInInterval()
	case u.kind == datetext.Epoch:
		years, months, days := v.calendarSeconds()
		return float64(v.Microseconds)/calendar.Second + float64(years) + float64(months) + float64(days), false
	}
	return approximate(u, intervalField(u, v)), false
}
