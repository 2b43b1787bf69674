package plan

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// writer makes random queries over tables t0 to t3, whose columns a, b and c are integers.
type writer struct {
	*rand.Rand
	aliases int
	sight   []string // the aliases of outer queries, and of what comes before a lateral one
}

func (w *writer) pick(items ...string) string { return items[w.IntN(len(items))] }

// fill picks a pattern, and replaces each {name} in it by what its function returns.
func (w *writer) fill(parts map[string]func() string, patterns ...string) string {
	var text strings.Builder
	for rest := w.pick(patterns...); ; {
		before, after, found := strings.Cut(rest, "{")
		text.WriteString(before)
		if !found {
			return text.String()
		}
		name, after, _ := strings.Cut(after, "}")
		text.WriteString(parts[name]())
		rest = after
	}
}

func (w *writer) column(scope []string) string {
	if w.sight != nil && w.IntN(6) == 0 {
		scope = w.sight
	}
	return w.pick(scope...) + "." + w.pick("a", "b", "c")
}

// seeing brings more aliases into sight, until the result is called.
func (w *writer) seeing(aliases []string) func() {
	before := w.sight
	w.sight = slices.Concat(before, aliases)
	return func() { w.sight = before }
}

// parts has the pieces of expressions over some aliases.
func (w *writer) parts(scope []string, depth int) map[string]func() string {
	return map[string]func() string{
		"col":  func() string { return w.column(scope) },
		"n":    func() string { return fmt.Sprint(w.IntN(4)) },
		"val":  func() string { return w.value(scope, depth-1) },
		"cond": func() string { return w.condition(scope, depth-1) },
		"sub":  func() string { return w.subquery(scope, depth-1, false) },
		"one":  func() string { return w.subquery(scope, depth-1, true) },
		"agg":  func() string { return w.call(scope) },
		"dir":  func() string { return w.pick("", " DESC", " NULLS FIRST") },
	}
}

func (w *writer) value(scope []string, depth int) string {
	if depth <= 0 || w.IntN(2) == 0 {
		return w.column(scope)
	}
	return w.fill(w.parts(scope, depth), "{n}", "({val} + {n})", "coalesce({val}, {n})", "coalesce({col}, {val})",
		"CASE WHEN {cond} THEN {val} END", "CASE WHEN {cond} THEN {n} ELSE {val} END", "({one})", "({one})")
}

func (w *writer) condition(scope []string, depth int) string {
	patterns := []string{
		"{col} = {col}", "{col} = {col}", "{col} = {n}", "{val} = {val}", "{val} < {val}", "{col} <> {n}", "{col} IS NULL",
		"{col} IS NOT NULL", "{col} IN ({n}, {n})", "{col} IS NOT DISTINCT FROM {col}",
	}
	if depth > 0 {
		patterns = append(patterns, "{cond} AND {cond}", "{cond} AND {cond}", "({cond} OR {cond})", "NOT ({cond})",
			"({cond} AND {cond} OR {cond} AND {cond})", "EXISTS ({sub})", "NOT EXISTS ({sub})", "{val} IN ({sub})",
			"{val} NOT IN ({sub})", "{val} < ALL ({sub})", "{col} > ({one})", "({one}) BETWEEN {n} AND {col}")
	}
	return w.fill(w.parts(scope, depth), patterns...)
}

func (w *writer) call(scope []string) string {
	return w.fill(w.parts(scope, 1), "count(*)", "count({col})", "sum({col})", "min({col})", "max({col} + 1)", "count(DISTINCT {col})",
		"sum(DISTINCT {col}) FILTER (WHERE {cond})", "count(*) FILTER (WHERE {cond})",
		"percentile_disc(0.5) WITHIN GROUP (ORDER BY {col}{dir})")
}

// subquery has one column, and if one is set, most likely one row.
func (w *writer) subquery(outer []string, depth int, one bool) string {
	if w.IntN(2) == 0 {
		defer w.seeing(outer)()
	}
	from, scope := w.from(1+w.IntN(4)/3, depth)
	parts := w.parts(scope, depth)
	parts["outer"] = func() string { return w.column(outer) }
	parts["mixed"] = func() string { return w.condition(slices.Concat(outer, scope), depth) }
	from += w.fill(parts, "", " WHERE {cond}", " WHERE {col} = {outer}", " WHERE {col} = {outer}", " WHERE {col} = {outer} AND {cond}",
		" WHERE {col} = {outer} AND {mixed}", " WHERE {mixed}")
	patterns := []string{
		"SELECT {agg} FROM " + from, "SELECT {agg} + {outer} FROM " + from, "SELECT {agg} FROM " + from + " HAVING {agg} > {n}",
		"SELECT {val} FROM " + from + " ORDER BY {col}{dir}, 1{dir} LIMIT 1", "SELECT {val} FROM " + from,
	}
	if !one {
		patterns = append(patterns, "SELECT {col} FROM "+from, "SELECT {col} FROM "+from, "SELECT {col} + {outer} FROM "+from,
			"SELECT {val} FROM "+from+" ORDER BY {col}{dir}, 1 "+w.pick("LIMIT 2", "LIMIT {outer} OFFSET {n}", "LIMIT (SELECT min(b) FROM t3) OFFSET {outer}"),
			"SELECT DISTINCT {col} FROM "+from, "SELECT {agg} FROM "+from+" GROUP BY {col}")
	}
	return w.fill(parts, patterns...)
}

