package sqlgen

import (
	"fmt"
	"slices"
)

// lateral joins a FROM clause to an item that reads it.
func (g *generator) lateral(leftSQL string, left scope) (string, scope) {
	sql, r := g.setsOf(left)
	if g.oneIn(3) {
		sql, r = g.jsonRows(left)
	}
	if g.subqueries > 0 && !g.oneIn(3) {
		g.subqueries--
		types := append([]*sqlType{typeNamed("int4")}, times(g.between(0, 2), g.anyType)...)
		r = g.derived(types)
		sql = "LATERAL (" + g.dependent(left, types) + ") " + r.alias
	}
	both, on := append(slices.Clone(left), r), "true"
	if g.oneIn(3) {
		on = g.condition(both)
	}
	return fmt.Sprintf("(%s %s %s ON %s)", leftSQL, g.either("JOIN", "LEFT JOIN"), sql, on), both
}

// setsOf returns set-returning functions of some columns, as an item of FROM.
func (g *generator) setsOf(s scope) (string, *relation) {
	calls := []string{fmt.Sprintf("generate_series(%d, %s %% 4)", g.IntN(3), g.joinKey(s))}
	types := []*sqlType{typeNamed("int4")}
	for range g.IntN(3) {
		t, text := typeNamed("int4"), g.expr(s, typeNamed("text"), 0)
		call := fmt.Sprintf("unnest(%s)", g.expr(s, typeNamed("int4[]"), 0))
		switch g.IntN(4) {
		case 0:
			call = fmt.Sprintf("generate_subscripts(%s, 1)", g.expr(s, typeNamed("text[]"), 0))
		case 1:
			call, t = fmt.Sprintf(g.either("string_to_table(left(%s, 5), NULL)", `regexp_split_to_table(left(%s, 9), '[a-m ]')`), text), typeNamed("text")
		}
		calls, types = append(calls, call), append(types, t)
	}
	ordinality := g.either("", " WITH ORDINALITY")
	if ordinality != "" {
		types = append(types, typeNamed("int8"))
	}
	r := g.derived(types)
	names := list(mapped(r.columns, func(c *column) string { return c.name }))
	if ordinality == "" && g.oneIn(2) {
		return fmt.Sprintf("LATERAL (SELECT %s) %s", named(calls), r.alias), r
	}
	return fmt.Sprintf("ROWS FROM (%s)%s %s (%s)", list(calls), ordinality, r.alias, names), r
}

// dependent returns a query that reads the outer scope, and whose outputs have these types.
func (g *generator) dependent(outer scope, types []*sqlType) string {
	from, inner := g.from(1)
	both := slices.Concat(inner, outer)
	where := g.link(inner, outer) + g.either("", " AND "+g.condition(both))
	if !g.large && !g.heavy && g.oneIn(3) {
		where = g.condition(both)
	}
	from += " WHERE " + where
	if g.oneIn(3) {
		outputs, clauses := g.grouped(inner, types)
		return newSelection(outputs, types, from+clauses).sql
	}
	s := newSelection(mapped(types, func(t *sqlType) string { return g.expr(both, t, 1) }), types, from)
	switch g.IntN(4) {
	case 0:
		return s.sql + " UNION ALL SELECT " + list(mapped(types, func(t *sqlType) string { return g.expr(outer, t, 0) }))
	case 1:
		return s.sql
	}
	return s.sql + g.orderBy(s) + g.either(" LIMIT 1", " LIMIT 3", " OFFSET 1", fmt.Sprintf(" LIMIT abs(%s %% 4) OFFSET (SELECT %d)", g.joinKey(outer), g.IntN(2)))
}

// dependentValue returns an expression of type t whose subquery has to be run for each outer row, or nothing.
func (g *generator) dependentValue(outer scope, t *sqlType) string {
	key := []*sqlType{typeNamed("int4")}
	ordered := func() string {
		return fmt.Sprintf("SELECT * FROM (%s) %s ORDER BY 1", g.dependent(outer, key), g.alias())
	}
	switch t.name {
	case "int4[]":
		return "ARRAY(" + ordered() + ")"
	case "int4":
		return "(" + ordered() + " LIMIT 1)"
	case "bool":
		return fmt.Sprintf("((%s, 1) %s (SELECT min(o1), count(*) FROM (%s) %s))", g.joinKey(outer), g.either("=", "<", "<>"), g.dependent(outer, key), g.alias())
	}
	return ""
}

// recursive returns a recursive query as an item of FROM. Its second column counts the rounds.
func (g *generator) recursive() (string, *relation) {
	types := []*sqlType{typeNamed("int4"), typeNamed("int4"), typeNamed(g.either("int8", "text", "date", "bool"))}
	work, clauses, outputs := g.derived(types), "", "o1, o2, o3"
	if g.oneIn(3) {
		clauses += fmt.Sprintf(" SEARCH %s FIRST BY %s SET place", g.either("DEPTH", "BREADTH"), g.either("o1", "o3, o2"))
		types, outputs = append(types, typeNamed("text")), outputs+", place::text o4"
	}
	if g.oneIn(3) {
		clauses += fmt.Sprintf(" CYCLE %s SET looped%s USING path", g.either("o1", "o3, o1"), g.either("", " TO 1 DEFAULT 0"))
		types = append(types, typeNamed("text"))
		outputs += fmt.Sprint(", looped || path::text o", len(types))
	}
	result := g.derived(types)
	firstSQL, first := g.baseTable()
	stepSQL, step := g.baseTable()
	both := scope{work, step}
	value := func(s scope) string {
		if types[2].name == "text" && clauses != "" { // a path's rows must agree on their collation
			return "(" + g.expr(s, types[2], 0) + `) COLLATE "C"`
		}
		return g.expr(s, types[2], 0)
	}
	return fmt.Sprintf("(WITH RECURSIVE %[1]s (o1, o2, o3) AS (SELECT %s, 0, %s FROM %s %s SELECT %s, o2 + 1, %s FROM %[1]s %[8]s %s ON %s.id = %[1]s.o1 + %[11]d WHERE o2 < %d AND %s)%s SELECT %s FROM %[1]s) %[16]s",
		work.alias, g.joinKey(scope{first}), value(scope{first}), firstSQL, g.either("UNION", "UNION ALL"),
		g.joinKey(scope{step}), value(both), g.either("JOIN", "LEFT JOIN"), stepSQL, step.alias, g.IntN(3), g.between(1, 4),
		g.either("true", g.condition(both)), clauses, outputs, result.alias), result
}
