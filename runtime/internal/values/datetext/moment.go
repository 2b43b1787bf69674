package datetext

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/values/calendar"
	"github.com/pgspecialize/specialize/runtime/internal/values/zone"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// Moment is a date, a time of day and a zone, as far as the text gave them.
type Moment struct {
	Infinite int // the sign of an infinity, which has no other fields
	HasDate  bool
	Days     int
	Clock    int64      // microseconds, up to a whole day
	Zone     *zone.Zone // nil if none was given
}

// parts is a set of the things that text may give once each.
type parts uint16

const (
	hasYear parts = 1 << iota
	hasMonth
	hasDay
	hasClock
	hasZone
	hasMeridiem
	hasEra
	hasWeekday
	hasDST
	hasDate = hasYear | hasMonth | hasDay
)

type momentReader struct {
	settings *eval.Settings
	seen     parts
	dateFields
	clock    reading
	zone     *zone.Zone
	pm       bool
	afterT   bool // the next token must be a time
	afterJ   bool // the next token must be a Julian day
	standard bool // the zone is a standard time, which DST may follow
	timeOnly bool // only a time of day is wanted
}

// ReadMoment reads a date, with or without a time and a zone.
func ReadMoment(settings *eval.Settings, text string) (Moment, error) {
	r := momentReader{settings: settings}
	return r.read(text)
}

// ReadTime reads a time of day, with or without a date and a zone.
func ReadTime(settings *eval.Settings, text string) (Moment, error) {
	r := momentReader{settings: settings, timeOnly: true}
	return r.read(text)
}

// Now returns the start of the run, in the session's zone.
func Now(settings *eval.Settings) Moment {
	instant := settings.Now.UnixMicro() + calendar.UnixDay*calendar.Day
	offset := zone.Of(settings.Zone).Offset(calendar.FloorDiv(instant, calendar.Second))
	days, clock := calendar.Split(instant + int64(offset)*calendar.Second)
	return Moment{HasDate: true, Days: days, Clock: clock, Zone: zone.Fixed(offset)}
}

func (r *momentReader) read(text string) (Moment, error) {
	var buffer [maxTokens]token
	tokens, err := tokenize(buffer[:0], text, maxDateLength)
	if err != nil {
		return Moment{}, err
	}
	if len(tokens) == 1 {
		if m, ok := r.special(tokens[0].text); ok {
			return m, nil
		}
	}
	if r.timeOnly && len(tokens) > 1 && tokens[0].kind == compound && (tokens[1].kind == clock || tokens[len(tokens)-1].kind == compound) {
		if err := r.separatedDate(tokens[0].text); err != nil {
			return Moment{}, err
		}
		tokens = tokens[1:]
	}
	// Before a zone's name, the server takes a compact time for a date.
	if r.timeOnly && len(tokens) > 1 && tokens[0].kind == number && tokens[len(tokens)-1].kind == compound {
		return Moment{}, ErrSyntax
	}
	for _, t := range tokens {
		if err := r.token(t); err != nil {
			return Moment{}, err
		}
	}
	return r.finish()
}

// special reads the words that are a whole value.
func (r *momentReader) special(name string) (Moment, bool) {
	switch name {
	case "now":
		return Now(r.settings), true
	case "epoch":
		return Moment{HasDate: true, Days: calendar.UnixDay, Zone: zone.UTC}, !r.timeOnly
	case "infinity", "+infinity":
		return Moment{Infinite: 1}, !r.timeOnly
	case "-infinity":
		return Moment{Infinite: -1}, !r.timeOnly
	}
	return Moment{}, false
}

func (r *momentReader) claim(p parts) error {
	if r.seen&p != 0 {
		return ErrSyntax
	}
	r.seen |= p
	return nil
}

