package zone

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // for machines that have no zone files

	"github.com/pgspecialize/specialize/runtime/internal/fault"
)

const (
	maxNameLength = 255
	maxPOSIXHours = 167
)

// Unrecognized is the error for a name that is no zone.
func Unrecognized(name string) *fault.Error {
	return fault.Newf(fault.InvalidParameter, `time zone "%s" not recognized`, name)
}

// Setting reads a value of the TimeZone setting: an IANA name in any case, an
// abbreviation, a number of hours east of UTC, or a POSIX offset such as UTC+3,
// which counts west.
func Setting(name string) (*time.Location, error) {
	if hours, err := strconv.ParseFloat(name, 64); err == nil && math.Abs(hours) < maxPOSIXHours+1 {
		offset := int(hours * 3600)
		return time.FixedZone(offsetName(offset), offset), nil
	}
	if location := locate(name); location != nil {
		return location, nil
	}
	if offset, ok := fixedAbbreviation(strings.ToLower(name)); ok {
		return time.FixedZone(strings.ToUpper(name), int(offset)), nil
	}
	if location := locate(changingAbbreviation(strings.ToLower(name))); location != nil {
		return location, nil
	}
	return nil, Unrecognized(name)
}

// Named finds an IANA zone in any case, or a POSIX zone, or returns nil.
func Named(name string) *Zone {
	if len(name) > maxNameLength {
		return nil
	}
	return byName.get(strings.Clone(name), func(name string) *Zone {
		if location := locate(name); location != nil {
			return tabulate(location)
		}
		return seasonal(name)
	})
}

// Abbreviated finds an abbreviation, or returns nil. Those that the session's
// zone has used come first, so IST is Indian time in India.
func Abbreviated(session *Zone, name string) *Zone {
	if z := session.limitedTo(name); z != nil {
		if offset, ok := z.Constant(); ok {
			return Fixed(offset)
		}
		return z
	}
	name = strings.ToLower(name)
	if offset, ok := fixedAbbreviation(name); ok {
		return Fixed(offset)
	}
	if homeName := changingAbbreviation(name); homeName != "" {
		if home := Named(homeName); home != nil {
			return cmp.Or(home.limitedTo(name), &Zone{periods: home.periods, home: home})
		}
	}
	return nil
}

func locate(name string) *time.Location {
	// Package time gives the first two a meaning of its own, and the others are files but not zones.
	switch spelled := respell(name); spelled {
	case "", "Local", "Localtime", "Posixrules":
		return nil
	default:
		if location, err := time.LoadLocation(spelled); err == nil {
			return location
		}
	}
	return posix(name)
}

// irregularWords are the parts of IANA names that are not simply capitalised.
const irregularWords = "ACT BajaNorte BajaSur CET CHAT ComodRivadavia DeNoronha DumontDUrville EET EST EasterIsland " +
	"GB GMT HST IN LHI MET MST McMurdo NSW NZ PRC ROC ROK SU UCT US UTC WET au es of"

// respell restores the case of an IANA name, since zone files go by exact name.
func respell(name string) string {
	var spelled strings.Builder
	for name != "" {
		end := strings.IndexAny(name, "/_-+")
		if end < 0 {
			end = len(name)
		}
		next := min(end+1, len(name))
		spelled.WriteString(respellWord(name[:end]) + name[end:next])
		name = name[next:]
	}
	return spelled.String()
}

func respellWord(word string) string {
	if word == "" || strings.ContainsAny(word, "0123456789") {
		return strings.ToUpper(word)
	}
	for irregular := range strings.FieldsSeq(irregularWords) {
		if strings.EqualFold(word, irregular) {
			return irregular
		}
	}
	return strings.ToUpper(word[:1]) + strings.ToLower(word[1:])
}

// posix reads a zone without daylight saving, such as UTC+3, <+0530>-5:30 or -8.
func posix(spec string) *time.Location {
	name, rest := cutPOSIXName(spec)
	west, ok := posixSeconds(rest)
	if !ok {
		return nil
	}
	return time.FixedZone(strings.ToUpper(name), -west)
}

func cutPOSIXName(spec string) (name, rest string) {
	if quoted, ok := strings.CutPrefix(spec, "<"); ok {
		name, rest, _ = strings.Cut(quoted, ">")
		return name, rest
	}
	rest = strings.TrimLeft(spec, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz")
	return spec[:len(spec)-len(rest)], rest
}

// posixSeconds reads h, h:m or h:m:s, with or without a sign.
func posixSeconds(text string) (seconds int, ok bool) {
	text, negative := strings.CutPrefix(text, "-")
	if !negative {
		text = strings.TrimPrefix(text, "+")
	}
	unit, limit := 3600, uint64(maxPOSIXHours)
	for field := range strings.SplitSeq(text, ":") {
		n, err := strconv.ParseUint(field, 10, 16)
		if err != nil || n > limit || unit == 0 {
			return 0, false
		}
		seconds, unit, limit = seconds+int(n)*unit, unit/60, 59
	}
	if negative {
		return -seconds, true
	}
	return seconds, true
}

func offsetName(offset int) string {
	sign := '+'
	if offset < 0 {
		sign, offset = '-', -offset
	}
	name := fmt.Sprintf("%c%02d:%02d:%02d", sign, offset/3600, offset/60%60, offset%60)
	return strings.TrimSuffix(strings.TrimSuffix(name, ":00"), ":00")
}
