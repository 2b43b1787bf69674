package numeric

import "github.com/pgspecialize/specialize/runtime/internal/fault"

// Steps is the rows of generate_series.
type Steps struct{ current, next, stop, step Value }

// Series is generate_series with a step of one.
func Series(start, stop Value) Steps { return SeriesBy(start, stop, FromScaled(1, 0)) }

// SeriesBy is generate_series.
func SeriesBy(start, stop, step Value) Steps {
	requireFinite("start value", start)
	requireFinite("stop value", stop)
	requireFinite("step size", step)
	if step.Sign() == 0 {
		panic(fault.Newf(fault.InvalidParameter, "step size cannot equal zero"))
	}
	return Steps{next: start, stop: stop, step: step}
}

func requireFinite(what string, v Value) {
	if v.IsNaN() {
		panic(fault.Newf(fault.InvalidParameter, "%s cannot be NaN", what))
	}
	if v.IsInf() {
		panic(fault.Newf(fault.InvalidParameter, "%s cannot be infinity", what))
	}
}

// Next moves to the next row, and reports whether there is one.
func (s *Steps) Next() bool {
	if Compare(s.next, s.stop)*s.step.Sign() > 0 {
		return false
	}
	s.current, s.next = s.next, Add(s.next, s.step)
	return true
}

// Value returns the current row.
func (s *Steps) Value() Value { return s.current }
