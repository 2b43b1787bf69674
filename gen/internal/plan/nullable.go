package plan

import (
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/ir"
)

// Nullable reports whether e may be NULL. A column is nullable if it may be
// NULL anywhere in the plan. No choice changes the answer.
func (p *Plan) Nullable(e *ir.Expr) bool {
	known := map[*ir.Expr]bool{}
	var nullable func(*ir.Expr) bool
	nullable = func(e *ir.Expr) bool {
		result, ok := known[e]
		if !ok {
			result = p.nullableGiven(e, nullable)
			known[e] = result
		}
		return result
	}
	return nullable(e)
}

func (p *Plan) nullableGiven(e *ir.Expr, nullable func(*ir.Expr) bool) bool {
	switch e.Op {
	case ir.Ref:
		may, known := p.nullable[e.Column]
		return may || !known // an array's element
	case ir.Null, ir.AnyElement, ir.Scalar, ir.AnyRow:
		return true
	case ir.Parameter:
		return e.Param.Nullable
	case ir.Pinned:
		return nullable(e.Args[len(e.Args)-1])
	case ir.Const, ir.IsNull, ir.NotDistinct, ir.MakeArray, ir.MakeRow, ir.Exists:
		return false
	case ir.MapArray:
		return nullable(e.Args[0])
	case ir.Coalesce, ir.Greatest, ir.Least:
		return all(e.Args, nullable)
	case ir.Case:
		for i := 1; i < len(e.Args); i += 2 {
			if nullable(e.Args[i]) {
				return true
			}
		}
		return nullable(e.Args[len(e.Args)-1])
	case ir.Call:
		return e.Func.Has(builtin.MayBeNull) || slices.ContainsFunc(e.StrictArgs(), nullable)
	case ir.Fit, ir.ViaText, ir.Equal, ir.NotEqual, ir.Less, ir.LessEqual, ir.Greater, ir.GreaterEqual, ir.In, ir.And, ir.Or, ir.Not:
	}
	return slices.ContainsFunc(e.Args, nullable)
}

func (p *Plan) findNullable(n Node) {
	if r, ok := n.(*Recursive); ok {
		p.recursiveNulls(r)
		return
	}
	for _, input := range inputs(n) {
		p.findNullable(*input)
	}
	switch n := n.(type) {
	case *Scan:
		for _, column := range n.Columns {
			p.nullable[column] = !column.Stored.IsShard() && !neverNull(n.Table, column.Stored.Name, n.Only)
		}
	case *Project:
		p.inheritNulls(n.Columns)
	case *Expand:
		p.mergeNulls(n.Columns, n.Rows)
	case *Union:
		p.mergeNulls(n.Columns, n.Sources)
	case *Aggregate:
		p.inheritNulls(n.Keys)
		for _, call := range n.Calls {
			p.nullable[call.Column] = p.nullableCall(call, len(n.Keys) > 0)
		}
	case *Join:
		if n.Mark != nil {
			p.nullable[n.Mark] = n.Test != nil && p.Nullable(n.Test) ||
				n.Kind == MarkIn && (p.Nullable(n.Keys[0].Probe) || p.Nullable(n.Keys[0].Build))
		}
		if n.Kind.padsProbe() {
			p.nullable.add(produced(n.Probe)...)
		}
		if n.Kind.padsBuild() {
			p.nullable.add(produced(n.Build)...)
		}
	case *Rescan:
		if !all(n.Stored, p.nullable.lists) {
			p.findNullable(n.Source.Input)
		}
		p.inheritNulls(definitions(n.Columns, ir.Refs(n.Stored)))
	case *WorkScan:
		p.inheritNulls(definitions(n.Columns, ir.Refs(n.Source.Columns)))
	case *Window:
		p.findNullableResults(n)
	case *Generate:
		p.generateNulls(n)
	case *OneRow, *Filter, *Sort, *Limit, *Gather, *Materialize, *Recursive, *Exchange:
	}
}

// neverNull reports whether a column is NOT NULL in a table and in those that
// inherit from it. A partition cannot differ from its parent in this.
func neverNull(table *catalog.Table, name string, only bool) bool {
	if column := table.Column(name); column == nil || !column.NotNull {
		return false
	}
	return only || table.Partitioning != nil || all(table.Children, func(child *catalog.Table) bool { return neverNull(child, name, false) })
}

func (p *Plan) inheritNulls(columns []ir.Computed) {
	for _, c := range columns {
		p.nullable[c.Column] = p.Nullable(c.Expr)
	}
}

func (p *Plan) mergeNulls(columns []*ir.Column, rows [][]*ir.Expr) {
	for i, column := range columns {
		p.nullable[column] = slices.ContainsFunc(rows, func(row []*ir.Expr) bool { return p.Nullable(row[i]) })
	}
}

func (p *Plan) nullableCall(call Call, grouped bool) bool {
	switch {
	case call.Func.Has(builtin.CountsRows):
		return false
	case !grouped || call.Filter != nil || call.Func.MinRows > 1 || call.GroupFraction != nil:
		return true
	case call.Func.States()[0].Has(builtin.KeepsNulls):
		return false
	}
	inputs, values := inputsOf(call.Func.States()[0].Input, call.Args)
	return slices.ContainsFunc(inputs[:values], p.Nullable) || call.Fraction != nil && p.Nullable(call.Fraction)
}
