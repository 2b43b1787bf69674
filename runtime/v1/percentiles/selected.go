package percentiles

import (
	"slices"

	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/engine"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// Selected computes percentiles from a group's keys, which need not be sorted.
type Selected[T any] struct {
	Selector   *engine.Selector
	Values     *engine.Values
	Descending bool
	Value      func(key int64) T
	// Interpolate is nil for percentile_disc.
	Interpolate func(lo, hi T, weight float64) T
}

// At returns the percentile at a fraction, or zero if there are no keys.
func (s Selected[T]) At(fraction float64) (result T) {
	total := s.Values.Count()
	lower, upper, weight := ranksOf(fraction, total, s.Interpolate != nil)
	if total == 0 {
		return result
	}
	keys := []int64{lower, upper}
	s.find(keys)
	if lower == upper {
		return s.Value(keys[0])
	}
	return s.Interpolate(s.Value(keys[0]), s.Value(keys[1]), weight)
}

// AtEach returns an array shaped like fractions, or "" if there are no keys.
func (s Selected[T]) AtEach(env *eval.Env, element *codec.Type[T], fractions string) string {
	total := s.Values.Count()
	if total == 0 {
		return ""
	}
	positions := keptPositions(make([]int64, 0, 32), fractions, total, s.Interpolate != nil)
	keys := append(make([]int64, 0, 32), positions...)
	s.find(keys)
	return build(env, element, fractions, total, positions, func(i int) T { return s.Value(keys[i]) }, s.Interpolate)
}

// find replaces ascending positions by the keys there.
func (s Selected[T]) find(positions []int64) {
	if s.Descending {
		last := s.Values.Count() - 1
		for i, position := range positions {
			positions[i] = last - position
		}
		slices.Reverse(positions)
		defer slices.Reverse(positions)
	}
	s.Selector.Select(s.Values, positions)
}
