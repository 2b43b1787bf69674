package check

import (
	"slices"

	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/sqlparse"
)

var joinKinds = map[pgquery.JoinType]ir.JoinKind{
	pgquery.JoinType_JOIN_INNER: ir.InnerJoin, pgquery.JoinType_JOIN_LEFT: ir.LeftJoin,
	pgquery.JoinType_JOIN_RIGHT: ir.RightJoin, pgquery.JoinType_JOIN_FULL: ir.FullJoin,
}

func (s *scope) join(n *pgquery.JoinExpr) fromItem {
	var left, right fromItem
	together(func() { left = s.fromItem(n.Larg) }, func() { right = s.itemAfter(left, joinKinds[n.Jointype], n.Rarg) })
	node := &ir.Join{Kind: joinKinds[n.Jointype], Left: left.node, Right: right.node, Pos: right.pos}
	if node.Kind == ir.RightJoin || node.Kind == ir.FullJoin {
		pad(&node.Left, left.relations)
	}
	if node.Kind == ir.LeftJoin || node.Kind == ir.FullJoin {
		pad(&node.Right, right.relations)
	}
	parts := sideBySide(left, right)
	names := sqlparse.Names(n.UsingClause)
	if n.IsNatural {
		names = slices.DeleteFunc(mapped(left.fields(), fieldName), func(name string) bool { return len(named(right.fields(), name)) == 0 })
	}
	shared := s.using(node, names, left.fields(), right.fields())
	if n.Quals != nil {
		s.relations = parts
		defer func() { s.relations = nil }()
		node.On = s.optionalCondition("JOIN conditions", "JOIN/ON", n.Quals)
	}
	others := slices.DeleteFunc(slices.Concat(left.fields(), right.fields()), func(f field) bool { return slices.Contains(names, f.name) })
	whole := aliased(right.pos, "join expression", relation{fields: slices.Concat(shared, others)}, n.Alias)
	if n.Alias != nil {
		return fromItem{node, []relation{whole}, left.pos}
	}
	if n.JoinUsingAlias != nil {
		parts = sideBySide(fromItem{relations: parts}, fromItem{relations: []relation{{name: n.JoinUsingAlias.Aliasname, fields: shared}}, pos: right.pos})
	}
	for i := range parts {
		parts[i].joined = true
	}
	return fromItem{node, append(parts, whole), left.pos}
}

// using joins on the named columns, and returns the one field that stands for each pair.
func (c *checker) using(node *ir.Join, names []string, left, right []field) (shared []field) {
	var tests []*ir.Expr
	for i, name := range names {
		a, b := usingColumn(node.Pos, name, "left", left), usingColumn(node.Pos, name, "right", right)
		if slices.Contains(names[:i], name) {
			panic(fail(node.Pos, `column name "%s" appears more than once in USING clause`, name))
		}
		a, b = c.placed(a, node.Pos), c.placed(b, node.Pos)
		tests = append(tests, c.operator(node.Pos, "=", a, b))
		sides, t := c.unify("JOIN/USING", []*ir.Expr{a, b})
		value := sides[0]
		switch {
		case node.Kind == ir.FullJoin:
			value = c.operation(ir.Coalesce, t, sides...)
		case node.Kind == ir.RightJoin, node.Kind == ir.InnerJoin && a.Type != t && b.Type == t:
			value = sides[1]
		}
		shared = append(shared, field{name: name, value: value})
	}
	if len(tests) > 0 {
		node.On = ir.Predicate(ir.And, tests...)
	}
	return shared
}

func usingColumn(pos diag.Pos, name, side string, fields []field) *ir.Expr {
	matches := named(fields, name)
	if len(matches) == 0 {
		panic(fail(pos, `column "%s" specified in USING clause does not exist in %s table`, name, side))
	}
	if len(matches) > 1 {
		panic(fail(pos, `common column name "%s" appears more than once in %s table`, name, side))
	}
	return matches[0].read(pos)
}
