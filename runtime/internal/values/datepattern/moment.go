package datepattern

import (
	"cmp"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/calendar"
	"github.com/pgspecialize/specialize/runtime/internal/values/datetext"
	"github.com/pgspecialize/specialize/runtime/internal/values/zone"
)

// Moment is what to_date and to_timestamp read.
type Moment struct {
	Days      int
	Clock     int64
	Zone      *zone.Zone // nil if none was given
	Precision int        // the places that FF1 to FF6 ask for, or else zero
}

// moment puts the fields together, or raises an error.
func (f *found) moment(text string) Moment {
	var clockRanges, dayRanges calendar.Checked
	m := Moment{Zone: f.zone, Precision: f.precision}
	m.Clock = f.clock(&clockRanges)
	m.Days = f.days(&dayRanges)
	if clockRanges.Overflowed || dayRanges.Overflowed {
		panic(fault.Newf(fieldOverflow, `date/time field value out of range: "%s"`, text))
	}
	if hours, minutes := f.values[zoneHour], f.values[zoneMinute]; f.zoneSign != 0 {
		if uint(hours) > datetext.MaxOffsetHours || uint(minutes) > 59 {
			panic(fault.Newf("22009", `time zone displacement out of range: "%s"`, text))
		}
		m.Zone = zone.Fixed(int32(f.zoneSign * (hours*3600 + minutes*60)))
	}
	return m
}

func (f *found) clock(ranges *calendar.Checked) int64 {
	v := &f.values
	h, m, s := cmp.Or(v[hour24], v[daySecond]/3600), cmp.Or(v[minute], v[daySecond]/60%60), cmp.Or(v[second], v[daySecond]%60)
	if f.twelve {
		if h < 1 || h > 12 {
			panic(fault.Newf(invalidFormat, `hour "%d" is invalid for the 12-hour clock`, h))
		}
		h = h%12 + 12*v[meridiem]
	}
	micros := f.millis*calendar.Millisecond + v[fraction]
	ranges.Require(uint(h) < 24 && uint(m) < 60 && uint(s) < 60 && uint(micros) < calendar.Second)
	return int64(h*3600+m*60+s)*calendar.Second + int64(micros)
}

// year is astronomical. It is zero, and not given, if the text has neither a year nor a century.
func (f *found) year() (n int, given bool) {
	sign := choose(f.values[era] != 0, -1, 1)
	n, hundreds := f.values[year], sign*f.values[century]
	switch {
	case hundreds == 0 || n != 0 && f.yearDigits > 2:
		return sign*n + choose(sign*n < 0, 1, 0), n != 0
	case n == 0:
		return choose(hundreds > 0, hundreds-1, hundreds)*100 + 1, true
	case n%100 == 0:
		return hundreds*100 + choose(hundreds > 0, 0, 1), true
	case hundreds > 0:
		return (hundreds-1)*100 + n%100, true
	}
	return (hundreds+1)*100 - n%100 + 1, true
}

// isoWeekStart returns the Monday of a week.
func isoWeekStart(year, week int) int {
	fourth := calendar.Days(year, 1, 4)
	return fourth - calendar.ISOWeekday(fourth) + 1 + 7*(week-1)
}

// days applies the fields in the server's order, in which later ones overrule earlier ones.
func (f *found) days(ranges *calendar.Checked) int {
	v, iso := &f.values, f.convention == isoWeeks
	y, hasYear := f.year()
	ranges.Narrow(int64(y))
	if ranges.Overflowed {
		return 0
	}
	m, d := 1, 1
	setDay := func(days int) {
		y, m, d = calendar.Civil(days)
		hasYear = true
	}
	if v[julian] != 0 {
		setDay(v[julian] + calendar.JulianDay)
	}
	dayOfYear, dayOfMonth := v[yearDay], v[day]
	if v[yearWeek] != 0 && iso {
		setDay(isoWeekStart(y, v[yearWeek]) + choose(v[weekday] > 1, v[weekday]-2, choose(v[weekday] == 0, 0, 6)))
	} else if v[yearWeek] != 0 {
		dayOfYear = int(ranges.Narrow(int64(v[yearWeek]-1)*7 + 1))
	}
	if v[monthWeek] != 0 {
		dayOfMonth = (v[monthWeek]-1)*7 + 1
	}
	m, d = cmp.Or(v[month], m), cmp.Or(dayOfMonth, d)
	if dayOfYear != 0 && (m <= 1 || d <= 1) && !ranges.Overflowed {
		if y == 0 && v[era] == 0 {
			panic(fault.Newf(invalidFormat, "cannot calculate day of year without year information"))
		}
		if iso {
			setDay(isoWeekStart(y, 1) + dayOfYear - 1)
		} else {
			inMonth, onDay := 1, dayOfYear
			for ; inMonth <= 12 && onDay > calendar.MonthLength(y, inMonth); inMonth++ {
				onDay -= calendar.MonthLength(y, inMonth)
			}
			m, d = choose(m <= 1, inMonth, m), choose(d <= 1, onDay, d)
		}
	}
	// Without a year the server checks no month's length, and lets days run on.
	ranges.Require(m >= 1 && m <= 12 && d >= 1 && d <= 31 && (!hasYear || calendar.Valid(y, m, d)))
	return calendar.Days(y, m, d)
}
