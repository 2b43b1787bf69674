package datetime

import (
	"cmp"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// Steps is the rows of generate_series. Each is a step from the last, so a day
// that a short month has cut stays cut.
type Steps[T stamp] struct {
	current, next, stop T
	step                Interval
	direction           int
	add                 func(T, Interval) T
}

func newSteps[T stamp](start, stop T, step Interval, add func(T, Interval) T) Steps[T] {
	direction := compareInterval(step, Interval{})
	if direction == 0 {
		panic(fault.Newf(fault.InvalidParameter, "step size cannot equal zero"))
	}
	if !step.IsFinite() {
		panic(fault.Newf(fault.InvalidParameter, "step size cannot be infinite"))
	}
	return Steps[T]{next: start, stop: stop, step: step, direction: direction, add: add}
}

// Series is generate_series of timestamps.
func Series(start, stop Timestamp, step Interval) Steps[Timestamp] {
	return newSteps(start, stop, step, TimestampPlus)
}

// SeriesTZ is generate_series in the session's time zone.
func SeriesTZ(env *eval.Env, start, stop TimestampTZ, step Interval) Steps[TimestampTZ] {
	return newSteps(start, stop, step, func(t TimestampTZ, v Interval) TimestampTZ { return TimestampTZPlus(env, t, v) })
}

// SeriesInZone is generate_series in a given time zone.
func SeriesInZone(start, stop TimestampTZ, step Interval, z Zone) Steps[TimestampTZ] {
	return newSteps(start, stop, step, func(t TimestampTZ, v Interval) TimestampTZ { return AddInZone(t, v, z) })
}

// Next moves to the next row, and reports whether there is one.
func (s *Steps[T]) Next() bool {
	if cmp.Compare(s.next, s.stop)*s.direction > 0 {
		return false
	}
	s.current, s.next = s.next, s.add(s.next, s.step)
	return true
}

// Value returns the current row.
func (s *Steps[T]) Value() T { return s.current }
