package check_test

import (
	"slices"
	"testing"

	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// verifier checks that every column is defined once and read only where it is
// in scope, and that every operand has the type that its operation expects.
type verifier struct {
	t       testing.TB
	sql     string
	defined map[*ir.Column]ir.Node
}

func verify(t testing.TB, query *ir.Query) {
	v := verifier{t, query.SQL, map[*ir.Column]ir.Node{}}
	columns := v.node(query.Root, nil)
	for _, output := range query.Output {
		v.require(slices.Contains(columns, output.Column), "output %s is not produced", output.Name)
	}
}

func (v verifier) require(ok bool, format string, args ...any) {
	if !ok {
		v.t.Errorf("%s: "+format, append([]any{v.sql}, args...)...)
	}
}

// node returns the columns that n produces.
func (v verifier) node(n ir.Node, outer []*ir.Column) (columns []*ir.Column) {
	define := func(added ...*ir.Column) {
		for _, column := range added {
			v.require(v.defined[column] == nil || v.defined[column] == n, "%s is defined twice", column.Name)
			v.defined[column], columns = n, append(columns, column)
		}
	}
	compute := func(input []*ir.Column, list []ir.Computed) {
		for _, c := range list {
			v.exprs(slices.Concat(outer, input), c.Expr)
			v.require(c.Column.Type == c.Expr.Type, "%s is %s, not %s", c.Column.Name, c.Column.Type, c.Expr.Type)
			define(c.Column)
		}
	}
	switch n := n.(type) {
	case *ir.Scan:
		define(n.Columns...)
	case *ir.Filter:
		columns = v.node(n.Input, outer)
		v.exprs(slices.Concat(outer, columns), n.Condition)
	case *ir.Project:
		columns = v.node(n.Input, outer)
		compute(columns, n.Columns)
	case *ir.Aggregate:
		input := v.node(n.Input, outer)
		compute(input, n.Keys)
		for _, call := range n.Calls {
			v.exprs(slices.Concat(outer, input), slices.Concat(call.Args, sortExprs(call.OrderBy), []*ir.Expr{call.Filter, call.Fraction})...)
			define(call.Column)
		}
		if n.Sets != nil {
			define(n.SetIndex)
		}
	case *ir.Sort:
		columns = v.node(n.Input, outer)
		v.exprs(columns, sortExprs(n.Keys)...)
	case *ir.Window:
		columns = v.node(n.Input, outer)
		have := slices.Concat(outer, columns)
		v.exprs(have, slices.Concat(n.PartitionBy, sortExprs(n.OrderBy))...)
		for _, call := range n.Calls {
			v.exprs(have, slices.Concat(call.Args, []*ir.Expr{call.Filter})...)
			v.exprs(outer, call.Frame.Start.Offset, call.Frame.End.Offset)
			define(call.Column)
		}
	case *ir.Limit:
		columns = v.node(n.Input, outer)
		v.exprs(outer, n.Count, n.Offset)
	case *ir.Join:
		columns = v.node(n.Left, outer)
		columns = slices.Concat(columns, v.node(n.Right, slices.Concat(outer, columns)))
		v.exprs(slices.Concat(outer, columns), n.On)
	case *ir.WithScan:
		if n.With.IsWork {
			define(n.Columns...)
		} else {
			columns = v.node(n.Inlined, outer)
		}
	case *ir.Recursive:
		columns = v.node(&n.Union, outer)
	case *ir.Generate:
		columns = v.node(n.Input, outer)
		for _, call := range n.Calls {
			v.exprs(slices.Concat(outer, columns), call.Call)
			define(call.Columns...)
		}
		if n.Ordinal != nil {
			define(n.Ordinal)
		}
	case *ir.Union:
		for i, input := range n.Inputs {
			v.exprs(slices.Concat(outer, v.node(input, outer)), n.Sources[i]...)
			for j, column := range n.Columns {
				v.alike(column.Type, n.Sources[i][j])
			}
		}
		define(n.Columns...)
	}
	return columns
}

func sortExprs(keys []ir.SortKey) (exprs []*ir.Expr) {
	for _, key := range keys {
		exprs = append(exprs, key.Expr)
	}
	return exprs
}

func (v verifier) alike(t sqltype.Type, exprs ...*ir.Expr) {
	for _, e := range exprs {
		v.require(e.Type.Plain() == t.Plain(), "got an operand of type %s, want %s", e.Type, t)
	}
}

func (v verifier) exprs(scope []*ir.Column, exprs ...*ir.Expr) {
	for _, e := range exprs {
		if e != nil {
			v.expr(scope, e)
		}
	}
}

func (v verifier) expr(scope []*ir.Column, e *ir.Expr) {
	v.require(e.Type.Kind != sqltype.Unknown && e.Type.Kind != sqltype.Opaque, "an expression has type %s", e.Type)
	if e.Query != nil {
		scope = slices.Concat(scope, v.node(e.Query, scope))
	}
	switch e.Op {
	case ir.Ref, ir.Scalar:
		if e.Args != nil {
			break
		}
		v.require(slices.Contains(scope, e.Column), "%s is out of scope", e.Column.Name)
		v.require(e.Type == e.Column.Type, "%s is read as %s", e.Column.Name, e.Type)
	case ir.Parameter:
		v.alike(e.Param.Type, e)
	case ir.Call:
		for i, t := range e.Func.Args {
			v.alike(t, e.Args[i])
		}
	case ir.Equal, ir.NotEqual, ir.Less, ir.LessEqual, ir.Greater, ir.GreaterEqual, ir.NotDistinct, ir.In:
		v.alike(e.Args[0].Type, e.Args...)
	case ir.And, ir.Or, ir.Not, ir.AnyRow, ir.Fit, ir.Coalesce, ir.Greatest, ir.Least:
		v.alike(e.Type, e.Args...)
	case ir.Case:
		for i := 1; i < len(e.Args); i += 2 {
			v.alike(sqltype.Of(sqltype.Bool), e.Args[i-1])
			v.alike(e.Type, e.Args[i], e.Args[len(e.Args)-1])
		}
	case ir.MakeArray:
		v.alike(e.Type.Element(), e.Args...)
	case ir.AnyElement, ir.MapArray:
		scope = append(slices.Clone(scope), e.Column)
	}
	v.exprs(scope, e.Args...)
}
