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
	case *ir.Union:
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
	case *ir.Scan, *ir.WithScan, *ir.OneRow, *ir.Limit:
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
	return slices.Concat([]**ir.Expr{&call.Filter}, places(call.Args), sortSlots(call.OrderBy))
}

func copyCall(call *ir.AggregateCall) *ir.AggregateCall {
	c := *call
	c.Args, c.OrderBy = slices.Clone(c.Args), slices.Clone(c.OrderBy)
	return &c
}

func resultOf(call *ir.AggregateCall) *ir.Column { return call.Column }

// visible returns the columns that operators above a node may read.
func visible(n ir.Node) []*ir.Column {
	switch n := n.(type) {
	case *ir.Scan:
		return slices.Clone(n.Columns)
	case *ir.WithScan:
		return those(n.Columns, func(c *ir.Column) bool { return c != nil })
	case *ir.Project:
		return append(visible(n.Input), mapped(n.Columns, columnOf)...)
	case *ir.Aggregate:
		columns := append(mapped(n.Keys, columnOf), mapped(n.Calls, resultOf)...)
		if n.SetIndex != nil {
			columns = append(columns, n.SetIndex)
		}
		return columns
	case *ir.Union:
		return slices.Clone(n.Columns)
	case *ir.Join:
		if n.Mark != nil {
			return append(visible(n.Left), n.Mark)
		} else if n.Kind == ir.SemiJoin || n.Kind == ir.AntiJoin {
			return visible(n.Left)
		}
	case *ir.OneRow, *ir.Filter, *ir.Sort, *ir.Limit:
	}
	return slices.Concat(mapped(children(n), func(child *ir.Node) []*ir.Column { return visible(*child) })...)
}
