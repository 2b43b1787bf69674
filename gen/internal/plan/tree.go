package plan

import (
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/ir"
)

// This file takes apart the checked query's operators.

// children returns the places that hold a node's inputs.
func children(n ir.Node) []*ir.Node {
	switch n := n.(type) {
	case *ir.Filter:
		return []*ir.Node{&n.Input}
	case *ir.Project:
		return []*ir.Node{&n.Input}
	case *ir.Aggregate:
		return []*ir.Node{&n.Input}
	case *ir.Sort:
		return []*ir.Node{&n.Input}
	case *ir.Limit:
		return []*ir.Node{&n.Input}
	case *ir.Join:
		return []*ir.Node{&n.Left, &n.Right}
	case *ir.Generate:
		return []*ir.Node{&n.Input}
	case *ir.Window:
		return []*ir.Node{&n.Input}
	case *ir.Union:
		return places(n.Inputs)
	case *ir.Recursive:
		return places(n.Inputs)
	case *ir.WithScan:
		if n.Inlined != nil {
			return []*ir.Node{&n.Inlined}
		}
	case *ir.Scan, *ir.OneRow:
	}
	return nil
}

func places[T any](items []T) []*T {
	pointers := make([]*T, len(items))
	for i := range items {
		pointers[i] = &items[i]
	}
	return pointers
}

// slots returns the places that hold a node's expressions. Some hold nil.
func slots(n ir.Node) []**ir.Expr {
	switch n := n.(type) {
	case *ir.Filter:
		return []**ir.Expr{&n.Condition}
	case *ir.Project:
		return computedSlots(n.Columns)
	case *ir.Aggregate:
		return append(computedSlots(n.Keys), slices.Concat(mapped(n.Calls, callSlots)...)...)
	case *ir.Sort:
		return sortSlots(n.Keys)
	case *ir.Join:
		return []**ir.Expr{&n.On, &n.Test}
	case *ir.Union:
		return slices.Concat(mapped(n.Sources, places)...)
	case *ir.Recursive:
		return slots(&n.Union)
	case *ir.Generate:
		return append(setSlots(n.Calls), &n.On)
	case *ir.Window:
		return windowSlots(n)
	case *ir.Limit:
		return []**ir.Expr{&n.Count, &n.Offset}
	case *ir.Scan, *ir.WithScan, *ir.OneRow:
	}
	return nil
}

func computedSlots(columns []ir.Computed) []**ir.Expr {
	return mapped(places(columns), func(c *ir.Computed) **ir.Expr { return &c.Expr })
}

func sortSlots(keys []ir.SortKey) []**ir.Expr {
	return mapped(places(keys), func(key *ir.SortKey) **ir.Expr { return &key.Expr })
}

func callSlots(call *ir.AggregateCall) []**ir.Expr {
	return slices.Concat([]**ir.Expr{&call.Filter, &call.Fraction}, places(call.Args), sortSlots(call.OrderBy))
}

func copyCall(call *ir.AggregateCall) *ir.AggregateCall {
	c := *call
	c.Args, c.OrderBy = slices.Clone(c.Args), slices.Clone(c.OrderBy)
	return &c
}

// ownColumns returns the places that hold the columns that a node itself produces.
func ownColumns(n ir.Node) []**ir.Column {
	var own []**ir.Column
	computed := func(c *ir.Computed) **ir.Column { return &c.Column }
	switch n := n.(type) {
	case *ir.Scan:
		own = places(n.Columns)
	case *ir.WithScan:
		own = places(n.Columns)
	case *ir.Project:
		own = mapped(places(n.Columns), computed)
	case *ir.Aggregate:
		own = append(mapped(places(n.Keys), computed), mapped(n.Calls, func(c *ir.AggregateCall) **ir.Column { return &c.Column })...)
		own = append(own, &n.SetIndex)
	case *ir.Union:
		own = places(n.Columns)
	case *ir.Recursive:
		own = places(n.Columns)
	case *ir.Generate:
		for _, call := range n.Calls {
			own = append(own, places(call.Columns)...)
		}
		own = append(own, &n.Ordinal)
	case *ir.Window:
		own = mapped(n.Calls, func(c *ir.WindowCall) **ir.Column { return &c.Column })
	case *ir.Join:
		own = append(own, &n.Mark)
	case *ir.OneRow, *ir.Filter, *ir.Sort, *ir.Limit:
	}
	return those(own, func(place **ir.Column) bool { return *place != nil })
}

// visible returns the columns that operators above a node may read.
func visible(n ir.Node) (columns []*ir.Column) {
	inputs := children(n)
	switch n := n.(type) {
	case *ir.WithScan, *ir.Aggregate, *ir.Union, *ir.Recursive:
		inputs = nil
	case *ir.Join:
		if n.Kind == ir.SemiJoin || n.Kind == ir.AntiJoin || n.Kind == ir.MarkJoin {
			inputs = inputs[:1]
		}
	case *ir.Scan, *ir.OneRow, *ir.Filter, *ir.Project, *ir.Sort, *ir.Limit, *ir.Generate, *ir.Window:
	}
	for _, input := range inputs {
		columns = append(columns, visible(*input)...)
	}
	return append(columns, mapped(ownColumns(n), func(place **ir.Column) *ir.Column { return *place })...)
}
