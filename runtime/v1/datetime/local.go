package datetime

import (
	"github.com/pgspecialize/specialize/runtime/internal/values/calendar"
	"github.com/pgspecialize/specialize/runtime/internal/values/zone"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// session returns the session's zone, for a result that depends on it.
func session(env *eval.Env) *zone.Zone {
	if env.DoubtZone != nil {
		env.DoubtZone()
	}
	return zone.Of(env.Zone)
}

// sessionIf is session for a result that only may depend on it.
func sessionIf(env *eval.Env, matters bool) *zone.Zone {
	if matters {
		return session(env)
	}
	return zone.Of(env.Zone)
}

func offsetAt(z *zone.Zone, t TimestampTZ) int32 {
	return z.Offset(calendar.FloorDiv(int64(t), calendar.Second))
}

// localOf returns what z's clocks show at a finite t. It may be just out of range.
func localOf(z *zone.Zone, t TimestampTZ) int64 {
	if z == zone.UTC {
		return int64(t)
	}
	return int64(t) + int64(offsetAt(z, t))*calendar.Second
}

// instantOf is the inverse of localOf.
func instantOf(z *zone.Zone, local int64) int64 {
	if z == zone.UTC {
		return local
	}
	return local - int64(z.LocalOffset(calendar.FloorDiv(local, calendar.Second)))*calendar.Second
}

// offsetOn returns the offset when z's clocks show a time on a day.
func offsetOn(z *zone.Zone, days int, clock int64) int32 {
	return z.LocalOffset(int64(days)*calendar.DaySeconds + clock/calendar.Second)
}
