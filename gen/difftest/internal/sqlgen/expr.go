package sqlgen

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pgspecialize/specialize/internal/pgtest"
)

// relation is an item of a FROM clause. Its first column is an integer.
type relation struct {
	alias   string
	columns []*column
	table   *table // nil for a subquery
}

func (r *relation) ref(c *column) string { return r.alias + "." + c.name }

// scope has the relations that an expression may read.
type scope []*relation

func (g *generator) anyColumn(s scope) (string, *sqlType) {
	r := pick(g.dice, s)
	c := pick(g.dice, r.columns)
	if r.table != nil && r.table.keys != nil && g.oneIn(2) {
		c = pick(g.dice, r.table.keys)
	}
	return r.ref(c), c.typ
}

// likelyType favours the types of the columns in scope.
func (g *generator) likelyType(s scope, test func(*sqlType) bool) *sqlType {
	if len(s) > 0 && !g.oneIn(5) {
		if _, t := g.anyColumn(s); test(t) {
			return t
		}
	}
	return g.typeThat(test)
}

func (g *generator) literal(t *sqlType) string {
	if g.oneIn(25) {
		return "(NULL::" + t.name + ")"
	}
	l := literal{g.value(t, pgtest.Newest), t.name}
	g.literals = append(g.literals, l)
	return l.sql()
}

type literal struct{ text, typ string }

func (l literal) sql() string { return "(" + quote(l.text) + "::" + l.typ + ")" }

func (g *generator) leaf(s scope, t *sqlType) string {
	var refs []string
	for _, r := range s {
		refs = append(refs, mapped(kept(r.columns, func(c *column) bool { return c.typ == t }), r.ref)...)
	}
	if len(refs) == 0 || g.oneIn(6) {
		return g.literal(t)
	}
	return pick(g.dice, refs)
}

// expr returns an expression that fails on no row.
func (g *generator) expr(s scope, t *sqlType, depth int) string {
	switch {
	case t.name == "bool" && len(s) > 0 && (depth <= 0 || g.oneIn(2)):
		return g.comparison(s, depth)
	case depth <= 0 || g.oneIn(3):
		return g.leaf(s, t)
	case len(s) > 0 && g.subqueries > 0 && g.oneIn(8):
		return g.subquery(s, t)
	case len(s) > 0 && g.oneIn(3):
		if r := pick(g.dice, s); r.table != nil {
			return g.call(r, t, depth)
		}
	}
	return g.fill(s, safeForms, t, func(arg *sqlType) string { return g.expr(s, arg, depth-1) })
}

// repeatable has no subquery, since a second copy of one is not taken for the same expression.
func (g *generator) repeatable(s scope, t *sqlType, depth int) string {
	defer func(saved int) { g.subqueries = saved }(g.subqueries)
	g.subqueries = 0
	return g.expr(s, t, depth)
}

func (g *generator) condition(s scope) string { return g.expr(s, typeNamed("bool"), g.IntN(3)) }

// comparison returns the kind of condition that planners look at closely.
func (g *generator) comparison(s scope, depth int) string {
	left, t := g.anyColumn(s)
	other := t
	if t.kin != nil && g.oneIn(4) {
		other = typeNamed(pick(g.dice, t.kin))
	}
	switch kind := g.IntN(10); {
	case kind == 0 || !t.sorts():
		return fmt.Sprintf("(%s IS %s)", left, g.either("NULL", "NOT NULL"))
	case kind == 1:
		items := times(pick(g.dice, []int{1, 2, 3, 5, 12, 40}), func() string { return g.literal(t) })
		return fmt.Sprintf("(%s %s (%s))", left, pick(g.dice, pools["in"]), list(items))
	case kind == 2 && t.element == nil:
		return fmt.Sprintf("(%s %s (%s))", left, g.either("= ANY", "<> ALL", "> ANY"), g.literal(typeNamed(t.name+"[]")))
	case kind <= 4 && t.name != "bool":
		return fmt.Sprintf("(%s %s %s)", g.expr(s, other, depth-1), pick(g.dice, pools["compare"]), left)
	}
	return fmt.Sprintf("(%s %s %s)", left, pick(g.dice, pools["compare"]), g.literal(other))
}

