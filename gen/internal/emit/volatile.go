package emit

import (
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/ir"
)

// pinColumns evaluates the volatile ones now, so that all their readers see one value.
func (s *scope) pinColumns(columns []ir.Computed) {
	for _, c := range columns {
		if c.Expr.IsVolatile() {
			s.values([]*ir.Expr{ir.RefTo(c.Column)})
		}
	}
}

// pinOperands evaluates the volatile parts of e that do not read an array's element, ahead of the loop over them.
func (s *scope) pinOperands(e *ir.Expr, element *ir.Column) {
	switch {
	case !e.IsVolatile():
	case slices.Contains(e.Columns(), element):
		for _, arg := range e.Args {
			s.pinOperands(arg, element)
		}
	default:
		s.remember(e, s.bind(nameOf(e), s.eval(e)))
	}
}

// pinned evaluates a function's arguments ahead of any branch in its body.
func (s *scope) pinned(e *ir.Expr) value {
	last := len(e.Args) - 1
	for _, arg := range e.Args[:last] {
		s.remember(arg, s.bind(nameOf(arg), s.eval(arg)))
	}
	return s.eval(e.Args[last]).general()
}
