package builtin

var enumRows = []row{
	{"enum_first(anyenum?) anyenum", "enum.First", UsesElement},
	{"enum_last(anyenum?) anyenum", "enum.Last", UsesElement},
	{"enum_range(anyenum?) anyarray", "array.OfEnum", UsesEnv | UsesElement | NeverFails},
	{"enum_range(anyenum?, anyenum?) anyarray", "array.OfEnumBetween", UsesEnv | UsesElement | NeverFails},
}