func (w *writer) from(tables, depth int) (text string, scope []string) {
	if tables == 1 {
		text = w.pick("t0", "t1", "t2", "t3")
		if depth > 0 && w.IntN(4) == 0 {
			text = "LATERAL (" + w.query(depth-1) + ")"
		} else if w.sight != nil && w.IntN(8) == 0 {
			text = w.fill(w.parts(w.sight, 0), "ROWS FROM (generate_series({n}, {col}), generate_series({col}, {n})) WITH ORDINALITY",
				"LATERAL (VALUES ({col}, {n}, {col}), ({n}, {col}, {col}))", "LATERAL (SELECT {col}, {n}, generate_series({n}, {col}))")
		}
		w.aliases++
		alias := fmt.Sprint("r", w.aliases)
		return text + " " + alias + "(a, b, c)", []string{alias}
	}
	n := 1 + w.IntN(tables-1)
	left, leftScope := w.from(n, depth)
	kind, hide := w.pick("", "", "", "LEFT", "LEFT", "RIGHT", "FULL"), func() {}
	if (kind == "" || kind == "LEFT") && w.IntN(2) == 0 {
		hide = w.seeing(leftScope)
	}
	right, rightScope := w.from(tables-n, depth)
	hide()
	scope = slices.Concat(leftScope, rightScope)
	on := w.column(leftScope) + " = " + w.column(rightScope)
	if extra := w.IntN(6); extra < 2 {
		on += " AND " + w.condition(scope, depth-1)
	} else if extra == 2 && kind != "FULL" {
		on = w.condition(scope, 0)
	}
	return fmt.Sprintf("(%s %s JOIN %s ON %s)", left, kind, right, on), scope
}

// query has three integer columns.
func (w *writer) query(depth int) string {
	from, scope := w.from(1+w.IntN(depth+2), depth)
	parts := w.parts(scope, depth+1)
	parts["from"] = func() string { return from + w.fill(parts, "", " WHERE {cond}", " WHERE {cond}") }
	parts["round"] = func() string {
		return w.fill(w.parts([]string{"w", "step"}, depth), "SELECT w.a + 1, {val}::int8, {col}::int8 FROM w "+w.pick("", "LEFT")+" JOIN t2 step ON w.b = {col} WHERE w.a < 2 AND {cond}")
	}
	parts["query"] = func() string { return w.query(max(depth-1, 0)) }
	return w.fill(parts,
		"SELECT {val}, {val}, {col} FROM {from}", "SELECT {col}, {col}, {col} FROM {from}", "SELECT {col}, {col}, {val} FROM {from}",
		"SELECT DISTINCT {col}, {col}, {val} FROM {from}", "SELECT {val}, {col}, {col} FROM {from} ORDER BY 1{dir}, 2, 3 LIMIT 4",
		"WITH RECURSIVE w(a, b, c) AS (SELECT 0, {col}::int8, {col}::int8 FROM {from} "+w.pick("UNION", "UNION ALL")+" {round}) TABLE w",
		"SELECT {agg}, {agg}, {agg} FROM {from}", "SELECT {col}, {agg}, {agg} FROM {from} GROUP BY 1",
		"SELECT {col}, {col}, {agg} FROM {from} GROUP BY 1, 2 HAVING {agg} > 0",
		"SELECT {col}, {col} + 1, {agg} FROM {from} GROUP BY "+w.pick("ROLLUP (1, 2)", "CUBE (1, 2)", "1, ROLLUP (2)", "GROUPING SETS (1, 2, (), ())"),
		"SELECT {col}, {n}, {col} FROM {from} "+w.pick("UNION", "UNION ALL", "EXCEPT", "INTERSECT")+" ({query})")
}

// statement may show the order of rows, of the result or within a string.
func (w *writer) statement() (sql string, ordered bool) {
	w.aliases = 0
	parts := w.parts([]string{"s"}, 1)
	parts["query"] = func() string { return "(" + w.query(w.IntN(3)) + ") s(a, b, c)" }
	sql = w.fill(parts, "SELECT * FROM {query}", "SELECT * FROM {query}", "SELECT * FROM {query} WHERE {cond}",
		"SELECT * FROM {query} WHERE {cond} ORDER BY 2{dir}, 1, 3", "SELECT * FROM (SELECT * FROM {query} ORDER BY 3, 2, 1) s WHERE {cond}",
		"SELECT string_agg(a::text, ',' ORDER BY {col}{dir}, a), string_agg(DISTINCT b::text, ',') FILTER (WHERE {cond}), {agg} FROM {query} GROUP BY {col}",
		"SELECT string_agg(a::text, ','), count(*) FROM (SELECT * FROM {query} ORDER BY b, a) s")
	return sql, strings.HasSuffix(sql, ", 1, 3") || strings.HasPrefix(sql, "SELECT * FROM (SELECT * FROM")
}
