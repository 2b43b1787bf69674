package arith_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	ct "github.com/pgspecialize/specialize/runtime/internal/values/codectest"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

var (
	int2s = ct.ArgsOf(arith.Int2Type, strings.Fields("0 1 -1 2 -2 7 -12 181 182 -256 128 32767 -32768")...)
	int4s = ct.ArgsOf(arith.Int4Type, strings.Fields("0 1 -1 2 -2 17 33 -12 64 32768 -32769 46341 -65536 2147483647 -2147483648")...)
	int8s = ct.ArgsOf(arith.Int8Type, strings.Fields(`0 1 -1 2 -2 -12 2147483648 -2147483649 3037000500 -4294967296 4294967295
		9223372036854775807 -9223372036854775808`)...)
	float4s = ct.ArgsOf(arith.Float4Type, strings.Fields("0 -0 1 -1 0.1 2.5 -3.5 32767.5 2147483648 3.4e38 -3.4e38 1e-45 inf -inf nan")...)
	float8s = ct.ArgsOf(arith.Float8Type, strings.Fields(`0 -0 1 -1 2 0.5 -0.5 2.5 -3 10 -32768.5 2147483647.5 9223372036854775808
		-9223372036854775808 1.7e308 -1.7e308 5e-324 1e-50 inf -inf nan`)...)
)

func TestAgainstServer(t *testing.T) {
	o := ct.Start(t)
	t.Run("types", func(t *testing.T) { checkTypes(t, o) })
	t.Run("float text", func(t *testing.T) { o.Compare(t, floatTextCases()) })
	t.Run("integers", func(t *testing.T) {
		o.Compare(t, slices.Concat(
			intCases(int2s, arith.AddInt2, arith.SubInt2, arith.MulInt2),
			intCases(int4s, arith.AddInt4, arith.SubInt4, arith.MulInt4),
			intCases(int8s, arith.AddInt8, arith.SubInt8, arith.MulInt8),
			divisorCases(int4s), divisorCases(int8s)))
	})
	t.Run("floats", func(t *testing.T) {
		o.Compare(t, slices.Concat(floatCases(float4s, arith.AddFloat4), floatCases(float8s, arith.AddFloat8),
			ct.Binary("%s + %s", float4s, float8s, arith.Float8Type, arith.AddMixed),
			ct.Binary("%s - %s", float8s, float4s, arith.Float8Type, arith.SubMixed),
			ct.Binary("%s * %s", float4s, float8s, arith.Float8Type, arith.MulMixed),
			ct.Binary("%s / %s", float8s, float4s, arith.Float8Type, arith.DivMixed)))
	})
	t.Run("casts", func(t *testing.T) { o.Compare(t, castCases()) })
	t.Run("exact maths", func(t *testing.T) { o.Compare(t, exactMathsCases()) })
	t.Run("rounded maths", func(t *testing.T) { checkRoundedMaths(t, o) })
}

func checkTypes(t *testing.T, o *ct.Oracle) {
	ct.CheckType(t, o, arith.BoolType, "bool", strings.Split("t|f|TRUE| fAl |y|yes|no|n|o|on|of|off|1|0|01||truee|yeſ", "|")...)
	ints := strings.Split("0|-0|+7| 12 |\t-3\n||-|+|1 2|1.0|1e3|007|010|08|32767|32768|-32768|-32769|2147483647|2147483648|-2147483648|"+
		"-2147483649|2147483649x|99999999999x|4294967295|4294967296|9223372036854775807|9223372036854775808|-9223372036854775808|"+
		"-9223372036854775809|18446744073709551615|18446744073709551616x|000000000000000000000000001|0x1F|-0X8000|0x8000|0o17|0o8|0x|0x_|"+
		"0x_f|0xf_|1_000|1__0|_1|1_|0_1|-0x8000000000000000|0xFFFFFFFFFFFFFFFFF|--1|٣", "|")
	ct.CheckType(t, o, arith.OIDType, "oid", ints...)
	ints = append(ints, "0b101", "0b2", "-0B_1") // whether oid takes these depends on the C library
	ct.CheckType(t, o, arith.Int2Type, "int2", ints...)
	ct.CheckType(t, o, arith.Int4Type, "int4", ints...)
	ct.CheckType(t, o, arith.Int8Type, "int8", ints...)
	floats := strings.Split("0|-0|1| 1.5 |.5|5.|.|-.e1||e5|1e|1e+|1e+5|1E-5|0.0001|0.00009999999|999999|1000000|1e14|999999999999999|1e15|"+
		"1e23|8.41e21|5e22|9007199254740993|1e38|1e39|1e-45|1e-46|1e308|1e309| -1e309 x|5e-324|1e-400|0e-400|0.000e999|NaN|-nan|+inf|"+
		"-Infinity |infinit|infx|0x10|0x1.8p1|-0x.8|0x1p|0x|0x1p-2000|1_0|1,5|1 2|+-1", "|")
	ct.CheckType(t, o, arith.Float4Type, "float4", floats...)
	ct.CheckType(t, o, arith.Float8Type, "float8", floats...)
}

