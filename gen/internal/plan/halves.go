package plan

import (
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// halves is some calls in two stages: the first makes partial results of small
// groups, and the second combines those.
type halves struct {
	first, second []*ir.AggregateCall
	averages      []ir.Computed // over the second's results
}

// canHalve reports whether a call gives exactly the same result in two stages.
func canHalve(call *ir.AggregateCall) bool {
	switch {
	case !isPlain(call) || dependsOnOrder(call):
		return false
	case call.Func.Name == "sum" || call.Func.Name == "avg":
		return call.Args[0].Type.IsInteger() || call.Args[0].Type.Is(sqltype.Numeric)
	case call.Func.Has(builtin.IgnoresDuplicates):
		return call.Column.Type.Plain() == call.Args[0].Type.Plain()
	}
	return call.Func == builtin.Count
}

func halve(calls []*ir.AggregateCall) (h halves) {
	for _, call := range calls {
		if call.Func.Name != "avg" {
			h.add(call)
			continue
		}
		sum, count := copyCall(call), copyCall(call)
		sum.Func, sum.Column = sumOf(call.Args[0].Type)
		count.Func, count.Column = builtin.Count, &ir.Column{Name: "count", Type: int8Type}
		operands := []*ir.Expr{castTo(h.add(sum), sqltype.Numeric), castTo(h.add(count), sqltype.Numeric)}
		quotient := &ir.Expr{Op: ir.Call, Type: numericType, Func: builtin.Must("/", numericType, numericType), Args: operands}
		h.averages = append(h.averages, ir.Computed{Column: call.Column, Expr: quotient})
	}
	return h
}

// add returns the result of the second stage.
func (h *halves) add(call *ir.AggregateCall) *ir.Expr {
	first := copyCall(call)
	first.Column = copyOf(call.Column)
	second := &ir.AggregateCall{Column: call.Column, Func: call.Func, Args: []*ir.Expr{ir.RefTo(first.Column)}, Collation: call.Collation}
	switch {
	case call.Func == builtin.Count:
		second.Func = builtin.SumOfCounts
	case call.Func.Name == "sum" && call.Column.Type.Is(sqltype.Int8):
		second.Func = builtin.SumOfSums
	case call.Func.Name == "sum":
		second.Func, _ = sumOf(numericType)
	}
	h.first, h.second = append(h.first, first), append(h.second, second)
	return ir.RefTo(call.Column)
}

// sumOf returns sum for an exact type, and a column for its result.
func sumOf(t sqltype.Type) (*builtin.Aggregate, *ir.Column) {
	sum := builtin.Must("sum", t)
	return sum.Aggregate, &ir.Column{Name: "sum", Type: sum.Result}
}

// fromFinest offers to compute grouping sets from the groups of all their keys, and not from each row.
func (b *builder) fromFinest(input Node, n *ir.Aggregate) Node {
	if len(n.Sets) < 2 || len(n.Keys) == 0 || !all(n.Calls, canHalve) {
		return b.groupingSets(input, n)
	}
	groups := b.groups(mapped(n.Keys, exprOf), b.rows[input])
	needed := slices.ContainsFunc(n.Sets, func(set []int) bool { return len(set) == len(n.Keys) })
	reason := "about " + count(groups) + " have different keys, of " + count(b.rows[input])
	if !either(b.nextStep("sets"), "input", "finest", "rows", needed || groups < b.rows[input]/2, reason).choose(b) {
		return b.groupingSets(input, n)
	}
	h, coarse := halve(n.Calls), *n
	finest := mapped(n.Keys, func(key ir.Computed) ir.Computed { return ir.Computed{Column: copyOf(key.Column), Expr: key.Expr} })
	coarse.Keys, coarse.Calls = definitions(mapped(n.Keys, columnOf), ir.Refs(mapped(finest, columnOf))), h.second
	return b.project(b.groupingSets(b.groupEarly(b.groupOnce("finest groups", input, finest, h.first)), &coarse), h.averages)
}
