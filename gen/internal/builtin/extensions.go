package builtin

import (
	"slices"

	"github.com/pgspecialize/specialize/internal/sqltype"
)

var citextRows = []row{
	{"implicit cast(citext) text", "citext.ToText", NeverFails},
	{"implicit cast(citext) varchar", "citext.ToText", NeverFails},
	{"assignment cast(citext) bpchar", "citext.ToText", NeverFails},
	{"assignment cast(text) citext", "citext.FromText", UsesEnv},
	{"assignment cast(varchar) citext", "citext.FromText", UsesEnv},
	{"assignment cast(bpchar) citext", "citext.FromBpchar", UsesEnv},
	{"assignment cast(bool) citext", "citext.FromBool", NeverFails},
	{"assignment cast(inet) citext", "inet.Text", UsesEnv | NeverFails},
}

// caselessRows are citext's forms of calls on text, which the checker expresses through those.
var caselessRows = slices.Concat(
	spell("~ ~* !~ !~* ~~ ~~* !~~ !~~*", "(citext, citext) bool", "(citext, text) bool"),
	spell("~<~ ~<=~ ~>=~ ~>~", "(citext, citext) bool"),
	spell("regexp_match regexp_split_to_array", "(citext, citext) text[]", "(citext, citext, text) text[]"),
	spell("regexp_matches", "(citext, citext) setof text[]", "(citext, citext, text) setof text[]"),
	spell("regexp_split_to_table", "(citext, citext) setof text", "(citext, citext, text) setof text"),
	spell("regexp_replace", "(citext, citext, text) text", "(citext, citext, text, text) text"),
	spell("strpos", "(citext, citext) int4"),
	spell("replace", "(citext, citext, citext) text"),
	spell("split_part", "(citext, citext, int4) text"),
	spell("translate", "(citext, citext, text) text"),
)

// IsCaseless reports whether f is one of citext's forms of a call on text.
func (f *Func) IsCaseless() bool {
	return f.Go == "" && !f.IsCast && len(f.Args) > 1 && f.Args[0].Is(sqltype.Citext) && f.Aggregate == nil
}

var hstoreRows = slices.Concat(
	named("-> fetchval", row{"(hstore, text) text", "hstore.Get", UsesEnv | MayBeNull}),
	named("-> slice_array", row{"(hstore, text[]) text[]", "hstore.GetAll", UsesEnv}),
	named("? exist isexists", row{"(hstore, text) bool", "hstore.Has", UsesEnv}),
	named("?| exists_any", row{"(hstore, text[]) bool", "hstore.HasAny", UsesEnv}),
	named("?& exists_all", row{"(hstore, text[]) bool", "hstore.HasAll", UsesEnv}),
	named("defined isdefined", row{"(hstore, text) bool", "hstore.Defined", UsesEnv}),
	named("@> hs_contains", row{"(hstore, hstore) bool", "hstore.Contains", 0}),
	named("<@ hs_contained", row{"(hstore, hstore) bool", "hstore.ContainedBy", 0}),
	named("|| hs_concat", row{"(hstore, hstore) hstore", "hstore.Concat", UsesEnv}),
	named("- delete", row{"(hstore, text) hstore", "hstore.Delete", UsesEnv}),
	named("- delete", row{"(hstore, text[]) hstore", "hstore.DeleteAll", UsesEnv}),
	named("- delete", row{"(hstore, hstore) hstore", "hstore.DeletePairs", UsesEnv}),
	named("%% hstore_to_array", row{"(hstore) text[]", "hstore.ToArray", UsesEnv}),
	named("%# hstore_to_matrix", row{"(hstore) text[]", "hstore.ToMatrix", UsesEnv}),
	named("hstore tconvert", row{"(text, text?) hstore", "hstore.Of", UsesEnv}),
	[]row{
		{"explicit cast(text[]) hstore", "hstore.FromArray", UsesEnv},
		{"explicit cast(hstore) json", "hstore.ToJSON", UsesEnv},
		{"explicit cast(hstore) jsonb", "hstore.ToJSONB", UsesEnv},
		{"hstore(text[]) hstore", "hstore.FromArray", UsesEnv},
		{"hstore(text[], text[]?) hstore", "hstore.FromArrays", UsesEnv},
		{"slice(hstore, text[]) hstore", "hstore.Slice", UsesEnv},
		{"akeys(hstore) text[]", "hstore.Keys", UsesEnv},
		{"avals(hstore) text[]", "hstore.Values", UsesEnv},
		{"skeys(hstore) setof text", "hstore.EachKey", UsesEnv | MayBeNull},
		{"svals(hstore) setof text", "hstore.EachValue", UsesEnv | MayBeNull},
		{"each(hstore) setof (key text, value text)", "hstore.Each", UsesEnv | MayBeNull},
		{"hstore_to_json(hstore) json", "hstore.ToJSON", UsesEnv},
		{"hstore_to_jsonb(hstore) jsonb", "hstore.ToJSONB", UsesEnv},
		{"hstore_to_json_loose(hstore) json", "hstore.ToLooseJSON", UsesEnv},
		{"hstore_to_jsonb_loose(hstore) jsonb", "hstore.ToLooseJSONB", UsesEnv},
	},
)

var ltreeRows = []row{
	{"@>(ltree, ltree) bool", "ltree.IsAncestor", NeverFails},
	{"<@(ltree, ltree) bool", "ltree.IsDescendant", NeverFails},
	{"||(ltree, ltree) ltree", "ltree.Concat", NeverFails},
	{"||(ltree, text) ltree", "ltree.Append", UsesEnv},
	{"||(text, ltree) ltree", "ltree.Prepend", UsesEnv},
	{"nlevel(ltree) int4", "ltree.Levels", NeverFails},
}

// named gives a row, whose signature has no name, each of the names.
func named(names string, r row) []row {
	rows := spell(names, r.signature)
	for i := range rows {
		rows[i].goFunc, rows[i].flags = r.goFunc, r.flags
	}
	return rows
}

func isFromExtension(t sqltype.Type) bool { return t.Kind.Describe().Traits&sqltype.Extension != 0 }

func (o *overload) isFromExtension() bool {
	return isFromExtension(o.result.typ) || slices.ContainsFunc(o.args, func(p param) bool { return isFromExtension(p.typ) })
}

// InExtension reports whether an extension that is supported has a function or operator of this name.
func InExtension(name string) bool {
	return slices.ContainsFunc(parsed().overloads[name], (*overload).isFromExtension)
}

// withoutExtensions keeps an extension, which need not be installed, from changing
// how a call resolves that has none of its types.
func withoutExtensions(candidates []*candidate, args []sqltype.Type) []*candidate {
	own := keep(candidates, func(c *candidate) bool { return !c.isFromExtension() })
	if len(own) == 0 || slices.ContainsFunc(args, isFromExtension) {
		return candidates
	}
	return own
}
