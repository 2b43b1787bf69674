package datetext

import (
	"cmp"
	"math"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/values/calendar"
)

// MaxOffsetHours bounds the offset that a value may be written with.
const MaxOffsetHours = 15

// reading is a time as written, before its hours are checked.
type reading struct{ hour, minute, micros int64 }

func fractionMicros(fraction float64) int64 {
	return int64(math.RoundToEven(fraction * calendar.Second))
}

// readClock reads h:m, h:m:s.f or m:s.f. With minutesFirst, h:m is m:s.
func readClock(text string, minutesFirst bool) (reading, error) {
	whole, fraction, err := cutFraction(text)
	if err != nil {
		return reading{}, err
	}
	hours, rest, _ := strings.Cut(whole, ":")
	minutes, seconds, hasSeconds := strings.Cut(rest, ":")
	switch {
	case hasSeconds:
	case minutesFirst || whole != text:
		hours, minutes, seconds = "0", hours, minutes
	default:
		seconds = "0"
	}
	h, hourErr := natural(hours, 64)
	m, minuteErr := natural(minutes, 32)
	s, secondErr := natural(seconds, 32)
	err = cmp.Or(hourErr, minuteErr, secondErr)
	if err == nil && (m > 59 || s > 60) {
		err = ErrRange
	}
	return reading{h, m, s*calendar.Second + fractionMicros(fraction)}, err
}

// readCompactClock reads hhmm or hhmmss.f.
func readCompactClock(text string) (reading, error) {
	whole, fraction, err := cutFraction(text)
	if err != nil || len(whole) != 4 && len(whole) != 6 {
		return reading{}, ErrSyntax
	}
	n, err := natural(whole, 32)
	if len(whole) == 4 {
		n *= 100
	}
	if n/100%100 > 59 || n%100 > 60 {
		err = ErrRange
	}
	return reading{n / 10000, n / 100 % 100, n%100*calendar.Second + fractionMicros(fraction)}, err
}

// ReadOffset reads a sign and h, hhmm, h:m or h:m:s, as seconds east.
func ReadOffset(text string) (int32, error) {
	if sign := at(text, 0); sign != '+' && sign != '-' {
		return 0, ErrSyntax
	}
	var fields [3]int64
	count := 0
	for field := range strings.SplitSeq(text[1:], ":") {
		if count == len(fields) || !allDigits(field) {
			return 0, ErrSyntax
		}
		n, err := natural(field, 32)
		if err != nil {
			return 0, ErrOffset
		}
		fields[count] = n
		count++
	}
	if count == 1 && len(text) > len("+hh") {
		fields[0], fields[1] = fields[0]/100, fields[0]%100
	}
	if fields[0] > MaxOffsetHours || fields[1] > 59 || fields[2] > 59 {
		return 0, ErrOffset
	}
	offset := int32(fields[0]*3600 + fields[1]*60 + fields[2])
	if text[0] == '-' {
		return -offset, nil
	}
	return offset, nil
}
