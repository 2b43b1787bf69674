package datepattern

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/calendar"
	"github.com/pgspecialize/specialize/runtime/internal/values/zone"
)

const (
	fieldOverflow = "22008"
	whitespace    = " \t\n\v\f\r"
)

// convention is a way to name a day. The keywords of two cannot be mixed.
type convention uint8

const (
	gregorian convention = 1 << iota
	isoWeeks
)

// found is what a text has given. Zero stands for a field that it has not.
type found struct {
	values     [fieldCount]int
	millis     int
	convention convention
	twelve     bool // the hour is on the 12-hour clock
	yearDigits int
	precision  int
	zoneSign   int
	zone       *zone.Zone
}

type reader struct {
	found
	text, rest string
	session    *zone.Zone
	strict     bool // FX: spaces and separators are not skipped freely
	spareGaps  int  // spaces skipped beyond those in the template, which its letters may stand for
}

// Read returns the moment in text, or raises an error. Fields that text lacks
// are at their lowest, and text beyond the template is ignored.
func (t Template) Read(session *zone.Zone, text string) Moment {
	r := reader{text: text, rest: text, session: session}
	for i := 0; i < len(t) && r.rest != ""; i++ {
		s := &t[i]
		if !r.strict && s.field != exact && (i == 0 || s.field != literal) {
			r.spareGaps += r.skipSpace()
		}
		if s.field == literal {
			r.skipLiteral(s)
			continue
		}
		r.convention |= s.convention()
		if r.convention == gregorian|isoWeeks {
			panic(fault.Newf(invalidFormat, "invalid combination of date conventions"))
		}
		r.field(s, s.unpadded || s.ordinal != "" || i+1 == len(t) || !t[i+1].numeric())
		if !r.strict {
			r.spareGaps = r.skipSpace()
		}
	}
	return r.moment(text)
}

func isDigit(c byte) bool  { return c-'0' <= 9 }
func isLetter(c byte) bool { return c|0x20-'a' <= 'z'-'a' }

// isGap reports whether c is a space or ASCII punctuation.
func isGap(c byte) bool {
	return strings.IndexByte(whitespace, c) >= 0 || c > ' ' && c < 0x7f && !isDigit(c) && !isLetter(c)
}

// fields is a set.
type fields uint64

func (set fields) has(f field) bool { return set>>f&1 != 0 }

const (
	wordFields fields = 1<<monthName | 1<<monthAbbreviation | 1<<romanMonth | 1<<weekdayName | 1<<weekdayAbbreviation |
		1<<era | 1<<dottedEra | 1<<meridiem | 1<<dottedMeridiem | 1<<zoneName | 1<<zoneHour | 1<<zoneOffset | 1<<exact
	isoFields       fields = 1<<isoYear | 1<<isoWeek | 1<<isoYearDay | 1<<isoWeekday
	gregorianFields fields = 1<<year | 1<<commaYear | 1<<month | 1<<monthName | 1<<monthAbbreviation | 1<<romanMonth |
		1<<day | 1<<yearDay | 1<<weekday | 1<<yearWeek | 1<<monthWeek
)

func (s *step) convention() convention {
	return choose(isoFields.has(s.field), isoWeeks, choose(gregorianFields.has(s.field), gregorian, 0))
}

// numeric reports whether a step starts with a digit, so that the number before it has a fixed width.
func (s *step) numeric() bool {
	if s.field == literal {
		return isDigit(s.name[0])
	}
	return !wordFields.has(s.field)
}

func (r *reader) skipSpace() int {
	before := len(r.rest)
	r.rest = strings.TrimLeft(r.rest, whitespace)
	return before - len(r.rest)
}

func (r *reader) skipCharacter() {
	_, size := utf8.DecodeRuneInString(r.rest)
	r.rest = r.rest[size:]
}

func (r *reader) skipLiteral(s *step) {
	switch gap := !s.quoted && isGap(s.name[0]); {
	case r.strict:
		r.skipCharacter()
	case gap && r.rest != "" && isGap(r.rest[0]):
		r.rest = r.rest[1:]
	case gap || r.spareGaps > 0:
		r.spareGaps--
	default:
		r.skipCharacter()
	}
}

// set gives a value to a field, which may be given again if that agrees.
func set(target *int, s *step, value int) {
	if *target != 0 && *target != value {
		panic(fault.Newf(invalidFormat, `conflicting values for "%s" field in formatting string`, s.name))
	}
	*target = value
}

func (r *reader) field(s *step, anyWidth bool) {
	v := &r.values
	switch s.field {
	case exact:
		r.strict = true
	case monthName, monthAbbreviation:
		set(&v[month], s, r.word(s, calendar.MonthNames[:], choose(s.field == monthName, len("September"), len("Sep")))+1)
	case romanMonth:
		set(&v[month], s, 12-r.word(s, romanMonthsLastFirst, len("VIII")))
	case weekdayName, weekdayAbbreviation:
		set(&v[weekday], s, r.word(s, calendar.WeekdayNames[:], choose(s.field == weekdayName, len("Wednesday"), len("Wed"))))
		v[weekday]++
	case era, dottedEra:
		set(&v[era], s, r.word(s, choose(s.field == era, []string{"AD", "BC"}, []string{"A.D.", "B.C."}), len("A.D.")))
	case meridiem, dottedMeridiem:
		set(&v[meridiem], s, r.word(s, choose(s.field == meridiem, []string{"AM", "PM"}, []string{"A.M.", "P.M."}), len("A.M.")))
		r.twelve = true
	case zoneName, zoneOffset, zoneHour, zoneMinute:
		r.zoneField(s, anyWidth)
	default:
		r.numberField(s, anyWidth)
		if s.ordinal != "" {
			r.skipCharacter()
			r.skipCharacter()
		}
	}
}

