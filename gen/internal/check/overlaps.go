package check

import (
	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// overlaps checks OVERLAPS, whose periods are each a start and then an end or a length.
func (c *checker) overlaps(pos diag.Pos, args []*ir.Expr) *ir.Expr {
	args = c.arguments(resolveFunction(pos, "overlaps", args), args)
	for _, i := range []int{1, 3} {
		if args[i].Type.Is(sqltype.Interval) {
			args[i] = c.operator(pos, "+", args[i-1], args[i])
		}
	}
	return c.callNamed(pos, "overlaps", args...)
}
