package datetime

import (
	"time"

	"github.com/pgspecialize/specialize/runtime/internal/values/calendar"
)

// Time returns the date's midnight in UTC. An infinity gives a time beyond every finite date.
func (d Date) Time() time.Time {
	return time.Unix((int64(d)-calendar.UnixDay)*calendar.DaySeconds, 0).UTC()
}

// Time returns the same date and time in UTC. An infinity gives a time beyond every finite timestamp.
func (t Timestamp) Time() time.Time {
	return time.Unix(int64(t)/calendar.Second-unixStamp/calendar.Second, int64(t)%calendar.Second*1000).UTC()
}

// Time returns the instant in UTC. An infinity gives a time beyond every finite timestamp.
func (t TimestampTZ) Time() time.Time { return Timestamp(t).Time() }

// Duration returns the time since midnight.
func (t Time) Duration() time.Duration { return time.Duration(t) * time.Microsecond }

// Duration returns the interval's length, with days of 24 hours and months of
// 30 days. It reports false if that does not fit.
func (v Interval) Duration() (time.Duration, bool) {
	var sums calendar.Checked
	days, micros := v.span()
	nanos := sums.Scale(sums.Add(sums.Scale(int64(days), calendar.Day), micros), 1000)
	if sums.Overflowed {
		return 0, false
	}
	return time.Duration(nanos), true
}
