// Package invariants holds the one constant that gates costly self-checks.
package invariants
