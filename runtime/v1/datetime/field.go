package datetime

import (
	"github.com/pgspecialize/specialize/runtime/internal/values/calendar"
	"github.com/pgspecialize/specialize/runtime/internal/values/datetext"
)

// The functions here return a field as a whole number. For the units that have
// a fraction, that is in microseconds.

// clockField takes a unit from Microsecond to Hour.
func clockField(unit datetext.Unit, micros int64) int64 {
	switch unit {
	case datetext.Hour:
		return micros / calendar.Hour
	case datetext.Minute:
		return micros / calendar.Minute % 60
	}
	return micros % calendar.Minute
}

// offsetField takes a unit from Timezone to TimezoneMinute.
func offsetField(unit datetext.Unit, offset int32) int64 {
	switch unit {
	case datetext.TimezoneHour:
		return int64(offset / 3600)
	case datetext.TimezoneMinute:
		return int64(offset / 60 % 60)
	}
	return int64(offset)
}

// dayField takes a unit for which ofDays holds.
func dayField(unit datetext.Unit, days int) int {
	switch unit {
	case datetext.Epoch:
		return (days - calendar.UnixDay) * calendar.DaySeconds
	case datetext.Julian:
		return days - calendar.JulianDay
	case datetext.Weekday:
		return calendar.Weekday(days)
	case datetext.ISOWeekday:
		return calendar.ISOWeekday(days)
	case datetext.YearDay:
		return calendar.YearDay(days)
	case datetext.Week:
		_, week := calendar.ISOWeek(days)
		return week
	case datetext.ISOYear:
		year, _ := calendar.ISOWeek(days)
		return calendar.Era(year, 1)
	}
	year, month, day := calendar.Civil(days)
	switch unit {
	case datetext.Day:
		return day
	case datetext.Month:
		return month
	case datetext.Quarter:
		return (month + 2) / 3
	case datetext.Year:
		return calendar.Era(year, 1)
	case datetext.Decade:
		return int(calendar.FloorDiv(int64(year), 10))
	}
	return calendar.Era(year, unit.Years())
}

// stampField takes any unit but Epoch and Julian, which outgrow 64 bits.
func stampField(u Unit, typeName string, t int64, offset int32) int64 {
	days, clock := calendar.Split(t + int64(offset)*calendar.Second)
	switch {
	case u.ofDays():
		return int64(dayField(u.kind, days))
	case u.between(datetext.Microsecond, datetext.Hour):
		return clockField(u.kind, clock)
	case u.between(datetext.Timezone, datetext.TimezoneMinute) && typeName == timestampTZName:
		return offsetField(u.kind, offset)
	}
	panic(u.refusal(typeName))
}

func timeField(u Unit, typeName string, t TimeTZ) int64 {
	switch {
	case u.between(datetext.Microsecond, datetext.Hour):
		return clockField(u.kind, int64(t.Time))
	case u.between(datetext.Timezone, datetext.TimezoneMinute) && typeName == timeTZName:
		return offsetField(u.kind, t.Offset)
	case u.kind == datetext.Epoch:
		return t.inUTC()
	}
	panic(u.unreserved().refusal(typeName))
}

// intervalField takes any unit but Epoch.
func intervalField(u Unit, v Interval) int64 {
	months := int64(v.Months)
	switch {
	case u.between(datetext.Microsecond, datetext.Hour):
		return clockField(u.kind, v.Microseconds)
	case u.between(datetext.Year, datetext.Millennium):
		return months / int64(12*u.kind.Years())
	case u.kind == datetext.Day:
		return int64(v.Days)
	case u.kind == datetext.Week:
		return int64(v.Days / 7)
	case u.kind == datetext.Month:
		return months % 12
	case u.kind == datetext.Quarter && months < 0:
		return -int64(-v.Months%12/3 + 1)
	case u.kind == datetext.Quarter:
		return months%12/3 + 1
	}
	panic(u.unreserved().refusal(intervalName))
}