func (r *momentReader) token(t token) error {
	if r.afterJ {
		return r.julianDay(t)
	}
	wantsClock := r.afterT || r.timeOnly
	if r.afterT && (!isDigit(t.text[0]) || r.timeOnly && t.kind == compound) {
		return ErrSyntax
	}
	r.afterT = false
	switch t.kind {
	case clock:
		return r.setClock(readClock(t.text, false))
	case signed:
		return r.offset(t.text)
	case word:
		return r.word(t.text)
	case compound:
		if !wantsClock && r.seen&(hasMonth|hasDay) != hasMonth|hasDay {
			return r.separatedDate(t.text)
		}
		return r.compoundZone(t.text)
	}
	if wantsClock || r.seen&hasDate == hasDate {
		return r.setClock(readCompactClock(t.text))
	}
	return r.dateNumber(t.text)
}

func (r *momentReader) setClock(c reading, err error) error {
	if err == nil && !calendar.ValidClock(c.hour, c.minute, c.micros) {
		err = ErrRange
	}
	r.clock = c
	return cmp.Or(err, r.claim(hasClock))
}

func (r *momentReader) setZone(z *zone.Zone) error {
	r.zone = z
	return r.claim(hasZone)
}

func (r *momentReader) offset(text string) error {
	offset, err := ReadOffset(text)
	r.standard = true
	return cmp.Or(err, r.setZone(zone.Fixed(offset)))
}

// compoundZone reads a zone's name, or a compact time joined to an offset west.
func (r *momentReader) compoundZone(text string) error {
	if !isDigit(text[0]) {
		if z := zone.Named(text); z != nil {
			return r.setZone(z)
		}
		return zone.Unrecognized(text)
	}
	sign := strings.IndexByte(text, '-')
	if sign < 0 || !r.timeOnly && r.seen&hasDate != hasDate {
		return ErrSyntax
	}
	return cmp.Or(r.offset(text[sign:]), r.setClock(readCompactClock(text[:sign])))
}

func (r *momentReader) word(name string) error {
	switch name {
	case "at", "on":
		return nil
	case "am", "pm":
		r.pm = name == "pm"
		return r.claim(hasMeridiem)
	case "ad", "bc":
		r.bc = name == "bc"
		return r.claim(hasEra)
	case "j", "jd", "julian":
		r.afterJ = true
		return nil
	case "allballs":
		return cmp.Or(r.setClock(reading{}, nil), r.setZone(zone.UTC))
	case "dst":
		return r.daylightSaving()
	case "t":
		r.afterT = true
		if r.timeOnly || r.seen&hasDate == hasDate {
			return nil
		}
		return ErrSyntax
	}
	if z := zone.Abbreviated(zone.Of(r.settings.Zone), name); z != nil {
		r.standard = slices.Contains(standardTimes, name)
		return r.setZone(z)
	}
	if !isKeyword(name) {
		if z := zone.Named(name); z != nil {
			return r.setZone(z)
		}
	}
	if r.timeOnly {
		return ErrSyntax
	}
	return r.dateWord(name)
}

// standardTimes are the abbreviations that are read with DST after them.
var standardTimes = []string{"utc", "gmt", "wet", "cet", "met", "eet", "ast", "est", "cst", "mst", "pst"}

func (r *momentReader) daylightSaving() error {
	if !r.standard {
		return ErrSyntax
	}
	offset, constant := r.zone.Constant()
	if !constant {
		return ErrSyntax
	}
	r.zone = zone.Fixed(offset + 3600)
	return r.claim(hasDST)
}

func (r *momentReader) finish() (m Moment, err error) {
	m.HasDate = r.seen&hasDate != 0
	if m.HasDate {
		m.Days, err = r.days()
		if err != nil {
			return m, err
		}
	}
	if r.afterT || r.afterJ || r.timeOnly && r.seen&hasClock == 0 || !r.timeOnly && !m.HasDate {
		return m, ErrSyntax
	}
	c := r.clock
	if r.seen&hasMeridiem != 0 {
		if c.hour > 12 {
			return m, ErrRange
		}
		c.hour %= 12
		if r.pm {
			c.hour += 12
		}
	}
	m.Clock, m.Zone = c.hour*calendar.Hour+c.minute*calendar.Minute+c.micros, r.zone
	if m.Clock > calendar.Day {
		return m, ErrRange
	}
	if !m.HasDate && m.Zone != nil {
		if _, ok := m.Zone.Constant(); !ok {
			return m, ErrSyntax
		}
	}
	return m, nil
}
