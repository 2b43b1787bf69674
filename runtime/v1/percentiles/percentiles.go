// Package percentiles computes percentile_cont and percentile_disc in two ways.
// Values that an int64 can stand for are Selected. Others come sorted, and for an
// array of fractions a group keeps only those that some fraction needs.
//
// Like everything under runtime/v1, it is for generated code only.
package percentiles

import (
	"math"
	"slices"

	"github.com/pgspecialize/specialize/runtime/v1/accum"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
	"github.com/pgspecialize/specialize/runtime/v1/array"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

func ranksOf(fraction float64, total int64, continuous bool) (lower, upper int64, weight float64) {
	if continuous {
		return accum.ContRank(fraction, total)
	}
	rank := accum.DiscRank(fraction, total)
	return rank, rank, 0
}

// appendWanted appends the positions, from 0, of the values that the fractions need.
func appendWanted(positions []int64, fractions string, total int64, continuous bool) []int64 {
	for it := array.Elements(arith.Float8Type, fractions); it.Next(); {
		if fraction, null := it.Value(); !null {
			lower, upper, _ := ranksOf(fraction, total, continuous)
			positions = append(positions, lower, upper)
		}
	}
	return positions
}

// Next returns the position of the next value to keep after this one. The first is always kept.
func Next(fractions string, total, position int64, continuous bool) int64 {
	next := int64(math.MaxInt64)
	for _, wanted := range appendWanted(make([]int64, 0, 32), fractions, total, continuous) {
		if wanted > position {
			next = min(next, wanted)
		}
	}
	return next
}

// Finish returns an array shaped like fractions, from that of the values kept. Without interpolate it is percentile_disc.
func Finish[T any](env *eval.Env, element *codec.Type[T], fractions string, total int64, kept string, interpolate func(lo, hi T, weight float64) T) string {
	if total == 0 {
		return ""
	}
	positions := keptPositions(make([]int64, 0, 32), fractions, total, interpolate != nil)
	return build(env, element, fractions, total, positions, func(i int) T {
		v, _ := array.Subscript(element, kept, int32(i+1))
		return v
	}, interpolate)
}

// keptPositions returns the first position and those that the fractions need, in order.
func keptPositions(room []int64, fractions string, total int64, continuous bool) []int64 {
	positions := appendWanted(append(room, 0), fractions, total, continuous)
	slices.Sort(positions)
	return slices.Compact(positions)
}

// build returns an array shaped like fractions, given the value at the i-th of the kept positions.
func build[T any](env *eval.Env, element *codec.Type[T], fractions string, total int64, positions []int64, kept func(i int) T, interpolate func(lo, hi T, weight float64) T) string {
	valueAt := func(position int64) T {
		i, _ := slices.BinarySearch(positions, position)
		return kept(i)
	}
	results := array.NewBuilder(env, element)
	for it := array.Elements(arith.Float8Type, fractions); it.Next(); {
		fraction, null := it.Value()
		lower, upper, weight := ranksOf(fraction, total, interpolate != nil)
		v := valueAt(lower)
		if upper != lower {
			v = interpolate(v, valueAt(upper), weight)
		}
		results.Add(v, null)
	}
	return results.FinishLike(fractions)
}
