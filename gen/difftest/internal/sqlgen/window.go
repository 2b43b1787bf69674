package sqlgen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
)

// windowed returns a query with window functions, or with a clause that ranks rows. Every
// value that they see is an output of its input, and an order by all of those leaves
// no choice that shows.
func (g *generator) windowed(types []*sqlType) selection {
	if types == nil {
		types = times(g.between(1, 3), func() *sqlType { return g.typeThat((*sqlType).groups) })
	}
	inputTypes := append(times(g.between(1, 3), func() *sqlType { return g.typeThat((*sqlType).groups) }), typeNamed("int4"))
	inputTypes = append(inputTypes, kept(types, (*sqlType).groups)...)
	inner, r := g.derived(inputTypes), g.derived(inputTypes)
	canonical := mapped(inner.columns, func(c *column) string { return g.canonical(inner.ref(c), c.typ) })
	from := fmt.Sprintf("(SELECT %s FROM (%s) %s) %s", named(canonical), g.simple(inputTypes).sql, inner.alias, r.alias)
	w := windows{g, r}
	plain := mapped(types, func(t *sqlType) string { return g.leaf(scope{r}, t) })
	switch g.IntN(8) {
	case 0:
		keys := list(w.someKeys(1))
		return newSelection(plain, types, fmt.Sprintf("(SELECT DISTINCT ON (%s) * FROM %s ORDER BY %[1]s, %[3]s) %s", keys, from, w.totalOrder(), r.alias))
	case 1:
		return newSelection(plain, types, fmt.Sprintf("(SELECT * FROM %s ORDER BY %s FETCH FIRST %s ROWS WITH TIES) %s",
			from, w.someOrder(), g.either("0", "1", "3", "100"), r.alias))
	case 2:
		rank := g.either("row_number() OVER ("+w.partition()+" ORDER BY "+w.totalOrder()+")", "rank() OVER ("+w.partition()+" ORDER BY "+w.someOrder()+")")
		return newSelection(plain, types, fmt.Sprintf("(SELECT *, %s AS place FROM %s) %s WHERE place %s %d",
			rank, from, r.alias, g.either("<", "<=", "="), g.between(1, 4)))
	}
	// Rows that are equal throughout may swap their results, so only one call may tell them apart.
	byRow := g.IntN(len(types))
	outputs := make([]string, len(types))
	for i, t := range types {
		outputs[i] = w.call(t, i == byRow)
	}
	return newSelection(outputs, types, from)
}

// windows makes up windows over one relation.
type windows struct {
	*generator
	input *relation
}

func (w windows) someKeys(least int) []string {
	return mapped(shuffled(w.dice, w.input.columns)[:w.between(least, 2)], w.input.ref)
}

func (w windows) partition() string {
	if keys := w.someKeys(0); len(keys) > 0 {
		return "PARTITION BY " + list(keys)
	}
	return ""
}

func (w windows) ordered(keys []string) string {
	return list(mapped(keys, func(key string) string { return key + w.direction() }))
}

func (w windows) someOrder() string { return w.ordered(w.someKeys(1)) }

func (w windows) totalOrder() string {
	return w.ordered(mapped(shuffled(w.dice, w.input.columns), w.input.ref))
}

var rankTypes = map[string][]string{
	"int8": {"rank()", "dense_rank()"}, "float8": {"percent_rank()", "cume_dist()"},
}

// call returns a call of type t. Unless byRow, it gives equal rows one result.
func (w windows) call(t *sqlType, byRow bool) string {
	s := scope{w.input}
	if ranks := rankTypes[t.name]; ranks != nil && w.oneIn(3) {
		return fmt.Sprintf("%s OVER (%s ORDER BY %s)", pick(w.dice, ranks), w.partition(), w.someOrder())
	}
	order, unit := w.someOrder(), w.either("RANGE", "GROUPS")
	if byRow {
		order, unit = w.totalOrder(), w.either("ROWS", "ROWS", "GROUPS")
	}
	offsets := bars("0|1|2|7|150")
	if i := slices.IndexFunc(w.input.columns, func(c *column) bool { return rangeOffsets[c.typ.name] != nil }); unit == "RANGE" {
		key := w.input.columns[i]
		order, offsets = w.input.ref(key)+w.direction(), rangeOffsets[key.typ.name]
		w.mayFail("out of range")
	}
	call := w.aggregate(s, t)
	if byRow && w.oneIn(2) {
		call = w.rowFunction(t)
	} else if !isPlainAggregate(call) {
		return w.leaf(s, t)
	}
	return w.canonical(fmt.Sprintf("%s OVER (%s ORDER BY %s %s)", call, w.partition(), order, w.frame(unit, offsets)), t)
}

// isPlainAggregate reports whether SQL is one call that may have OVER after it.
func isPlainAggregate(sql string) bool {
	name, _, _ := strings.Cut(sql, "(")
	return builtin.AggregateNamed(name) != nil && !strings.Contains(sql, "DISTINCT ") && !strings.Contains(sql, "ORDER BY")
}

var (
	numberOffsets = bars("0|1|3|100")
	timeOffsets   = bars("'0'|'90 minutes'|'1 day'|'40 days'")
	rangeOffsets  = map[string][]string{
		"int2": numberOffsets, "int4": numberOffsets, "int8": numberOffsets, "numeric": numberOffsets, "float4": numberOffsets, "float8": numberOffsets,
		"date": timeOffsets, "time": timeOffsets, "timetz": timeOffsets, "timestamp": timeOffsets, "interval": timeOffsets,
	}
)

func (w windows) rowFunction(t *sqlType) string {
	value, other := w.expr(scope{w.input}, t, 1), w.leaf(scope{w.input}, t)
	calls := []string{
		"lag(" + value + ")", fmt.Sprintf("lead(%s, %d, %s)", value, w.between(-2, 3), other),
		"first_value(" + value + ")", "last_value(" + value + ")", fmt.Sprintf("nth_value(%s, %d)", value, w.between(1, 4)),
	}
	switch t.name {
	case "int4":
		calls = append(calls, fmt.Sprintf("ntile(%d)", w.between(1, 9)))
	case "int8":
		calls = append(calls, "row_number()")
	}
	return pick(w.dice, calls)
}

func (w windows) frame(unit string, offsets []string) string {
	if w.oneIn(4) {
		return ""
	}
	edges := func() []string {
		return []string{"UNBOUNDED PRECEDING", pick(w.dice, offsets) + " PRECEDING", "CURRENT ROW", pick(w.dice, offsets) + " FOLLOWING", "UNBOUNDED FOLLOWING"}
	}
	start := w.IntN(4)
	end := w.between(max(start, 1), 4)
	if w.large && (start == 0 || end == 4 || unit != "ROWS") {
		return "" // the server may go through such a frame again for each row
	}
	return fmt.Sprintf("%s BETWEEN %s AND %s%s", unit, edges()[start], edges()[end],
		w.either("", "", "", " EXCLUDE CURRENT ROW", " EXCLUDE GROUP", " EXCLUDE TIES"))
}
