package datetime

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/calendar"
	"github.com/pgspecialize/specialize/runtime/internal/values/datetext"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// Now is the start of the run.
func Now(env *eval.Env) TimestampTZ { return TimestampTZ(env.Now.UnixMicro() + unixStamp) }

// IsFinite is isfinite.
func IsFinite[T interface{ IsFinite() bool }](v T) bool { return v.IsFinite() }

// MakeDate is make_date. A negative year is BC.
func MakeDate(year, month, day int32) Date {
	return Date(makeDay(year, month, day, astronomical(year), firstDay, endDay))
}

func astronomical(year int32) int32 {
	if year < 0 && year != math.MinInt32 {
		return year + 1
	}
	return year
}

// makeDay numbers a date from first up to end. Its messages give shownYear.
func makeDay(year, month, day, shownYear int32, first, end int) int {
	y := int(astronomical(year))
	if year == 0 || year == math.MinInt32 || !calendar.Valid(y, int(month), int(day)) {
		panic(fault.Newf(fieldOverflow, "date field value out of range: %s", dayText(shownYear, month, day)))
	}
	days := calendar.Days(y, int(month), int(day))
	if days < first || days >= end {
		panic(fault.Newf(fieldOverflow, "date out of range: %s", dayText(shownYear, month, day)))
	}
	return days
}

func dayText(year, month, day int32) string { return fmt.Sprintf("%d-%02d-%02d", year, month, day) }

// floatText is C's %g, as the server's messages use it.
func floatText(f float64, width int) string {
	return strings.NewReplacer("+Inf", "Infinity", "-Inf", "-Infinity").Replace(fmt.Sprintf("%0*.6g", width, f))
}

func clockText(hour, minute int32, seconds float64) string {
	return fmt.Sprintf("%d:%02d:%s", hour, minute, floatText(seconds, 2))
}

// MakeTime is make_time.
func MakeTime(hour, minute int32, seconds float64) Time {
	micros := math.RoundToEven(seconds * calendar.Second)
	if !(micros >= 0 && micros <= calendar.Minute && calendar.ValidClock(int64(hour), int64(minute), int64(micros))) {
		panic(fault.Newf(fieldOverflow, "time field value out of range: %s", clockText(hour, minute, seconds)))
	}
	return Time(int64(hour)*calendar.Hour + int64(minute)*calendar.Minute + int64(micros))
}

// MakeTimestamp is make_timestamp.
func MakeTimestamp(year, month, day, hour, minute int32, seconds float64) Timestamp {
	// The server's check of the date alone goes by whole months.
	days := makeDay(year, month, day, year, calendar.Days(-4713, 11, 1), calendar.Days(5874898, 6, 1))
	micros := join(days, int64(MakeTime(hour, minute, seconds)))
	if !validStamp(micros) {
		panic(fault.Newf(fieldOverflow, "timestamp out of range: %s %s", dayText(year, month, day), clockText(hour, minute, seconds)))
	}
	return Timestamp(micros)
}

// MakeTimestampTZ is make_timestamptz.
func MakeTimestampTZ(env *eval.Env, year, month, day, hour, minute int32, seconds float64) TimestampTZ {
	return TimestampToTZ(env, MakeTimestamp(year, month, day, hour, minute, seconds))
}

// MakeTimestampInZone is make_timestamptz with a zone. Here, unlike in AT TIME
// ZONE, a bare offset counts east.
func MakeTimestampInZone(year, month, day, hour, minute int32, seconds float64, z Zone) TimestampTZ {
	t := MakeTimestamp(year, month, day, hour, minute, seconds)
	if strings.IndexAny(z.name, "0123456789") == 0 {
		panic(fault.Newf(fault.InvalidParameter, `invalid input syntax for type numeric time zone: "%s"`, z.name))
	}
	switch offset, err := datetext.ReadOffset(z.name); {
	case err == nil:
		return TimestampAtOffset(Interval{Microseconds: int64(offset) * calendar.Second}, t)
	case errors.Is(err, datetext.ErrOffset):
		panic(fault.Newf(fault.InvalidParameter, `numeric time zone "%s" out of range`, z.name))
	}
	return TimestampAtZone(z, t)
}

// MakeInterval is make_interval.
func MakeInterval(years, months, weeks, days, hours, minutes int32, seconds float64) Interval {
	var sums calendar.Checked
	allMonths := sums.Narrow(int64(sums.Narrow(int64(years)*12)) + int64(months))
	allDays := sums.Narrow(int64(sums.Narrow(int64(weeks)*7)) + int64(days))
	micros := math.RoundToEven(seconds * calendar.Second)
	if math.IsInf(micros, 0) && !math.IsInf(seconds, 0) && !sums.Overflowed {
		panic(fault.Newf(fault.OutOfRange, "value out of range: overflow"))
	}
	return narrow(&sums, int64(allMonths), int64(allDays),
		sums.Add(int64(hours)*calendar.Hour+int64(minutes)*calendar.Minute, sums.Truncate(micros)))
}

// FromUnixSeconds is to_timestamp(float8).
func FromUnixSeconds(seconds float64) TimestampTZ {
	switch {
	case math.IsNaN(seconds):
		panic(fault.Newf(fieldOverflow, "timestamp cannot be NaN"))
	case math.IsInf(seconds, 1):
		return latest
	case math.IsInf(seconds, -1):
		return earliest
	}
	micros := math.RoundToEven((seconds + unixStamp/calendar.Second) * calendar.Second)
	if micros < firstStamp || micros >= endStamp {
		panic(fault.Newf(fieldOverflow, `timestamp out of range: "%s"`, floatText(seconds, 0)))
	}
	return TimestampTZ(micros)
}
