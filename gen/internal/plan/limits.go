package plan

import (
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/ir"
)

// limitEach turns LIMIT 1 into the first row of each outer value's group.
func (d decorrelator) limitEach(n *ir.Limit, p pulled) pulled {
	if n.Offset != nil || literalCount(n.Count) != 1 {
		d.u.refuse(n.Pos, "a correlated subquery with OFFSET or a LIMIT other than 1")
	}
	// Even a constant order has every column taken from the same row.
	order := append(p.order, ir.SortKey{Expr: ir.Bool(true)})
	a := &ir.Aggregate{Input: p.node}
	first := func(name string, e *ir.Expr) *ir.Expr {
		call := &ir.AggregateCall{Column: ir.Define(name, e).Column, Func: builtin.AnyValue, Args: []*ir.Expr{e}, OrderBy: slices.Clone(order)}
		a.Calls = append(a.Calls, call)
		return ir.RefTo(call.Column)
	}
	var values []ir.Computed
	for _, column := range visible(p.node) {
		e := ir.RefTo(column) // any_value skips NULL, so ask whether the first is one
		values = append(values, ir.Computed{Column: column, Expr: onlyIf(first("present", ir.Predicate(ir.Not, ir.Predicate(ir.IsNull, e))), first(column.Name, e))})
	}
	p = d.rekey(p, func(e *ir.Expr) *ir.Expr {
		a.Keys = append(a.Keys, ir.Define(nameOf(e), e))
		return ir.RefTo(a.Keys[len(a.Keys)-1].Column)
	})
	p.node, p.order, p.lifted = a, nil, append(values, definitions(mapped(p.lifted, columnOf), substituteAll(mapped(p.lifted, exprOf), values))...)
	return p
}

func (u *unnester) varyingLimit(n *ir.Limit) ir.Node {
	u.refuse(n.Pos, "a subquery or outer column in LIMIT or OFFSET")
	return n.Input
}
