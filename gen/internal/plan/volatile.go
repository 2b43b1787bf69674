package plan

import (
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/ir"
)

// A volatile expression is evaluated where it was written, once for each row there.

// isVolatile reports whether a node's own expressions are.
func isVolatile(n ir.Node) bool {
	return slices.ContainsFunc(slots(n), func(slot **ir.Expr) bool { return (*slot).IsVolatile() })
}

// staysAbove reports whether a condition on a node's rows may not be tested any earlier.
func staysAbove(n ir.Node, condition *ir.Expr) bool {
	if project, ok := n.(*ir.Project); ok {
		return substitute(condition, project.Columns).IsVolatile()
	}
	_, isFilter := n.(*ir.Filter)
	return condition.IsVolatile() || !isFilter && isVolatile(n)
}

// withPlainJoin moves a volatile condition out of an inner join, whose conditions may be tested anywhere.
func withPlainJoin(n *ir.Join) ir.Node {
	if on := n.On; n.Kind == ir.InnerJoin && on.IsVolatile() {
		n.On = nil
		return &ir.Filter{Input: n, Condition: on}
	}
	return n
}
