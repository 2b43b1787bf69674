package builtin

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltype"
)

// The rows in this file take part in resolution, but have no runtime function.

// rewrittenRows are calls that the checker expresses through others.
var rewrittenRows = slices.Concat(
	spell("||", "(text, anynonarray) text", "(anynonarray, text) text"),
	spell("|| array_cat", "(anyarray, anyarray) anyarray"),
	spell("|| array_append", "(anyarray, anyelement) anyarray"),
	spell("|| array_prepend", "(anyelement, anyarray) anyarray"),
	spell("width_bucket", "(anyelement, anyarray) int4"),
	spell("array_sort", "(array anyarray, descending bool = false) anyarray", "(array anyarray, descending bool, nulls_first bool) anyarray"),
	spell("quote_literal quote_nullable", "(anyelement) text"),
	spell("pg_typeof", "(any) regtype"),
	overlapsByLength,
	populateRows,
	windowRows(),
)

// rivalRows are overloads that only PostgreSQL has, marked by the result
// "other". They make a call resolve, or be ambiguous, as it does on the server.
var rivalRows = slices.Concat(
	spell("||", each("(%[1]s, %[1]s) other", "vector halfvec tsvector tsquery")...),
	spell("age trunc", "(other) other"),
	spell("unnest", "(other) other"),
	spell("@@", "(text, text) other"),
	spell("timestamp", "(other, other) other"),
	spell("?|", "(other, other) other"),
)

// comparison stands for the six comparison operators, which have the same overloads.
const comparison = "comparison"

func comparisonRows() []row {
	signatures := each("(%[1]s, %[1]s) bool", "bool numeric money oid bpchar bytea time timetz interval uuid inet jsonb anyenum anyarray anyrange anymultirange record")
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
