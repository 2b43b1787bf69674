package plan

import (
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/ir"
)

//go:noinline
func mapped[T, U any](items []T, f func(T) U) []U {
	var results []U
	for _, item := range items {
		results = append(results, f(item))
	}
	return results
}

// split returns the items that pass a test and those that do not, in order.
//
//go:noinline
func split[T any](items []T, test func(T) bool) (pass, fail []T) {
	for _, item := range items {
		if test(item) {
			pass = append(pass, item)
		} else {
			fail = append(fail, item)
		}
	}
	return pass, fail
}

func those[T any](items []T, test func(T) bool) []T {
	pass, _ := split(items, test)
	return pass
}

//go:noinline
func all[T any](items []T, test func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !test(item) })
}

// columnSet is for membership only: ranging over it would make plans vary.
type columnSet map[*ir.Column]bool

func setOf(columns []*ir.Column) columnSet {
	s := columnSet{}
	s.add(columns...)
	return s
}

func (s columnSet) add(columns ...*ir.Column) {
	for _, column := range columns {
		s[column] = true
	}
}

func (s columnSet) addReads(exprs ...*ir.Expr) {
	for _, e := range exprs {
		s.add(e.Columns()...)
	}
}

func (s columnSet) has(column *ir.Column) bool { return s[column] }

// lists reports whether s says anything of a column, even that it is no member.
func (s columnSet) lists(column *ir.Column) bool {
	_, ok := s[column]
	return ok
}

// covers reports whether e reads only columns of s.
func (s columnSet) covers(e *ir.Expr) bool { return all(e.Columns(), s.has) }

// touches reports whether e reads any column of s.
func (s columnSet) touches(e *ir.Expr) bool { return slices.ContainsFunc(e.Columns(), s.has) }

func columnOf(c ir.Computed) *ir.Column { return c.Column }

func exprOf(c ir.Computed) *ir.Expr { return c.Expr }
