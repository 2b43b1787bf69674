package builtin

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/gen/internal/sqltype"
)

// The rows in this file take part in resolution, but have no runtime function.

// rewrittenRows are calls that the checker expresses through others.
var rewrittenRows = slices.Concat(
	spell("||", "(text, anynonarray) text", "(anynonarray, text) text"),
	spell("|| array_cat", "(anyarray, anyarray) anyarray"),
	spell("|| array_append", "(anyarray, anyelement) anyarray"),
	spell("|| array_prepend", "(anyelement, anyarray) anyarray"),
	spell("array_position", "(anyarray, anyelement) int4"),
)

// rivalRows are overloads that only PostgreSQL has, marked by the result
// "other". They make a call resolve, or be ambiguous, as it does on the server.
var rivalRows = slices.Concat(
	spell("age trunc", "(other) other"),
	spell("substring", "(text, text, text) other"),
	spell("?|", "(other, other) other"),
	spell("percentile_cont percentile_disc", "(other, anyelement) other"),
)

var aggregateRows = slices.Concat(
	spell("count", "() int8", "(anyelement) int8"),
	spell("sum", "(int2) int8", "(int4) int8", "(int8) numeric", "(numeric) numeric",
		"(float4) float4", "(float8) float8", "(interval) interval", "(money) money"),
	spell("avg", "(interval) interval"),
	spell("avg var_samp var_pop variance stddev_samp stddev_pop stddev",
		"(int2) numeric", "(int4) numeric", "(int8) numeric", "(numeric) numeric", "(float4) float8", "(float8) float8"),
	spell("min max", each("(%[1]s) %[1]s", "int2 int4 int8 float4 float8 numeric money oid text bpchar bytea "+
		"date time timetz timestamp timestamptz interval inet anyenum anyarray")...),
	spell("bool_and bool_or every", "(bool) bool"),
	spell("string_agg", "(text, text) text", "(bytea, bytea) bytea"),
	spell("array_agg", "(anynonarray) anyarray"),
	spell("percentile_cont", "(float8, float8) float8", "(float8, interval) interval"),
	spell("percentile_disc", "(float8, anyelement) anyelement"),
)

// IsAggregate reports whether name is that of a supported aggregate function.
func IsAggregate(name string) bool {
	return slices.ContainsFunc(aggregateRows, func(r row) bool { return strings.HasPrefix(r.signature, name+"(") })
}

// comparison stands for the six comparison operators, which have the same overloads.
const comparison = "comparison"

func comparisonRows() []row {
	signatures := each("(%[1]s, %[1]s) bool", "bool numeric money oid bpchar bytea time timetz interval uuid inet jsonb anyenum anyarray")
	for _, family := range []string{"int2 int4 int8", "float4 float8", "text name", "date timestamp timestamptz"} {
		for _, left := range strings.Fields(family) {
			signatures = append(signatures, each("("+left+", %s) bool", family)...)
		}
	}
	return spell(comparison, signatures...)
}

// Comparison returns the types to which a comparison's operands are cast.
// They are the same, or two integers, floats, strings or points in time.
func Comparison(left, right sqltype.Type) ([]sqltype.Type, error) {
	f, err := Resolve(comparison, left, right)
	if err != nil {
		return nil, err
	}
	return f.Args, nil
}

// spell gives every one of the names every one of the signatures.
func spell(names string, signatures ...string) []row {
	var rows []row
	for _, name := range strings.Fields(names) {
		for _, signature := range signatures {
			rows = append(rows, row{signature: name + signature})
		}
	}
	return rows
}

func each(format, types string) []string {
	signatures := strings.Fields(types)
	for i, name := range signatures {
		signatures[i] = fmt.Sprintf(format, name)
	}
	return signatures
}
