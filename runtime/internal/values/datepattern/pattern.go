// Package datepattern compiles and applies the templates of to_char, to_date
// and to_timestamp.
package datepattern

import (
	"slices"
	"strings"
	"sync"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
)

type field uint8

// The fields. Those before hour24 mean nothing in an interval.
const (
	monthName field = iota
	monthAbbreviation
	weekdayName
	weekdayAbbreviation
	weekday
	isoWeekday
	era
	dottedEra
	zoneName
	zoneHour
	zoneMinute
	zoneOffset

	hour24
	hour12
	minute
	second
	fraction
	daySecond
	meridiem
	dottedMeridiem
	year
	commaYear
	century
	quarter
	month
	day
	yearDay
	yearWeek
	monthWeek
	literal
	exact // FX, which only matters to input
	romanMonth

	// The server gives these for an interval too, but from nonsense dates.
	isoYear
	isoWeek
	isoYearDay
	julian

	fieldCount
)

type keyword struct {
	name  string
	field field
	width int // in digits, or 0 for no padding
}

// keywords also match in lower case. Of two that start alike, the longer is first.
var keywords = [...]keyword{
	{"A.D.", dottedEra, 0}, {"B.C.", dottedEra, 0}, {"AD", era, 0}, {"BC", era, 0},
	{"A.M.", dottedMeridiem, 0}, {"P.M.", dottedMeridiem, 0}, {"AM", meridiem, 0}, {"PM", meridiem, 0},
	{"DAY", weekdayName, 9}, {"Day", weekdayName, 9}, {"DY", weekdayAbbreviation, 0}, {"Dy", weekdayAbbreviation, 0},
	{"DDD", yearDay, 3}, {"DD", day, 2}, {"D", weekday, 0},
	{"FF1", fraction, 1}, {"FF2", fraction, 2}, {"FF3", fraction, 3}, {"FF4", fraction, 4}, {"FF5", fraction, 5}, {"FF6", fraction, 6},
	{"MS", fraction, 3}, {"US", fraction, 6}, {"FX", exact, 0},
	{"HH24", hour24, 2}, {"HH12", hour12, 2}, {"HH", hour12, 2}, {"MI", minute, 2},
	{"SSSSS", daySecond, 0}, {"SSSS", daySecond, 0}, {"SS", second, 2},
	{"IDDD", isoYearDay, 3}, {"ID", isoWeekday, 0}, {"IW", isoWeek, 2},
	{"IYYY", isoYear, 4}, {"IYY", isoYear, 3}, {"IY", isoYear, 2}, {"I", isoYear, 1},
	{"MONTH", monthName, 9}, {"Month", monthName, 9}, {"MON", monthAbbreviation, 0}, {"Mon", monthAbbreviation, 0},
	{"MM", month, 2}, {"RM", romanMonth, 4}, {"Q", quarter, 0}, {"CC", century, 2}, {"J", julian, 0},
	{"TZH", zoneHour, 2}, {"TZM", zoneMinute, 2}, {"TZ", zoneName, 0}, {"OF", zoneOffset, 2},
	{"WW", yearWeek, 2}, {"W", monthWeek, 0},
	{"Y,YYY", commaYear, 0}, {"YYYY", year, 4}, {"YYY", year, 3}, {"YY", year, 2}, {"Y", year, 1},
}

// step is a keyword, or one character to copy.
type step struct {
	keyword          // its name is as it was spelled
	unpadded  bool   // FM
	localized bool   // TM, before the name of a month or a day
	ordinal   string // TH or th
	quoted    bool
}

// Template is a compiled format.
type Template []step

func unsupported(what, function string) *fault.Error {
	return fault.Newf(fault.FeatureNotSupported, `the pattern "%s" is not supported in %s`, what, function)
}

// IsLocalized reports whether t has a name that follows lc_time.
func (t Template) IsLocalized() bool {
	return slices.ContainsFunc(t, func(s step) bool { return s.localized })
}

// Compile reads a format.
func Compile(format string) Template {
	t := make(Template, 0, len(format)*2/3+1)
	for format != "" {
		prefix, rest := chars.CutKeyword(format, "FM")
		if prefix == "" {
			prefix, rest = chars.CutKeyword(format, "TM")
		}
		s, rest, ok := cutKeyword(rest)
		if !ok {
			format = chars.CutLiteral(rest, func(character string, quoted bool) {
				t = append(t, step{keyword: keyword{name: character, field: literal}, quoted: quoted})
			})
			continue
		}
		s.unpadded, s.localized = strings.EqualFold(prefix, "FM"), strings.EqualFold(prefix, "TM") && s.field <= weekdayAbbreviation
		s.ordinal, format = chars.CutKeyword(rest, "TH")
		if s.ordinal == "" {
			format = strings.TrimPrefix(format, "SP") // the server ignores it too
		}
		t = append(t, s)
	}
	return t
}

// byInitial keeps a format that is computed for each row from being tried against every keyword.
var byInitial = sync.OnceValue(func() *[256][]keyword {
	index := new([256][]keyword)
	for _, k := range &keywords {
		index[k.name[0]|0x20] = append(index[k.name[0]|0x20], k)
	}
	return index
})

func cutKeyword(format string) (s step, rest string, ok bool) {
	if format == "" {
		return step{}, "", false
	}
	for _, k := range byInitial()[format[0]|0x20] {
		k.name, rest = chars.CutKeyword(format, k.name)
		if k.name != "" {
			return step{keyword: k}, rest, true
		}
	}
	return step{}, format, false
}
