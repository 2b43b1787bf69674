// Package prune finds the partitions in which a row can meet a restriction,
// and the keys that such a row can have.
//
// A partitioned table's keys are cut into regions, each within one partition.
// A restriction rules regions out, and a partition goes once it has none left.
// Whatever is in doubt stays.
package prune

import (
	"slices"

	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// Restriction is a condition that every wanted row meets. Nil rules nothing out.
type Restriction interface {
	// narrow clears the element of possible for each region in which no row meets it.
	narrow(l *level, possible []bool)
	// keys is a table.KeyFinder.
	keys(column, typeName string, most int) (ranges []table.KeyRange, bounded bool)
}

// Relations returns those of root and, unless only, its descendants that have
// rows of their own and may meet the restriction, each once.
func Relations(env *eval.Env, root *table.Relation, only bool, restriction Restriction) []*table.Relation {
	var found []*table.Relation
	seen := map[*table.Relation]bool{}
	var visit func(*table.Relation)
	visit = func(r *table.Relation) {
		if seen[r] {
			return
		}
		seen[r] = true
		if r.Key == nil {
			found = append(found, r)
		}
		if !only {
			for _, child := range survivors(env, r, restriction) {
				visit(child)
			}
		}
	}
	visit(root)
	return found
}

func survivors(env *eval.Env, parent *table.Relation, restriction Restriction) []*table.Relation {
	if restriction == nil || parent.Key == nil {
		return parent.Children
	}
	l := newLevel(env, parent)
	possible := slices.Repeat([]bool{true}, len(l.regions))
	restriction.narrow(l, possible)
	var kept []*table.Relation
	for i, region := range l.regions {
		if possible[i] {
			kept = append(kept, region.partition)
		}
	}
	return slices.Compact(kept)
}

// AllOf is AND.
func AllOf(parts ...Restriction) Restriction { return allOf(parts) }

type allOf []Restriction

func (parts allOf) narrow(l *level, possible []bool) {
	for _, part := range parts {
		if part != nil {
			part.narrow(l, possible)
		}
	}
}

// AnyOf is OR.
func AnyOf(parts ...Restriction) Restriction {
	if slices.Contains(parts, nil) {
		return nil
	}
	return &anyOf{parts}
}

type anyOf struct{ parts []Restriction }

func (a *anyOf) narrow(l *level, possible []bool) {
	before, inPart := slices.Clone(possible), make([]bool, len(possible))
	clear(possible)
	for _, part := range a.parts {
		copy(inPart, before)
		part.narrow(l, inPart)
		for i, in := range inPart {
			possible[i] = possible[i] || in
		}
	}
}

// IsNull is column IS NULL.
func IsNull(column string) Restriction { return isNull(column) }

type isNull string

func (column isNull) narrow(l *level, possible []bool) {
	if !l.isKeyedBy(string(column)) {
		return
	}
	for i, r := range l.regions {
		// The hash of a NULL key is zero.
		if r.kind != unknown && r.kind != null && (r.kind != residue || r.partition.Bound.Remainder != 0) {
			possible[i] = false
		}
	}
}
