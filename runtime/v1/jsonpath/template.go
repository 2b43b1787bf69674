package jsonpath

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/numtext"
)

// The templates of .datetime() follow the SQL standard. Unlike those of to_timestamp, they must match exactly.

const badFormat = "22007"

// part is what a field of a template gives.
type part uint8

const (
	literal part = iota
	year
	month
	day
	hour
	minute
	second
	fraction
	zoneHour
	zoneMinute
	zone
)

type field struct {
	name   string // or the text of a literal
	part   part
	digits int
	quoted bool
}

var (
	fields = []field{
		{"YYYY", year, 4, false}, {"MM", month, 2, false}, {"DD", day, 2, false}, {"HH24", hour, 2, false}, {"MI", minute, 2, false},
		{"SS", second, 2, false}, {"MS", fraction, 3, false}, {"US", fraction, 6, false},
		{"TZH", zoneHour, 2, false}, {"TZM", zoneMinute, 2, false}, {"TZ", zone, 0, false}, {"OF", zone, 0, false},
	}
	// otherFields start those that only PostgreSQL has.
	otherFields = strings.Fields("A.D. A.M. AD AM B.C. BC CC D FF FM FX HH I J MON P.M. PM Q RM SSSS TH TM W Y")

	isoTemplates = sync.OnceValue(func() (all []*template) {
		const date, clock, precise = "yyyy-mm-dd", "HH24:MI:SS", "HH24:MI:SS.US"
		for _, prefix := range []string{"", date + " ", date + `"T"`} {
			for _, time := range []string{precise + "TZ", clock + "TZ", precise, clock} {
				all = append(all, compileTemplate(prefix+time))
			}
		}
		return slices.Insert(all, 0, compileTemplate(date))
	})
)

type template struct {
	fields []field
	// problem is raised when the template is used.
	problem *fault.Error
}

func compileTemplate(text string) *template {
	t := &template{}
	for text != "" && t.problem == nil {
		starts := func(name string) bool {
			return strings.HasPrefix(text, name) || strings.HasPrefix(text, strings.ToLower(name))
		}
		i := slices.IndexFunc(fields, func(f field) bool { return starts(f.name) })
		_, width := utf8.DecodeRuneInString(text)
		switch f := (field{name: text[:width]}); {
		case i >= 0 && !starts("SSSS") && !starts("DDD"):
			f, width = fields[i], len(fields[i].name)
			f.name = text[:width]
			t.fields = append(t.fields, f)
		case slices.ContainsFunc(otherFields, starts), f.name == `\`, strings.HasPrefix(text, "Da"), strings.HasPrefix(text, "Mon"):
			panic(fault.Newf(fault.FeatureNotSupported, `the field at "%s" in a template of .datetime() is not supported`, text))
		case f.name == `"`:
			quoted, _, _ := strings.Cut(text[1:], `"`)
			for _, c := range quoted {
				t.fields = append(t.fields, field{name: string(c), quoted: true})
			}
			width = min(len(quoted)+2, len(text))
		case strings.ContainsAny(f.name, "-./,':; "):
			t.fields = append(t.fields, f)
		default:
			t.problem = fault.Newf(badFormat, `invalid datetime format separator: "%s"`, f.name)
		}
		text = text[width:]
	}
	return t
}

// reading is the progress of a template through a text.
type reading struct {
	rest     string
	values   [zone]int
	seen     [zone + 1]bool
	zoneName string // or the sign of an offset
}

// mismatch says why a text does not fit. It is a message only if it is needed.
type mismatch struct {
	format      string
	text, field string
}

func (m mismatch) fault() *fault.Error {
	return &fault.Error{Code: badFormat, Message: strings.NewReplacer("%t", m.text, "%f", m.field).Replace(m.format)}
}

