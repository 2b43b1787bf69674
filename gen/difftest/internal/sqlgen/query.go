package sqlgen

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pgspecialize/specialize/internal/pgtest"
)

// Query is a statement to compare.
type Query struct {
	SQL     string // with $1, $2 and so on
	Ordered bool
	// Bindings has at least one way to run it.
	Bindings []Binding
	// MayFail has the errors that depend on the order of evaluation, so either side alone may raise them.
	MayFail []string
	// Races is set if a fault would show only when several workers finish in another order.
	Races bool
}

// Binding gives values to a query's parameters.
type Binding struct {
	Params []string
	SQL    string // with literals in their place
}

// Kind narrows what queries are about.
type Kind string

// The kinds.
const (
	Any    Kind = "any"
	Calls  Kind = "calls"  // functions and operators, and no more
	Large  Kind = "large"  // the large tables
	Shared Kind = "shared" // WITH queries that must be computed once
	Heavy  Kind = "heavy"  // the large tables, joined in any way: for times, since the results may be huge
)

// Outcome is what the server makes of a statement.
type Outcome int

// The outcomes.
const (
	Succeeds Outcome = iota
	Fails            // on its data
	Rejected         // as invalid, or too slow
)

type generator struct {
	dice
	schema *Schema
	try    func(sql string) Outcome

	query      Query
	large      bool // whether it reads the large tables, and so must join on unique keys
	heavy      bool // whether it reads them without that care
	subqueries int  // how many more it may have
	aliases    int
	with       []commonTable
	literals   []literal
	probed     []string // expressions that are known not to fail only with the literals that they have
	failing    []string // statements that raise an error, whatever the plan
}

// Queries returns the schema's nth query, and some that fail in parts of it.
// The function try runs a statement on a server that has the schema.
func (s *Schema) Queries(n int, kind Kind, try func(sql string) Outcome) []Query {
	g := &generator{dice: newDice(s.seed, uint64(n)+1), schema: s, try: try}
	g.large, g.subqueries = kind == Large || kind == Any && g.oneIn(6), g.IntN(4)
	g.heavy = kind == Heavy
	switch {
	case kind == Shared || kind == Any && g.oneIn(10):
		g.query.SQL = g.shared()
	case kind == Calls || !g.large && !g.heavy && g.oneIn(6):
		g.query.SQL = g.calls()
	default:
		g.query.SQL = g.statement()
	}
	queries := []Query{g.parameterize(g.query)}
	for _, sql := range g.failing {
		queries = append(queries, g.parameterize(Query{SQL: sql}))
	}
	return queries
}

func (g *generator) mayFail(message string) { g.query.MayFail = append(g.query.MayFail, message) }

// parameterize turns some literals into parameters, and finds other values for those that may change.
func (g *generator) parameterize(q Query) Query {
	var params []literal
	placed := func(i int) string { return fmt.Sprintf("($%d::%s)", i+1, params[i].typ) }
	for _, l := range g.literals {
		if g.oneIn(3) && len(params) < 4 && strings.Contains(q.SQL, l.sql()) {
			params = append(params, l)
			q.SQL = strings.ReplaceAll(q.SQL, l.sql(), placed(len(params)-1))
		}
	}
	for attempt := range 4 {
		b := Binding{SQL: q.SQL}
		for i, l := range params {
			if attempt > 0 && !slices.ContainsFunc(g.probed, func(sql string) bool { return strings.Contains(sql, l.sql()) }) {
				l.text = g.value(typeNamed(l.typ), pgtest.Newest)
			}
			b.Params, b.SQL = append(b.Params, l.text), strings.ReplaceAll(b.SQL, placed(i), l.sql())
		}
		if !slices.ContainsFunc(q.Bindings, func(other Binding) bool { return other.SQL == b.SQL }) {
			q.Bindings = append(q.Bindings, b)
		}
	}
	return q
}

// calls returns a query that tests functions and operators, on the table that has every type.
func (g *generator) calls() string {
	t := g.schema.small[0]
	r := &relation{g.alias(), t.columns, t}
	outputs := times(2, func() string { return g.call(r, g.resultType(), g.between(1, 3)) })
	return fmt.Sprintf("SELECT %s FROM %s %s", named(append([]string{"id"}, outputs...)), t.name, r.alias)
}

// resultType favours the types that many functions return.
func (g *generator) resultType() *sqlType {
	if t := typeNamed(pick(g.dice, signatures()).result); t != nil && !g.oneIn(4) {
		return t
	}
	return pick(g.dice, allTypes)
}

func (g *generator) statement() string {
	s := g.selection(nil)
	sql := s.sql
	g.query.Ordered = g.oneIn(2)
	if g.query.Ordered {
		sql += g.orderBy(s) + g.either("", g.limit())
	}
	if len(g.with) == 0 {
		return sql
	}
	return "WITH " + list(mapped(g.with, func(c commonTable) string { return c.name + " AS (" + c.sql + ")" })) + " " + sql
}

