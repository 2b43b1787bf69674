package zone

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/values/calendar"
)

// americanRules apply to a POSIX zone that names a summer time and gives no dates.
const americanRules = "M3.2.0,M11.1.0"

// change is when clocks change each year: at a time on a weekday of a month's week, of which the fifth is the last.
type change struct{ month, week, weekday, seconds int }

func readChange(text string) (c change, ok bool) {
	date, clock, hasClock := strings.Cut(text, "/")
	_, err := fmt.Sscanf(date, "M%d.%d.%d", &c.month, &c.week, &c.weekday)
	c.seconds, ok = 2*3600, true
	if hasClock {
		c.seconds, ok = posixSeconds(clock)
	}
	return c, ok && err == nil && date == fmt.Sprintf("M%d.%d.%d", c.month, c.week, c.weekday) &&
		uint(c.month-1) < 12 && uint(c.week-1) < 5 && uint(c.weekday) < 7
}

// in returns the instant of the change, from clocks that are at an offset.
func (c change) in(year int, offset int32) int64 {
	first := calendar.Days(year, c.month, 1)
	days := (c.weekday-calendar.Weekday(first)+7)%7 + 7*(c.week-1)
	if days >= calendar.MonthLength(year, c.month) {
		days -= 7
	}
	return int64(first+days)*calendar.DaySeconds + int64(c.seconds) - int64(offset)
}

// cutPeriod removes a name and any offset, which counts west, from the start of a POSIX zone.
func cutPeriod(spec string, fallback int32) (p period, rest string, ok bool) {
	p.name, rest = cutPOSIXName(spec)
	after := strings.TrimLeft(rest, "0123456789+-:")
	west, ok := posixSeconds(rest[:len(rest)-len(after)])
	p.offset = int32(-west)
	if after == rest {
		p.offset, ok = fallback, true
	}
	return p, after, ok && p.name != ""
}

// seasonal reads a POSIX zone with daylight saving, such as CET-1CEST,M3.5.0,M10.5.0/3, or returns nil.
func seasonal(spec string) *Zone {
	names, rules, hasRules := strings.Cut(strings.ToUpper(spec), ",")
	if !hasRules {
		rules = americanRules
	}
	winter, rest, okWinter := cutPeriod(names, math.MaxInt32)
	summer, rest, okSummer := cutPeriod(rest, winter.offset+3600)
	from, to, _ := strings.Cut(rules, ",")
	begins, okBegins := readChange(from)
	ends, okEnds := readChange(to)
	if !okWinter || !okSummer || !okBegins || !okEnds || rest != "" || winter.offset == math.MaxInt32 || begins.month == ends.month {
		return nil
	}
	z := &Zone{names: []string{winter.name, summer.name}, perennial: true}
	firstYear, _, _ := calendar.Civil((tableEnd - cycle) / calendar.DaySeconds)
	for year := firstYear - 2; year <= firstYear+402; year++ {
		summer.start, winter.start = begins.in(year, winter.offset), ends.in(year, summer.offset)
		z.periods = append(z.periods, summer, winter)
	}
	slices.SortFunc(z.periods, func(a, b period) int { return cmp.Compare(a.start, b.start) })
	z.periods[0].start = math.MinInt64
	return z
}
