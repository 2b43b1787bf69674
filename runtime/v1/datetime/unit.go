package datetime

import (
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/datetext"
)

// Unit is the prepared first argument of date_trunc, extract or date_part. A
// bad one is reported where it is used, since the message names the other argument's type.
type Unit struct {
	kind datetext.Unit
	name string
}

// The types' names in messages about units.
const (
	dateName        = "date"
	timeName        = "time without time zone"
	timeTZName      = "time with time zone"
	timestampName   = "timestamp without time zone"
	timestampTZName = "timestamp with time zone"
	intervalName    = "interval"
)

// PrepareUnit reads a unit of date_trunc.
func PrepareUnit(name string) Unit {
	name = lowerASCII(name)
	return Unit{datetext.UnitNamed(name), name}
}

// PrepareField reads a field of extract or date_part.
func PrepareField(name string) Unit {
	name = lowerASCII(name)
	return Unit{datetext.FieldNamed(name), name}
}

func lowerASCII(name string) string {
	return strings.Map(func(r rune) rune {
		if r >= 'A' && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, name)
}

func (u Unit) refusal(typeName string) *fault.Error {
	if u.kind == datetext.NoUnit {
		return fault.Newf(fault.InvalidParameter, `unit "%s" not recognized for type %s`, u.name, typeName)
	}
	return fault.Newf(fault.FeatureNotSupported, `unit "%s" not supported for type %s`, u.name, typeName)
}

func (u Unit) between(first, last datetext.Unit) bool { return u.kind >= first && u.kind <= last }

func (u Unit) requireLength(typeName string) {
	if !u.between(datetext.Microsecond, datetext.Millennium) {
		panic(u.refusal(typeName))
	}
}

func (u Unit) ofDays() bool {
	return u.between(datetext.Day, datetext.Millennium) || u.between(datetext.Epoch, datetext.Julian)
}

// unreserved is u as times and intervals see it, which do not know "today".
func (u Unit) unreserved() Unit {
	if u.kind == datetext.Reserved {
		u.kind = datetext.NoUnit
	}
	return u
}

// grows reports whether a field of an infinite date or timestamp is infinite
// too. One that goes round in a cycle is NULL.
func (u Unit) grows(typeName string) bool {
	if u.kind == datetext.NoUnit || u.kind == datetext.Reserved {
		panic(u.refusal(typeName))
	}
	return u.between(datetext.Year, datetext.Millennium) || u.kind == datetext.Epoch || u.between(datetext.ISOYear, datetext.Julian)
}

// growsInInterval is grows for an infinite interval.
func (u Unit) growsInInterval() bool {
	if u.kind != datetext.Epoch {
		u.requireLength(intervalName)
	}
	return u.between(datetext.Hour, datetext.Day) || u.grows(intervalName)
}
