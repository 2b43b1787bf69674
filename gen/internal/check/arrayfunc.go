package check

import (
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

func isArray(e *ir.Expr) bool { return e.Type.Array }

// compatibleFunctions says how many leading arguments of a function are arrays and elements of any types that have a common one.
var compatibleFunctions = map[string]int{
	"array_cat": 2, "array_append": 2, "array_prepend": 2, "array_position": 2, "array_positions": 2,
	"array_remove": 2, "array_replace": 3, "width_bucket": 2,
}

// arrayFunction checks a call that takes more than resolution, and returns nil for any other.
func (c *checker) arrayFunction(pos diag.Pos, call builtin.Call, args []*ir.Expr) *ir.Expr {
	if call.Name == "array_sort" {
		return c.sortArray(pos, c.arguments(resolveCall(pos, call), args))
	}
	count := compatibleFunctions[call.Name]
	if count == 0 || count > len(args) || call.Names != nil || call.Name == "width_bucket" && len(args) != count {
		return nil
	}
	leading := c.compatible(args[:count])
	if !slices.ContainsFunc(leading, func(e *ir.Expr) bool { return !isUnknown(e) }) && call.Name != "array_cat" {
		element := 1
		if call.Name == "array_prepend" || call.Name == "width_bucket" {
			element = 0
		}
		leading[element] = c.settle(leading[element])
	}
	args = append(leading, args[count:]...)
	switch f := resolveFunction(pos, call.Name, args); {
	case f.Go != "":
		return c.call(pos, f, args...)
	case call.Name == "width_bucket":
		args = c.arguments(f, args)
		return c.callNamed(pos, "find_bucket", c.orderKey(pos, args[0], args), c.orderKey(pos, args[1], args))
	default:
		return c.callCompatible(pos, f, args)
	}
}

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

// callCompatible joins arrays and elements, which may be NULL, through strict functions.
func (c *checker) callCompatible(pos diag.Pos, f *builtin.Func, args []*ir.Expr) *ir.Expr {
	args = c.arguments(f, args)
	lone := slices.IndexFunc(args, func(e *ir.Expr) bool { return !isArray(e) })
	if lone < 0 {
		return c.operation(ir.Coalesce, f.Result, c.callNamed(pos, "join_arrays", args...), args[0], args[1])
	}
	t := f.Args[1-lone]
	args[lone] = c.operation(ir.MakeArray, t, args[lone])
	args[1-lone] = c.operation(ir.Coalesce, t, args[1-lone], constant(t, "{}"))
	return c.callNamed(pos, []string{"prepend_element", "append_element"}[lone], args...)
}

// sortArray takes an array, whether to sort it in descending order, and perhaps whether NULLs come first.
func (c *checker) sortArray(pos diag.Pos, args []*ir.Expr) *ir.Expr {
	array := args[0]
	if array.IsVolatile() || args[1].IsVolatile() {
		panic(refuse(pos, "array_sort of a volatile value"))
	}
	order := c.callNamed(pos, "order_items", c.orderKey(pos, array, args[:1]), args[1], args[len(args)-1])
	return c.callNamed(pos, "permute_items", array, order)
}

// orderKey returns a value that its codec orders as e is ordered, under the collation that some operands share.
func (c *checker) orderKey(pos diag.Pos, e *ir.Expr, operands []*ir.Expr) *ir.Expr {
	requireOrder(pos, "a comparison function", e.Type)
	f := builtin.OrderKey(e.Type)
	return &ir.Expr{Op: ir.Call, Type: f.Result, Func: f, Args: []*ir.Expr{e}, Collation: c.collationFor(pos, operands...)}
}
