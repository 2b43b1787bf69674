package builtin

// moneyRows has the operators and casts of money.
var moneyRows = []row{
	{"+(money, money) money", "money.Add", 0},
	{"-(money, money) money", "money.Sub", 0},
	{"/(money, money) float8", "money.Ratio", 0},
	{"*(money, int2) money", "money.MulInt", 0},
	{"*(int2, money) money", "money.IntMul", 0},
	{"/(money, int2) money", "money.DivInt", 0},
	{"*(money, int4) money", "money.MulInt", 0},
	{"*(int4, money) money", "money.IntMul", 0},
	{"/(money, int4) money", "money.DivInt", 0},
	{"*(money, int8) money", "money.MulInt", 0},
	{"*(int8, money) money", "money.IntMul", 0},
	{"/(money, int8) money", "money.DivInt", 0},
	{"*(money, float4) money", "money.MulFloat", 0},
	{"*(float4, money) money", "money.FloatMul", 0},
	{"/(money, float4) money", "money.DivFloat", 0},
	{"*(money, float8) money", "money.MulFloat", 0},
	{"*(float8, money) money", "money.FloatMul", 0},
	{"/(money, float8) money", "money.DivFloat", 0},

	{"assignment cast(int4) money", "money.FromInt", NeverFails},
	{"assignment cast(int8) money", "money.FromInt", 0},
	{"assignment cast(numeric) money", "money.FromNumeric", 0},
	{"assignment cast(money) numeric", "money.ToNumeric", NeverFails},
}
