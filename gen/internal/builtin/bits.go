package builtin

var bitRows = []row{
	{"implicit cast(bit) varbit", "", NeverFails},
	{"implicit cast(varbit) bit", "", NeverFails},
	{"explicit cast(bit) int4", "bitstring.ToInt4", 0},
	{"explicit cast(bit) int8", "bitstring.ToInt8", 0},
	{"explicit cast(int4) bit", "bitstring.LastBit", UsesEnv},
	{"explicit cast(int8) bit", "bitstring.LastBit", UsesEnv},
	{"to_bits(int4, int4) bit", "bitstring.FromInt", UsesEnv},
	{"to_bits(int8, int4) bit", "bitstring.FromInt", UsesEnv},

	{"&(bit, bit) bit", "bitstring.And", UsesEnv},
	{"|(bit, bit) bit", "bitstring.Or", UsesEnv},
	{"#(bit, bit) bit", "bitstring.Xor", UsesEnv},
	{"~(bit) bit", "bitstring.Not", UsesEnv},
	{"<<(bit, int4) bit", "bitstring.ShiftLeft", UsesEnv},
	{">>(bit, int4) bit", "bitstring.ShiftRight", UsesEnv},
	{"||(varbit, varbit) varbit", "bitstring.Concat", UsesEnv},

	{"length(bit) int4", "bitstring.Length", 0},
	{"bit_length(bit) int4", "bitstring.Length", 0},
	{"octet_length(bit) int4", "bitstring.OctetLength", 0},
	{"bit_count(bit) int8", "bitstring.Count", 0},
	{"substring(bit, int4) bit", "bitstring.SubstringFrom", UsesEnv},
	{"substring(bit, int4, int4) bit", "bitstring.Substring", UsesEnv},
	{"position(bit, bit) int4", "bitstring.Position", 0},
	{"overlay(bit, bit, int4) bit", "bitstring.Overlay", UsesEnv},
	{"overlay(bit, bit, int4, int4) bit", "bitstring.OverlayFor", UsesEnv},
	{"get_bit(bit, int4) int4", "bitstring.Get", 0},
	{"set_bit(bit, int4, int4) bit", "bitstring.Set", UsesEnv},
}