// romanMonthsLastFirst has each numeral before those that it starts with.
var romanMonthsLastFirst = []string{"XII", "XI", "X", "IX", "VIII", "VII", "VI", "V", "IV", "III", "II", "I"}

func (r *reader) numberField(s *step, anyWidth bool) {
	v, width := &r.values, max(s.width, 1)
	switch s.field {
	case hour12, hour24:
		r.number(&v[hour24], s, width, anyWidth)
		r.twelve = r.twelve || s.field == hour12
	case fraction:
		target, digits := &v[fraction], 6
		if initial := s.name[0] | 0x20; initial == 'm' {
			target, digits = &r.millis, 3
		} else if initial == 'f' {
			r.precision = width
		}
		length := r.number(target, s, width, anyWidth)
		*target *= powersOfTen[max(digits-length, 0)]
	case year, isoYear:
		if length := r.number(&v[year], s, width, anyWidth); width < 4 && length < 4 {
			v[year] = yearNear2020(v[year])
		}
		r.yearDigits = width
	case commaYear:
		r.commaYear(s)
	case isoWeekday:
		r.number(&v[weekday], s, width, anyWidth)
		v[weekday] = choose(v[weekday] >= 7, 1, v[weekday]+1)
	case isoWeek:
		r.number(&v[yearWeek], s, width, anyWidth)
	case isoYearDay:
		r.number(&v[yearDay], s, width, anyWidth)
	case quarter:
		r.number(new(int), s, width, anyWidth)
	case daySecond:
		r.number(&v[daySecond], s, len(s.name), anyWidth)
	default:
		r.number(&v[s.field], s, width, anyWidth)
	}
}

func yearNear2020(n int) int {
	if n < 70 || n >= 100 && n < 520 {
		return 2000 + n
	}
	return n + choose(n < 100, 1900, 1000)
}

func (r *reader) commaYear(s *step) {
	thousands, rest := cutInteger(r.rest, len(r.rest))
	rest, hasComma := strings.CutPrefix(rest, ",")
	units, rest := cutInteger(strings.TrimLeft(rest, whitespace), len("999"))
	if thousands == "" || !hasComma || units == "" {
		panic(invalidValue(r.rest, s))
	}
	set(&r.values[year], s, parse(strconv.Itoa(parse(thousands, s)*1000+parse(units, s)), s))
	r.rest, r.yearDigits = rest, 4
}

func (r *reader) zoneField(s *step, anyWidth bool) {
	if s.field == zoneMinute {
		r.zoneSign = choose(r.zoneSign == 0, 1, r.zoneSign)
		r.number(&r.values[zoneMinute], s, 2, anyWidth)
		return
	}
	if s.field == zoneName && r.abbreviation(s) {
		return
	}
	// A minus sign may have been taken for a separator.
	negative := r.spareGaps > 0 && r.text[len(r.text)-len(r.rest)-1] == '-'
	if r.rest != "" && strings.IndexByte("+- ", r.rest[0]) >= 0 {
		negative, r.rest = r.rest[0] == '-', r.rest[1:]
	}
	r.zoneSign = choose(negative, -1, 1)
	r.number(&r.values[zoneHour], s, 2, anyWidth)
	if rest, ok := strings.CutPrefix(r.rest, ":"); ok && s.field != zoneHour {
		r.rest = rest
		r.number(&r.values[zoneMinute], s, 2, anyWidth)
	}
}

// abbreviation reads the longest that comes next, and reports false if no letter does.
func (r *reader) abbreviation(s *step) bool {
	const longest = 10
	letters := 0
	for letters < min(len(r.rest), longest) && isLetter(r.rest[letters]) {
		letters++
	}
	for n := letters; n > 0; n-- {
		if z := zone.Abbreviated(r.session, r.rest[:n]); z != nil {
			r.zone, r.zoneSign, r.rest = z, 0, r.rest[n:]
			return true
		}
	}
	if letters > 0 {
		panic(invalidValue(r.rest, s))
	}
	return false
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

// cutInteger removes a sign and digits, up to a width in all, from the start of text.
func cutInteger(text string, width int) (integer, rest string) {
	end, limit := 0, min(width, len(text))
	if limit > 1 && (text[0] == '-' || text[0] == '+') && isDigit(text[1]) {
		end++
	}
	for end < limit && isDigit(text[end]) {
		end++
	}
	return text[:end], text[end:]
}

func parse(integer string, s *step) int {
	value, err := strconv.ParseInt(integer, 10, 32)
	if err != nil {
		panic(fault.Newf(fieldOverflow, `value for "%s" in source string is out of range`, s.name))
	}
	return int(value)
}

// number reads an integer into target, and returns its length with that of any spaces before it.
func (r *reader) number(target *int, s *step, width int, anyWidth bool) (length int) {
	spaces := r.skipSpace()
	head := r.rest[:min(len(r.rest), width)]
	if !anyWidth && len(head) < width {
		panic(fault.Newf(invalidFormat, `source string too short for "%s" formatting field`, s.name))
	}
	integer, rest := cutInteger(r.rest, choose(anyWidth, len(r.rest), width))
	switch {
	case integer == "" && !anyWidth && spaces > 0: // the server takes the spaces for zero
		integer = "0"
	case integer == "" || !anyWidth && len(integer) < width:
		panic(invalidValue(head, s))
	}
	set(target, s, parse(integer, s))
	length, r.rest = spaces+len(r.rest)-len(rest), rest
	return length
}
