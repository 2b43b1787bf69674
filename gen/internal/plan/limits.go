package plan

import (
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// A Limit that is not the same for the whole statement becomes a condition on the rows' numbers.

// numberRows returns a Window that numbers the rows of each partition, and a row's number.
func numberRows(input ir.Node, partition []*ir.Expr, order []ir.SortKey) (*ir.Window, *ir.Expr) {
	w := &ir.Window{Input: input, PartitionBy: partition, OrderBy: slices.Clone(order)}
	return w, addCount(w, "row_number")
}

// addCount adds the call of a window function whose result is an int8.
func addCount(w *ir.Window, name string, args ...*ir.Expr) *ir.Expr {
	call := &ir.AggregateCall{Column: &ir.Column{Name: name, Type: int8Type}, Args: args}
	w.Calls = append(w.Calls, &ir.WindowCall{AggregateCall: call, Window: builtin.WindowNamed(name)})
	return ir.RefTo(call.Column)
}

// limited returns the rows of w that n keeps.
func limited(n *ir.Limit, w *ir.Window, number *ir.Expr) ir.Node {
	if n.Offset == nil && literalCount(n.Count) >= 0 {
		return filtered(w, ir.Predicate(ir.LessEqual, number, n.Count))
	}
	bounds := mapped([]*ir.Expr{n.Count, n.Offset}, func(e *ir.Expr) *ir.Expr {
		switch {
		case e == nil:
			return ir.NullOf(int8Type)
		case staysPut(e): // all the rows of a partition must see one value
			return addCount(w, "first_value", e)
		}
		return e
	})
	call := func(name string, args ...*ir.Expr) *ir.Expr {
		return &ir.Expr{Op: ir.Call, Type: int8Type, Func: builtin.Must(name, slices.Repeat([]sqltype.Type{int8Type}, len(args))...), Args: args}
	}
	return filtered(w, ir.Predicate(ir.LessEqual, number, call("last_row", bounds...)), ir.Predicate(ir.Greater, number, call("last_skipped_row", bounds[1])))
}

// limitEach limits the rows of each outer value.
func (d decorrelator) limitEach(n *ir.Limit, p pulled) pulled {
	w, number := numberRows(p.node, d.partition(p), p.order)
	p.node, p.order = limited(n, w, number), []ir.SortKey{{Expr: number}}
	return p
}

// varyingLimit unnests a Limit that has a subquery.
func (u *unnester) varyingLimit(n *ir.Limit) ir.Node {
	w, number := numberRows(n.Input, nil, nil)
	rows := limited(n, w, number)
	u.subqueriesOf(w)
	return &ir.Sort{Input: rows, Keys: []ir.SortKey{{Expr: number}}}
}
