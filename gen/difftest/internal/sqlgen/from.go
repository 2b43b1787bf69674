package sqlgen

import (
	"fmt"
	"slices"
	"strconv"
)

func (g *generator) alias() string {
	g.aliases++
	return "r" + strconv.Itoa(g.aliases)
}

func (g *generator) baseTable() (string, *relation) {
	t := pick(g.dice, g.schema.small)
	if (g.large || g.heavy) && !g.oneIn(5) {
		t = pick(g.dice, g.schema.large)
	}
	r := &relation{g.alias(), t.columns, t}
	if t.children != nil && g.oneIn(4) {
		return "ONLY " + t.name + " " + r.alias, r
	}
	return t.name + " " + r.alias, r
}

// derived returns a relation whose columns have the names that a selection gives them.
func (g *generator) derived(types []*sqlType) *relation {
	r := &relation{alias: g.alias()}
	for i, t := range types {
		r.columns = append(r.columns, &column{name: outputName(i), typ: t})
	}
	return r
}

type commonTable struct {
	name, sql string
	types     []*sqlType
}

func (g *generator) fromItem() (string, *relation) {
	if g.subqueries <= 0 || !g.oneIn(4) {
		return g.baseTable()
	}
	g.subqueries--
	if g.oneIn(5) {
		return g.recursive()
	}
	if len(g.with) == 0 || g.oneIn(2) {
		types := append([]*sqlType{typeNamed("int4")}, times(g.between(1, 3), g.anyType)...)
		sql := g.nested(types)
		if !g.oneIn(3) {
			r := g.derived(types)
			return "(" + sql + ") " + r.alias, r
		}
		g.with = append(g.with, commonTable{"w" + g.alias(), sql, types})
	}
	common := pick(g.dice, g.with)
	r := g.derived(common.types)
	return common.name + " " + r.alias, r
}

// from joins n relations.
func (g *generator) from(n int) (string, scope) {
	if n == 1 {
		sql, r := g.fromItem()
		return sql, scope{r}
	}
	if g.oneIn(5) {
		return g.lateral(g.from(n - 1))
	}
	split := g.between(1, n-1)
	leftSQL, left := g.from(split)
	rightSQL, right := g.from(n - split)
	both := slices.Concat(left, right)
	kind := g.either("JOIN", "JOIN", "JOIN", "LEFT JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN")
	on := "ON " + g.link(left, right)
	switch {
	case n == 2 && left[0].table != nil && right[0].table != nil && g.oneIn(6):
		name := g.alias()
		on = "USING (id) AS " + name
		both = append(both, &relation{alias: name, columns: left[0].columns[:1]})
	case !g.large && kind != "FULL JOIN" && g.oneIn(8):
		on = "ON " + g.condition(both)
	case !g.large && n == 2 && g.oneIn(12):
		kind, on = "CROSS JOIN", ""
	case g.oneIn(3):
		on += " AND " + g.condition(both)
	}
	return fmt.Sprintf("(%s %s %s %s)", leftSQL, kind, rightSQL, on), both
}

// joinKey returns a column whose values are likely to be in other relations.
func (g *generator) joinKey(s scope) string {
	r := pick(g.dice, s)
	if r.table != nil && !g.large && !g.oneIn(3) {
		return r.alias + ".k"
	}
	return r.ref(r.columns[0])
}

// link returns one or two equalities between two scopes.
func (g *generator) link(left, right scope) string {
	byKey := g.joinKey(left) + " = " + g.joinKey(right)
	for range g.IntN(3) * 4 {
		a, aType := g.anyColumn(left)
		b, bType := g.anyColumn(right)
		switch {
		case !aType.sorts() || aType != bType && !slices.Contains(aType.kin, bType.name):
		case g.large || g.oneIn(4):
			return fmt.Sprintf("%s AND %s %s %s", byKey, a, g.either("=", "IS NOT DISTINCT FROM", "<="), b)
		default:
			return a + " = " + b
		}
	}
	return byKey
}

// subquery returns an expression of type t that has a subquery, which may read the outer scope.
func (g *generator) subquery(outer scope, t *sqlType) string {
	g.subqueries--
	if g.oneIn(3) {
		if sql := g.dependentValue(outer, t); sql != "" {
			return sql
		}
	}
	if t.name == "bool" && g.oneIn(3) {
		compared := g.likelyType(outer, (*sqlType).sorts)
		return fmt.Sprintf("(%s %s (%s))", g.expr(outer, compared, 0), g.quantifier(), g.nested([]*sqlType{compared}))
	}
	from, inner := g.from(g.between(1, 4)/4 + 1)
	where := g.condition(inner)
	if !g.oneIn(4) {
		where = g.link(inner, outer) + g.either("", " AND "+where, " AND "+g.condition(slices.Concat(inner, outer)))
	}
	body := " FROM " + from + " WHERE " + where
	switch {
	case t.name == "bool" && g.oneIn(3):
		compared := g.likelyType(inner, (*sqlType).sorts)
		return fmt.Sprintf("(%s %s (SELECT %s%s))", g.expr(outer, compared, 0), g.quantifier(), g.expr(inner, compared, 1), body)
	case t.name == "bool":
		return "(" + g.either("", "NOT ") + "EXISTS (SELECT 1" + body + "))"
	case g.oneIn(4):
		g.mayFail("more than one row returned by a subquery used as an expression")
		return fmt.Sprintf("(SELECT %s%s AND %s = %s)", g.expr(inner, t, 1), body, inner[0].ref(inner[0].columns[0]), g.joinKey(outer))
	}
	return "(SELECT " + g.aggregate(inner, t) + body + g.either("", "", " HAVING count(*) < 2") + ")"
}

func (g *generator) quantifier() string {
	if g.large {
		return g.either("IN", "NOT IN")
	}
	return g.either("IN", "IN", "NOT IN", "NOT IN", "< ANY", ">= ALL")
}
