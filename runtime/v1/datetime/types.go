// Package datetime holds PostgreSQL's date, time and interval types and the
// functions on them.
//
// Like everything under runtime/v1, it is for generated code only.
package datetime

import (
	"math"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/calendar"
)

// Date is a day, counted from 2000-01-01. Its extremes are the infinities.
type Date int32

// Time is a time of day in microseconds, from 00:00 to 24:00 inclusive.
type Time int64

// Timestamp is a date and time in no particular zone, in microseconds from
// 2000-01-01. Its extremes are the infinities.
type Timestamp int64

// TimestampTZ is an instant, in microseconds from 2000-01-01 UTC. Its extremes
// are the infinities.
type TimestampTZ int64

// TimeTZ is a time of day with an offset.
type TimeTZ struct {
	Time   Time
	Offset int32 // seconds east of UTC
}

// Interval is a length of time. Months and days stay apart from the rest
// because their lengths vary. An infinity has every field at its extreme.
type Interval struct {
	Microseconds int64
	Days         int32
	Months       int32
}

// stamp is either kind of timestamp.
type stamp interface{ Timestamp | TimestampTZ }

const (
	earliestDate = math.MinInt32
	latestDate   = math.MaxInt32
	earliest     = math.MinInt64
	latest       = math.MaxInt64

	firstDay     = calendar.JulianDay
	endDay       = calendar.EndDay
	endStampDay  = calendar.EndStampDay
	firstStamp   = firstDay * calendar.Day
	endStamp     = endStampDay * calendar.Day
	unixStamp    = calendar.UnixDay * calendar.Day
	daysPerMonth = 30 // where an interval's months have no calendar to go by
)

var (
	longest  = Interval{math.MaxInt64, math.MaxInt32, math.MaxInt32}
	shortest = Interval{math.MinInt64, math.MinInt32, math.MinInt32}
)

// SQLSTATEs.
const (
	invalidFormat    = "22007"
	fieldOverflow    = "22008"
	invalidOffset    = "22009"
	intervalOverflow = "22015"
)

var (
	errDateRange     = &fault.Error{Code: fieldOverflow, Message: "date out of range"}
	errTimeRange     = &fault.Error{Code: fieldOverflow, Message: "time out of range"}
	errStampRange    = &fault.Error{Code: fieldOverflow, Message: "timestamp out of range"}
	errIntervalRange = &fault.Error{Code: fieldOverflow, Message: "interval out of range"}
	errDateAsStamp   = &fault.Error{Code: fieldOverflow, Message: "date out of range for timestamp"}
)

// IsFinite reports whether d is neither infinity nor -infinity.
func (d Date) IsFinite() bool { return d != earliestDate && d != latestDate }

// IsFinite reports whether t is neither infinity nor -infinity.
func (t Timestamp) IsFinite() bool { return finite(t) }

// IsFinite reports whether t is neither infinity nor -infinity.
func (t TimestampTZ) IsFinite() bool { return finite(t) }

// IsFinite reports whether v is neither infinity nor -infinity.
func (v Interval) IsFinite() bool { return v != longest && v != shortest }

func finite[T stamp](t T) bool { return t != earliest && t != latest }

func validDay(days int) bool { return days >= firstDay && days < endDay }

func validStamp(micros int64) bool { return micros >= firstStamp && micros < endStamp }

func validTime(micros int64) bool { return uint64(micros) <= calendar.Day }

func checkStamp(micros int64) int64 {
	if !validStamp(micros) {
		panic(errStampRange)
	}
	return micros
}

// join returns the timestamp for a time on a day. Far from the valid range, it
// is only sure to be invalid, even after adding a zone's offset.
func join(days int, clock int64) int64 {
	const margin = 8
	if days < firstDay-margin || days >= endStampDay+margin {
		return 2 * firstStamp
	}
	return int64(days)*calendar.Day + clock
}

// infiniteStamp returns the infinity of a sign.
func infiniteStamp(sign int) int64 {
	if sign < 0 {
		return earliest
	}
	return latest
}

func infiniteDate(sign int) Date { return Date(infiniteStamp(sign) >> 32) }

func infiniteInterval(sign int) Interval {
	if sign < 0 {
		return shortest
	}
	return longest
}

// infinity returns the sign of an infinite interval, and 0 for any other.
func (v Interval) infinity() int {
	switch v {
	case longest:
		return 1
	case shortest:
		return -1
	}
	return 0
}

// span returns the length that intervals are compared by: whole days, and a remainder.
func (v Interval) span() (days int, micros int64) {
	days, micros = calendar.Split(v.Microseconds)
	return days + int(v.Days) + int(v.Months)*daysPerMonth, micros
}