var placeholder = regexp.MustCompile(`\$\w+(\[\])?`)

// fill picks a form that gives t, and fills it in.
func (g *generator) fill(s scope, from forms, t *sqlType, argument func(*sqlType) string) string {
	candidates, bound := from[t.name], g.likelyType(s, func(t *sqlType) bool { return t.sorts() && t.element == nil })
	switch {
	case t.element != nil && from["T[]"] != nil && !g.oneIn(4):
		candidates, bound = slices.Concat(candidates, from["T[]"]), t.element
	case candidates == nil || g.oneIn(6):
		candidates, bound = kept(from["T"], func(form string) bool { return t.element == nil || !strings.Contains(form, "$T[]") }), t
	}
	return "(" + placeholder.ReplaceAllStringFunc(pick(g.dice, candidates), func(name string) string {
		name = name[1:]
		switch {
		case pools[name] != nil:
			return pick(g.dice, pools[name])
		case strings.HasPrefix(name, "TYPE"):
			return bound.name + name[len("TYPE"):]
		case name == "T":
			return argument(bound)
		case name == "T[]":
			return argument(typeNamed(bound.name + "[]"))
		}
		return argument(typeNamed(name))
	}) + ")"
}

// call returns any kind of expression over one table. The server says which rows
// it fails on. It then skips those, and one of them becomes a query of its own.
func (g *generator) call(r *relation, t *sqlType, depth int) string {
	s := scope{r}
	if depth <= 0 || t.name == "json[]" { // comparing those is refused even where the server never does it
		return g.leaf(s, t)
	}
	coerced := false
	sql := g.fill(s, allForms(), t, func(arg *sqlType) string {
		if arg.kin != nil && g.oneIn(10) {
			coerced, arg = true, typeNamed(pick(g.dice, arg.kin))
		} else if g.oneIn(25) {
			coerced = true
			return quote(g.value(arg, pgtest.Newest))
		}
		return g.call(r, arg, g.IntN(depth))
	})
	if coerced { // another overload may have been chosen
		sql = "(" + sql + "::" + t.name + ")"
	}
	g.probed = append(g.probed, sql)
	from := r.table.name + " " + r.alias
	// The outer join adds a row of NULLs.
	outcome := g.try(fmt.Sprintf("SELECT count(%s) FROM %s RIGHT JOIN (VALUES (true), (false)) v (matches) ON matches", sql, from))
	if outcome == Succeeds {
		return sql
	}
	if outcome == Rejected || r.table.large {
		return g.leaf(s, t)
	}
	onRow := func(id string) string { return fmt.Sprintf("SELECT %s FROM %s WHERE id = %s", sql, from, id) }
	var failing []string
	for id := 1; id <= r.table.lastID; id++ {
		if g.try(onRow(strconv.Itoa(id))) != Succeeds {
			failing = append(failing, strconv.Itoa(id))
		}
	}
	others := fmt.Sprintf("%s.id NOT IN (%s)", r.alias, list(failing))
	if len(failing) == 0 || g.try(fmt.Sprintf("SELECT 1 / count(*) FROM %s WHERE %s", from, others)) != Succeeds {
		return g.leaf(s, t)
	}
	g.failing = append(g.failing, onRow(pick(g.dice, failing)))
	return fmt.Sprintf("(CASE WHEN %s THEN %s END)", others, sql)
}

// canonical makes equal values print the same.
func (g *generator) canonical(sql string, t *sqlType) string {
	if t.canonical == "" {
		return sql
	}
	if t.name == "interval" {
		g.mayFail("interval out of range")
	}
	return fmt.Sprintf(t.canonical, sql)
}
