package array

import "github.com/pgspecialize/specialize/runtime/v1/arith"

// Subscripts is generate_subscripts.
func Subscripts(a string, dim int32) arith.Steps[int32] { return SubscriptsIn(a, dim, false) }

// SubscriptsIn is generate_subscripts in either direction.
func SubscriptsIn(a string, dim int32, reverse bool) arith.Steps[int32] {
	lower, length, absent := dimension(a, dim)
	switch {
	case absent:
		return arith.Steps[int32]{}
	case reverse:
		return arith.SeriesBy(lower+length-1, lower, -1)
	}
	return arith.Series(lower, lower+length-1)
}
