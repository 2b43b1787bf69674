package arith

import "github.com/pgspecialize/specialize/runtime/internal/fault"

// Steps is the rows of generate_series.
type Steps[T Int] struct {
	current, step T
	more          bool
	left          uint64 // rows after the next one, since a series may have 2^64
}

// Series is generate_series with a step of one.
func Series[T Int](start, stop T) Steps[T] { return SeriesBy(start, stop, 1) }

// SeriesBy is generate_series.
func SeriesBy[T Int](start, stop, step T) Steps[T] {
	if step == 0 {
		panic(fault.Newf(fault.InvalidParameter, "step size cannot equal zero"))
	}
	if step > 0 {
		return Steps[T]{start - step, step, start <= stop, (uint64(stop) - uint64(start)) / uint64(step)}
	}
	return Steps[T]{start - step, step, start >= stop, (uint64(start) - uint64(stop)) / -uint64(step)}
}

// Next moves to the next row, and reports whether there is one.
func (s *Steps[T]) Next() bool {
	if !s.more {
		return false
	}
	s.current, s.more, s.left = s.current+s.step, s.left > 0, s.left-1
	return true
}

// Value returns the current row.
func (s *Steps[T]) Value() T { return s.current }
