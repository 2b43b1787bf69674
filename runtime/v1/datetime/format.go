package datetime

import (
	"cmp"

	"github.com/pgspecialize/specialize/runtime/internal/base/recent"
	"github.com/pgspecialize/specialize/runtime/internal/values/calendar"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/internal/values/datepattern"
	"github.com/pgspecialize/specialize/runtime/internal/values/zone"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// Format is the prepared format of to_char.
type Format struct {
	template         datepattern.Template
	empty, localized bool
}

var formats recent.Cache[Format]

// PrepareFormat compiles a format of to_char.
func PrepareFormat(format string) *Format { return formats.Get(format, compileFormat) }

func compileFormat(format string) Format {
	template := datepattern.Compile(format)
	return Format{template, format == "", template.IsLocalized()}
}

func (f *Format) apply(env *eval.Env, v *datepattern.Value) (result string, null bool) {
	if f.localized {
		chars.IsAmerican(env, "TM") // both locales have the English names
	}
	return env.Keep(f.template.Append(env.Buffer(), v)), f.empty
}

func takeApart(local int64) (v datepattern.Value) {
	v.Days, v.Clock = calendar.Split(local)
	v.Year, v.Month, v.Day = calendar.Civil(v.Days)
	return v
}

// FormatTimestamp is to_char, which is NULL for an infinity or an empty format.
func FormatTimestamp(env *eval.Env, t Timestamp, f *Format) (result string, null bool) {
	if !finite(t) {
		return "", true
	}
	v := takeApart(int64(t))
	return f.apply(env, &v)
}

// FormatTimestampTZ is FormatTimestamp in the session's zone.
func FormatTimestampTZ(env *eval.Env, t TimestampTZ, f *Format) (result string, null bool) {
	if !finite(t) {
		return "", true
	}
	name, offset := session(env).At(calendar.FloorDiv(int64(t), calendar.Second))
	v := takeApart(int64(t) + int64(offset)*calendar.Second)
	v.ZoneName, v.Offset = name, offset
	return f.apply(env, &v)
}

// FormatInterval is to_char for an interval.
func FormatInterval(env *eval.Env, v Interval, f *Format) (result string, null bool) {
	if !v.IsFinite() {
		return "", true
	}
	return f.apply(env, &datepattern.Value{
		IsInterval: true, Year: int(v.Months / 12), Month: int(v.Months % 12), Day: int(v.Days), Clock: v.Microseconds,
	})
}

// Layout is the prepared format of to_date and to_timestamp.
type Layout Format

// PrepareLayout compiles a format of to_date or to_timestamp.
func PrepareLayout(format string) *Layout { return (*Layout)(PrepareFormat(format)) }

// ToDate is to_date.
func ToDate(text string, l *Layout) Date {
	return parsedDate(l.template.Read(zone.UTC, text).Days, text)
}

// ToTimestamp is to_timestamp(text, text).
func ToTimestamp(env *eval.Env, text string, l *Layout) TimestampTZ {
	m := l.template.Read(zone.Of(env.Zone), text)
	if m.Zone == nil {
		m.Zone = session(env)
	}
	return TimestampTZ(round(int64(instantOn(m.Zone, m.Days, m.Clock)), int32(cmp.Or(m.Precision, maxPrecision))))
}
