package builtin

import "github.com/pgspecialize/specialize/runtime/v1/numeric"

var numericPrepared = []preparedRow{
	{"numberformat", "*numeric.Format", "numeric.CompileFormat", 0, numeric.CheckFormat},
}

// numericRows has the operators, functions and casts of numeric.
var numericRows = []row{
	{"+(numeric, numeric) numeric", "numeric.Add", 0},
	{"-(numeric, numeric) numeric", "numeric.Sub", 0},
	{"*(numeric, numeric) numeric", "numeric.Mul", 0},
	{"/(numeric, numeric) numeric", "numeric.Div", 0},
	{"%(numeric, numeric) numeric", "numeric.Mod", 0},
	{"mod(numeric, numeric) numeric", "numeric.Mod", 0},
	{"div(numeric, numeric) numeric", "numeric.DivTrunc", 0},
	{"gcd(numeric, numeric) numeric", "numeric.GCD", 0},
	{"lcm(numeric, numeric) numeric", "numeric.LCM", 0},
	{"^(numeric, numeric) numeric", "numeric.Power", 0},
	{"pow(numeric, numeric) numeric", "numeric.Power", 0},
	{"power(numeric, numeric) numeric", "numeric.Power", 0},
	{"log(numeric, numeric) numeric", "numeric.Log", 0},

	{"+(numeric) numeric", "", NeverFails},
	{"-(numeric) numeric", "numeric.Neg", NeverFails},
	{"@(numeric) numeric", "numeric.Abs", NeverFails},
	{"abs(numeric) numeric", "numeric.Abs", NeverFails},
	{"sign(numeric) numeric", "numeric.Sign", NeverFails},
	{"trunc(numeric) numeric", "numeric.Trunc", NeverFails},
	{"trim_scale(numeric) numeric", "numeric.TrimScale", NeverFails},
	{"ceil(numeric) numeric", "numeric.Ceil", 0},
	{"ceiling(numeric) numeric", "numeric.Ceil", 0},
	{"floor(numeric) numeric", "numeric.Floor", 0},
	{"round(numeric) numeric", "numeric.Round", 0},
	{"sqrt(numeric) numeric", "numeric.Sqrt", 0},
	{"exp(numeric) numeric", "numeric.Exp", 0},
	{"ln(numeric) numeric", "numeric.Ln", 0},
	{"log(numeric) numeric", "numeric.Log10", 0},
	{"log10(numeric) numeric", "numeric.Log10", 0},
	{"round(numeric, int4) numeric", "numeric.RoundTo", 0},
	{"trunc(numeric, int4) numeric", "numeric.TruncTo", NeverFails},
	{"scale(numeric) int4", "numeric.Scale", MayBeNull | NeverFails},
	{"min_scale(numeric) int4", "numeric.MinScale", MayBeNull | NeverFails},
	{"width_bucket(numeric, numeric, numeric, int4) int4", "numeric.WidthBucket", 0},

	{"to_char(int4, numberformat) text", "numeric.IntToChar", UsesEnv | NeverFails},
	{"to_char(int8, numberformat) text", "numeric.IntToChar", UsesEnv | NeverFails},
	{"to_char(float4, numberformat) text", "numeric.Float4ToChar", UsesEnv | NeverFails},
	{"to_char(float8, numberformat) text", "numeric.Float8ToChar", UsesEnv | NeverFails},
	{"to_char(numeric, numberformat) text", "numeric.ToChar", UsesEnv | NeverFails},

	{"implicit cast(int2) numeric", "numeric.FromInt", NeverFails},
	{"implicit cast(int4) numeric", "numeric.FromInt", NeverFails},
	{"implicit cast(int8) numeric", "numeric.FromInt", NeverFails},
	{"assignment cast(float4) numeric", "numeric.FromFloat4", NeverFails},
	{"assignment cast(float8) numeric", "numeric.FromFloat8", NeverFails},
	{"assignment cast(numeric) int2", "numeric.ToInt2", 0},
	{"assignment cast(numeric) int4", "numeric.ToInt4", 0},
	{"assignment cast(numeric) int8", "numeric.ToInt8", 0},
	{"implicit cast(numeric) float4", "numeric.ToFloat4", 0},
	{"implicit cast(numeric) float8", "numeric.ToFloat8", 0},
}
