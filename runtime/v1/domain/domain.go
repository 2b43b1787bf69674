// Package domain applies the constraints of a domain to a value that is cast to it.
//
// Like everything under runtime/v1, it is for generated code only.
package domain

import "github.com/pgspecialize/specialize/runtime/internal/fault"

// NotNull returns a value unless it is NULL.
func NotNull[T any](v T, null bool, domain string) T {
	if null {
		panic(fault.Newf("23502", "domain %s does not allow null values", domain))
	}
	return v
}

// Check returns a value unless a constraint is false for it.
func Check[T any](v T, null, holds, unknown bool, domain, constraint string) (T, bool) {
	if !holds && !unknown {
		panic(fault.Newf("23514", `value for domain %s violates check constraint "%s"`, domain, constraint))
	}
	return v, null
}
