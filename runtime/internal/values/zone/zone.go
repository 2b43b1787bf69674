// Package zone finds time zones by PostgreSQL's names and applies its rules.
//
// Times are seconds since 2000, and offsets are seconds east of Greenwich.
package zone

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/pgspecialize/specialize/runtime/internal/values/calendar"
)

const (
	unixEpoch = calendar.UnixDay * calendar.DaySeconds
	cycle     = calendar.CycleDays * calendar.DaySeconds
	// A zone's table stops at tableEnd. Rules are yearly well before its last
	// cycle begins, so later times are looked up in that cycle.
	tableEnd = cycle + cycle/4
)

// period is a stretch of time with one offset and abbreviation.
type period struct {
	start  int64
	offset int32
	name   string
}

// Zone is an immutable table of offsets. Package time would read a zone's
// yearly rule afresh for each lookup, and cannot search by abbreviation.
type Zone struct {
	location *time.Location
	periods  []period // the first starts at math.MinInt64
	names    []string // the distinct abbreviations
	// only, if set, limits the zone to what this abbreviation has meant in it.
	only string
	home *Zone // where an abbreviation without a fixed meaning comes from
	// perennial is set if the rules of the table's last cycle held in all earlier ones too.
	perennial bool
}

// UTC is the default zone.
var UTC = &Zone{periods: []period{{math.MinInt64, 0, "UTC"}}, names: []string{"UTC"}}

// Fixed returns a zone whose offset never changes.
func Fixed(offset int32) *Zone { return &Zone{periods: []period{{math.MinInt64, offset, ""}}} }

func tabulate(location *time.Location) *Zone {
	z := &Zone{location: location}
	start := int64(math.MinInt64)
	for t := time.Date(1, 1, 2, 0, 0, 0, 0, location); start < tableEnd+calendar.DaySeconds; start = t.Unix() + unixEpoch {
		name, offset := t.Zone()
		if n := len(z.periods); n == 0 || z.periods[n-1].name != name || z.periods[n-1].offset != int32(offset) {
			z.periods = append(z.periods, period{start, int32(offset), name})
		}
		if !slices.Contains(z.names, name) {
			z.names = append(z.names, name)
		}
		_, end := t.ZoneBounds()
		if end.IsZero() {
			break
		}
		if !end.After(t) { // ZoneBounds ends leap years a day early
			end = t.Add(24 * time.Hour)
		}
		t = end
	}
	return z
}

func (z *Zone) fold(t int64) int64 {
	if z.perennial && t < tableEnd-cycle {
		t = t%cycle + 3*cycle
	}
	if t >= tableEnd {
		return (t-tableEnd)%cycle + tableEnd - cycle
	}
	return t
}

// find returns the index of the period that holds a folded time.
func (z *Zone) find(t int64) int {
	low := 0
	for n := len(z.periods); n > 1; n -= n / 2 {
		if middle := low + n/2; z.periods[middle].start <= t {
			low = middle
		}
	}
	return low
}

// Offset returns the offset at an instant.
func (z *Zone) Offset(instant int64) int32 {
	i := z.find(z.fold(instant))
	if z.only != "" {
		return z.meaningNear(i)
	}
	if z.home != nil { // an abbreviation that its zone no longer uses goes by the clock
		return z.home.LocalOffset(instant + int64(z.periods[i].offset))
	}
	return z.periods[i].offset
}

// At returns the abbreviation and the offset that a location has at an instant.
func (z *Zone) At(instant int64) (abbreviation string, offset int32) {
	p := &z.periods[z.find(z.fold(instant))]
	return p.name, p.offset
}

// LocalOffset returns the offset at a time on the zone's clocks. A skipped
// time takes the offset before the change, and a repeated one that after it.
func (z *Zone) LocalOffset(local int64) int32 {
	local = z.fold(local)
	i := z.find(local - calendar.DaySeconds)
	if next := i + 1; next < len(z.periods) && local-int64(z.periods[next].offset) >= z.periods[next].start {
		i = next
	}
	if z.only != "" {
		return z.Offset(local - int64(z.periods[i].offset))
	}
	return z.periods[i].offset
}

// meaningNear returns what z.only last meant up to period i, or else first meant.
func (z *Zone) meaningNear(i int) int32 {
	for _, p := range slices.Backward(z.periods[:i+1]) {
		if p.name == z.only {
			return p.offset
		}
	}
	for _, p := range z.periods[i:] {
		if p.name == z.only {
			return p.offset
		}
	}
	return z.periods[i].offset
}

// Constant returns the offset of a zone that has only ever had one.
func (z *Zone) Constant() (offset int32, ok bool) {
	offset = z.Offset(0)
	return offset, !slices.ContainsFunc(z.periods, func(p period) bool {
		return p.offset != offset && (z.only == "" || p.name == z.only)
	})
}

// Home returns the zone that a changing abbreviation belongs to, or else z.
func (z *Zone) Home() *Zone { return cmp.Or(z.home, z) }

// limitedTo returns what an abbreviation means in z, or nil if z never used it.
func (z *Zone) limitedTo(abbreviation string) *Zone {
	for _, name := range z.names {
		if name != "" && strings.EqualFold(name, abbreviation) {
			return &Zone{periods: z.periods, only: name, home: z}
		}
	}
	return nil
}
