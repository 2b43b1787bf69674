// Package memory accounts for, and hands out, the memory of one query.
package memory

import (
	"fmt"
	"sync/atomic"
)

// Budget counts the bytes that a query holds, over all its workers.
type Budget struct {
	limit      int64
	used, peak atomic.Int64
}

// NewBudget returns a budget that never lets more than limit bytes be held.
func NewBudget(limit int64) *Budget { return &Budget{limit: limit} }

// Limit returns the size of the budget.
func (b *Budget) Limit() int64 { return b.limit }

// Used returns the bytes held now.
func (b *Budget) Used() int64 { return b.used.Load() }

// Peak returns the most bytes ever held.
func (b *Budget) Peak() int64 { return b.peak.Load() }

// Reserve takes size bytes, before they are allocated. Operators keep to their
// shares by spilling, so it fails only for a single row or value that is too large.
func (b *Budget) Reserve(size int) error {
	for {
		used := b.used.Load()
		next := used + int64(size)
		if next > b.limit {
			return fmt.Errorf("a single row or value needs %s, which does not fit in the %s left of the memory budget of %s: raise --memory or lower --workers",
				Size(size), Size(b.limit-used), Size(b.limit))
		}
		if b.used.CompareAndSwap(used, next) {
			b.raisePeak(next)
			return nil
		}
	}
}

func (b *Budget) raisePeak(used int64) {
	for peak := b.peak.Load(); used > peak && !b.peak.CompareAndSwap(peak, used); {
		peak = b.peak.Load()
	}
}

// Release gives back what Reserve took.
func (b *Budget) Release(size int) { b.used.Add(-int64(size)) }
