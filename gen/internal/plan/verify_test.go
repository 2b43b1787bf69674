package plan

import (
	"slices"
	"testing"

	"github.com/pgspecialize/specialize/gen/internal/ir"
)

// verifier checks what the comments on the nodes promise to the emitter.
type verifier struct {
	t       *testing.T
	plan    *Plan
	steps   map[string]bool
	defined columnSet
	built   map[*Join]bool // the joins whose probe sides are being checked
}

func verify(t *testing.T, p *Plan) {
	t.Helper()
	v := verifier{t, p, map[string]bool{}, columnSet{}, map[*Join]bool{}}
	v.carried(v.node(p.Root), p.Output)
	v.require(isSerial(p.Root), "the root is not serial")
	names := mapped(p.Choices, func(c *Choice) string { return c.Name })
	v.require(len(slices.Compact(slices.Sorted(slices.Values(names)))) == len(names), "two choices share a name")
	for _, c := range p.Choices {
		v.require(c.Step == "" || v.steps[c.Step], "no step has choice "+c.Name)
	}
}

func (v verifier) require(holds bool, problem string) {
	if !holds {
		v.t.Fatalf("%s in the plan of\n%s\n%s", problem, v.plan.Query.SQL, v.plan)
	}
}

func (v verifier) reads(have []*ir.Column, exprs ...*ir.Expr) {
	for _, e := range exprs {
		v.require(!e.HasQuery(), "a subquery is left")
		v.carried(have, e.Columns())
	}
}

func (v verifier) carried(have, columns []*ir.Column) []*ir.Column {
	for _, column := range columns {
		v.require(slices.Contains(have, column), column.Name+" is not produced")
	}
	return columns
}

func (v verifier) define(columns ...*ir.Column) []*ir.Column {
	for _, column := range columns {
		v.require(!v.defined[column], column.Name+" is defined twice")
		v.defined.add(column)
	}
	return columns
}

// node returns the columns that the emitter will have after a node.
func (v verifier) node(n Node) []*ir.Column {
	if step := stepOf(n); step != "" {
		v.require(!v.steps[step], "two steps are named "+step)
		v.steps[step] = true
	}
	switch n := n.(type) {
	case *OneRow:
		return nil
	case *Scan:
		v.reads(v.define(n.Columns...), expressions(n)...)
		v.joinFilters(n.JoinFilters)
		return v.carried(n.Columns, n.Output)
	case *Union:
		for i, input := range n.Inputs {
			v.reads(v.node(input), n.Sources[i]...)
		}
		return v.define(n.Columns...)
	case *Join:
		return v.join(n)
	case *Recursive:
		for i, input := range n.Inputs {
			v.reads(v.node(input), n.Sources[i]...)
		}
		return v.define(n.Columns...)
	case *WorkScan:
		v.require(v.steps[n.Source.Step] && len(n.Columns) == len(n.Source.Columns), "the last round is read out of place")
		return v.define(n.Columns...)
	case *Generate:
		have := slices.Concat(v.carried(v.node(n.Input), n.Carry), v.define(n.Made()...))
		v.reads(have, expressions(n)...)
		return v.carried(have, n.Output)
	case *Window:
		have := v.carried(v.node(n.Input), n.Carry)
		v.reads(slices.Concat(have, mapped(n.Frames, func(f *Frame) *ir.Column { return f.Other })), expressions(n)...)
		return slices.Concat(have, v.define(n.results()...))
	case *Materialize:
		v.carried(v.node(n.Input), n.Columns)
		return v.node(n.Then)
	case *Rescan:
		v.require(v.steps[n.Source.Step] && all(n.Stored, setOf(n.Source.Columns).has), "a rescan reads what is not stored")
		v.joinFilters(n.JoinFilters)
		v.reads(n.Columns, expressions(n)...)
		return v.define(n.Columns...)
	}
	have := v.node(*inputs(n)[0])
	v.reads(have, expressions(n)...)
	switch n := n.(type) {
	case *Project:
		return slices.Concat(have, v.define(mapped(n.Columns, columnOf)...))
	case *Expand:
		return v.define(n.Columns...)
	case *Aggregate:
		v.aggregate(n)
		return v.define(produced(n)...)
	case *Sort:
		return v.carried(have, n.Carry)
	case *Gather:
		return v.carried(have, n.Carry)
	case *Exchange:
		if n.Groups == nil {
			return v.carried(have, n.Carry)
		}
	case *Limit:
		v.require(isSerial(n.Input), "a limit's input is not serial")
	}
	return have
}

func (v verifier) joinFilters(filters []JoinFilter) {
	for _, f := range filters {
		v.require(v.built[f.Join] && f.Join.Filtered && (f.Lead != nil || len(f.Keys) == len(f.Join.Keys)), "a join filter is out of place")
	}
}

func (v verifier) aggregate(a *Aggregate) {
	v.require(a.Grouping != Streaming || isSerial(a.Input), "a streaming aggregate's input is not serial")
	for _, call := range a.Calls {
		v.require(call.OrderBy == nil, "an ORDER BY is left")
		if call.Func.Selection != nil {
			continue
		}
		v.require(a.Grouping == Streaming || !call.Distinct && call.Fraction == nil, "a call needs sorted input")
		hasTotal := slices.ContainsFunc(a.Calls, func(c Call) bool { return c.AggregateCall == call.Total })
		v.require(hasTotal == (call.Fraction != nil || call.GroupFraction != nil), "a percentile lacks its total")
	}
}

func (v verifier) join(j *Join) []*ir.Column {
	build := v.node(j.Build)
	v.built[j] = true
	probe := v.node(j.Probe)
	v.built[j] = false
	for _, key := range j.Keys {
		v.reads(probe, key.Probe)
		v.reads(build, key.Build)
		v.require(key.Probe.Type.Plain() == key.Build.Type.Plain(), "a key has two types")
	}
	v.require(j.Kind != MarkIn || len(j.Keys) == 1 && j.Conditions == nil && j.Test == nil, "MarkIn has more than a key")
	have := slices.Concat(v.carried(probe, j.ProbeCarry), v.carried(build, j.BuildCarry))
	v.reads(have, j.Conditions...)
	v.reads(have, j.Test)
	if j.Mark != nil {
		have = append(have, v.define(j.Mark)...)
	}
	return v.carried(produced(j), v.carried(have, j.Output))
}
