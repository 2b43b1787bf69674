package wal

import (
	"context"
	"slices"
	"time"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
)

// Unbroken returns the end of the segments that follow a position without a gap.
func (l *Log) Unbroken(from LSN) LSN {
	number := l.number(from)
	for l.copies[number] != nil {
		number++
	}
	return l.start(number)
}

// GoesOnAfter reports whether an archive has a segment beyond a position.
func (l *Log) GoesOnAfter(position LSN) bool {
	return slices.ContainsFunc(l.numbers, func(number uint64) bool { return l.start(number) > position && l.copies[number][0].sealed })
}

// LastOutcome returns when the last transaction between two positions ended, or zero if it finds
// none. It reads backwards a segment at a time, and passes over what it cannot read.
func (l *Log) LastOutcome(ctx context.Context, from, to LSN) (last time.Time) {
	for to > from && last.IsZero() && ctx.Err() == nil {
		start := l.start(l.number(to - 1))
		r := l.Read(ctx, start, 0, 0)
		for r.skipContinuation(); r.next < to; {
			record, err := r.Next()
			if err != nil || record.Start >= to {
				break
			}
			if record.EndsTransaction() && record.Start >= from {
				_ = fault.Catch(func() { last = record.Outcome(l.Major).Time })
			}
		}
		r.Close()
		to = start
	}
	return last
}

// LastOutcomeBefore is LastOutcome for the few segments that lead up to a position.
func (l *Log) LastOutcomeBefore(ctx context.Context, position LSN) time.Time {
	const segments = 3
	return l.LastOutcome(ctx, position-min(position, l.start(segments)), position)
}

// skipContinuation moves from the start of a page to the first record that starts on or after it.
func (r *Reader) skipContinuation() {
	for {
		from, err := r.seek(r.next)
		if err != nil || r.page.flags()&continues == 0 {
			return
		}
		if r.next = from + LSN(r.page.remaining()+7)&^7; r.next < r.at+pageSize {
			return
		}
		r.next = r.at + pageSize
	}
}
