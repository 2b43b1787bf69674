package engine

import (
	"github.com/pgspecialize/specialize/runtime/internal/operators/prune"
	"github.com/pgspecialize/specialize/runtime/internal/operators/search"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
)

// Search is how a Set finds a value. It affects speed only.
type Search = search.Method

// The ways of searching.
const (
	LinearSearch = search.Linear
	BinarySearch = search.Binary
	HashedSearch = search.Hashed
)

// Set is the values of an IN list.
type Set[T any] = search.Set[T]

// NewSet returns an empty set, to Add to and then Seal.
func NewSet[T any](typ *codec.Type[T], method Search) *Set[T] { return search.NewSet(typ, method) }

// Restriction is a condition by which a scan skips partitions. Nil skips none.
type Restriction = prune.Restriction

// AllOf is AND.
func AllOf(parts ...Restriction) Restriction { return prune.AllOf(parts...) }

// AnyOf is OR.
func AnyOf(parts ...Restriction) Restriction { return prune.AnyOf(parts...) }

// IsNull is column IS NULL.
func IsNull(column string) Restriction { return prune.IsNull(column) }

// Within is column IN set.
func Within[T any](column string, set *Set[T]) Restriction { return prune.Within(column, set) }

// Compared is column op value, where op is <, <=, > or >=.
func Compared[T any](column, op string, typ *codec.Type[T], value T, null bool) Restriction {
	return prune.Compared(column, op, typ, value, null)
}
