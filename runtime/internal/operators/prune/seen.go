package prune

import (
	"math"
	"slices"

	"github.com/pgspecialize/specialize/runtime/internal/operators/search"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
)

// Seen is the values of one key on the build side of a join, by which a scan of the probe side is
// restricted: all of them while they are few, and otherwise their range. Their type has keys.
type Seen[T any] struct {
	typ      *codec.Type[T]
	parts    []Sightings[T]
	complete bool
}

// Sightings are the values that one worker has seen.
type Sightings[T any] struct {
	values     []T
	most       int
	summarized bool // the first two values are the least and the greatest of some that are gone
	_          [64]byte
}

// NewSeen returns room for some workers to keep a number of values each.
func NewSeen[T any](typ *codec.Type[T], workers, most int) Seen[T] {
	return Seen[T]{typ: typ, parts: slices.Repeat([]Sightings[T]{{most: max(most, 4)}}, workers)}
}

// Part returns a worker's part.
func (s *Seen[T]) Part(worker int) *Sightings[T] { return &s.parts[worker] }

// Add notes a value.
func (p *Sightings[T]) Add(v T) {
	if len(p.values) == p.most {
		p.summarize()
	}
	p.values = append(p.values, v)
}

func (p *Sightings[T]) summarize() {
	p.values, p.summarized = append(p.values[:0], extremes(p.values)...), true
}

// extremes returns the least and the greatest of some values, if there are any.
func extremes[T any](values []T) []T {
	if len(values) == 0 {
		return nil
	}
	least, greatest := values[0], values[0]
	for _, v := range values {
		if keyOf(v).Less(keyOf(least)) {
			least = v
		} else if keyOf(greatest).Less(keyOf(v)) {
			greatest = v
		}
	}
	return []T{least, greatest}
}

// During collects the values that build adds. If that raises an error, they restrict nothing.
func (s *Seen[T]) During(build func()) {
	s.complete = false
	for i := range s.parts {
		s.parts[i].values, s.parts[i].summarized = nil, false
	}
	build()
	s.complete = true
}

// Restrict is column IN the values seen.
func (s *Seen[T]) Restrict(column string) Restriction {
	if !s.complete {
		return nil
	}
	return &amongSeen[T]{Seen: s, column: column}
}

// amongSeen sorts the values only when asked about its column, since most scans have no use for them.
type amongSeen[T any] struct {
	*Seen[T]
	column string
	exact  Restriction
}

func (a *amongSeen[T]) narrow(l *level, possible []bool) {
	if l.isKeyedBy(a.column) {
		a.restriction(math.MaxInt).narrow(l, possible)
	}
}

func (a *amongSeen[T]) keys(column, typeName string, most int) ([]table.KeyRange, bool) {
	if column != a.column {
		return nil, false
	}
	return a.restriction(most).keys(column, typeName, most)
}

// restriction lists the values, unless there are more than most.
func (a *amongSeen[T]) restriction(most int) Restriction {
	if a.exact != nil {
		return a.exact
	}
	count, summarized := 0, false
	for _, p := range a.parts {
		count, summarized = count+len(p.values), summarized || p.summarized
	}
	var values []T
	if summarized || count > max(most, 0) {
		for _, p := range a.parts {
			values = append(values, extremes(p.values)...)
		}
		ends := extremes(values)
		return AllOf(Compared(a.column, ">=", a.typ, ends[0], false), Compared(a.column, "<=", a.typ, ends[1], false))
	}
	for _, p := range a.parts {
		values = append(values, p.values...)
	}
	a.exact = Within(a.column, search.SetOf(a.typ, values))
	return a.exact
}
