package builtin

var volatileRows = []row{
	{"random() float8", "random.Float", Volatile},
	{"random(min int4, max int4) int4", "random.Int", Volatile},
	{"random(min int8, max int8) int8", "random.Int", Volatile},
	{"random(min numeric, max numeric) numeric", "random.Numeric", UsesEnv | Volatile},
	{"random_normal(mean float8 = 0, stddev float8 = 1) float8", "random.Normal", Volatile},
	{"gen_random_uuid() uuid", "random.UUID4", Volatile},
	{"uuidv4() uuid", "random.UUID4", Volatile},
	{"uuidv7(shift interval = 0) uuid", "random.UUID7", UsesEnv | Volatile},
	{"clock_timestamp() timestamptz", "random.Clock", Volatile},
	{"timeofday() text", "random.TimeOfDay", UsesEnv | Volatile},
}

var uuidRows = []row{
	{"uuid_extract_version(uuid) int2", "random.UUIDVersion", MayBeNull | NeverFails},
	{"uuid_extract_timestamp(uuid) timestamptz", "random.UUIDTime", MayBeNull | NeverFails},
}
