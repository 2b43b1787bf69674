package exec

import (
	"errors"
	"math"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
)

// Unlimited is the count of a Limit that only skips rows.
const Unlimited = math.MaxInt64

// Limit is LIMIT and OFFSET, for rows that come from one goroutine.
type Limit struct {
	count, offset int64
	skip, left    int64
	reached       error // unique, so that nested limits each stop their own input
}

// NewLimit checks the two numbers as the server does.
func NewLimit(count, offset int64) *Limit {
	if offset < 0 {
		panic(fault.ErrNegativeOffset)
	}
	if count < 0 {
		panic(fault.ErrNegativeLimit)
	}
	return &Limit{count, offset, offset, count, errors.New("limit reached")}
}

// Bound returns how many rows of the input can matter.
func (l *Limit) Bound() int64 { return l.skip + min(l.left, Unlimited-l.skip) }

// FromStart returns a Limit that keeps the skipped rows too.
func (l *Limit) FromStart() *Limit { return NewLimit(l.Bound(), 0) }

// Run runs the input until Took stops it.
func (l *Limit) Run(input func()) {
	l.skip, l.left = l.offset, l.count
	if l.left == 0 {
		return
	}
	defer func() {
		// Any other panic, such as the caller's own, goes by untouched.
		if l.left > 0 {
			return
		}
		if r := recover(); r != nil && !errors.Is(fault.FromPanic(r), l.reached) {
			panic(r)
		}
	}()
	input()
}

// Skips reports whether the next row falls within the offset.
func (l *Limit) Skips() bool {
	if l.skip == 0 {
		return false
	}
	l.skip--
	return true
}

// Took counts a row that was passed on, and stops the input after the last.
func (l *Limit) Took() {
	l.left--
	if l.left == 0 {
		fault.Check(l.reached)
	}
}
