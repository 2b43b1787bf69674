package builtin

import (
	"slices"

	"github.com/pgspecialize/specialize/internal/sqltype"
)

var arrayRows = []row{
	{"subscript(anyarray, int4) anyelement", "array.Subscript", UsesElement | MayBeNull},
	{"subscript(anyarray, int4, int4) anyelement", "array.Subscript2", UsesElement | MayBeNull},
	{"subscript(anyarray, int4, int4, int4) anyelement", "array.Subscript3", UsesElement | MayBeNull},
	{"slice(anyarray, int4, int4) anyarray", "array.Slice", UsesEnv | UsesElement},
	{"join_arrays(anyarray, anyarray) anyarray", "array.Concat", UsesEnv | UsesElement},
	{"append_element(anyarray, anyarray) anyarray", "array.Append", UsesEnv | UsesElement},
	{"prepend_element(anyarray, anyarray) anyarray", "array.Prepend", UsesEnv | UsesElement},
	{"subscript_at(anyarray, int4[]) anyelement", "array.SubscriptAt", UsesElement | MayBeNull},
	{"slice_at(anyarray, int4[], int4[]) anyarray", "array.SliceAt", UsesEnv | UsesElement | MayBeNull},
	{"find_bucket(anyelement, anyarray) int4", "array.Bucket", UsesElement},
	{"order_items(anyarray, bool, bool) int4[]", "array.Order", UsesEnv | UsesElement},
	{"permute_items(anyarray, int4[]) anyarray", "array.Permute", UsesEnv | UsesElement},

	{"@>(anyarray, anyarray) bool", "array.Contains", UsesElement},
	{"<@(anyarray, anyarray) bool", "array.ContainedBy", UsesElement},
	{"&&(anyarray, anyarray) bool", "array.Overlaps", UsesElement},

	{"cardinality(anyarray) int4", "array.Cardinality", 0},
	{"array_ndims(anyarray) int4", "array.NDims", MayBeNull},
	{"array_dims(anyarray) text", "array.Dims", UsesEnv | MayBeNull},
	{"array_length(anyarray, int4) int4", "array.Length", MayBeNull},
	{"array_lower(anyarray, int4) int4", "array.Lower", MayBeNull},
	{"array_upper(anyarray, int4) int4", "array.Upper", MayBeNull},
	{"array_to_string(anyarray, text) text", "array.ToString", UsesEnv | UsesElement},
	{"array_to_string(anyarray, text, text?) text", "array.Join", UsesEnv | UsesElement},
	{"string_to_array(text, text?, text? = NULL) text[]", "array.Split", UsesEnv},

	{"array_position(anyarray, anyelement?) int4", "array.Find", UsesElement | MayBeNull},
	{"array_position(anyarray, anyelement?, int4?) int4", "array.FindFrom", UsesElement | MayBeNull},
	{"array_positions(anyarray, anyelement?) int4[]", "array.Positions", UsesEnv | UsesElement},
	{"array_remove(anyarray, anyelement?) anyarray", "array.Remove", UsesEnv | UsesElement},
	{"array_replace(anyarray, anyelement?, anyelement?) anyarray", "array.Replace", UsesEnv | UsesElement},
	{"array_fill(anyelement?, int4[]?) anyarray", "array.Fill", UsesEnv | UsesElement},
	{"array_fill(anyelement?, int4[]?, int4[]?) anyarray", "array.FillFrom", UsesEnv | UsesElement},
	{"array_reverse(anyarray) anyarray", "array.Reverse", UsesEnv | UsesElement},
	{"trim_array(anyarray, int4) anyarray", "array.Trim", UsesEnv | UsesElement},
	{"array_shuffle(anyarray) anyarray", "array.Shuffle", UsesEnv | UsesElement | Volatile},
	{"array_sample(anyarray, int4) anyarray", "array.Sample", UsesEnv | UsesElement | Volatile},
}

// Nest returns the function that stacks a number of arrays into one with a further dimension.
func Nest(t sqltype.Type, count int) *Func {
	return &Func{
		Name: "array", Args: slices.Repeat([]sqltype.Type{t}, count), Result: t, Element: t.Element(), Go: "array.Nest", Flags: UsesEnv | UsesElement,
		Params: slices.Repeat([]Param{{TakesNull: true, Form: "array"}}, count),
	}
}

// OrderKey stands for the value whose bytewise order is that of its argument under a collation. It has no runtime function.
func OrderKey(t sqltype.Type) *Func {
	key := t
	if t.Kind == sqltype.Name || t.Kind == sqltype.Bpchar { // a key has no fixed width, and no padding
		key = sqltype.Of(sqltype.Text)
		key.Array = t.Array
	}
	return &Func{Name: "order_key", Args: []sqltype.Type{t}, Result: key, Flags: NeverFails | Orders}
}
