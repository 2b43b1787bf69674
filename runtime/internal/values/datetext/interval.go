package datetext

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/values/calendar"
)

const maxIntervalLength = 256

// Span is an interval as written. Each field but Micros fits in 32 bits.
type Span struct {
	Infinite                    int // the sign of an infinity, which has no other fields
	Years, Months, Days, Micros int64
}

// Fields is what an interval's type says about numbers without a unit.
type Fields struct {
	Last         Unit // of a number that ends the text
	MinutesFirst bool // 1:30 is minutes and seconds
}

type spanReader struct {
	Span
	sums calendar.Checked
	seen uint32 // a bit for each Unit
}

const (
	secondUnits = 1<<Microsecond | 1<<Millisecond | 1<<Second
	clockUnits  = secondUnits | 1<<Minute | 1<<Hour
)

// Micros returns the length of a unit from Microsecond to Day.
func (u Unit) Micros() int64 { return unitMicros[u] }

// Years returns the length of a unit from Year to Millennium.
func (u Unit) Years() int { return unitYears[u] }

var (
	unitMicros = [...]int64{
		Microsecond: 1, Millisecond: calendar.Millisecond, Second: calendar.Second,
		Minute: calendar.Minute, Hour: calendar.Hour, Day: calendar.Day,
	}
	unitYears = [...]int{Year: 1, Decade: 10, Century: 100, Millennium: 1000}
)

// ReadSpan reads an interval in PostgreSQL's, the SQL standard's or ISO 8601's style.
func ReadSpan(text string, fields Fields) (Span, error) {
	var r spanReader
	var err error
	if designated, ok := strings.CutPrefix(text, "P"); ok {
		err = r.iso8601(designated)
	} else {
		err = r.words(text, fields)
	}
	if r.sums.Overflowed {
		err = ErrRange
	}
	return r.Span, err
}

func (r *spanReader) words(text string, fields Fields) error {
	var buffer [maxTokens]token
	tokens, err := tokenize(buffer[:0], text, maxIntervalLength)
	if err != nil || len(tokens) == 0 {
		return ErrSyntax
	}
	switch last := tokens[len(tokens)-1].text; {
	case len(tokens) == 1 && (last == "infinity" || last == "+infinity"):
		r.Infinite = 1
	case len(tokens) == 1 && last == "-infinity":
		r.Infinite = -1
	case last == "ago":
		fields.Last = NoUnit
		err = r.quantities(tokens[:len(tokens)-1], fields)
		r.Years, r.Months, r.Days = r.add32(0, -r.Years), r.add32(0, -r.Months), r.add32(0, -r.Days)
		r.Micros = r.sums.Sub(0, r.Micros)
	default:
		err = r.quantities(tokens, fields)
	}
	return err
}

// quantities reads from the right, because a number's unit comes after it.
func (r *spanReader) quantities(tokens []token, fields Fields) (err error) {
	unit, unused := fields.Last, false
	for _, t := range slices.Backward(tokens) {
		switch {
		case t.kind == word:
			unit = UnitNamed(t.text)
			if unused || unit == NoUnit {
				return ErrSyntax
			}
		case strings.Contains(t.text, ":"):
			unit, err = Day, r.clock(t.text, fields.MinutesFirst)
		default:
			unit, err = r.quantity(t.text, unit)
			if unit == Hour {
				unit = Day
			}
		}
		if err != nil {
			return err
		}
		unused = t.kind == word
	}
	if unused || r.seen == 0 {
		return ErrSyntax
	}
	return nil
}

func (r *spanReader) claim(units uint32) error {
	if r.seen&units != 0 {
		return ErrSyntax
	}
	r.seen |= units
	return nil
}

func cutSign(text string) (sign int64, rest string) {
	if rest, ok := strings.CutPrefix(text, "-"); ok {
		return -1, rest
	}
	return 1, strings.TrimPrefix(text, "+")
}

func (r *spanReader) clock(text string, minutesFirst bool) error {
	sign, unsigned := cutSign(text)
	c, err := readClock(unsigned, minutesFirst)
	var sums calendar.Checked
	// Like the server, this replaces any fraction of a day given to its right.
	r.Micros = sign * sums.Add(sums.Scale(c.hour, calendar.Hour), c.minute*calendar.Minute+c.micros)
	switch {
	case err == nil && !sums.Overflowed:
		return r.claim(clockUnits)
	case unsigned != text:
		return ErrSyntax
	case err == nil:
		return ErrRange
	}
	return err
}

// quantity reads a number of a unit, or years-months, and returns the unit it had.
func (r *spanReader) quantity(text string, unit Unit) (Unit, error) {
	sign, unsigned := cutSign(text)
	if years, months, ok := strings.Cut(unsigned, "-"); ok {
		return Month, r.yearsAndMonths(sign, years, months)
	}
	whole, fraction, err := cutFraction(unsigned)
	if before, ok := strings.CutSuffix(unsigned, "."); ok && (before != "" || unsigned == text) {
		whole, err = before, nil
	}
	if err != nil || whole != "" && !allDigits(whole) {
		return unit, ErrSyntax
	}
	var n int64
	if whole != "" {
		n, err = strconv.ParseInt(text[:len(text)-len(unsigned)+len(whole)], 10, 64)
		if err != nil {
			return unit, ErrRange
		}
	}
	if !r.add(n, float64(sign)*fraction, unit) {
		return unit, ErrSyntax
	}
	if unit == Second && fraction != 0 {
		return unit, r.claim(secondUnits)
	}
	return unit, r.claim(1 << unit)
}

func (r *spanReader) yearsAndMonths(sign int64, years, months string) error {
	y, err := natural(years, 64)
	if err != nil {
		return err
	}
	m, err := natural(months, 32)
	if err != nil {
		return err
	}
	r.sums.Require(m < 12)
	r.add(sign*r.sums.Add(r.sums.Scale(y, 12), m), 0, Month)
	return r.claim(1 << Month)
}

// add reports whether intervals have the unit. A fraction spills into smaller units.
func (r *spanReader) add(n int64, fraction float64, unit Unit) bool {
	switch unit {
	case Microsecond, Millisecond, Second, Minute, Hour:
		r.Micros = r.sums.Add(r.Micros, r.sums.Scale(n, unit.Micros()))
		r.addMicros(fraction * float64(unit.Micros()))
	case Day:
		r.Days = r.add32(r.Days, n)
		r.addMicros(fraction * calendar.Day)
	case Week:
		r.Days = r.add32(r.Days, r.sums.Scale(n, 7))
		r.addDays(fraction * 7)
	case Month:
		r.Months = r.add32(r.Months, n)
		r.addDays(fraction * 30)
	case Year, Decade, Century, Millennium:
		r.Years = r.add32(r.Years, r.sums.Scale(n, int64(unit.Years())))
		r.Months = r.add32(r.Months, int64(math.RoundToEven(fraction*float64(unit.Years())*12)))
	default:
		return false
	}
	return true
}

func (r *spanReader) add32(a, b int64) int64 {
	return int64(r.sums.Narrow(a + int64(r.sums.Narrow(b))))
}

func (r *spanReader) addDays(days float64) {
	whole, fraction := math.Modf(days)
	r.Days = r.add32(r.Days, int64(whole))
	r.addMicros(fraction * calendar.Day)
}

// addMicros rounds halves towards zero.
func (r *spanReader) addMicros(micros float64) {
	whole, fraction := math.Modf(micros)
	if math.Abs(fraction) > 0.5 {
		whole += math.Copysign(1, fraction)
	}
	r.Micros = r.sums.Add(r.Micros, int64(whole))
}