// nested returns a query to put inside another.
func (g *generator) nested(types []*sqlType) string {
	s := g.selection(types)
	if g.oneIn(5) {
		return s.sql + g.orderBy(s) + g.limit()
	}
	return s.sql
}

// selection is a query before its ORDER BY.
type selection struct {
	sql   string
	types []*sqlType
	// tieBreaks order the rows that the outputs' own order does not tell apart.
	tieBreaks []string
}

func outputName(i int) string { return "o" + strconv.Itoa(i+1) }

func named(outputs []string) string {
	outputs = slices.Clone(outputs)
	for i := range outputs {
		outputs[i] += " AS " + outputName(i)
	}
	return list(outputs)
}

// selection returns a query whose outputs have these types, or any if there are none.
func (g *generator) selection(types []*sqlType) selection {
	build := g.simple
	if !g.heavy && g.oneIn(6) {
		build = g.windowed
	}
	first := build(types)
	if slices.ContainsFunc(first.types, func(t *sqlType) bool { return !t.groups() }) {
		return first
	}
	sql := "SELECT DISTINCT" + strings.TrimPrefix(first.sql, "SELECT")
	switch kind := g.IntN(10); {
	case kind <= 1 && g.subqueries > 0:
		g.subqueries--
		sql = fmt.Sprintf("(%s) %s (%s)", first.sql, g.either("UNION", "UNION ALL", "UNION ALL", "INTERSECT", "EXCEPT", "INTERSECT ALL", "EXCEPT ALL"), g.nested(first.types))
	case kind != 2:
		return first
	}
	if first.tieBreaks != nil {
		r := g.derived(first.types)
		outputs := mapped(r.columns, func(c *column) string { return g.canonical(r.ref(c), c.typ) })
		sql = fmt.Sprintf("SELECT %s FROM (%s) %s", named(outputs), sql, r.alias)
	}
	return selection{sql: sql, types: first.types}
}

func (g *generator) simple(types []*sqlType) selection {
	if types != nil && g.oneIn(12) {
		rows := times(g.between(1, 4), func() string { return "(" + list(mapped(types, g.literal)) + ")" })
		r := g.derived(types)
		names := list(mapped(r.columns, func(c *column) string { return c.name }))
		return newSelection(mapped(r.columns, r.ref), types, fmt.Sprintf("(VALUES %s) %s (%s)", list(rows), r.alias, names))
	}
	from, s := g.from(pick(g.dice, []int{1, 1, 1, 1, 2, 2, 2, 3, 4}))
	if types == nil {
		types = times(g.between(1, 4), func() *sqlType { return g.likelyType(s, func(*sqlType) bool { return true }) })
	}
	// A filter often leaves too few rows to spill.
	if conditions := times(g.IntN(5)/2, func() string { return g.filter(s) }); len(conditions) > 0 && (!g.large || g.oneIn(2)) {
		from += " WHERE " + strings.Join(conditions, " AND ")
	}
	if g.IntN(5) < 2 {
		outputs, clauses := g.grouped(s, types)
		return newSelection(outputs, types, from+clauses)
	}
	return newSelection(mapped(types, func(t *sqlType) string { return g.expr(s, t, g.IntN(3)) }), types, from)
}

// filter returns one of the conditions of a WHERE clause.
func (g *generator) filter(s scope) string {
	switch {
	case g.subqueries > 0 && g.oneIn(4):
		return g.subquery(s, typeNamed("bool"))
	case len(s) > 1 && g.oneIn(6):
		return g.link(s[:1], s[1:])
	case g.oneIn(10):
		return fmt.Sprintf("%s = %d", g.joinKey(s), g.IntN(6))
	}
	return g.condition(s)
}

func newSelection(outputs []string, types []*sqlType, from string) selection {
	s := selection{sql: "SELECT " + named(outputs) + " FROM " + from, types: types}
	for i, t := range types {
		if !t.isExact() {
			s.tieBreaks = append(s.tieBreaks, "concat("+outputs[i]+")")
		}
	}
	return s
}

func (g *generator) direction() string {
	return g.either("", "", " DESC", " NULLS FIRST", " DESC NULLS LAST")
}

// orderBy leaves no choice between rows that print differently.
func (g *generator) orderBy(s selection) string {
	var keys []string
	for _, i := range g.Perm(len(s.types)) {
		if s.types[i].sorts() {
			keys = append(keys, g.either(strconv.Itoa(i+1), outputName(i))+g.direction())
		}
	}
	return " ORDER BY " + list(append(keys, s.tieBreaks...))
}

func (g *generator) limit() string {
	count := literal{g.either("0", "1", "3", "10", "100", "5000"), "int8"}
	g.literals, g.probed = append(g.literals, count), append(g.probed, count.sql())
	return g.either(" LIMIT "+count.sql(), " LIMIT "+count.text, " LIMIT "+count.text+" OFFSET 2", " OFFSET 5")
}
