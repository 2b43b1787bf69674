package datepattern

import (
	"strconv"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/calendar"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
)

const invalidFormat = "22007"

// Value is a timestamp or an interval, taken apart.
type Value struct {
	IsInterval       bool
	Days             int // the number of a timestamp's date
	Year, Month, Day int
	Clock            int64
	Offset           int32
	ZoneName         string
}

var romanMonths = [...]string{"I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII"}

// Append formats v. It raises an error for a field that an interval lacks.
func (t Template) Append(dst []byte, v *Value) []byte {
	for i := range t {
		s := &t[i]
		switch {
		case s.field == literal:
			dst = append(dst, s.name...)
		case v.IsInterval && s.field < hour24:
			panic(fault.Newf(invalidFormat, "invalid format specification for an interval value"))
		case v.IsInterval && s.field >= isoYear:
			panic(unsupported(s.name, "to_char of an interval"))
		default:
			dst = s.append(dst, v)
		}
	}
	return dst
}

func (s *step) append(dst []byte, v *Value) []byte {
	switch s.field {
	case exact:
		return dst
	case monthName:
		return s.appendWord(dst, calendar.MonthNames[v.Month-1])
	case monthAbbreviation:
		return s.appendWord(dst, calendar.MonthNames[v.Month-1][:3])
	case romanMonth:
		if v.Month == 0 && v.Year == 0 {
			return dst
		}
		// An interval's months count back from the year's end if negative, and a whole year is XII or I.
		return s.appendWord(dst, romanMonths[choose(v.Month > 0, v.Month-1, choose(v.Month < 0, 12+v.Month, choose(v.Year > 0, 11, 0)))])
	case weekdayName:
		return s.appendWord(dst, calendar.WeekdayNames[calendar.Weekday(v.Days)])
	case weekdayAbbreviation:
		return s.appendWord(dst, calendar.WeekdayNames[calendar.Weekday(v.Days)][:3])
	case era:
		return s.appendWord(dst, choose(v.Year <= 0, "BC", "AD"))
	case dottedEra:
		return s.appendWord(dst, choose(v.Year <= 0, "B.C.", "A.D."))
	case meridiem:
		return s.appendWord(dst, choose(v.Clock%calendar.Day >= 12*calendar.Hour, "PM", "AM"))
	case dottedMeridiem:
		return s.appendWord(dst, choose(v.Clock%calendar.Day >= 12*calendar.Hour, "P.M.", "A.M."))
	case zoneName:
		return s.appendWord(dst, v.ZoneName)
	case zoneHour, zoneMinute, zoneOffset:
		return s.appendOffset(dst, int(v.Offset))
	case quarter:
		if v.Month == 0 {
			return dst
		}
	}
	start := len(dst)
	return s.appendOrdinal(s.appendNumber(dst, v), start)
}

func choose[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

// appendWord writes a word in the keyword's case.
func (s *step) appendWord(dst []byte, word string) []byte {
	lower, upper := s.name[0] >= 'a', s.name[1] < 'a'
	for _, c := range []byte(word) {
		switch {
		case lower && c >= 'A' && c <= 'Z':
			c += 'a' - 'A'
		case upper && !lower && c >= 'a' && c <= 'z':
			c -= 'a' - 'A'
		}
		dst = append(dst, c)
	}
	for n := len(word); n < s.padding(); n++ {
		dst = append(dst, ' ')
	}
	return dst
}

func (s *step) padding() int { return choose(s.unpadded || s.localized, 0, s.width) }

func (s *step) appendOffset(dst []byte, offset int) []byte {
	hours, minutes := max(offset, -offset)/3600, max(offset, -offset)/60%60
	if s.field == zoneMinute {
		return appendPadded(dst, minutes, 2)
	}
	dst = append(dst, choose[byte](offset < 0, '-', '+'))
	if s.field == zoneHour {
		return appendPadded(dst, hours, 2)
	}
	dst = appendPadded(dst, hours, s.padding())
	if offset%3600 != 0 {
		return appendPadded(append(dst, ':'), minutes, 2)
	}
	return dst
}

// appendPadded pads with zeros to a width that includes any sign.
func appendPadded(dst []byte, n, width int) []byte {
	if n < 0 {
		dst, n, width = append(dst, '-'), -n, width-1
	}
	for ; width > 1 && n < powersOfTen[width-1]; width-- {
		dst = append(dst, '0')
	}
	return strconv.AppendInt(dst, int64(n), 10)
}

var powersOfTen = [...]int{1, 10, 100, 1e3, 1e4, 1e5, 1e6}

// appendSigned leaves room for a sign if the field that n comes from is negative.
func (s *step) appendSigned(dst []byte, n, source int) []byte {
	return appendPadded(dst, n, s.padding()+choose(source < 0 && s.padding() > 1, 1, 0))
}

func (s *step) appendNumber(dst []byte, v *Value) []byte {
	var n int
	switch s.field {
	case hour12:
		hour := int(v.Clock / calendar.Hour)
		return s.appendSigned(dst, choose(hour%12 == 0, 12, hour%12), hour)
	case fraction:
		return appendPadded(dst, int(v.Clock%calendar.Second)/powersOfTen[6-s.width], s.width)
	case year, isoYear:
		n = v.year(s.field)
		return s.appendSigned(dst, choose(s.width < 4, n%powersOfTen[s.width], n), n)
	case commaYear:
		n = v.year(year)
		return appendPadded(append(appendPadded(dst, n/1000, 0), ','), n%1000, 3)
	case hour24:
		n = int(v.Clock / calendar.Hour)
	case minute:
		n = int(v.Clock / calendar.Minute % 60)
	case second:
		n = int(v.Clock / calendar.Second % 60)
	case daySecond:
		n = int(v.Clock / calendar.Second)
	case month:
		n = v.Month
	case century:
		n = choose(v.IsInterval, v.Year/100, calendar.Era(v.Year, 100))
	default:
		return appendPadded(dst, v.dayNumber(s.field), s.padding())
	}
	return s.appendSigned(dst, n, n)
}

func (v *Value) year(f field) int {
	n := v.Year
	if f == isoYear {
		n, _ = calendar.ISOWeek(v.Days)
	}
	if !v.IsInterval {
		n, _ = calendar.YearOfEra(n)
	}
	return n
}

func (v *Value) dayNumber(f field) int {
	switch f {
	case day:
		return v.Day
	case quarter:
		return (v.Month-1)/3 + 1
	case monthWeek:
		return (v.Day-1)/7 + 1
	case yearWeek:
		return (v.dayNumber(yearDay)-1)/7 + 1
	case yearDay:
		return choose(v.IsInterval, int(int32((v.Year*12+v.Month)*30+v.Day)), calendar.YearDay(v.Days))
	case weekday:
		return calendar.Weekday(v.Days) + 1
	case isoWeekday:
		return calendar.ISOWeekday(v.Days)
	case isoWeek:
		_, week := calendar.ISOWeek(v.Days)
		return week
	case isoYearDay:
		return (v.dayNumber(isoWeek)-1)*7 + calendar.ISOWeekday(v.Days)
	}
	return v.Days - calendar.JulianDay
}

// appendOrdinal adds any suffix to the number at dst[start:].
func (s *step) appendOrdinal(dst []byte, start int) []byte {
	if s.ordinal == "" {
		return dst
	}
	return chars.AppendOrdinal(dst, dst[start:], s.ordinal == "TH")
}
