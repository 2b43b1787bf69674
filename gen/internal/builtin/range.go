package builtin

import (
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltype"
)

// Ranges and multiranges are held alike, so most runtime functions serve both.
var rangeRows = slices.Concat(
	ofEither("isempty(%s) bool", "ranges.IsEmpty", NeverFails),
	ofEither("lower(%s) anyelement", "ranges.Lower", UsesRange|MayBeNull),
	ofEither("upper(%s) anyelement", "ranges.Upper", UsesRange|MayBeNull),
	ofEither("lower_inc(%s) bool", "ranges.LowerInc", UsesRange),
	ofEither("upper_inc(%s) bool", "ranges.UpperInc", UsesRange),
	ofEither("lower_inf(%s) bool", "ranges.LowerInf", UsesRange),
	ofEither("upper_inf(%s) bool", "ranges.UpperInf", UsesRange),
	ofEither("@>(%s, anyelement) bool", "ranges.Has", UsesRange|NeverFails),
	ofEither("<@(anyelement, %s) bool", "ranges.In", UsesRange|NeverFails),
	ofEither("@>(%s, %s) bool", "ranges.Contains", UsesRange|NeverFails),
	ofEither("<@(%s, %s) bool", "ranges.ContainedBy", UsesRange|NeverFails),
	ofEither("&&(%s, %s) bool", "ranges.Overlaps", UsesRange|NeverFails),
	ofEither("<<(%s, %s) bool", "ranges.Before", UsesRange|NeverFails),
	ofEither(">>(%s, %s) bool", "ranges.After", UsesRange|NeverFails),
	ofEither("&<(%s, %s) bool", "ranges.NotRightOf", UsesRange|NeverFails),
	ofEither("&>(%s, %s) bool", "ranges.NotLeftOf", UsesRange|NeverFails),
	ofEither("-|-(%s, %s) bool", "ranges.Adjacent", UsesRange|NeverFails),
	[]row{
		{"+(anyrange, anyrange) anyrange", "ranges.Union", UsesEnv | UsesRange},
		{"-(anyrange, anyrange) anyrange", "ranges.Minus", UsesEnv | UsesRange},
		{"*(anyrange, anyrange) anyrange", "ranges.Intersect", UsesEnv | UsesRange},
		{"+(anymultirange, anymultirange) anymultirange", "ranges.MultiUnion", UsesEnv | UsesRange},
		{"-(anymultirange, anymultirange) anymultirange", "ranges.MultiMinus", UsesEnv | UsesRange},
		{"*(anymultirange, anymultirange) anymultirange", "ranges.Intersect", UsesEnv | UsesRange},
		{"range_merge(anyrange, anyrange) anyrange", "ranges.Merge", UsesEnv | UsesRange},
		{"range_merge(anymultirange) anyrange", "ranges.Hull", UsesEnv | UsesRange},
		{"multirange(anyrange) anymultirange", "", NeverFails},
		{"unnest(anymultirange) setof anyrange", "ranges.Unnest", NeverFails},
	},
)

// ofEither returns a row for each way of putting anyrange or anymultirange in place of every %s.
func ofEither(signature, goFunc string, flags Flags) []row {
	before, after, found := strings.Cut(signature, "%s")
	if !found {
		return []row{{signature, goFunc, flags}}
	}
	return append(ofEither(before+"anyrange"+after, goFunc, flags), ofEither(before+"anymultirange"+after, goFunc, flags)...)
}

func rangeAggregates() []*Aggregate {
	inputs := state(State{Name: "ranges", Kind: Appended, Go: "ranges.Accumulate"})
	return []*Aggregate{
		{Name: "range_agg", signatures: each("(%s) anymultirange", "anyrange anymultirange"),
			Final: apply("ranges.UnionOf", Term{Env: true}, Term{Parts: true}, inputs)},
		{Name: "range_intersect_agg", signatures: each("(%[1]s) %[1]s", "anyrange anymultirange"),
			Final: apply("ranges.IntersectionOf", Term{Env: true}, Term{Parts: true}, inputs)},
	}
}

// Constructor returns the function that is named after a type of range. That of a range takes
// two bounds and their brackets, and that of a multirange takes an array of ranges.
func Constructor(t sqltype.Type) *Func {
	f := &Func{Name: t.Def.Name, Result: t, Element: t, Flags: UsesEnv | UsesRange}
	if t.Kind == sqltype.Multirange {
		f.Go, f.Args, f.Params = "ranges.Collect", []sqltype.Type{t.Partner().ArrayOf()}, []Param{{}}
		return f
	}
	f.Go, f.Args = "ranges.Make", []sqltype.Type{t.Def.Subtype, t.Def.Subtype, sqltype.Of(sqltype.Text)}
	f.Params = []Param{{TakesNull: true}, {From: 1, TakesNull: true}, {From: 2, TakesNull: true}}
	return f
}

// widensToMultirange reports whether a cast is from a range to its multirange.
func widensToMultirange(from, to sqltype.Type) bool {
	return from.Is(sqltype.Range) && to == from.Partner()
}

// rangeType returns what anyrange stands for, which is Unknown if no argument says.
func (o *candidate) rangeType(args []sqltype.Type) (single sqltype.Type, ok bool) {
	for i, p := range o.args {
		switch arg := args[i]; {
		case p.shape != anyRange && p.shape != anyMultirange, isUnknown(arg):
		case p.shape == anyRange && !arg.Is(sqltype.Range), p.shape == anyMultirange && !arg.Is(sqltype.Multirange):
			return single, false
		case !isUnknown(single) && single != arg.Single():
			return single, false
		default:
			single = arg.Single()
		}
	}
	return single, true
}

// bindRange is bind for a parameter that may also be anyrange or anymultirange.
func (p param) bindRange(element, single sqltype.Type) sqltype.Type {
	switch {
	case p.shape == anyMultirange && !isUnknown(single):
		return single.Partner()
	case p.shape == anyRange, p.shape == anyMultirange:
		return single
	}
	return p.bind(element)
}
