package builtin

// systemRows are for the built-in types that have little besides input, output and order.
var systemRows = []row{
	{"of_one_shard(anyelement, int8, int8, text) anyelement", "system.OfOneShard", 0},
	{"implicit cast(char) text", "system.CharText", 0},
	{"assignment cast(char) varchar", "system.CharText", 0},
	{"assignment cast(text) char", "system.ToChar", UsesEnv},
	{"assignment cast(varchar) char", "system.ToChar", UsesEnv},
	{"assignment cast(bpchar) char", "system.ToChar", UsesEnv},
	{"explicit cast(char) int4", "system.CharCode", 0},
	{"explicit cast(int4) char", "system.CharOf", 0},
	{"explicit cast(xid8) xid", "system.ToXID", 0},

	{"implicit cast(macaddr) macaddr8", "macaddr.Widen", 0},
	{"implicit cast(macaddr8) macaddr", "macaddr.Narrow", 0},
	{"trunc(macaddr) macaddr", "macaddr.Trunc", 0},
	{"trunc(macaddr8) macaddr8", "macaddr.Trunc", 0},

	{"named_table(oid, text) tableoid", "system.NamedTable", UsesEnv | NeverFails},
	{"sample_any(float4?) bool", "sample.Any", Volatile},
	{"sample_repeatably(float4?, float8?, tid, bool) bool", "sample.Repeatably", 0},
	{"known_value(text, text, text) text", "text.Known", 0},

	{"assignment cast(xml) text", "printed.Text", 0},
	{"assignment cast(xml) varchar", "printed.Text", 0},
	{"assignment cast(xml) bpchar", "printed.Text", 0},
}

// sameTypeComparisons are for the types that compare only with their like.
var sameTypeComparisons = spell(comparison, each("(%[1]s, %[1]s) bool",
	"char bit varbit macaddr macaddr8 tsvector pg_lsn tid xid xid8 cid aclitem citext hstore ltree vector halfvec "+
		"tableoid regclass regcollation regconfig regdictionary regnamespace regoper regoperator regproc regprocedure regrole regtype")...)
