package datetext

import (
	"cmp"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/values/calendar"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

type dateFields struct {
	year, month, day int
	yearDay          int // in place of month and day, if not zero
	bc               bool
	astronomical     bool // the year was not written, and needs no adjusting
	shortYear        bool // written with at most two digits
	namedMonth       bool
	usedOrder        bool // the first number did not say by its length what it is
}

func (r *momentReader) setMonthName(month int) error {
	r.month, r.namedMonth = month, true
	return r.claim(hasMonth)
}

func (r *momentReader) dateWord(name string) error {
	if month := monthNamed(name); month > 0 {
		// In "31 Jan", the number was taken for the month.
		if r.seen&(hasMonth|hasDay) == hasMonth && !r.namedMonth && r.month >= 1 && r.month <= 31 {
			r.day, r.seen = r.month, r.seen^(hasMonth|hasDay)
		}
		return r.setMonthName(month)
	}
	shift := 0
	switch name {
	case "yesterday":
		shift = -1
	case "tomorrow":
		shift = 1
	case "today":
	default:
		if isWeekday(name) {
			return r.claim(hasWeekday)
		}
		return ErrSyntax
	}
	if r.settings.DoubtZone != nil {
		r.settings.DoubtZone()
	}
	r.year, r.month, r.day = calendar.Civil(Now(r.settings).Days + shift)
	return r.claim(hasDate)
}

// julianDay reads the number after a J. It may have a fraction of a day, or else be joined to an offset west.
func (r *momentReader) julianDay(t token) error {
	end := skip(t.text, 0, digits, "")
	n, err := natural(t.text[:end], 32)
	if err != nil {
		return err
	}
	r.afterJ, r.astronomical = false, true
	r.year, r.month, r.day = calendar.Civil(int(n) + calendar.JulianDay)
	switch rest := t.text[end:]; {
	case t.kind == compound && !r.timeOnly:
		err = cmp.Or(r.offset(rest), r.claim(hasClock))
	case t.kind != number:
		err = ErrSyntax
	case rest != "":
		_, fraction, fractionErr := cutFraction(rest)
		r.clock = reading{micros: int64(fraction * calendar.Day)}
		r.clock.hour, r.clock.micros = r.clock.micros/calendar.Hour, r.clock.micros%calendar.Hour
		err = cmp.Or(fractionErr, r.claim(hasClock))
	}
	return cmp.Or(err, r.claim(hasDate))
}

// separatedDate reads a date whose fields are joined by dashes, slashes or dots.
func (r *momentReader) separatedDate(text string) error {
	fields := strings.FieldsFunc(text, func(c rune) bool { return c == '-' || c == '/' || c == '.' })
	if last := text[len(text)-1]; !isDigit(last) && !isLetter(last) {
		return ErrSyntax
	}
	named := false
	for _, field := range fields {
		if month := monthNamed(field); month > 0 {
			if err := r.setMonthName(month); err != nil {
				return err
			}
			named = true
		}
	}
	for _, field := range fields {
		if monthNamed(field) == 0 {
			if err := r.dateField(field, named); err != nil {
				return err
			}
		}
	}
	if r.seen != hasDate {
		return ErrSyntax
	}
	return nil
}

// dateNumber reads a number that stands alone in an unfinished date.
func (r *momentReader) dateNumber(text string) error {
	switch {
	case strings.Contains(text, "."):
		if r.seen&hasDate != 0 {
			return ErrSyntax
		}
		return r.separatedDate(text)
	case len(text) < len("yymmdd") || r.seen&hasDate != 0 && r.seen&hasClock != 0:
		return r.dateField(text, r.namedMonth)
	case len(text) > len("yyyyyymmdd"):
		return ErrSyntax
	}
	n, err := natural(text, 64)
	r.year, r.month, r.day, r.shortYear = int(n/10000), int(n/100%100), int(n%100), len(text) == len("yymmdd")
	return cmp.Or(err, r.claim(hasDate))
}

// dateField gives a number to the year, the month or the day, going by what came before.
func (r *momentReader) dateField(text string, namedMonth bool) error {
	value, err := natural(text, 32)
	if err != nil {
		return err
	}
	n, long, order := int(value), len(text) > 2, r.settings.DateOrder
	next := hasDay
	switch r.seen & hasDate {
	case 0:
		r.usedOrder = !long
		if long || order == eval.YMD {
			next = hasYear
		} else if order != eval.DMY {
			next = hasMonth
		}
	case hasYear:
		if len(text) == 3 && n >= 1 && n <= 366 {
			r.yearDay, r.month, r.day = n, 1, 1
			return r.claim(hasMonth | hasDay)
		}
		next = hasMonth
	case hasDay:
		next = hasMonth
	case hasMonth:
		if namedMonth && (long || order == eval.YMD) {
			next = hasYear
		}
	case hasYear | hasMonth:
		if namedMonth && long && r.shortYear { // 31 Jan 2024, whatever the order
			n, r.year, r.shortYear = r.year, n, false
		}
	case hasMonth | hasDay:
		next = hasYear
	default:
		return ErrSyntax
	}
	switch next {
	case hasYear:
		r.year, r.shortYear = n, !long
	case hasMonth:
		r.month = n
	default:
		r.day = n
	}
	return r.claim(next)
}

// days checks the date and numbers it.
func (r *momentReader) days() (int, error) {
	complete := r.seen&hasDate == hasDate
	if complete && r.settings.DateOrder == eval.UnknownOrder && (r.shortYear || r.usedOrder && !r.namedMonth) {
		return 0, ErrAmbiguous
	}
	year := r.year
	switch {
	case r.seen&hasYear == 0 || r.astronomical:
	case r.shortYear && !r.bc:
		year = 1970 + (year+30)%100
	case year == 0:
		return 0, ErrRange
	case r.bc:
		year = 1 - year
	}
	switch {
	case r.seen&hasMonth != 0 && (r.month < 1 || r.month > 12), r.seen&hasDay != 0 && (r.day < 1 || r.day > 31):
		return 0, ErrRange
	case !complete:
		return 0, ErrSyntax
	case !calendar.Valid(year, r.month, r.day):
		return 0, ErrRange
	}
	return calendar.Days(year, r.month, max(r.day, r.yearDay)), nil
}
