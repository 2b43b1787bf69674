package deparse

import (
	"fmt"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/syscat"
)

// The kinds of entry in a query's range table.
const (
	relationEntry = 0
	subqueryEntry = 1
	joinEntry     = 2
	functionEntry = 3
	tableEntry    = 4
	valuesEntry   = 5
	cteEntry      = 6
	groupEntry    = 9
)

// scope is what the variables of one query, or of a table's own expression, refer to.
type scope struct {
	*deparser
	outer   *scope
	entries []entry
	targets []*node
	windows []*node
}

// entry is one member of a range table.
type entry struct {
	*node
	alias   string        // distinct from all others in sight; empty in a table's own expression
	class   *syscat.Class // of a user's table or view, whose columns may have been renamed since
	columns []string      // of anything else; distinct
}

// rowOf returns the scope of an expression over one row of a table.
func (d *deparser) rowOf(class *syscat.Class) *scope {
	return &scope{deparser: d, entries: []entry{{class: class}}}
}

func (s *scope) enter(query *node) *scope {
	inner := &scope{deparser: s.deparser, outer: s, targets: query.List("targetList"), windows: query.List("windowClause")}
	aliases := map[string]bool{}
	for outer := s; outer != nil; outer = outer.outer {
		for _, e := range outer.entries {
			aliases[e.alias] = true
		}
	}
	for _, n := range query.List("rtable") {
		e := entry{node: n, alias: distinct(n.Get("eref").Text("aliasname"), "t", aliases)}
		if n.Int("rtekind") == relationEntry {
			e.class = s.catalog.Relation(n.OID("relid"))
		} else {
			columns := map[string]bool{}
			e.columns = each(n.Get("eref").List("colnames"), func(name *node) string { return distinct(name.Value(), "c", columns) })
		}
		inner.entries = append(inner.entries, e)
	}
	return inner
}

// distinct takes a name, or a numbered stand-in if it is taken.
func distinct(name, prefix string, taken map[string]bool) string {
	for number := len(taken); name == "" || taken[name]; number++ {
		name = fmt.Sprint(prefix, number)
	}
	taken[name] = true
	return name
}

// entryOf returns what a variable refers to, and the scope that has it.
func (s *scope) entryOf(n *node) (*scope, entry) {
	for range n.Int("varlevelsup") {
		s = s.outer
		if s == nil {
			panic(unsupported("a reference to no query"))
		}
	}
	return s, at(s.entries, n.Int("varno")-1)
}

func (s *scope) variable(n *node) string {
	s, e := s.entryOf(n)
	number := n.Int("varattno")
	var name string
	switch kind := e.Int("rtekind"); {
	case number == 0:
		return s.wholeRow(e)
	case number < 0:
		name = at([]string{"ctid", "xmin", "cmin", "xmax", "cmax", "tableoid"}, -number-1)
	case kind == joinEntry:
		return s.expr(at(e.List("joinaliasvars"), number-1))
	case kind == groupEntry:
		return s.expr(at(e.List("groupexprs"), number-1))
	case kind == relationEntry:
		name = s.classOf(e).Attribute(number).Name
	default:
		name = at(e.columns, number-1)
	}
	if e.alias == "" {
		return sqltext.Identifier(name)
	}
	return sqltext.Identifier(e.alias) + "." + sqltext.Identifier(name)
}

func (s *scope) classOf(e entry) *syscat.Class {
	if e.class == nil {
		panic(unsupported("the relation %s", s.catalog.RelationName(e.OID("relid"))))
	}
	return e.class
}

// from writes one item of a FROM clause. USING and NATURAL were stored as ON.
func (s *scope) from(n *node) string {
	if n.Kind() != "JOINEXPR" {
		return s.source(at(s.entries, n.Int("rtindex")-1))
	}
	left, right := s.bounded(s.from, n.Get("larg")), s.bounded(s.from, n.Get("rarg"))
	if n.Get("rarg").Kind() == "JOINEXPR" {
		right = "(" + right + ")"
	}
	join, condition := at([]string{" JOIN ", " LEFT JOIN ", " FULL JOIN ", " RIGHT JOIN "}, n.Int("jointype")), "true"
	if n.Get("quals") != nil {
		condition = s.expr(n.Get("quals"))
	}
	return left + join + right + " ON " + condition
}

func (s *scope) source(e entry) string {
	var sql string
	switch e.Int("rtekind") {
	case relationEntry:
		sql = s.relation(e)
	case subqueryEntry:
		sql = s.subquery(e.Get("subquery"))
	case functionEntry:
		sql = s.tableFunction(e)
	case tableEntry:
		sql = s.jsonTable(e.Get("tablefunc"))
	case valuesEntry:
		rows := each(e.List("values_lists"), func(row *node) string { return parenthesized(s.exprs(row.Items())) })
		sql = "(VALUES " + commas(rows) + ")"
	case cteEntry:
		sql = sqltext.Identifier(e.Text("ctename"))
	default:
		panic(unsupported("an item of FROM of kind %d", e.Int("rtekind")))
	}
	if e.Bool("lateral") && e.Int("rtekind") != functionEntry { // a function is lateral anyway
		sql = "LATERAL " + sql
	}
	sql += " AS " + sqltext.Identifier(e.alias)
	if len(e.columns) > 0 {
		sql += sqltext.Identifiers(e.columns)
	}
	return sql + s.sample(e)
}

func (s *scope) relation(e entry) string {
	class := s.classOf(e)
	switch {
	case class.Kind == syscat.View:
		s.views = append(s.views, class)
	case !e.Bool("inh"):
		return "ONLY " + class.Name.String()
	}
	return class.Name.String()
}

func (s *scope) tableFunction(e entry) string {
	sql := "ROWS FROM " + parenthesized(each(e.List("functions"), func(function *node) string {
		call := s.expr(function.Get("funcexpr"))
		if function.Get("funcexpr").Kind() != "FUNCEXPR" || strings.HasPrefix(call, "(") {
			call = "COALESCE(" + call + ")" // which lets any value stand here
		}
		var columns []string
		for i, name := range function.List("funccolnames") {
			t := s.catalog.Type(uint32(at(function.List("funccoltypes"), i).Number()), int32(at(function.List("funccoltypmods"), i).Number()))
			columns = append(columns, sqltext.Identifier(name.Value())+" "+t.SQL())
		}
		if columns != nil {
			call += " AS " + parenthesized(columns)
		}
		return call
	}))
	if e.Bool("funcordinality") {
		sql += " WITH ORDINALITY"
	}
	return sql
}

// sample writes the TABLESAMPLE of an entry, if it has one.
func (s *scope) sample(e entry) string {
	n := e.Get("tablesample")
	if n == nil {
		return ""
	}
	method := builtin("tablesample method", s.functions(), n.OID("tsmhandler"))
	sql := " TABLESAMPLE " + method + parenthesized(s.exprs(n.List("args")))
	if seed := n.Get("repeatable"); seed != nil {
		sql += " REPEATABLE (" + s.expr(seed) + ")"
	}
	return sql
}
