package arith

import (
	"cmp"
	"math"

	"github.com/pgspecialize/specialize/runtime/internal/values/reach"
)

// IntInRange is in_range for integers: whether value is at least, or with less
// at most, base plus offset, or with sub base minus it.
func IntInRange[T int16 | int32 | int64, O int16 | int32 | int64](value, base T, offset O, sub, less bool) bool {
	reach.RequireSize(offset >= 0)
	distance := int64(offset)
	if sub {
		distance = -distance
	}
	edge := int64(base) + distance
	if edge < int64(base) != (distance < 0) { // the edge is beyond every integer
		return sub != less
	}
	return reach.Within(cmp.Compare(int64(value), edge), less)
}

// FloatInRange is in_range for floats.
func FloatInRange[T float32 | float64](value, base T, offset float64, sub, less bool) bool {
	reach.RequireSize(offset >= 0)
	if sub {
		offset = -offset
	}
	edge := float64(base) + offset
	if math.IsNaN(edge) && !math.IsNaN(float64(base)) && !math.IsNaN(float64(value)) {
		return true // an infinite way back from an infinity reaches every number
	}
	return reach.Within(CompareFloat(float64(value), edge), less)
}
