package builtin

var inetRows = []row{
	{"implicit cast(cidr) inet", "inet.FromCIDR", NeverFails},
	{"assignment cast(inet) cidr", "inet.Network", NeverFails},
	{"assignment cast(inet) text", "inet.Text", UsesEnv | NeverFails},
	{"assignment cast(inet) varchar", "inet.Text", UsesEnv | NeverFails},
	{"assignment cast(inet) bpchar", "inet.Text", UsesEnv | NeverFails},

	{"<<(inet, inet) bool", "inet.Within", NeverFails},
	{"<<=(inet, inet) bool", "inet.WithinOrEquals", NeverFails},
	{">>(inet, inet) bool", "inet.Contains", NeverFails},
	{">>=(inet, inet) bool", "inet.ContainsOrEquals", NeverFails},
	{"&&(inet, inet) bool", "inet.Overlaps", NeverFails},

	{"host(inet) text", "inet.Host", UsesEnv | NeverFails},
	{"text(inet) text", "inet.Text", UsesEnv | NeverFails},
	{"masklen(inet) int4", "inet.MaskLen", NeverFails},
	{"family(inet) int4", "inet.Family", NeverFails},
	{"network(inet) cidr", "inet.Network", NeverFails},
	{"set_masklen(inet, int4) inet", "inet.SetMaskLen", 0},
	{"set_masklen(cidr, int4) cidr", "inet.SetCIDRMaskLen", 0},
}
