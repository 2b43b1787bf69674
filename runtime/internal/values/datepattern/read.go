package datepattern

import (
	"cmp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/calendar"
)

const (
	fieldOverflow = "22008"
	whitespace    = " \t\n\v\f\r"
)

// Layout is a compiled format of to_date or to_timestamp.
type Layout []step

// CompileLayout reads a format for input, which has fewer fields than output, each given once.
func CompileLayout(format string) Layout {
	t := Compile(format)
	var seen [literal]bool
	for _, s := range t {
		if s.field == literal {
			continue
		}
		slot, ok := s.slot()
		if !ok || s.ordinal != "" {
			panic(unsupported(s.name+s.ordinal, "to_date and to_timestamp"))
		}
		if seen[slot] {
			panic(unsupported(s.name, "to_date and to_timestamp, after another for the same field"))
		}
		seen[slot] = true
	}
	return Layout(t)
}

// slot returns the field that a step sets, if it can be read.
func (s *step) slot() (field, bool) {
	switch s.field {
	case monthName, monthAbbreviation:
		return month, true
	case hour12:
		return hour24, true
	case year:
		return year, s.width == 2 || s.width == 4
	case fraction:
		return fraction, s.name[0]|0x20 != 'f'
	case month, day, hour24, minute, second, meridiem:
		return s.field, true
	}
	return 0, false
}

type reader struct {
	rest      string
	values    [literal]int
	twelve    bool // the hour is on the 12-hour clock
	spareGaps int  // spaces skipped beyond those in the layout, which its letters may stand for
}

// Read returns the day and the time in text, or raises an error. Fields that
// text lacks are at their lowest, and text beyond the layout is ignored.
func (l Layout) Read(text string) (days int, clock int64) {
	r := reader{rest: text}
	for i := 0; i < len(l) && r.rest != ""; i++ {
		s := &l[i]
		if i == 0 || s.field != literal {
			r.spareGaps += r.skipSpace()
		}
		if s.field == literal {
			r.skipLiteral(s)
			continue
		}
		slot, _ := s.slot()
		r.values[slot] = r.field(s, s.unpadded || i+1 == len(l) || !l[i+1].numeric())
		r.spareGaps = r.skipSpace()
	}
	return r.finish(text)
}

func isDigit(c byte) bool { return c-'0' <= 9 }

// isGap reports whether c is a space or ASCII punctuation.
func isGap(c byte) bool {
	return strings.IndexByte(whitespace, c) >= 0 || c > ' ' && c < 0x7f && !isDigit(c) && c|0x20-'a' > 'z'-'a'
}

// numeric reports whether a step starts with a digit, so that the number before it has a fixed width.
func (s *step) numeric() bool {
	if s.field == literal {
		return isDigit(s.name[0])
	}
	return s.field != monthName && s.field != monthAbbreviation && s.field != meridiem
}

func (r *reader) skipSpace() int {
	before := len(r.rest)
	r.rest = strings.TrimLeft(r.rest, whitespace)
	return before - len(r.rest)
}

func (r *reader) skipLiteral(s *step) {
	switch gap := !s.quoted && isGap(s.name[0]); {
	case gap && r.rest != "" && isGap(r.rest[0]):
		r.rest = r.rest[1:]
	case gap || r.spareGaps > 0:
		r.spareGaps--
	default:
		_, size := utf8.DecodeRuneInString(r.rest)
		r.rest = r.rest[size:]
	}
}

func (r *reader) field(s *step, anyWidth bool) int {
	switch s.field {
	case monthName:
		return r.word(s, calendar.MonthNames[:], len("September")) + 1
	case monthAbbreviation:
		return r.word(s, calendar.MonthNames[:], len("Sep")) + 1
	case meridiem:
		r.twelve = true
		return r.word(s, []string{"AM", "PM"}, len("AM"))
	}
	n, length := r.number(s, anyWidth)
	switch {
	case s.field == hour12:
		r.twelve = true
	case s.field == fraction:
		return n * powersOfTen[6-min(length, s.width)]
	case s.field == year && s.width == 2 && length < 4: // the year nearest to 2020
		if n < 70 {
			return 2000 + n
		}
		if n < 100 {
			return 1900 + n
		}
		return 1520 + (n+480)%1000
	}
	return n
}

func invalidValue(value string, s *step) *fault.Error {
	return fault.Newf(invalidFormat, `invalid value "%s" for "%s"`, strings.ToValidUTF8(value, ""), s.name)
}

// word returns the position of the word, cut to a length, that comes next.
func (r *reader) word(s *step, words []string, length int) int {
	for i, word := range words {
		if n := min(len(word), length); len(r.rest) >= n && strings.EqualFold(r.rest[:n], word[:n]) {
			r.rest = r.rest[n:]
			return i
		}
	}
	if end := strings.IndexAny(r.rest, whitespace); end >= 0 {
		panic(invalidValue(r.rest[:end], s))
	}
	panic(invalidValue(r.rest, s))
}

func (r *reader) number(s *step, anyWidth bool) (n, length int) {
	head := r.rest[:min(len(r.rest), s.width)]
	if !anyWidth && len(head) < s.width {
		panic(fault.Newf(invalidFormat, `source string too short for "%s" formatting field`, s.name))
	}
	if len(r.rest) > 1 && (r.rest[0] == '-' || r.rest[0] == '+') && isDigit(r.rest[1]) {
		length++
	}
	for length < len(r.rest) && isDigit(r.rest[length]) && (anyWidth || length < s.width) {
		length++
	}
	if length == 0 || !anyWidth && length < s.width {
		panic(invalidValue(head, s))
	}
	value, err := strconv.ParseInt(r.rest[:length], 10, 32)
	if err != nil {
		panic(fault.Newf(fieldOverflow, `value for "%s" in source string is out of range`, s.name))
	}
	r.rest = r.rest[length:]
	return int(value), length
}

func (r *reader) finish(text string) (days int, clock int64) {
	v := &r.values
	hour := v[hour24]
	if r.twelve {
		if hour < 1 || hour > 12 {
			panic(fault.Newf(invalidFormat, `hour "%d" is invalid for the 12-hour clock`, hour))
		}
		hour = hour%12 + 12*v[meridiem]
	}
	// Without a year the server checks no month's length, and lets days run on.
	m, d := cmp.Or(v[month], 1), cmp.Or(v[day], 1)
	y := v[year]
	if y < 0 {
		y++ // -1 is 1 BC
	}
	if m > 12 || d > 31 || v[year] != 0 && !calendar.Valid(y, m, d) || min(m, d, hour, v[minute], v[second], v[fraction]) < 0 ||
		hour > 23 || v[minute] > 59 || v[second] > 59 || v[fraction] >= calendar.Second {
		panic(fault.Newf(fieldOverflow, `date/time field value out of range: "%s"`, text))
	}
	return calendar.Days(y, m, d), int64(hour*3600+v[minute]*60+v[second])*calendar.Second + int64(v[fraction])
}
