package builtin

var byteaRows = []row{
	{"||(bytea, bytea) bytea", "text.Concat", UsesEnv},
	{"length(bytea) int4", "bytea.Length", NeverFails},
	{"octet_length(bytea) int4", "bytea.Length", NeverFails},
	{"bit_length(bytea) int4", "bytea.BitLength", 0},
	{"position(bytea, bytea) int4", "bytea.Position", NeverFails},
	{"substring(bytea, int4) bytea", "bytea.SubstringFrom", NeverFails},
	{"substring(bytea, int4, int4) bytea", "bytea.Substring", 0},
	{"substr(bytea, int4) bytea", "bytea.SubstringFrom", NeverFails},
	{"substr(bytea, int4, int4) bytea", "bytea.Substring", 0},
	{"get_byte(bytea, int4) int4", "bytea.GetByte", 0},
	{"encode(bytea, text) text", "bytea.Encode", UsesEnv},
	{"decode(text, text) bytea", "bytea.Decode", UsesEnv},
	{"convert_from(bytea, name) text", "bytea.ConvertFrom", UsesEnv},
	{"convert_to(text, name) bytea", "bytea.ConvertTo", UsesEnv},
	{"md5(bytea) text", "digest.MD5", UsesEnv | NeverFails},
	{"sha256(bytea) bytea", "digest.SHA256", UsesEnv | NeverFails},
}
