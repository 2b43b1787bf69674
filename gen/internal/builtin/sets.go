package builtin

import (
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltype"
)

// The result of a set-returning function is "setof type", or "setof (name type, ...)"
// if it names its columns. Its Go function returns an iterator, whose method Next
// moves to each row in turn. Value returns the row's columns, each with a flag under MayBeNull.
var setRows = []row{
	{"generate_series(int4, int4) setof int4", "arith.Series", NeverFails},
	{"generate_series(int4, int4, int4) setof int4", "arith.SeriesBy", 0},
	{"generate_series(int8, int8) setof int8", "arith.Series", NeverFails},
	{"generate_series(int8, int8, int8) setof int8", "arith.SeriesBy", 0},
	{"generate_series(numeric, numeric) setof numeric", "numeric.Series", 0},
	{"generate_series(numeric, numeric, numeric) setof numeric", "numeric.SeriesBy", 0},
	{"generate_series(timestamp, timestamp, interval) setof timestamp", "datetime.Series", 0},
	{"generate_series(timestamptz, timestamptz, interval) setof timestamptz", "datetime.SeriesTZ", UsesEnv},
	{"generate_series(timestamptz, timestamptz, interval, zone) setof timestamptz", "datetime.SeriesInZone", 0},

	{"unnest(anyarray) setof anyelement", "array.Elements", UsesElement | MayBeNull},
	{"generate_subscripts(anyarray, int4) setof int4", "array.Subscripts", 0},
	{"generate_subscripts(anyarray, int4, bool) setof int4", "array.SubscriptsIn", 0},

	{"string_to_table(text, text?, text? = NULL) setof text", "text.Split", UsesEnv | MayBeNull | NeverFails},
	{"regexp_split_to_table(string text, pattern regex) setof text", "regex.SplitToTable", UsesCollator},
	{"regexp_split_to_table(string text, pattern flaggedregex, flags text) setof text", "regex.SplitToTableWith", UsesCollator},
	{"regexp_matches(string text, pattern regex) setof text[]", "regex.Matches", UsesEnv | UsesCollator},
	{"regexp_matches(string text, pattern flaggedregex, flags text) setof text[]", "regex.MatchesWith", UsesEnv | UsesCollator},
}

// limitRows turn LIMIT and OFFSET into bounds on the number of a row.
var limitRows = []row{
	{"last_row(int8?, int8?) int8", "arith.LastRow", 0},
	{"last_skipped_row(int8?) int8", "arith.LastSkippedRow", 0},
}

// Output is a column of the rows that a set-returning function makes.
type Output struct {
	Name string // empty if the query names it
	Type sqltype.Type
}

// results reads the result of a signature. There are outputs only for a set.
func (x *index) results(r row, text string) (result param, outputs []param) {
	columns, isSet := strings.CutPrefix(text, "setof ")
	if !isSet {
		return x.param(r, text), nil
	}
	for column := range strings.SplitSeq(strings.Trim(columns, "()"), ", ") {
		how, typeName := parseParam(column)
		outputs = append(outputs, x.param(r, typeName))
		outputs[len(outputs)-1].passing = how
	}
	return outputs[0], outputs
}

// MayReturnSet reports whether some overload of a name returns a set.
func MayReturnSet(name string) bool {
	return slices.ContainsFunc(parsed().overloads[name], func(o *overload) bool { return o.outputs != nil }) || Populates(name) && strings.HasSuffix(name, "set")
}
