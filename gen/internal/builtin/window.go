package builtin

import (
	"slices"

	"github.com/pgspecialize/specialize/internal/sqltype"
)

// Window describes a window function that is not an aggregate.
type Window struct {
	Name       string
	signatures []string
	Kind       WindowKind
	// Method belongs to the runtime's Partition, or for FromFrame its Frame.
	Method string
	Peers  bool // it needs to know the current row's peers
	Whole  bool // it needs to know the partition's size
	// Ranks is set if the result never falls, is at least the number of rows that
	// sort before the current one, and does not depend on those after.
	Ranks bool
}

// WindowKind says what a Window's Method takes and returns.
type WindowKind uint8

// The kinds of window function. The last two return their first argument as it is in
// another row, whose position the method finds from the second argument, if there is one.
const (
	FromPosition WindowKind = iota // takes nothing, and returns the result
	Tiling                         // takes a cursor and an argument that may be NULL
	FromPartition
	FromFrame
)

var shifts = []string{"(anyelement) anyelement", "(anyelement, int4) anyelement", "(anyelement, int4, anyelement) anyelement"}

var windows = []*Window{
	{Name: "row_number", signatures: []string{"() int8"}, Method: "RowNumber", Ranks: true},
	{Name: "rank", signatures: []string{"() int8"}, Method: "Rank", Peers: true, Ranks: true},
	{Name: "dense_rank", signatures: []string{"() int8"}, Method: "DenseRank", Peers: true},
	{Name: "percent_rank", signatures: []string{"() float8"}, Method: "PercentRank", Peers: true, Whole: true},
	{Name: "cume_dist", signatures: []string{"() float8"}, Method: "CumeDist", Peers: true, Whole: true},
	{Name: "ntile", signatures: []string{"(int4) int4"}, Kind: Tiling, Method: "Tile", Whole: true},
	{Name: "lag", signatures: shifts, Kind: FromPartition, Method: "Lag"},
	{Name: "lead", signatures: shifts, Kind: FromPartition, Method: "Lead"},
	{Name: "first_value", signatures: shifts[:1], Kind: FromFrame, Method: "First"},
	{Name: "last_value", signatures: shifts[:1], Kind: FromFrame, Method: "Last"},
	{Name: "nth_value", signatures: shifts[1:2], Kind: FromFrame, Method: "Nth"},
}

// WindowNamed returns the window function that has a name, or nil.
func WindowNamed(name string) *Window {
	if i := slices.IndexFunc(windows, func(w *Window) bool { return w.Name == name }); i >= 0 {
		return windows[i]
	}
	return nil
}

func windowRows() (rows []row) {
	for _, w := range windows {
		rows = append(rows, spell(w.Name, w.signatures...)...)
	}
	return rows
}

// inRangeRows say how far a RANGE frame reaches.
var inRangeRows = []row{
	{"in_range(int2, int2, int2, bool, bool) bool", "arith.IntInRange", 0},
	{"in_range(int2, int2, int4, bool, bool) bool", "arith.IntInRange", 0},
	{"in_range(int2, int2, int8, bool, bool) bool", "arith.IntInRange", 0},
	{"in_range(int4, int4, int2, bool, bool) bool", "arith.IntInRange", 0},
	{"in_range(int4, int4, int4, bool, bool) bool", "arith.IntInRange", 0},
	{"in_range(int4, int4, int8, bool, bool) bool", "arith.IntInRange", 0},
	{"in_range(int8, int8, int8, bool, bool) bool", "arith.IntInRange", 0},
	{"in_range(float4, float4, float8, bool, bool) bool", "arith.FloatInRange", 0},
	{"in_range(float8, float8, float8, bool, bool) bool", "arith.FloatInRange", 0},
	{"in_range(numeric, numeric, numeric, bool, bool) bool", "numeric.InRange", 0},
	{"in_range(date, date, interval, bool, bool) bool", "datetime.DateInRange", 0},
	{"in_range(timestamp, timestamp, interval, bool, bool) bool", "datetime.TimestampInRange", 0},
	{"in_range(timestamptz, timestamptz, interval, bool, bool) bool", "datetime.TimestampTZInRange", UsesEnv},
	{"in_range(interval, interval, interval, bool, bool) bool", "datetime.IntervalInRange", 0},
	{"in_range(time, time, interval, bool, bool) bool", "datetime.TimeInRange", 0},
	{"in_range(timetz, timetz, interval, bool, bool) bool", "datetime.TimeTZInRange", 0},
}

// RangeOffsets returns the types that the offset of a RANGE frame may have, if it is ordered by key.
func RangeOffsets(key sqltype.Type) (types []sqltype.Type) {
	for _, o := range parsed().overloads["in_range"] {
		if o.args[0].is(key.Plain()) {
			types = append(types, o.args[2].typ)
		}
	}
	return types
}
