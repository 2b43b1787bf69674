package datetime

import (
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/calendar"
	"github.com/pgspecialize/specialize/runtime/internal/values/zone"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// Zone is the prepared argument of AT TIME ZONE.
type Zone struct {
	rules *zone.Zone // nil if the name is unknown, which is an error only once it matters
	name  string
}

// PrepareZone finds an abbreviation, an IANA name or a POSIX offset.
func PrepareZone(env *eval.Env, name string) Zone {
	rules := zone.Abbreviated(zone.Of(env.Zone), name)
	if rules == nil {
		rules = zone.Named(name)
	}
	return Zone{rules, name}
}

func (z Zone) resolve() *zone.Zone {
	if z.rules == nil {
		panic(zone.Unrecognized(z.name))
	}
	return z.rules
}

// TimestampAtZone returns the instant at which the zone's clocks show t.
func TimestampAtZone(z Zone, t Timestamp) TimestampTZ {
	if !finite(t) {
		return TimestampTZ(t)
	}
	return TimestampTZ(checkStamp(instantOf(z.resolve(), int64(t))))
}

// TimestampTZAtZone returns what the zone's clocks show at t.
func TimestampTZAtZone(z Zone, t TimestampTZ) Timestamp {
	if !finite(t) {
		return Timestamp(t)
	}
	return Timestamp(checkStamp(localOf(z.resolve(), t)))
}

// TimeTZAtZone moves t to the offset that the zone has now.
func TimeTZAtZone(env *eval.Env, z Zone, t TimeTZ) TimeTZ {
	return t.movedTo(offsetAt(z.resolve(), Now(env)))
}

// TimeTZAtLocal is TimeTZAtZone for the session's zone.
func TimeTZAtLocal(env *eval.Env, t TimeTZ) TimeTZ {
	return TimeTZAtZone(env, Zone{rules: session(env)}, t)
}

// TimestampAtOffset is TimestampAtZone for an offset east.
func TimestampAtOffset(offset Interval, t Timestamp) TimestampTZ {
	if !finite(t) {
		return TimestampTZ(t)
	}
	return TimestampTZ(checkStamp(int64(t) - int64(offset.asOffset())*calendar.Second))
}

// TimestampTZAtOffset is TimestampTZAtZone for an offset east.
func TimestampTZAtOffset(offset Interval, t TimestampTZ) Timestamp {
	if !finite(t) {
		return Timestamp(t)
	}
	return Timestamp(checkStamp(int64(t) + int64(offset.asOffset())*calendar.Second))
}

// TimeTZAtOffset moves t to an offset east.
func TimeTZAtOffset(offset Interval, t TimeTZ) TimeTZ { return t.movedTo(offset.asOffset()) }

func (t TimeTZ) movedTo(offset int32) TimeTZ {
	return TimeTZ{wrapTime(t.inUTC() + int64(offset)*calendar.Second), offset}
}

func (v Interval) asOffset() int32 {
	if !v.IsFinite() {
		panic(fault.Newf(fault.InvalidParameter, `interval time zone "%s" must be finite`, v))
	}
	if v.Months != 0 || v.Days != 0 {
		panic(fault.Newf(fault.InvalidParameter, `interval time zone "%s" must not include months or days`, v))
	}
	return int32(v.Microseconds / calendar.Second)
}
