// Package reach has what every type's in_range function shares. Those say how
// far a window's RANGE frame reaches.
package reach

import "github.com/pgspecialize/specialize/runtime/internal/fault"

var errSize = fault.Newf("22013", "invalid preceding or following size in window function")

// RequireSize raises the error for an offset that is negative or NaN.
func RequireSize(valid bool) {
	if !valid {
		panic(errSize)
	}
}

// Within reports whether a value that has this order to an edge is at least, or with less at most, that edge.
func Within(order int, less bool) bool { return order == 0 || order < 0 == less }
