package sqlgen

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
)

// aggregate returns an aggregate call of type t, which the order of rows does not affect.
func (g *generator) aggregate(s scope, t *sqlType) string {
	candidates := kept(signatures(), func(f signature) bool {
		generic := f.result == "T" && t.groups() || f.result == "T[]" && t.element != nil && (t.groups() || f.name == "array_agg")
		return (generic || f.result == t.name) && builtin.AggregateNamed(f.name) != nil
	})
	if len(candidates) == 0 {
		return g.literal(t)
	}
	f := pick(g.dice, candidates)
	if everyday := kept(candidates, func(f signature) bool { return f.name == "sum" || f.name == "count" }); len(everyday) > 0 && g.oneIn(2) {
		f = pick(g.dice, everyday)
	}
	filter := ""
	if g.oneIn(5) {
		filter = " FILTER (WHERE " + g.condition(s) + ")"
	}
	if (t.name == "int8" || t.name == "float8") && g.oneIn(10) {
		return g.hypothetical(s, t) + filter
	}
	if len(f.args) == 0 {
		return "count(*)" + filter
	}
	switch f.name {
	case "count":
		return fmt.Sprintf("count(%s%s)%s", g.either("", "DISTINCT "), g.expr(s, g.likelyType(s, (*sqlType).sorts), 1), filter)
	case "min", "max", "bool_and", "bool_or", "every":
		return g.canonical(fmt.Sprintf("%s(%s)%s", f.name, g.expr(s, t, 1), filter), t)
	case "percentile_cont", "percentile_disc", "mode":
		return g.orderedSet(s, f, t) + filter
	case "any_value":
		value := g.canonical(g.repeatable(s, t, 1), t)
		return fmt.Sprintf("any_value(%s ORDER BY (%[1]s)::%s%s)%s", value, t.name, g.direction(), filter)
	case "string_agg":
		return g.collect(s, f.name, t, ", "+g.literal(t)) + filter
	case "array_agg":
		return g.collect(s, f.name, t.element, "") + filter
	}
	if strings.Contains(f.name, "_object_agg") {
		value := "(" + g.repeatable(s, g.likelyType(s, (*sqlType).sorts), 1) + ")"
		if strings.Contains(f.name, "_unique") {
			return fmt.Sprintf("%s(DISTINCT concat(%s), nullif(concat(%[2]s), '') ORDER BY concat(%[2]s))%s", f.name, value, filter)
		}
		return fmt.Sprintf("%s(concat(%s), %[2]s ORDER BY %[2]s IS NULL, concat(%[2]s))%s", f.name, value, filter)
	}
	if strings.HasPrefix(f.name, "json") {
		return g.collect(s, f.name, g.likelyType(s, (*sqlType).sorts), "") + filter
	}
	if len(f.args) == 2 {
		return g.regression(s, f.name, filter)
	}
	return g.arithmetic(s, f.name, typeNamed(f.args[0]), filter)
}

// orderedSet returns a mode, a percentile or an array of percentiles.
func (g *generator) orderedSet(s scope, f signature, t *sqlType) string {
	direct := ""
	switch {
	case f.args[0] == "float8[]":
		direct, t = g.either("ARRAY[0.5, 0, 0.9]", "'{{1,NULL},{0.25,0.25}}'::float8[]", "'{}'::float8[]"), t.element
	case f.name != "mode":
		direct = g.either("0", "0.25", "0.5", "0.9", "1", "(SELECT 0.75)")
	}
	return fmt.Sprintf("%s(%s) WITHIN GROUP (ORDER BY %s%s)", f.name, direct, g.canonical(g.expr(s, t, 1), t), g.direction())
}

// hypothetical returns the rank, or its kin, that a row would have in the group.
func (g *generator) hypothetical(s scope, t *sqlType) string {
	name := g.either("rank", "dense_rank")
	if t.name == "float8" {
		name = g.either("percent_rank", "cume_dist")
	}
	var row, keys []string
	for range 1 + g.IntN(3) {
		key := g.likelyType(s, (*sqlType).sorts)
		row, keys = append(row, g.literal(key)), append(keys, g.expr(s, key, 1)+g.direction())
	}
	return fmt.Sprintf("%s(%s) WITHIN GROUP (ORDER BY %s)", name, list(row), list(keys))
}

