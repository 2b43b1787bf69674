package check

import (
	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/sqlparse"
)

func (s *scope) subLink(n *pgquery.SubLink) *ir.Expr {
	pos := s.at(n.Location)
	if n.SubLinkType == pgquery.SubLinkType_ARRAY_SUBLINK {
		panic(refuse(pos, "ARRAY(subquery)"))
	}
	r := s.correlate(n)
	e := &ir.Expr{Op: ir.Exists, Type: boolType, Query: r.node, Pos: pos}
	if n.SubLinkType == pgquery.SubLinkType_EXISTS_SUBLINK {
		s.subqueryLabels[n] = "exists"
		return e
	}
	values := mapped(r.fields, func(f field) *ir.Expr { return s.exported(f).read(s.pos(f.value)) })
	if n.SubLinkType == pgquery.SubLinkType_EXPR_SUBLINK {
		if len(values) != 1 {
			panic(fail(pos, "subquery must return only one column"))
		}
		s.subqueryLabels[n] = r.fields[0].name
		e.Op, e.Type, e.Column = ir.Scalar, values[0].Type, values[0].Column
		return s.derive(e, values[0])
	}
	name, left := "=", s.row(n.Testexpr)
	if len(n.OperName) > 0 {
		name = systemName(pos, "operator", sqlparse.Names(n.OperName))
	}
	if len(values) > len(left) {
		panic(fail(pos, "subquery has too many columns"))
	}
	if len(values) < len(left) {
		panic(fail(pos, "subquery has too few columns"))
	}
	all := n.SubLinkType == pgquery.SubLinkType_ALL_SUBLINK
	e.Op, e.Args = ir.AnyRow, []*ir.Expr{notIf(all, s.compareRows(pos, name, left, values))}
	return notIf(all, e)
}

// correlate checks a subquery, and notes its references to this level, which grouping may redirect.
func (s *scope) correlate(n *pgquery.SubLink) result {
	inner := s.child()
	inner.start, s.pending = s.at(n.Location), nil
	r := inner.subquery(n.Subselect)
	if len(s.pending) > 0 {
		if s.correlated == nil {
			s.correlated = map[ir.Node][]*ir.Expr{}
		}
		s.correlated[r.node] = s.pending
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
