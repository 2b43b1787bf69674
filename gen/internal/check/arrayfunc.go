package check

import (
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// compatibleFunctions take arrays and elements, which may be NULL, of any types that have a common one.
var compatibleFunctions = []string{"array_cat", "array_append", "array_prepend", "array_position"}

func isArray(e *ir.Expr) bool { return e.Type.Array }

// compatible gives the arguments one element type, if they have one in common.
func (c *checker) compatible(args []*ir.Expr) []*ir.Expr {
	common, ok := builtin.Unify(mapped(args, func(e *ir.Expr) sqltype.Type { return e.Type.Element() }))
	return mapped(args, func(e *ir.Expr) *ir.Expr {
		switch {
		case !ok || isUnknown(e):
			return e
		case isArray(e):
			return c.coerce(e, common.ArrayOf())
		}
		return c.coerce(e, common)
	})
}

// callCompatible applies one of compatibleFunctions, or || on an array, through strict functions.
func (c *checker) callCompatible(pos diag.Pos, f *builtin.Func, args []*ir.Expr) *ir.Expr {
	args = c.arguments(f, args)
	lone := slices.IndexFunc(args, func(e *ir.Expr) bool { return !isArray(e) })
	if lone < 0 {
		return c.operation(ir.Coalesce, f.Result, c.callNamed(pos, "join_arrays", args...), args[0], args[1])
	}
	t := f.Args[1-lone]
	args[lone] = c.operation(ir.MakeArray, t, args[lone])
	if f.Name == "array_position" {
		return c.callNamed(pos, "find_element", args...)
	}
	args[1-lone] = c.operation(ir.Coalesce, t, args[1-lone], constant(t, "{}"))
	return c.callNamed(pos, []string{"prepend_element", "append_element"}[lone], args...)
}