// regression returns a statistic of two variables. Sums of products cancel, so only a fixed order rounds them alike.
func (g *generator) regression(s scope, name, filter string) string {
	variable := func() string { return fmt.Sprintf("(%s %% 64 / 4.0)::float8", g.repeatable(s, typeNamed("int4"), 1)) }
	pair := variable() + ", " + variable()
	return fmt.Sprintf("%s(%s%s ORDER BY %[3]s)%s", name, g.either("", "", "DISTINCT "), pair, filter)
}

// collect returns a call that joins values in a fixed order.
func (g *generator) collect(s scope, name string, t *sqlType, delimiter string) string {
	value := "(" + g.repeatable(s, t, 1) + "::" + t.name + ")"
	if t.groups() && g.oneIn(3) {
		value = g.canonical(value, t)
		return fmt.Sprintf("%s(DISTINCT %s%s ORDER BY %[2]s%[4]s)", name, value, delimiter, g.direction())
	}
	first := g.expr(s, g.likelyType(s, (*sqlType).sorts), 0)
	return fmt.Sprintf("%s(%s%s ORDER BY %s%s, %[2]s IS NULL, concat(%[2]s))", name, value, delimiter, first, g.direction())
}

// arithmetic returns a sum, a mean or a measure of spread.
func (g *generator) arithmetic(s scope, name string, t *sqlType, filter string) string {
	value, isFloat := g.expr(s, t, 2), strings.HasPrefix(t.name, "float")
	switch {
	case isFloat: // these add up exactly
		value = fmt.Sprintf("(%s %% 64 / 4.0)::%s", g.expr(s, typeNamed("int4"), 1), t.name)
	case t.name == "money" || t.name == "interval":
		g.mayFail(t.name + " out of range")
	}
	if g.oneIn(6) {
		value = "DISTINCT " + g.canonical(value, t)
	}
	call := fmt.Sprintf("%s(%s)%s", name, value, filter)
	if isFloat && name != "sum" && name != "avg" {
		return "(" + call + ")::float4::float8"
	}
	return call
}

// grouped returns the outputs and the last clauses of a query that aggregates.
func (g *generator) grouped(s scope, types []*sqlType) (outputs []string, clauses string) {
	var keys []string
	key := func(t *sqlType) string {
		keys = append(keys, g.repeatable(s, t, g.IntN(2)))
		return keys[len(keys)-1]
	}
	hasKeys := !g.oneIn(4)
	for i, t := range types {
		if hasKeys && t.groups() && (i == 0 || g.oneIn(3)) {
			outputs = append(outputs, g.canonical(key(t), t))
		} else {
			outputs = append(outputs, g.aggregate(s, t))
		}
	}
	if hasKeys && (len(keys) == 0 || g.oneIn(3)) {
		key(g.likelyType(s, (*sqlType).sorts))
	}
	if hasKeys {
		clauses = " GROUP BY " + g.groupingSets(keys)
		if i := slices.Index(types[1:], typeNamed("int4")); i >= 0 && g.oneIn(2) {
			outputs[i+1] = "GROUPING(" + list(shuffled(g.dice, keys)) + ")"
		}
	}
	if g.oneIn(4) {
		t := typeNamed(g.either("int8", "int8", "numeric", "text"))
		clauses += fmt.Sprintf(" HAVING %s %s %s", g.aggregate(s, t), pick(g.dice, pools["compare"]), g.literal(t))
	} else if hasKeys && g.oneIn(6) {
		clauses += fmt.Sprintf(" HAVING %s IS %s", pick(g.dice, keys), g.either("NULL", "NOT NULL"))
	}
	return outputs, clauses
}

var (
	columnRef = regexp.MustCompile(`\br\d+\.`)
	// foldable finds what the server may reduce to a constant although it names a column.
	foldable = regexp.MustCompile(`coalesce\(|CASE `)
)

func (g *generator) groupingSets(keys []string) string {
	// The server does not always make a constant NULL in the sets that lack it.
	if slices.ContainsFunc(keys, func(key string) bool { return !columnRef.MatchString(key) || foldable.MatchString(key) }) {
		return list(keys)
	}
	switch g.IntN(12) {
	case 0:
		return "ROLLUP (" + list(keys) + ")"
	case 1:
		return list(append(slices.Clip(keys[min(2, len(keys)):]), "CUBE ("+list(keys[:min(2, len(keys))])+")"))
	case 2:
		return fmt.Sprintf("GROUPING SETS ((%s), (%s), (%s))", list(keys), pick(g.dice, keys), g.either("", keys[0]))
	}
	return list(shuffled(g.dice, keys))
}