// floatTextCases favours large short decimals, which often lie halfway between two floats.
func floatTextCases() []ct.Case {
	random := rand.New(rand.NewPCG(1, 1))
	narrow, wide := ct.ArgsOf(arith.Float4Type), ct.ArgsOf(arith.Float8Type)
	for range 2000 {
		narrow.Literals = append(narrow.Literals, fmt.Sprint(math.Float32frombits(random.Uint32())),
			fmt.Sprintf("%de%d", random.IntN(1e8)>>random.IntN(24), random.IntN(16)-4))
		wide.Literals = append(wide.Literals, fmt.Sprint(math.Float64frombits(random.Uint64())),
			fmt.Sprintf("%de%d", random.Int64N(1e16)>>random.IntN(52), random.IntN(28)-4))
	}
	return append(ct.Unary("-%s", narrow, narrow.Type, arith.NegFloat), ct.Unary("-%s", wide, wide.Type, arith.NegFloat)...)
}

func intCases[T arith.Int](a ct.Args[T], add, sub, mul func(T, T) T) []ct.Case {
	cases := slices.Concat(
		ct.Unary("-%s", a, a.Type, arith.Neg), ct.Unary("abs(%s)", a, a.Type, arith.Abs), ct.Unary("~%s", a, a.Type, arith.Not),
		ct.Binary("%s << %s", a, int4s, a.Type, arith.ShiftLeft), ct.Binary("%s >> %s", a, int4s, a.Type, arith.ShiftRight))
	for operator, f := range map[string]func(T, T) T{
		"+": add, "-": sub, "*": mul, "/": arith.Div[T], "%%": arith.Mod[T], "&": arith.And[T], "|": arith.Or[T], "#": arith.Xor[T],
	} {
		cases = append(cases, ct.Binary("%s "+operator+" %s", a, a, a.Type, f)...)
	}
	return cases
}

func divisorCases[T arith.Int](a ct.Args[T]) []ct.Case {
	return append(ct.Binary("gcd(%s, %s)", a, a, a.Type, arith.GCD), ct.Binary("lcm(%s, %s)", a, a, a.Type, arith.LCM)...)
}

func floatCases[T arith.Float](a ct.Args[T], add func(T, T) T) []ct.Case {
	return slices.Concat(
		ct.Binary("%s + %s", a, a, a.Type, add), ct.Binary("%s - %s", a, a, a.Type, arith.SubFloat),
		ct.Binary("%s * %s", a, a, a.Type, arith.MulFloat), ct.Binary("%s / %s", a, a, a.Type, arith.DivFloat),
		ct.Binary("%s = %s", a, a, arith.BoolType, arith.EqualFloat), ct.Binary("%s < %s", a, a, arith.BoolType, arith.LessFloat),
		ct.Unary("@%s", a, a.Type, arith.AbsFloat), ct.Unary("%s::int2", a, arith.Int2Type, arith.FloatToInt2),
		ct.Unary("%s::int4", a, arith.Int4Type, arith.FloatToInt4), ct.Unary("%s::int8", a, arith.Int8Type, arith.FloatToInt8))
}

func castCases() []ct.Case {
	return slices.Concat(
		ct.Unary("%s::int2", int4s, arith.Int2Type, arith.ToInt2), ct.Unary("%s::int2", int8s, arith.Int2Type, arith.ToInt2),
		ct.Unary("%s::int4", int8s, arith.Int4Type, arith.ToInt4), ct.Unary("%s::float4", float8s, arith.Float4Type, arith.ToFloat4),
		ct.Unary("%s::oid", int2s, arith.OIDType, arith.WrapOID), ct.Unary("%s::oid", int8s, arith.OIDType, arith.ToOID),
		ct.Unary("%s::int4", ct.ArgsOf(arith.OIDType, "1", "4294967295"), arith.Int4Type, arith.OIDToInt4),
		ct.Unary("%s::bool", int4s, arith.BoolType, arith.Int4ToBool),
		ct.Unary("%s::int4", ct.ArgsOf(arith.BoolType, "t", "f"), arith.Int4Type, arith.BoolToInt4),
		[]ct.Case{{SQL: "false::text", Go: func(*eval.Env) string { return arith.BoolToText(false) }}})
}

func exactMathsCases() []ct.Case {
	cases := []ct.Case{{SQL: "pi()", Go: func(env *eval.Env) string { return arith.Float8Type.Text(env, arith.Pi()) }}}
	for name, f := range map[string]func(float64) float64{
		"ceil": arith.Ceil, "floor": arith.Floor, "round": arith.Round, "trunc": arith.Trunc, "sign": arith.Sign,
		"degrees": arith.Degrees, "radians": arith.Radians, "sqrt": arith.Sqrt,
	} {
		cases = append(cases, ct.Unary(name+"(%s)", float8s, arith.Float8Type, f)...)
	}
	for _, rest := range []struct {
		to    float64
		count int32
	}{{10, 7}, {-1.7e308, 1000}, {1, math.MaxInt32}, {1, 0}} {
		cases = append(cases, ct.Binary(fmt.Sprintf("width_bucket(%%s, %%s, %g::float8, %d)", rest.to, rest.count), float8s, float8s,
			arith.Int4Type, func(x, from float64) int32 { return arith.WidthBucket(x, from, rest.to, rest.count) })...)
	}
	return cases
}

