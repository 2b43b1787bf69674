// Package accum holds the states of aggregates. They have no pointers, so they
// can lie in a group's record, and the zero value is the empty group. Merging
// copies from its source and leaves it unchanged.
//
// Like everything under runtime/v1, it is for generated code only.
package accum

import (
	"math/bits"

	"github.com/pgspecialize/specialize/runtime/internal/operators/record"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
)

// IntSum is a sum of integers. Its 128 bits cannot overflow in 2^63 rows.
type IntSum struct {
	lo uint64
	hi int64
}

// Add adds one integer.
func (s *IntSum) Add(v int64) { s.add(v>>63, uint64(v)) }

func (s *IntSum) add(hi int64, lo uint64) {
	lo, carry := bits.Add64(s.lo, lo, 0)
	s.lo, s.hi = lo, s.hi+hi+int64(carry)
}

// Merge adds another sum.
func (s *IntSum) Merge(src *IntSum) { s.add(src.hi, src.lo) }

// Value returns the sum.
func (s *IntSum) Value() numeric.Value { return numeric.FromWide(s.hi, s.lo, 0) }

// hasHeadroom reports whether a coefficient is within 2^125, so that another
// like it, and any number of int64s, can be added to it unchecked.
func hasHeadroom(hi int64) bool { return hi>>61 == hi>>63 }

// Sum is an exact sum of values that mostly have one scale, which the caller knows.
type Sum struct {
	scaled IntSum
	rest   record.Blob // the stored form of whatever scaled could not take
}

// AddScaled adds the coefficient of a value at the sum's scale.
func (s *Sum) AddScaled(v int64) { s.scaled.Add(v) }

// AddAt adds any value to a sum of this scale.
func (s *Sum) AddAt(blobs *record.Blobs, v numeric.Value, scale int32) {
	hi, lo, ownScale, ok := numeric.Wide(v)
	switch {
	case !ok || ownScale != scale || !hasHeadroom(hi):
		s.addToRest(blobs, v)
	case hasHeadroom(s.scaled.hi):
		s.scaled.add(hi, lo)
	default:
		s.addToRest(blobs, s.scaledValue(scale))
		s.scaled = IntSum{lo, hi}
	}
}

// MergeAt adds another sum of the same scale.
func (s *Sum) MergeAt(blobs *record.Blobs, src *Sum, scale int32) {
	s.AddAt(blobs, src.scaledValue(scale), scale)
	s.mergeRest(blobs, src)
}

// ValueAt returns a sum of this scale, or of a larger one if a value had it.
func (s *Sum) ValueAt(scale int32) numeric.Value { return s.plusRest(s.scaledValue(scale)) }

func (s *Sum) scaledValue(scale int32) numeric.Value {
	return numeric.FromWide(s.scaled.hi, s.scaled.lo, scale)
}

func (s *Sum) plusRest(v numeric.Value) numeric.Value {
	if stored := s.rest.Get(); stored != "" {
		return numeric.Add(record.LoadNumeric(stored), v)
	}
	return v
}

func (s *Sum) addToRest(blobs *record.Blobs, v numeric.Value) {
	blobs.SetNumeric(&s.rest, s.plusRest(v))
}

func (s *Sum) mergeRest(blobs *record.Blobs, src *Sum) {
	if stored := src.rest.Get(); stored != "" {
		s.addToRest(blobs, record.LoadNumeric(stored))
	}
}

// FreeSum is an exact sum of values of any scales. It has the largest of them.
type FreeSum struct {
	sum   Sum
	scale int32
}

// Add adds one value.
func (s *FreeSum) Add(blobs *record.Blobs, v numeric.Value) {
	total := numeric.Add(s.sum.scaledValue(s.scale), v)
	if hi, lo, scale, ok := numeric.Wide(total); ok {
		s.sum.scaled, s.scale = IntSum{lo, hi}, scale
		return
	}
	s.sum.addToRest(blobs, total)
	s.sum.scaled, s.scale = IntSum{}, 0
}

// TryScaled adds coefficient / 10^scale and returns true, if the sum has that scale.
func (s *FreeSum) TryScaled(coefficient int64, scale int32) bool {
	if s.scale != scale || !hasHeadroom(s.sum.scaled.hi) {
		return false
	}
	s.sum.scaled.Add(coefficient)
	return true
}

// Merge adds another sum.
func (s *FreeSum) Merge(blobs *record.Blobs, src *FreeSum) {
	s.Add(blobs, src.sum.scaledValue(src.scale))
	s.sum.mergeRest(blobs, &src.sum)
}

// Value returns the sum.
func (s *FreeSum) Value() numeric.Value { return s.sum.ValueAt(s.scale) }

// Numeric holds one value, as min and max do.
type Numeric struct {
	coefficient IntSum
	scale       int32
	isStored    bool
	stored      record.Blob
}

// Get returns the value last set.
func (n *Numeric) Get() numeric.Value {
	if n.isStored {
		return record.LoadNumeric(n.stored.Get())
	}
	return numeric.FromWide(n.coefficient.hi, n.coefficient.lo, n.scale)
}

// Set replaces the value.
func (n *Numeric) Set(blobs *record.Blobs, v numeric.Value) {
	hi, lo, scale, ok := numeric.Wide(v)
	n.coefficient, n.scale, n.isStored = (IntSum{lo, hi}), scale, !ok
	if n.isStored {
		blobs.SetNumeric(&n.stored, v)
	}
}
