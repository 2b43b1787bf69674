package builtin

var arrayRows = []row{
	{"subscript(anyarray, int4) anyelement", "array.Subscript", UsesElement | MayBeNull},
	{"subscript(anyarray, int4, int4) anyelement", "array.Subscript2", UsesElement | MayBeNull},
	{"subscript(anyarray, int4, int4, int4) anyelement", "array.Subscript3", UsesElement | MayBeNull},
	{"slice(anyarray, int4, int4) anyarray", "array.Slice", UsesEnv | UsesElement},
	{"join_arrays(anyarray, anyarray) anyarray", "array.Concat", UsesEnv | UsesElement},
	{"append_element(anyarray, anyarray) anyarray", "array.Append", UsesEnv | UsesElement},
	{"prepend_element(anyarray, anyarray) anyarray", "array.Prepend", UsesEnv | UsesElement},
	{"find_element(anyarray, anyarray) int4", "array.Position", UsesElement | MayBeNull},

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
}