// read returns a text's type, its value and zone as that type's input function takes them, or else why it cannot.
func (t *template) read(text string) (kind sqltype.Kind, input, zoneInput string, _ mismatch) {
	r := reading{rest: text}
	for i, f := range t.fields {
		if r.rest == "" {
			return 0, "", "", mismatch{format: "input string is too short for datetime format"}
		}
		open := i+1 == len(t.fields) || t.fields[i+1].digits == 0 && strings.Trim(t.fields[i+1].name, digits) != ""
		if m := r.field(f, open); m.format != "" {
			return 0, "", "", m
		}
	}
	dated, timed := slices.Contains(r.seen[year:hour], true), slices.Contains(r.seen[hour:zoneHour], true)
	switch zoned := slices.Contains(r.seen[zoneHour:], true); {
	case strings.TrimLeft(r.rest, numtext.Spaces) != "":
		return 0, "", "", mismatch{format: "trailing characters remain in input string after datetime format"}
	case !dated && !timed:
		return 0, "", "", mismatch{format: "datetime format is not dated and not timed"}
	case zoned && !timed:
		return 0, "", "", mismatch{format: "datetime format is zoned but not timed"}
	case r.values[hour] > 23 || r.values[minute] > 59 || r.values[second] > 59 || r.values[fraction] > 999_999 || slices.Min(r.values[month:]) < 0:
		return 0, "", "", outOfRange(text)
	case r.values[zoneHour] > 15 || r.values[zoneMinute] > 59:
		return 0, "", "", mismatch{format: `time zone displacement out of range: "%t"`, text: text}
	case zoned:
		zoneInput = cmp.Or(r.zoneName, "+")
		if len(zoneInput) == 1 && zoneInput < "A" {
			zoneInput += fmt.Sprintf("%02d:%02d", r.values[zoneHour], r.values[zoneMinute])
		}
	}
	kind, input = r.input(dated, timed)
	return kind, input, zoneInput, mismatch{}
}

func outOfRange(text string) mismatch {
	return mismatch{format: `date/time field value out of range: "%t"`, text: text}
}

func (r *reading) input(dated, timed bool) (sqltype.Kind, string) {
	v, era := r.values, ""
	clock := fmt.Sprintf("%02d:%02d:%02d.%06d", v[hour], v[minute], v[second], v[fraction])
	if v[year] <= 0 {
		v[year], era = max(-v[year], 1), " BC"
	}
	date := fmt.Sprintf("%04d-%02d-%02d", v[year], max(v[month], 1), max(v[day], 1))
	switch {
	case !dated:
		return sqltype.Time, clock
	case !timed:
		return sqltype.Date, date + era
	}
	return sqltype.Timestamp, date + " " + clock + era
}

const digits = "0123456789"

// field reads one. If it is open, no digit comes next, so it may have any number of them.
func (r *reading) field(f field, open bool) mismatch {
	var found bool
	r.seen[f.part] = true
	switch f.part { // the rest are numbers
	case literal:
		r.rest, found = strings.CutPrefix(r.rest, f.name)
		if found {
			return mismatch{}
		} else if f.quoted {
			return mismatch{format: `unmatched format character "%f"`, field: f.name}
		}
		return mismatch{format: `unmatched format separator "%f"`, field: f.name}
	case zone:
		if name := r.rest[:len(r.rest)-len(strings.TrimLeftFunc(r.rest, isLetter))]; name != "" && strings.EqualFold(f.name, "TZ") {
			r.zoneName, r.rest = name, r.rest[len(name):]
			return mismatch{}
		}
		m := r.field(field{name: f.name, part: zoneHour, digits: 2}, open)
		r.rest, found = strings.CutPrefix(r.rest, ":")
		if found && m.format == "" {
			m = r.field(field{name: f.name, part: zoneMinute, digits: 2}, open)
		}
		return m
	case zoneHour:
		if strings.ContainsAny(r.rest[:1], "+- ") {
			r.zoneName, r.rest = strings.TrimSpace(r.rest[:1]), r.rest[1:]
		}
	}
	return r.number(f, open)
}

func isLetter(c rune) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func (r *reading) number(f field, open bool) mismatch {
	text := strings.TrimLeft(r.rest, numtext.Spaces)
	nominal := text[:min(f.digits, len(text))]
	if !open && len(nominal) < f.digits {
		return mismatch{format: `source string too short for "%f" formatting field`, field: f.name}
	}
	length := len(text) - len(strings.TrimLeft(strings.TrimLeft(text, "+-"), digits))
	if !open {
		length = min(length, f.digits)
	}
	n, err := strconv.ParseInt(text[:length], 10, 32)
	switch {
	case n != 0 && err != nil:
		return mismatch{format: `value for "%f" in source string is out of range`, field: f.name}
	case err != nil, !open && length < f.digits:
		return mismatch{format: `invalid value "%t" for "%f"`, text: nominal, field: f.name}
	case r.values[f.part] != 0 && r.values[f.part] != int(n):
		return mismatch{format: `conflicting values for "%f" field in formatting string`, field: f.name}
	}
	for places := min(length, f.digits); f.part == fraction && places < 6; places++ {
		n *= 10
	}
	r.values[f.part], r.rest = int(n), text[length:]
	return mismatch{}
}
