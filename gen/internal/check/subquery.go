package check

import (
	"slices"

	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/sqlparse"
)

func (s *scope) subLink(n *pgquery.SubLink) *ir.Expr {
	pos := s.at(n.Location)
	if n.Testexpr != nil {
		name := "="
		if len(n.OperName) > 0 {
			name = systemName(pos, "operator", sqlparse.Names(n.OperName))
		}
		return s.compareWithQuery(ir.AnyRow, name, n.Testexpr, n)
	}
	r := s.correlate(n)
	if n.SubLinkType == pgquery.SubLinkType_EXISTS_SUBLINK {
		s.subqueryLabels[n] = "exists"
		return &ir.Expr{Op: ir.Exists, Type: boolType, Query: r.node, Pos: pos}
	}
	values := s.outputs(r)
	if len(values) != 1 {
		panic(fail(pos, "subquery must return only one column"))
	}
	if n.SubLinkType == pgquery.SubLinkType_ARRAY_SUBLINK {
		s.subqueryLabels[n] = "array"
		return s.arrayOfQuery(pos, r.node, values[0])
	}
	s.subqueryLabels[n] = r.fields[0].name
	return s.derive(&ir.Expr{Op: ir.Scalar, Type: values[0].Type, Column: values[0].Column, Query: r.node, Pos: pos}, values[0])
}

func (c *checker) outputs(r result) []*ir.Expr {
	return mapped(r.fields, func(f field) *ir.Expr { return c.exported(f).read(c.pos(f.value)) })
}

// compareWithQuery compares a value or a row with any row of a subquery, or with its only one.
func (s *scope) compareWithQuery(op ir.Op, name string, operand *pgquery.Node, n *pgquery.SubLink) *ir.Expr {
	pos, r := s.at(n.Location), s.correlate(n)
	values, left := s.outputs(r), s.row(operand)
	if len(values) > len(left) {
		panic(fail(pos, "subquery has too many columns"))
	}
	if len(values) < len(left) {
		panic(fail(pos, "subquery has too few columns"))
	}
	all := n.SubLinkType == pgquery.SubLinkType_ALL_SUBLINK
	test := notIf(all, s.compareRows(pos, name, left, values))
	if call := findSet(test); call != nil {
		panic(fail(s.pos(call), "row comparison operator must not return a set"))
	}
	return notIf(all, &ir.Expr{Op: op, Type: boolType, Args: []*ir.Expr{test}, Query: r.node, Pos: pos})
}

// aggregateOfQuery applies the named aggregate to a subquery's only column.
func (s *scope) aggregateOfQuery(pos diag.Pos, name string, query ir.Node, value *ir.Expr) *ir.Expr {
	f := resolveFunction(pos, name, []*ir.Expr{value})
	result := s.operation(ir.Ref, f.Result, value)
	call := &ir.AggregateCall{Column: ir.Define("array", result).Column, Func: f.Aggregate, Args: []*ir.Expr{value}}
	node := &ir.Aggregate{Input: query, Calls: []*ir.AggregateCall{call}}
	if uses := s.correlated[query]; uses != nil {
		s.correlated[node] = uses
	}
	return s.derive(&ir.Expr{Op: ir.Scalar, Type: f.Result, Column: call.Column, Query: node, Pos: pos}, value)
}

// arrayOfQuery is ARRAY(subquery), which unlike array_agg makes an empty array of no rows.
func (s *scope) arrayOfQuery(pos diag.Pos, query ir.Node, value *ir.Expr) *ir.Expr {
	elements := s.aggregateOfQuery(pos, "array_agg", query, value)
	e := s.operation(ir.Coalesce, elements.Type, elements, constant(elements.Type, "{}"))
	if s.declaring {
		e.Type.Modifier = value.Type.Modifier
	}
	return e
}

// correlate checks a subquery, and notes its references to this level, which grouping may redirect.
func (s *scope) correlate(n *pgquery.SubLink) result {
	inner, earlier := s.child(), len(s.pending)
	inner.start = s.at(n.Location)
	r := inner.subquery(n.Subselect)
	if len(s.pending) > earlier {
		if s.correlated == nil {
			s.correlated = map[ir.Node][]*ir.Expr{}
		}
		s.correlated[r.node], s.pending = slices.Clone(s.pending[earlier:]), s.pending[:earlier]
	}
	return r
}

// exported returns a query's field as those around it see it: COLLATE is no longer explicit.
func (c *checker) exported(f field) field {
	if c.strengths[f.value] == explicit {
		f.value = c.placed(new(*f.value), c.pos(f.value))
	}
	return f
}
