package sqlgen

import (
	"fmt"
	"strings"
)

// This file has rows, ranges, domains with constraints, and arrays of several dimensions.

const containerPrelude = `CREATE TYPE place AS (zip int4, city text, feels mood);
CREATE DOMAIN digit AS int4 CHECK (VALUE BETWEEN 0 AND 9);
CREATE DOMAIN code AS varchar(3) NOT NULL CHECK (VALUE <> 'a');
`

var containerTypes = []*sqlType{
	{name: "place", edges: bars(`(,,)|(1,a,ok)|(1,a,)|(1,,sad)|(2,"",glum)|(,"b ""q"", (\\é)",ok)|(-1,B,"")`), series: "ROW(n % 700, n % 3, 'ok')",
		long: []string{"ROW(1, " + noise + ", 'ok')"}},
	{name: "int4range", edges: bars("empty|(,)|[1,2)|[2,5]|(,0]|[-2147483648,2147483647)"), random: integerRange, series: "int4range(n % 900, n % 900 + n % 3)"},
	{name: "int4multirange", edges: bars("{}|{(,)}|{[1,2)}|{(,0),[3,)}"), random: several(integerRange), series: "int4multirange(int4range(n % 900, 1000), '(,0)')"},
	{name: "daterange", edges: bars("empty|(,)|[-infinity,infinity]|(2000-01-01,2024-02-29]|[2024-03-01,)|(-infinity,2000-01-02)"),
		series: "daterange(date '2020-01-01' + n % 500, NULL)"},
	{name: "tsrange", edges: bars("empty|(,)|[-infinity,infinity]|[2000-01-01,2000-01-01]"), random: timeRange,
		series: "tsrange(NULL, timestamp '2024-01-01' + n * interval '1 min')"},
	{name: "tsmultirange", edges: bars("{}|{(,)}|{(,2000-01-02),(2000-01-02,)}"), random: several(timeRange),
		series: "tsmultirange(tsrange(NULL, timestamp '2024-01-01' + n * interval '1 min'))"},
}

// rangeOf returns a range between two of a few points, so that bounds often meet.
func (d dice) rangeOf(format string) string {
	lower := d.between(1, 8)
	bounds := []string{fmt.Sprintf(format, lower), fmt.Sprintf(format, lower+d.IntN(4))}
	if d.oneIn(5) {
		bounds[d.IntN(2)] = ""
	}
	return d.either("[", "(") + strings.Join(bounds, ",") + d.either("]", ")")
}

func integerRange(d dice) string { return d.rangeOf("%d") }

func timeRange(d dice) string { return d.rangeOf("2000-01-%02d") }

func several(one func(dice) string) func(dice) string {
	return func(d dice) string { return "{" + list(times(d.between(1, 4), func() string { return one(d) })) + "}" }
}

// withRanges returns a signature for each type of range that is drawn, if it takes one.
func withRanges(signature string) []string {
	if !strings.Contains(signature, "anyrange") && !strings.Contains(signature, "anymultirange") {
		return []string{signature}
	}
	return mapped([][2]string{{"int4", "int4"}, {"ts", "timestamp"}}, func(names [2]string) string {
		return strings.NewReplacer("anyrange", names[0]+"range", "anymultirange", names[0]+"multirange", "anyelement", names[1]).Replace(signature)
	})
}

var containerForms = forms{
	"T": {"(ROW($int4, $T)).f2", "(ARRAY[[[[$T, $T]]]])[1][1][$small][$small]"},
	"T[]": {
		"ARRAY[[$T, $T], [$T, NULL]]", "ARRAY[$T[], $T[]]", "($T[])[$small:][:$small]", "($T[])[$small][$small:$small]",
		"array_fill($T, ARRAY[$small, $small])", "array_fill($T, ARRAY[$small], ARRAY[$small])",
	},
	"bool":           {"($timestamp, $timestamp) OVERLAPS ($timestamp, $interval)", "$place IS NOT NULL", "$place $compare ROW($int4, $text, $mood)::place", "ARRAY[ROW($T::$TYPE, $int4::int8)] $compare ARRAY[ROW($T::$TYPE, $int4::int8)]"},
	"int4":           {"($place).zip", "$int4::digit + 0", "cardinality(array_shuffle($T[]))", "cardinality(array_sample($T[], $small))"},
	"text":           {"($place).city", "ROW($T, ROW($text, $T[]))::text", "$text::code::text"},
	"place":          {"ROW($int2, $T::text, $mood)::place"},
	"int4range":      {"int4range($int4, $int4)", "int4range($small, $int4, '(]')"},
	"daterange":      {"daterange($date, $date, '[]')", "$daterange * $daterange", "$daterange - $daterange"},
	"tsrange":        {"tsrange($timestamp, $timestamp, '()')"},
	"int4multirange": {"int4multirange($int4range, $int4range)", "$int4range::int4multirange", "int4multirange(VARIADIC $int4range[])"},
}
