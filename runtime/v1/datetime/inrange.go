package datetime

import (
	"cmp"

	"github.com/pgspecialize/specialize/runtime/internal/values/calendar"
	"github.com/pgspecialize/specialize/runtime/internal/values/reach"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// reachesAll checks an offset, and reports whether it leads back an infinite
// way from the infinity whose sign is given, and so to every value.
func reachesAll(infinity int, offset Interval, sub bool) bool {
	reach.RequireSize(compareInterval(offset, Interval{}) >= 0)
	return !offset.IsFinite() && infinity != 0 && infinity > 0 == sub
}

func stampInfinity[T stamp](t T) int {
	if finite(t) {
		return 0
	}
	return cmp.Compare(t, 0)
}

func towards(offset Interval, sub bool) Interval {
	if sub {
		return NegInterval(offset)
	}
	return offset
}

// TimestampInRange is in_range: whether value is at least, or with less at most,
// base plus offset, or with sub base minus it.
func TimestampInRange(value, base Timestamp, offset Interval, sub, less bool) bool {
	return reachesAll(stampInfinity(base), offset, sub) || reach.Within(cmp.Compare(value, TimestampPlus(base, towards(offset, sub))), less)
}

// TimestampTZInRange is in_range for timestamptz.
func TimestampTZInRange(env *eval.Env, value, base TimestampTZ, offset Interval, sub, less bool) bool {
	return reachesAll(stampInfinity(base), offset, sub) || reach.Within(cmp.Compare(value, TimestampTZPlus(env, base, towards(offset, sub))), less)
}

// DateInRange is in_range for dates.
func DateInRange(value, base Date, offset Interval, sub, less bool) bool {
	return TimestampInRange(DateToTimestamp(value), DateToTimestamp(base), offset, sub, less)
}

// IntervalInRange is in_range for intervals.
func IntervalInRange(value, base, offset Interval, sub, less bool) bool {
	shift := AddInterval
	if sub {
		shift = SubInterval
	}
	return reachesAll(base.infinity(), offset, sub) || reach.Within(compareInterval(value, shift(base, offset)), less)
}

// TimeTZInRange is in_range for timetz. The edge does not wrap around midnight,
// and the offset's days and months do not count.
func TimeTZInRange(value, base TimeTZ, offset Interval, sub, less bool) bool {
	reach.RequireSize(offset.Microseconds >= 0)
	const beyondAnyZone = 4 * calendar.Day
	distance := Time(min(offset.Microseconds, beyondAnyZone))
	if sub {
		distance = -distance
	}
	base.Time += distance
	return reach.Within(compareTimeTZ(value, base), less)
}

// TimeInRange is in_range for times.
func TimeInRange(value, base Time, offset Interval, sub, less bool) bool {
	return TimeTZInRange(TimeTZ{Time: value}, TimeTZ{Time: base}, offset, sub, less)
}
