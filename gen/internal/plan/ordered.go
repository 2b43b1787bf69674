package plan

import (
	"fmt"
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// bytewise is the cheapest order that brings equal values together.
var bytewise = catalog.Collation{Locale: "C"}

// maxKeyDigits is the most that an int64 always holds.
const maxKeyDigits = 18

// selectPercentile frees a percentile from its order, if an int64 can stand for each of its values.
func selectPercentile(call *ir.AggregateCall) {
	if call.Fraction == nil || !call.Fraction.IsFixed() || len(call.OrderBy) == 0 {
		return
	}
	t := call.Args[0].Type
	precision, scale, declared := t.NumericScale()
	isKey := t.Class() == sqltype.IntegerClass || t.Class() == sqltype.FloatClass ||
		t.Class() == sqltype.NumericClass && declared && precision <= maxKeyDigits && scale >= 0
	if isKey {
		call.Func, call.OrderBy = call.Func.Selecting(call.OrderBy[0].Descending), nil
	}
}

// groupSorted computes calls that need their input in order. Each order gets a
// tagged copy of every row, and one sort brings a group's copies in turn.
func (b *builder) groupSorted(input Node, keys []ir.Computed, calls []*ir.AggregateCall) Node {
	plain, ordered := split(calls, isPlain)
	totals, fractions := map[*ir.AggregateCall]*ir.AggregateCall{}, map[*ir.AggregateCall]*ir.AggregateCall{}
	for _, call := range ordered {
		orderByArguments(call)
		if call.Fraction != nil {
			totals[call] = &ir.AggregateCall{Column: &ir.Column{Name: "total", Type: int8Type}, Func: builtin.Count, Args: slices.Clone(call.Args), Filter: call.Filter}
			plain, calls = append(plain, totals[call]), append(calls, totals[call])
		}
		if call.Fraction != nil && !call.Fraction.IsFixed() {
			fractions[call] = &ir.AggregateCall{Column: ir.Define("fraction", call.Fraction).Column, Func: builtin.AnyValue, Args: []*ir.Expr{call.Fraction}}
			plain, calls, call.Fraction = append(plain, fractions[call]), append(calls, fractions[call]), nil
		}
	}
	classes := classify(ordered, func(call *ir.AggregateCall) string {
		return fmt.Sprint(mapped(call.OrderBy, func(key ir.SortKey) string {
			return fmt.Sprint(onlyIf(call.Filter, key.Expr).Key(), key.Descending, key.NullsFirst, key.Collation)
		}))
	})
	if len(totals) > 0 || slices.ContainsFunc(plain, dependsOnOrder) {
		classes = slices.Insert(classes, 0, plain)
	} else {
		classes[0] = append(classes[0], plain...)
	}

	x := newExpansion(len(classes))
	keys = x.keys(keys)
	order := mapped(keys, func(key ir.Computed) ir.SortKey { return ir.SortKey{Expr: key.Expr, Collation: bytewise} })
	var tag *ir.Expr
	if len(classes) > 1 {
		tag = x.tag("tag")
		order = append(order, ir.SortKey{Expr: tag})
	}
	for i, class := range classes {
		own := x.class(onlyRow(i))
		var condition *ir.Expr
		if tag != nil {
			condition = hasTag(tag, i)
		}
		for _, call := range class {
			own.redirect(call, condition)
		}
		order = append(order, those(class[0].OrderBy, func(key ir.SortKey) bool { return !key.Expr.IsFixed() })...)
	}
	input = b.expand("arguments", input, x)
	if len(order) > 0 {
		input = b.sort(input, order)
	}
	a := b.groupOnce("groups", b.gathered(input), keys, calls)
	a.Grouping = Streaming
	for i, call := range calls {
		call.OrderBy, a.Calls[i].Total, a.Calls[i].GroupFraction = nil, totals[call], fractions[call]
	}
	return a
}

// orderByArguments extends the order of a DISTINCT call to all its arguments, as PostgreSQL does.
func orderByArguments(call *ir.AggregateCall) {
	if !call.Distinct {
		return
	}
	collation := bytewise
	if dependsOnOrder(call) {
		collation = call.Collation
	}
	for _, arg := range call.Args {
		if !slices.ContainsFunc(call.OrderBy, func(key ir.SortKey) bool { return bare(key.Expr).Key() == bare(arg).Key() }) {
			call.OrderBy = append(call.OrderBy, ir.SortKey{Expr: arg, Collation: collation})
		}
	}
}
