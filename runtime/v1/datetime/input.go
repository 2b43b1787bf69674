package datetime

import (
	"errors"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/calendar"
	"github.com/pgspecialize/specialize/runtime/internal/values/datetext"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// raiseInput raises the server's error for text that package datetext refused.
func raiseInput(err error, typeName, text string) {
	switch {
	case err == nil:
	case errors.Is(err, datetext.ErrSyntax):
		panic(fault.Newf(invalidFormat, `invalid input syntax for type %s: "%s"`, typeName, text))
	case errors.Is(err, datetext.ErrRange) && typeName == "interval":
		panic(fault.Newf(intervalOverflow, `interval field value out of range: "%s"`, text))
	case errors.Is(err, datetext.ErrRange):
		panic(fault.Newf(fieldOverflow, `date/time field value out of range: "%s"`, text))
	case errors.Is(err, datetext.ErrOffset):
		panic(fault.Newf(invalidOffset, `time zone displacement out of range: "%s"`, text))
	case errors.Is(err, datetext.ErrAmbiguous):
		panic(fault.Newf(invalidFormat,
			`the meaning of date "%s" depends on the order of its fields: set --date-order to MDY, DMY or YMD`, text))
	default:
		panic(err) // an unknown zone, already in the server's words
	}
}

func readMoment(env *eval.Env, text, typeName string) datetext.Moment {
	m, err := datetext.ReadMoment(&env.Settings, text)
	raiseInput(err, typeName, text)
	return m
}

func readTime(env *eval.Env, text, typeName string) datetext.Moment {
	m, err := datetext.ReadTime(&env.Settings, text)
	raiseInput(err, typeName, text)
	return m
}

func parseDate(env *eval.Env, text string, _ int32) Date {
	if len(text) == dateLength {
		if days, ok := canonicalDay(text); ok {
			return Date(days)
		}
	}
	m := readMoment(env, text, "date")
	if m.Infinite != 0 {
		return infiniteDate(m.Infinite)
	}
	return parsedDate(m.Days, text)
}

func parsedDate(days int, text string) Date {
	if !validDay(days) {
		panic(fault.Newf(fieldOverflow, `date out of range: "%s"`, text))
	}
	return Date(days)
}

func parseTime(env *eval.Env, text string, modifier int32) Time {
	clock, rest, ok := canonicalClock(text)
	if !ok || rest != "" {
		clock = readTime(env, text, "time").Clock
	}
	return Time(round(clock, modifier))
}

func parseTimeTZ(env *eval.Env, text string, modifier int32) TimeTZ {
	if clock, rest, ok := canonicalClock(text); ok {
		if offset, ok := canonicalOffset(rest); ok {
			return TimeTZ{Time(round(clock, modifier)), offset}
		}
	}
	m := readTime(env, text, "time with time zone")
	if !m.HasDate {
		m.Days = datetext.Now(&env.Settings).Days
	}
	days := int(parsedDate(m.Days, text))
	if m.Zone == nil {
		m.Zone = session(env)
	}
	return TimeTZ{Time(round(m.Clock, modifier)), offsetOn(m.Zone, days, m.Clock)}
}

func parseTimestamp(env *eval.Env, text string, modifier int32) Timestamp {
	micros, rest, ok := canonicalStamp(text)
	if !ok || rest != "" {
		m := readMoment(env, text, "timestamp")
		if m.Infinite != 0 {
			return Timestamp(infiniteStamp(m.Infinite))
		}
		micros = checkParsed(join(m.Days, m.Clock), text)
	}
	return Timestamp(round(micros, modifier))
}

func parseTimestampTZ(env *eval.Env, text string, modifier int32) TimestampTZ {
	if local, rest, ok := canonicalStamp(text); ok {
		if offset, ok := canonicalOffset(rest); ok {
			return TimestampTZ(round(local-int64(offset)*calendar.Second, modifier))
		}
		if rest == "" {
			return TimestampTZ(round(instantOf(session(env), local), modifier))
		}
	}
	m := readMoment(env, text, "timestamp with time zone")
	if m.Infinite != 0 {
		return TimestampTZ(infiniteStamp(m.Infinite))
	}
	if m.Zone == nil {
		m.Zone = session(env)
	}
	return TimestampTZ(round(checkParsed(instantOf(m.Zone, join(m.Days, m.Clock)), text), modifier))
}

func checkParsed(micros int64, text string) int64 {
	if !validStamp(micros) {
		panic(fault.Newf(fieldOverflow, `timestamp out of range: "%s"`, text))
	}
	return micros
}

func parseInterval(env *eval.Env, text string, modifier int32) Interval {
	if clock, rest, ok := canonicalClock(text); ok && rest == "" {
		return fitInterval(env, Interval{Microseconds: clock}, modifier, false)
	}
	span, err := datetext.ReadSpan(text, intervalFields(modifier))
	raiseInput(err, "interval", text)
	if span.Infinite != 0 {
		return infiniteInterval(span.Infinite)
	}
	var sums calendar.Checked
	v := Interval{span.Micros, int32(span.Days), sums.Narrow(span.Years*12 + span.Months)}
	if sums.Overflowed {
		panic(errIntervalRange)
	}
	return fitInterval(env, v, modifier, false)
}
