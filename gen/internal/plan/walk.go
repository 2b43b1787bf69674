package plan

import (
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/ir"
)

// This file takes apart physical operators.

// inputs returns the places that hold a node's inputs.
func inputs(n Node) []*Node {
	switch n := n.(type) {
	case *Filter:
		return []*Node{&n.Input}
	case *Project:
		return []*Node{&n.Input}
	case *Expand:
		return []*Node{&n.Input}
	case *Aggregate:
		return []*Node{&n.Input}
	case *Sort:
		return []*Node{&n.Input}
	case *Limit:
		return []*Node{&n.Input}
	case *Gather:
		return []*Node{&n.Input}
	case *Exchange:
		return []*Node{&n.Input}
	case *Join:
		return []*Node{&n.Probe, &n.Build}
	case *Union:
		return places(n.Inputs)
	case *Recursive:
		return places(n.Inputs)
	case *Window:
		return []*Node{&n.Input}
	case *Generate:
		return []*Node{&n.Input}
	case *Materialize:
		return []*Node{&n.Then, &n.Input}
	case *Scan, *Rescan, *WorkScan, *OneRow:
	}
	return nil
}

// walk visits a node and then those below it.
func walk(n Node, visit func(Node)) {
	visit(n)
	for _, input := range inputs(n) {
		walk(*input, visit)
	}
}

func (r *Restriction) walk(visit func(*Restriction)) {
	if r != nil {
		visit(r)
		for _, arg := range r.Args {
			arg.walk(visit)
		}
	}
}

func stepOf(n Node) string {
	switch n := n.(type) {
	case *Scan:
		return n.Step
	case *Expand:
		return n.Step
	case *Aggregate:
		return n.Step
	case *Sort:
		return n.Step
	case *Limit:
		return n.Step
	case *Gather:
		return n.Step
	case *Exchange:
		return n.Step
	case *Join:
		return n.Step
	case *Union:
		return n.Step
	case *Materialize:
		return n.Step
	case *Rescan:
		return n.Step
	case *Window:
		return n.Step
	case *Generate:
		return n.Step
	case *Recursive:
		return n.Step
	case *WorkScan:
		return n.Step
	case *OneRow, *Filter, *Project:
	}
	return ""
}

// expressionSlots returns the places that hold what a node evaluates for each row. Some hold nil.
func expressionSlots(n Node) (slots []**ir.Expr) {
	switch n := n.(type) {
	case *Scan:
		slots = append(places(n.Filters), joinFilterSlots(n.JoinFilters)...)
	case *Rescan:
		slots = joinFilterSlots(n.JoinFilters)
	case *Filter:
		slots = places(n.Conditions)
	case *Project:
		slots = computedSlots(n.Columns)
	case *Expand:
		slots = slices.Concat(mapped(n.Rows, places)...)
	case *Union:
		slots = slices.Concat(mapped(n.Sources, places)...)
	case *Sort:
		slots = sortSlots(n.Keys)
	case *Aggregate:
		slots = computedSlots(n.Keys)
		for _, call := range n.Calls {
			slots = append(append(slots, &call.Filter), places(call.Args)...)
		}
		for _, input := range n.Inputs {
			slots = append(append(slots, &input.Filter), places(input.Args)...)
		}
	case *Join:
		slots = append(places(n.Conditions), &n.Test)
		for _, key := range places(n.Keys) {
			slots = append(slots, &key.Probe, &key.Build)
		}
	case *Recursive:
		slots = expressionSlots(&n.Union)
	case *Window:
		slots = n.slots()
	case *Generate:
		slots = append(setSlots(n.Calls), places(n.Conditions)...)
	case *Exchange:
		slots = places(n.Keys)
	case *OneRow, *Limit, *Gather, *Materialize, *WorkScan:
	}
	return slots
}

func expressions(n Node) []*ir.Expr {
	return mapped(expressionSlots(n), func(slot **ir.Expr) *ir.Expr { return *slot })
}

// returnsProbe reports whether a join's rows have the probe side's columns.
func (k JoinKind) returnsProbe() bool { return k != BuildSemi && k != BuildAnti }

// returnsBuild reports whether a join's rows have the build side's columns.
func (k JoinKind) returnsBuild() bool { return k <= FullOuter || k == Single || !k.returnsProbe() }

// padsProbe reports whether a join makes up NULLs for the probe side.
func (k JoinKind) padsProbe() bool { return k == BuildOuter || k == FullOuter }

// keepsBuildRows reports whether a join goes through its build side once all probing is over.
func (k JoinKind) keepsBuildRows() bool { return k.padsProbe() || !k.returnsProbe() }

// padsBuild reports whether a join makes up NULLs for the build side.
func (k JoinKind) padsBuild() bool { return k == ProbeOuter || k == FullOuter || k == Single }

// produced returns the columns that operators above a node may read.
func produced(n Node) (columns []*ir.Column) {
	switch n := n.(type) {
	case *Scan:
		return slices.Clone(n.Columns)
	case *Project:
		return append(produced(n.Input), mapped(n.Columns, columnOf)...)
	case *Expand:
		return slices.Clone(n.Columns)
	case *Union:
		return slices.Clone(n.Columns)
	case *Aggregate:
		return append(mapped(n.Keys, columnOf), mapped(n.Calls, func(c Call) *ir.Column { return c.Column })...)
	case *Join:
		if n.Kind.returnsProbe() {
			columns = produced(n.Probe)
		}
		if n.Kind.returnsBuild() {
			columns = append(columns, produced(n.Build)...)
		}
		if n.Mark != nil {
			columns = append(columns, n.Mark)
		}
		return columns
	case *OneRow:
		return nil
	case *Rescan:
		return slices.Clone(n.Columns)
	case *Recursive:
		return slices.Clone(n.Columns)
	case *WorkScan:
		return slices.Clone(n.Columns)
	case *Window:
		return append(produced(n.Input), n.results()...)
	case *Generate:
		return append(produced(n.Input), n.Made()...)
	case *Filter, *Sort, *Limit, *Gather, *Materialize, *Exchange:
	}
	return produced(*inputs(n)[0])
}

// isSerial reports whether all of a node's rows come from the goroutine that runs it.
func isSerial(n Node) bool {
	switch n := n.(type) {
	case *Scan, *Join, *WorkScan:
		return false
	case *Aggregate:
		return n.Grouping == Streaming
	case *Filter, *Project, *Expand, *Union, *Generate, *Window:
		return all(inputs(n), func(input *Node) bool { return isSerial(*input) })
	case *Materialize:
		return isSerial(n.Then)
	case *Rescan:
		return n.Serial
	case *Exchange:
		return n.Serial
	case *Sort:
		return n.GroupKeys == 0
	case *OneRow, *Limit, *Gather, *Recursive:
	}
	return true
}