// checkRoundedMaths allows for the error of the server's C library, which it logs.
func checkRoundedMaths(t *testing.T, o *ct.Oracle) {
	o.Varies(t)
	random := rand.New(rand.NewPCG(2, 2))
	sample := func(n int, draw func() float64) ct.Args[float64] {
		args := ct.ArgsOf(arith.Float8Type, slices.Clone(float8s.Literals)...)
		for range n {
			args.Literals = append(args.Literals, fmt.Sprint(draw()))
		}
		return args
	}
	unit := func() float64 { return 2*random.Float64() - 1 }
	positive := func() float64 { return math.Exp(unit() * []float64{1, 10, 20, 740}[random.IntN(4)]) }
	signed := func() float64 { return math.Copysign(positive(), unit()) }
	angle := func() float64 { return []float64{500 * unit(), 15 * math.Round(50*unit())}[random.IntN(2)] }
	for _, f := range []struct {
		name      string
		call      func(float64) float64
		draw      func() float64
		tolerance uint64
	}{
		{"exp", arith.Exp, func() float64 { return 750 * unit() }, 1}, {"ln", arith.Ln, positive, 1},
		{"log10", arith.Log10, positive, 1}, {"cbrt", arith.Cbrt, signed, 4},
		{"sin", arith.Sin, signed, 1}, {"cos", arith.Cos, signed, 1}, {"tan", arith.Tan, signed, 1}, {"cot", arith.Cot, signed, 2},
		{"asin", arith.Asin, unit, 1}, {"acos", arith.Acos, unit, 1}, {"atan", arith.Atan, signed, 1},
		{"sind", arith.Sind, angle, 2}, {"cosd", arith.Cosd, angle, 2}, {"tand", arith.Tand, angle, 4}, {"cotd", arith.Cotd, angle, 4},
		{"asind", arith.Asind, unit, 2}, {"acosd", arith.Acosd, unit, 2}, {"atand", arith.Atand, signed, 2},
		{"sinh", arith.Sinh, signed, 3}, {"cosh", arith.Cosh, signed, 2}, {"tanh", arith.Tanh, signed, 3},
		{"asinh", arith.Asinh, signed, 2}, {"acosh", arith.Acosh, positive, 2}, {"atanh", arith.Atanh, unit, 2},
		{"erf", arith.Erf, signed, 2}, {"erfc", arith.Erfc, signed, 5}, {"gamma", arith.Gamma, signed, 8}, {"lgamma", arith.Lgamma, positive, 4},
	} {
		checkClose(t, o, f.name, f.tolerance, ct.Unary(f.name+"(%s)", sample(1000, f.draw), arith.Float8Type, f.call))
	}
	powers := sample(30, func() float64 { return math.Round(800*unit()) / 8 })
	checkClose(t, o, "power", 1, ct.Binary("%s ^ %s", sample(40, positive), powers, arith.Float8Type, arith.Power))
	checkClose(t, o, "atan2", 1, ct.Binary("atan2(%s, %s)", sample(20, signed), sample(20, signed), arith.Float8Type, arith.Atan2))
}

// checkClose wants results at most tolerance floats apart, and nearly all equal if that is 1.
func checkClose(t *testing.T, o *ct.Oracle, name string, tolerance uint64, cases []ct.Case) {
	t.Helper()
	expressions := make([]string, len(cases))
	for i, c := range cases {
		expressions[i] = c.SQL
	}
	differing := 0
	for i, want := range o.Outcomes(t, expressions) {
		got := ct.Outcome(func() string { return cases[i].Go(o.Env) })
		if got == want {
			continue
		}
		differing++
		x, errGot := strconv.ParseFloat(got, 64)
		y, errWant := strconv.ParseFloat(want, 64)
		a, b := math.Float64bits(x), math.Float64bits(y)
		if errGot != nil || errWant != nil || max(a, b)-min(a, b) > tolerance {
			t.Errorf("%s = %s, server %s", cases[i].SQL, got, want)
		}
	}
	t.Logf("%s: %d of %d differ in the last bits", name, differing, len(cases))
	if tolerance == 1 && differing*100 > len(cases) {
		t.Errorf("%s differs too often", name)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"-12", "0x_ff", "1e23", "0x1.8p1", " nan ", "of"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		ct.RoundTrip(t, arith.BoolType, text)
		ct.RoundTrip(t, arith.Int2Type, text)
		ct.RoundTrip(t, arith.Int8Type, text)
		ct.RoundTrip(t, arith.OIDType, text)
		ct.RoundTrip(t, arith.Float4Type, text)
		ct.RoundTrip(t, arith.Float8Type, text)
	})
}
