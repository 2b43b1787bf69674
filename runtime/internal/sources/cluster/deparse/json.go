package deparse

import (
	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// This file writes the syntax of SQL/JSON. Values are stored with FORMAT JSON already applied, as a cast.

func (s *scope) jsonReturning(n *node) string {
	returning := n.Get("returning")
	return s.catalog.Type(returning.OID("typid"), int32(returning.Int("typmod"))).SQL()
}

func choose(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

func (s *scope) jsonValue(n *node) string {
	if formatted := n.Get("formatted_expr"); formatted != nil {
		return s.expr(formatted)
	}
	return s.expr(n.Get("raw_expr"))
}

func (s *scope) jsonPredicate(n *node) string {
	kind := at([]string{"VALUE", "OBJECT", "ARRAY", "SCALAR"}, n.Int("item_type"))
	return "(" + s.expr(n.Get("expr")) + " IS JSON " + kind + choose(n.Bool("unique_keys"), " WITH UNIQUE KEYS)", ")")
}

func (s *scope) jsonConstructor(n *node) string {
	args, t := s.exprs(n.List("args")), s.jsonReturning(n)
	nulls, unique := choose(n.Bool("absent_on_null"), " ABSENT ON NULL", " NULL ON NULL"), choose(n.Bool("unique"), " WITH UNIQUE KEYS", "")
	if len(args) == 0 {
		nulls = ""
	}
	switch name := at([]string{"JSON_OBJECT", "JSON_ARRAY", "", "", "JSON", "JSON_SCALAR", "JSON_SERIALIZE"}, n.Int("type")-1); name {
	case "JSON_OBJECT":
		var pairs []string
		for i := 0; i < len(args); i += 2 {
			pairs = append(pairs, "("+args[i]+") : "+at(args, i+1))
		}
		return name + "(" + commas(pairs) + nulls + unique + " RETURNING " + t + ")"
	case "JSON_ARRAY":
		return name + "(" + commas(args) + nulls + " RETURNING " + t + ")"
	case "JSON", "JSON_SCALAR":
		return name + "(" + at(args, 0) + unique + ")"
	case "JSON_SERIALIZE":
		return name + "(" + at(args, 0) + " RETURNING " + t + ")"
	}
	aggregate := s.expr(n.Get("func")) // such as json_agg_strict
	return choose(t == "json" || t == "jsonb", aggregate, "JSON_SERIALIZE("+aggregate+" RETURNING "+t+")")
}

// The functions that take a path.
const (
	jsonExists = iota
	jsonQuery
	jsonValue
)

func (s *scope) jsonFunction(n *node) string {
	name := at([]string{"JSON_EXISTS", "JSON_QUERY", "JSON_VALUE"}, n.Int("op"))
	returning := choose(n.Int("op") == jsonExists, "", " RETURNING "+s.jsonReturning(n))
	return name + "(" + s.expr(n.Get("formatted_expr")) + ", " + s.expr(n.Get("path_spec")) + s.jsonPassing(n) + returning + s.jsonOptions(n) + ")"
}

func (s *scope) jsonPassing(n *node) string {
	var variables []string
	for i, name := range names(n.List("passing_names")) {
		variables = append(variables, s.expr(at(n.List("passing_values"), i))+" AS "+name)
	}
	return clause(" PASSING ", variables)
}

func (s *scope) jsonOptions(n *node) (sql string) {
	if n.Int("op") == jsonQuery {
		sql = at([]string{" WITHOUT WRAPPER", " WITHOUT WRAPPER", " WITH CONDITIONAL WRAPPER", " WITH WRAPPER"}, n.Int("wrapper"))
		sql += choose(n.Bool("omit_quotes"), " OMIT QUOTES", "")
	}
	return sql + s.jsonBehavior(n.Get("on_empty"), " ON EMPTY") + s.jsonBehavior(n.Get("on_error"), " ON ERROR")
}

func (s *scope) jsonBehavior(n *node, event string) string {
	if n == nil {
		return ""
	}
	keyword := at([]string{"NULL", "ERROR", "EMPTY", "TRUE", "FALSE", "UNKNOWN", "EMPTY ARRAY", "EMPTY OBJECT", "DEFAULT"}, n.Int("btype"))
	if keyword == "DEFAULT" {
		keyword += " " + s.expr(n.Get("expr"))
	}
	return " " + keyword + event
}

func (s *scope) jsonTable(table *node) string {
	document, plan := table.Get("docexpr"), table.Get("plan")
	if document.Kind() != "JSONEXPR" {
		panic(unsupported("XMLTABLE"))
	}
	return "JSON_TABLE(" + s.expr(document.Get("formatted_expr")) + ", " + s.pathLiteral(plan.Get("path").Get("value")) +
		s.jsonPassing(document) + s.jsonColumns(table, plan) + s.jsonBehavior(document.Get("on_error"), " ON ERROR") + ")"
}

// pathLiteral writes a path where only a bare string may stand.
func (s *scope) pathLiteral(n *node) string {
	if n.Kind() != "CONST" {
		panic(unsupported("a path of kind %s", n.Kind()))
	}
	return sqltext.Literal(s.constants.Text(n))
}

func (s *scope) jsonColumns(table, scan *node) string {
	var columns []string
	for i := scan.Int("colMin"); i >= 0 && i <= scan.Int("colMax"); i++ {
		column, n := sqltext.Identifier(at(table.List("colnames"), i).Value()), at(table.List("colvalexprs"), i)
		if n == nil {
			columns = append(columns, column+" FOR ORDINALITY")
			continue
		}
		format := " FORMAT JSON" // which other types have without saying so
		if t := s.catalog.Type(n.Get("returning").OID("typid"), -1); t.Category() != sqltype.StringCategory && !t.Is(sqltype.Bytea) {
			format = ""
		}
		column += " " + s.jsonReturning(n) + at([]string{" EXISTS", format, ""}, n.Int("op"))
		columns = append(columns, column+" PATH "+s.pathLiteral(n.Get("path_spec"))+s.jsonOptions(n))
	}
	if child := scan.Get("child"); child != nil {
		columns = append(columns, s.jsonNested(table, child))
	}
	return " COLUMNS " + parenthesized(columns)
}

func (s *scope) jsonNested(table, plan *node) string {
	return s.bounded(func(plan *node) string {
		if plan.Kind() == "JSONTABLESIBLINGJOIN" {
			return s.jsonNested(table, plan.Get("lplan")) + ", " + s.jsonNested(table, plan.Get("rplan"))
		}
		return "NESTED PATH " + s.pathLiteral(plan.Get("path").Get("value")) + s.jsonColumns(table, plan)
	}, plan)
}
