package datetime

import (
	"github.com/pgspecialize/specialize/runtime/internal/values/calendar"
	"github.com/pgspecialize/specialize/runtime/internal/values/datetext"
)

// This file reads the forms that PostgreSQL itself writes, eight bytes at a
// time. Whatever it declines, valid or not, goes to package datetext.

const (
	dateLength  = len("2000-01-01")
	clockLength = len("00:00:00")
)

// threePairs reads eight bytes such as "24-01-31" or "10:30:00".
func threePairs(s string, separator uint64) (first, second, third int, ok bool) {
	const (
		zeros      = 0x3030_00_3030_00_3030
		separators = 0x0000_01_0000_01_0000
		// Adding this sets the top bit of a digit above 9 or a separator above 0.
		excess  = 0x7676_7f_7676_7f_7676
		topBits = 0x8080_80_8080_80_8080
	)
	w := little64(s) ^ (zeros | separator*separators)
	pairs := w*10 + w>>8
	return int(byte(pairs)), int(byte(pairs >> 24)), int(byte(pairs >> 48)), (w|(w+excess))&topBits == 0
}

func pair(s string) (n int, ok bool) {
	tens, ones := s[0]-'0', s[1]-'0'
	return int(tens)*10 + int(ones), tens <= 9 && ones <= 9
}

// canonicalDay reads the yyyy-mm-dd that s, of dateLength or more, starts with.
func canonicalDay(s string) (days int, ok bool) {
	century, centuryOK := pair(s)
	year, month, day, ok := threePairs(s[2:], '-')
	year += century * 100
	if !ok || !centuryOK || year == 0 || !calendar.Valid(year, month, day) {
		return 0, false
	}
	return calendar.Days(year, month, day), true
}

// canonicalClock reads a leading hh:mm:ss, with up to six decimals.
func canonicalClock(s string) (micros int64, rest string, ok bool) {
	if len(s) < clockLength {
		return 0, "", false
	}
	hour, minute, second, ok := threePairs(s, ':')
	micros, rest = int64(hour*3600+minute*60+second)*calendar.Second, s[clockLength:]
	if len(rest) > 1 && rest[0] == '.' {
		fraction, n := int64(0), 1
		for ; n < len(rest) && n <= maxPrecision && rest[n]-'0' <= 9; n++ {
			fraction = fraction*10 + int64(rest[n]-'0')
		}
		micros, rest, ok = micros+fraction*precisionStep[n-1], rest[n:], ok && n > 1
	}
	return micros, rest, ok && hour < 24 && minute < 60 && second < 60
}

// canonicalStamp reads a leading date and time.
func canonicalStamp(s string) (micros int64, rest string, ok bool) {
	if len(s) <= dateLength || s[dateLength] != ' ' && s[dateLength] != 'T' {
		return 0, "", false
	}
	days, dayOK := canonicalDay(s)
	clock, rest, ok := canonicalClock(s[dateLength+1:])
	return int64(days)*calendar.Day + clock, rest, ok && dayOK
}

// canonicalOffset reads Z, +hh or +hh:mm, as seconds east.
func canonicalOffset(s string) (offset int32, ok bool) {
	minutes, minutesOK := 0, true
	switch {
	case len(s) == len("+hh"):
	case len(s) == len("+hh:mm") && s[3] == ':':
		minutes, minutesOK = pair(s[4:])
	default:
		return 0, s == "Z"
	}
	hours, ok := pair(s[1:])
	offset, ok = int32(hours*3600+minutes*60), ok && minutesOK && hours <= datetext.MaxOffsetHours && minutes < 60
	if s[0] == '-' {
		return -offset, ok
	}
	return offset, ok && s[0] == '+'
}
