package numeric

import "github.com/pgspecialize/specialize/runtime/internal/values/reach"

// InRange is in_range: whether value is at least, or with less at most, base
// plus offset, or with sub base minus it.
func InRange(value, base, offset Value, sub, less bool) bool {
	reach.RequireSize(!offset.IsNaN() && offset.Sign() >= 0)
	if sub {
		offset = Neg(offset)
	}
	edge := Add(base, offset)
	if edge.IsNaN() && !base.IsNaN() && !value.IsNaN() {
		return true // an infinite way back from an infinity reaches every number
	}
	return reach.Within(Compare(value, edge), less)
}
