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

// Restriction is a condition by which a scan skips partitions, and with an index, blocks. Nil skips none.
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

// Seen is the values of a key on a join's build side, for scans of its probe side to skip partitions and blocks by.
type Seen[T any] struct{ seen prune.Seen[T] }

// Sightings is one worker's part of a Seen. Its method Add notes a value that is not NULL.
type Sightings[T any] = prune.Sightings[T]

// Start readies it for a type that is an integer, a date, a timestamp or a uuid.
func (s *Seen[T]) Start(r *Run, typ *codec.Type[T]) {
	s.seen = prune.NewSeen(typ, r.run.Sizes.Workers, r.run.Sizes.SeenKeys())
}

// Part returns a worker's part.
func (s *Seen[T]) Part(w *Worker) *Sightings[T] { return s.seen.Part(w.ID) }

// During collects the values that build adds.
func (s *Seen[T]) During(build func()) { s.seen.During(build) }

// Restrict is column IN the values, once During has returned. Until then it is nil.
func (s *Seen[T]) Restrict(column string) Restriction { return s.seen.Restrict(column) }
