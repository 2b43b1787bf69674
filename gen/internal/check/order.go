package check

import (
	"slices"

	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/sqlparse"
)

// ordering is an item of ORDER BY, by its place in the select list.
type ordering struct {
	field int
	key   ir.SortKey
}

// orderBy checks ORDER BY, and extends the select list with what it lacks.
func (s *scope) orderBy(n *pgquery.SelectStmt, list *selectList) (order []ordering) {
	each(n.SortClause, func(item *pgquery.Node) {
		by := item.GetSortBy()
		pos, i := s.locate(by.Node), s.listed("ORDER BY", by.Node, list)
		switch {
		case i < list.outputs:
		case n.Op != pgquery.SetOperation_SETOP_NONE:
			panic(fail(pos, "invalid UNION/INTERSECT/EXCEPT ORDER BY clause"))
		case isPlainDistinct(n):
			panic(fail(pos, "for SELECT DISTINCT, ORDER BY expressions must appear in select list"))
		}
		order = append(order, ordering{i, s.sortKey(by, s.settled(list, i, pos))})
	})
	return order
}

// listed returns the place in the select list of an item of ORDER BY or DISTINCT ON, which it adds if it must.
func (s *scope) listed(clause string, n *pgquery.Node, list *selectList) int {
	if i := s.outputReference(clause, n, list); i >= 0 {
		return i
	}
	e := s.settle(s.expr(n))
	if i := slices.IndexFunc(list.fields, func(f field) bool { return s.same(f.value, e) }); i >= 0 {
		return i
	}
	list.fields = append(list.fields, field{name: nameOr(e, "order"), value: e})
	return len(list.fields) - 1
}

// outputReference returns the output column that an item of ORDER BY or GROUP
// BY gives by name or position, or -1. In GROUP BY, an input column's name wins.
func (s *scope) outputReference(clause string, n *pgquery.Node, list *selectList) int {
	pos := s.locate(n)
	if literal := n.GetAConst(); literal != nil {
		if literal.GetIval() == nil {
			panic(fail(pos, "non-integer constant in %s", clause))
		}
		position := int(literal.GetIval().Ival)
		if position < 1 || position > list.outputs {
			panic(fail(pos, "%s position %d is not in select list", clause, position))
		}
		return position - 1
	}
	parts := n.GetColumnRef().GetFields()
	if len(parts) != 1 || clause == "GROUP BY" && len(named(s.visible(), lastName(parts))) > 0 {
		return -1
	}
	found := -1
	for i, f := range list.fields[:list.outputs] {
		switch {
		case f.name != lastName(parts):
		case found < 0:
			found = i
		case !s.same(f.value, list.fields[found].value):
			panic(fail(pos, `%s "%s" is ambiguous`, clause, f.name))
		}
	}
	return found
}

func (s *scope) sortKey(n *pgquery.SortBy, e *ir.Expr) ir.SortKey {
	pos, descending := s.locate(n.Node), n.SortbyDir == pgquery.SortByDir_SORTBY_DESC
	if n.SortbyDir == pgquery.SortByDir_SORTBY_USING {
		operator := systemName(pos, "operator", sqlparse.Names(n.UseOp))
		descending = operator == ">"
		if !descending && operator != "<" {
			panic(refuse(pos, "ORDER BY USING %s", operator))
		}
	}
	nullsFirst := n.SortbyNulls == pgquery.SortByNulls_SORTBY_NULLS_FIRST ||
		descending && n.SortbyNulls != pgquery.SortByNulls_SORTBY_NULLS_LAST
	return ir.SortKey{Expr: e, Descending: descending, NullsFirst: nullsFirst, Collation: s.comparable(pos, "an ordering operator", e)}
}

func sorted(r result, order []ordering) ir.Node {
	if len(order) == 0 {
		return r.node
	}
	return &ir.Sort{Input: r.node, Keys: sortKeys(r.fields, order)}
}

func sortKeys(fields []field, order []ordering) []ir.SortKey {
	return mapped(order, func(o ordering) ir.SortKey {
		o.key.Expr = fields[o.field].value
		return o.key
	})
}
