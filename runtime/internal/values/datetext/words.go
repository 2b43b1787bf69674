package datetext

import (
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/values/calendar"
)

// Unit is a length of time, or another field that can be extracted.
type Unit uint8

// The units. Those from Microsecond to Millennium are lengths, in order.
const (
	NoUnit Unit = iota
	Microsecond
	Millisecond
	Second
	Minute
	Hour
	Day
	Week
	Month
	Quarter
	Year
	Decade
	Century
	Millennium
	Timezone
	TimezoneHour
	TimezoneMinute
	Epoch
	Weekday
	ISOWeekday
	YearDay
	ISOYear
	Julian
	Reserved // a word such as "today", which extract knows but cannot use
)

// significantLetters is how much of a unit's name PostgreSQL looks at.
const significantLetters = 10

// UnitNamed looks up a lower-case unit of intervals or of date_trunc.
func UnitNamed(name string) Unit {
	switch name[:min(len(name), significantLetters)] {
	case "us", "usec", "usecs", "usecond", "useconds", "microsecon":
		return Microsecond
	case "ms", "msec", "msecs", "msecond", "mseconds", "millisecon":
		return Millisecond
	case "s", "sec", "secs", "second", "seconds":
		return Second
	case "m", "min", "mins", "minute", "minutes":
		return Minute
	case "h", "hr", "hrs", "hour", "hours":
		return Hour
	case "d", "day", "days":
		return Day
	case "w", "week", "weeks":
		return Week
	case "mon", "mons", "month", "months":
		return Month
	case "qtr", "quarter":
		return Quarter
	case "y", "yr", "yrs", "year", "years":
		return Year
	case "dec", "decs", "decade", "decades":
		return Decade
	case "c", "cent", "century", "centuries":
		return Century
	case "mil", "mils", "millennia", "millennium":
		return Millennium
	case "timezone":
		return Timezone
	case "timezone_h":
		return TimezoneHour
	case "timezone_m":
		return TimezoneMinute
	}
	return NoUnit
}

// FieldNamed looks up a lower-case field of extract.
func FieldNamed(name string) Unit {
	switch name {
	case "epoch":
		return Epoch
	case "dow":
		return Weekday
	case "isodow":
		return ISOWeekday
	case "doy":
		return YearDay
	case "isoyear":
		return ISOYear
	case "j", "jd", "julian":
		return Julian
	case "mm":
		return Minute
	case "now", "today", "tomorrow", "yesterday", "allballs", "infinity", "+infinity", "-infinity":
		return Reserved
	}
	return UnitNamed(name)
}

// monthNamed returns 1 for January, and 0 for a word that is no month.
func monthNamed(name string) int {
	if name == "sept" {
		return 9
	}
	return position(calendar.MonthNames[:], name)
}

func isWeekday(name string) bool {
	switch name {
	case "tues", "weds", "thur", "thurs":
		return true
	}
	return position(calendar.WeekdayNames[:], name) > 0
}

// position finds a name or its first three letters, counting from 1.
func position(names []string, name string) int {
	for i, full := range names {
		if strings.EqualFold(name, full) || strings.EqualFold(name, full[:3]) {
			return i + 1
		}
	}
	return 0
}

// isKeyword reports whether a digit after the word starts a new token, as in
// "1h30m", and does not make it a zone such as "utc3".
func isKeyword(name string) bool {
	switch name {
	case "ad", "am", "at", "bc", "d", "dst", "h", "m", "mm", "on", "pm", "s", "t", "y":
		return true
	}
	return FieldNamed(name) >= Epoch || monthNamed(name) > 0 || isWeekday(name)
}
