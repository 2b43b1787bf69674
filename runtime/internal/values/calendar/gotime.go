package calendar

import (
	"math"
	"time"
)

// DayOf returns the date that t shows. Beyond PostgreSQL's dates it returns an
// extreme, which stands for an infinity.
func DayOf(t time.Time) int32 {
	_, offset := t.Zone()
	switch day := FloorDiv(t.Unix()+int64(offset), DaySeconds) + UnixDay; {
	case day < JulianDay:
		return math.MinInt32
	case day >= EndDay:
		return math.MaxInt32
	default:
		return int32(day)
	}
}

// ClockOf returns the time of day that t shows, cut to microseconds.
func ClockOf(t time.Time) int64 {
	hour, minute, second := t.Clock()
	return int64(hour)*Hour + int64(minute)*Minute + int64(second)*Second + int64(t.Nanosecond()/1000)
}

// StampOf is DayOf for the date and time, in microseconds.
func StampOf(t time.Time) int64 {
	switch day := DayOf(t); {
	case day < JulianDay:
		return math.MinInt64
	case day >= EndStampDay:
		return math.MaxInt64
	default:
		return int64(day)*Day + ClockOf(t)
	}
}
