package builtin

// mathsRows has the less common functions of numbers.
var mathsRows = []row{
	{"sind(float8) float8", "arith.Sind", 0},
	{"cosd(float8) float8", "arith.Cosd", 0},
	{"tand(float8) float8", "arith.Tand", 0},
	{"cotd(float8) float8", "arith.Cotd", 0},
	{"asind(float8) float8", "arith.Asind", 0},
	{"acosd(float8) float8", "arith.Acosd", 0},
	{"atand(float8) float8", "arith.Atand", NeverFails},
	{"atan2d(float8, float8) float8", "arith.Atan2d", NeverFails},
	{"sinh(float8) float8", "arith.Sinh", NeverFails},
	{"cosh(float8) float8", "arith.Cosh", NeverFails},
	{"tanh(float8) float8", "arith.Tanh", NeverFails},
	{"asinh(float8) float8", "arith.Asinh", NeverFails},
	{"acosh(float8) float8", "arith.Acosh", 0},
	{"atanh(float8) float8", "arith.Atanh", 0},
	{"erf(float8) float8", "arith.Erf", NeverFails},
	{"erfc(float8) float8", "arith.Erfc", NeverFails},
	{"gamma(float8) float8", "arith.Gamma", 0},
	{"lgamma(float8) float8", "arith.Lgamma", 0},
	{"factorial(int8) numeric", "numeric.Factorial", 0},

	{"pg_size_pretty(int8) text", "numeric.PrettyIntSize", UsesEnv | NeverFails},
	{"pg_size_pretty(numeric) text", "numeric.PrettySize", UsesEnv | NeverFails},
	{"pg_size_bytes(text) int8", "numeric.SizeInBytes", UsesEnv},
}
