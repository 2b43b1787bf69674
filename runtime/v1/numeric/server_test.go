package numeric_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	ct "github.com/pgspecialize/specialize/runtime/internal/values/codectest"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
)

var seed = flag.Uint64("seed", 1, "of the random operands")

// edges lie on both sides of 64 and 128 bits.
const edges = `0 0.000 1 -1 1.00 2 -3 0.5 -2.5 10 9999 10000 0.0001 NaN Infinity -Infinity 32767.5 -2147483648.4
	9223372036854775807 -9223372036854775808 922337203685477580.8 18446744073709551616 1e-40 1e40
	170141183460469231731687303715884105727 -170141183460469231731687303715884105728 1.70141183460469231731687303715884105728`

type operands struct{ *rand.Rand }

func (r operands) digits(limit int) string {
	digits := make([]byte, r.IntN(limit+1)>>r.IntN(3))
	alphabet := []string{"0123456789", "0123456789", "0009", "059"}[r.IntN(4)]
	for i := range digits {
		digits[i] = alphabet[r.IntN(len(alphabet))]
	}
	return string(digits)
}

// with returns the literals listed, and n random ones with at most so many digits on each side.
func (r operands) with(literals string, n, whole, fraction int) ct.Args[numeric.Value] {
	args := ct.ArgsOf(numeric.Type, strings.Fields(literals)...)
	for range n {
		args.Literals = append(args.Literals, []string{"0", "0", "-0"}[r.IntN(3)]+r.digits(whole)+"."+r.digits(fraction))
	}
	return args
}

var rounds = flag.Int("rounds", 1, "how many times to multiply the random patterns")

func TestAgainstServer(t *testing.T) {
	o, r := ct.Start(t), operands{rand.New(rand.NewPCG(*seed, 0))}
	t.Run("type", func(t *testing.T) { checkType(t, o, r) })
	for _, group := range []struct {
		name  string
		cases func(operands) []ct.Case
	}{
		{"operators", operatorCases}, {"limits", limitCases}, {"functions", functionCases}, {"casts", castCases},
		{"powers", powerCases}, {"variance", varianceCases}, {"to_char", formatCases}, {"to_number", numberCases}, {"sizes", sizeCases},
	} {
		t.Run(group.name, func(t *testing.T) { o.Compare(t, group.cases(r)) })
	}
}

func checkType(t *testing.T, o *ct.Oracle, r operands) {
	literals := slices.Concat(r.with(edges, 60, 45, 45).Literals, strings.Split("|.|-|-.|+.5|5.|-.5| 1.50 |1 2|1..2|1.2.3|1e|1e+|1e5|1.50E-3|1e1_0|1e_1|"+
		"e5|.e5|5.e2|-0|-0.00|1_000.000_1|1_.5|1._5|_1|1__0|0x1F|-0o17|0b_1|0x|0x1.5|0xffffffffffffffffffffffffffffffffff|nan |+nan|-nan|inf|+INF|"+
		"infinit|999.994|999.995|1.005|0.00995|12345.67|1e64|1e256|1e-64|1e-260|0e999999|0e-20000|1e-16383|1e-16384|1e131071|1e131072|"+
		"1e1073741823|1e-1073741823|1e1073741824|1e99999999999999999999x|1.0000000000000000000000000000000000000000000000000000", "|"))
	for _, modifier := range []string{"", "(5,2)", "(15,2)", "(38,10)", "(60,30)", "(3)", "(2,-3)", "(2,4)"} {
		ct.CheckType(t, o, numeric.Type, "numeric"+modifier, literals...)
	}
}

func binaryCases(a, b ct.Args[numeric.Value], functions map[string]func(a, b numeric.Value) numeric.Value) (cases []ct.Case) {
	for format, f := range functions {
		cases = append(cases, ct.Binary(format, a, b, numeric.Type, f)...)
	}
	return cases
}

func unaryCases(a ct.Args[numeric.Value], functions map[string]func(numeric.Value) numeric.Value) (cases []ct.Case) {
	for name, f := range functions {
		cases = append(cases, ct.Unary(name+"(%s)", a, numeric.Type, f)...)
	}
	return cases
}

func operatorCases(r operands) []ct.Case {
	return binaryCases(r.with(edges, 20, 30, 24), r.with(edges, 20, 30, 24), map[string]func(a, b numeric.Value) numeric.Value{
		"%s + %s": numeric.Add, "%s - %s": numeric.Sub, "%s * %s": numeric.Mul, "%s / %s": numeric.Div,
		"%s %% %s": numeric.Mod, "div(%s, %s)": numeric.DivTrunc, "gcd(%s, %s)": numeric.GCD, "lcm(%s, %s)": numeric.LCM,
	})
}

func limitCases(r operands) []ct.Case {
	a := r.with("9e131071 -5e-16383 1.5e-1200 0.7", 0, 0, 0)
	return binaryCases(a, a, map[string]func(a, b numeric.Value) numeric.Value{"%s + %s": numeric.Add, "%s * %s": numeric.Mul, "%s / %s": numeric.Div})
}

func functionCases(r operands) []ct.Case {
	a, few := r.with(edges, 100, 30, 30), r.with("0 1 -1 10 2.5 NaN Infinity -Infinity", 8, 2, 3)
	places := ct.ArgsOf(arith.Int4Type, strings.Fields("0 1 2 5 19 40 -1 -2 -19 -20 -39")...)
	cases := slices.Concat(
		unaryCases(a, map[string]func(numeric.Value) numeric.Value{
			"-": numeric.Neg, "abs": numeric.Abs, "sign": numeric.Sign, "ceil": numeric.Ceil, "floor": numeric.Floor,
			"round": numeric.Round, "trunc": numeric.Trunc, "trim_scale": numeric.TrimScale,
		}),
		ct.Binary("round(%s, %s)", a, places, numeric.Type, numeric.RoundTo),
		ct.Binary("trunc(%s, %s)", a, places, numeric.Type, numeric.TruncTo),
		ct.Binary("round(%s, %s)", few, ct.ArgsOf(arith.Int4Type, "2147483647", "-2147483648"), numeric.Type, numeric.RoundTo),
		ct.Binary("width_bucket(%s, %s, 1, 7)", few, few, arith.Int4Type, func(v, from numeric.Value) int32 {
			return numeric.WidthBucket(v, from, numeric.FromScaled(1, 0), 7)
		}))
	for name, f := range map[string]func(numeric.Value) (int32, bool){"scale": numeric.Scale, "min_scale": numeric.MinScale} {
		cases = append(cases, ct.Unary("coalesce("+name+"(%s), -1)", a, arith.Int4Type, func(v numeric.Value) int32 {
			if scale, null := f(v); !null {
				return scale
			}
			return -1
		})...)
	}
	return cases
}

func castCases(r operands) []ct.Case {
	a := r.with(edges+" 1e400 1e-400 1e-50", 300, 20, 20)
	return slices.Concat(
		ct.Unary("%s::int2", a, arith.Int2Type, numeric.ToInt2), ct.Unary("%s::int4", a, arith.Int4Type, numeric.ToInt4),
		ct.Unary("%s::int8", a, arith.Int8Type, numeric.ToInt8),
		ct.Unary("%s::float4", a, arith.Float4Type, numeric.ToFloat4), ct.Unary("%s::float8", a, arith.Float8Type, numeric.ToFloat8),
		ct.Unary("%s::numeric", ct.ArgsOf(arith.Int8Type, "0", "-9223372036854775808"), numeric.Type, numeric.FromInt),
		ct.Unary("%s::numeric", ct.ArgsOf(arith.Float4Type, a.Literals...), numeric.Type, numeric.FromFloat4),
		ct.Unary("%s::numeric", ct.ArgsOf(arith.Float8Type, a.Literals...), numeric.Type, numeric.FromFloat8))
}

func powerCases(r operands) []ct.Case {
	const nearOne = " 0.9 1.1 0.89999 1.10001 1.0000000001 0.99999999999999999999999 1.05 1.5 100 0.01 "
	return slices.Concat(
		unaryCases(r.with(edges+nearOne+"5999 6000 -5999 -6000 -2300 1e-900 1e900", 200, 4, 30), map[string]func(numeric.Value) numeric.Value{
			"sqrt": numeric.Sqrt, "exp": numeric.Exp, "ln": numeric.Ln, "log": numeric.Log10,
		}),
		binaryCases(r.with(edges+nearOne, 15, 6, 8), r.with("0 1 -1 2.00 3 15 -7 360 0.5 -0.5 2147483647 -2147483649 NaN Infinity -Infinity", 15, 2, 6),
			map[string]func(a, b numeric.Value) numeric.Value{"%s ^ %s": numeric.Power, "log(%s, %s)": numeric.Log}))
}

func varianceCases(r operands) (cases []ct.Case) {
	for i := range 200 {
		a := r.with([]string{"1", "0.00", "2.5", "7", "Infinity"}[i%5], 1+r.IntN(4), i%25, i%13)
		for name, form := range map[string]struct{ sample, root bool }{
			"var_pop": {false, false}, "var_samp": {true, false}, "stddev_pop": {false, true}, "stddev_samp": {true, true},
		} {
			query := fmt.Sprintf("(SELECT %s(v) FROM unnest('{%s}'::numeric[]) v)", name, strings.Join(a.Literals, ","))
			cases = append(cases, ct.Case{SQL: query, Go: func(env *eval.Env) string {
				var sum, squares numeric.Value
				for i := range a.Literals {
					v := a.Value(env, i)
					sum, squares = numeric.Add(sum, v), numeric.Add(squares, numeric.Mul(v, v))
				}
				return numeric.Variance(int64(len(a.Literals)), sum, squares, form.sample, form.root).String()
			}})
		}
	}
	return cases
}

func (r operands) pick(choices string) string {
	list := strings.Split(choices, "|")
	return list[r.IntN(len(list))]
}

func (r operands) pattern() (pattern string) {
	if r.IntN(2) == 0 {
		for range r.IntN(7) {
			pattern += r.pick(`9|9|9|99|999|0|0|00|.|.|D|,|G|FM|FM|S|MI|PL|SG|PR|L|TH|th|V|V9|RN|rn|EEEE|B|C|SP| |é|"9\"x"|\`)
		}
		return pattern
	}
	body := r.pick("|9|0|999|990|000|9099|9,999|9G990|0,000,000|999,999,999,999,999,990") + r.pick("||.|.9|.0|.99|D00|.09|.909|d9999990|V99")
	return r.pick("|FM|fm") + r.pick("||$| |L") + fmt.Sprintf(r.pick("%s|%s|S%s|%sS|MI%s|%smi|%sPR|SG%s|%sPL|%sth|%seeee"), body) + r.pick("||%| €")
}

func numberCases(r operands) (cases []ct.Case) {
	add := func(text, pattern string) {
		cases = append(cases, ct.Case{SQL: "to_number(" + ct.Quote(text) + ", " + ct.Quote(pattern) + ")", Go: func(env *eval.Env) string {
			if v, null := numeric.ToNumber(env, text, numeric.CompileFormat(pattern)); !null {
				return v.String()
			}
			return ct.Null
		}})
	}
	for range 1500 * *rounds {
		var text, numeral string
		for range 1 + r.IntN(4) {
			text += r.pick("1|12|0|345|6,789|.|.5|.25|-|+| |<|>|$|th|x")
			numeral += r.pick("I|I|V|X|x|L|C|D|M|IX|XC|CM|III| ")
		}
		add(text, r.pattern())
		if r.IntN(5) == 0 {
			add(numeral, "RN")
		}
	}
	return cases
}

func formatCases(r operands) (cases []ct.Case) {
	for range 150 * *rounds {
		a := r.with("0 -0.001 0.5 9.99 3999.4 -0.05 7 -12 1234.5 1234567.891 1e16 NaN Infinity -Infinity", 3, 5, 4)
		pattern := r.pattern()
		cases = slices.Concat(cases, toChar(a, pattern, numeric.ToChar),
			toChar(ct.ArgsOf(arith.Int4Type, "0", "-5", "1200", "123456789"), pattern, numeric.IntToChar),
			toChar(ct.ArgsOf(arith.Int8Type, "12", "-995", "123456789012345678"), pattern, numeric.IntToChar),
			toChar(ct.ArgsOf(arith.Float4Type, a.Literals...), pattern, numeric.Float4ToChar),
			toChar(ct.ArgsOf(arith.Float8Type, a.Literals...), pattern, numeric.Float8ToChar))
	}
	return cases
}

func toChar[T any](a ct.Args[T], pattern string, f func(*eval.Env, T, *numeric.Format) string) (cases []ct.Case) {
	for i := range a.Literals {
		cases = append(cases, ct.Case{SQL: "to_char(" + a.SQL(i) + ", " + ct.Quote(pattern) + ")", Go: func(env *eval.Env) string {
			return f(env, a.Value(env, i), numeric.CompileFormat(pattern))
		}})
	}
	return cases
}

func sizeCases(r operands) []ct.Case {
	sizes := r.with("0 10239 10239.9 10240 -10751 -10752 10485247 10485248 10736893951 10736893952 11528652096115048448 NaN -Infinity", 20, 20, 10)
	cases := ct.Unary("factorial(%s)", ct.ArgsOf(arith.Int8Type, "-1", "0", "1", "20", "21", "40", "300", "32178"), numeric.Type, numeric.Factorial)
	for i := range sizes.Literals {
		cases = append(cases, ct.Case{SQL: "pg_size_pretty(" + sizes.SQL(i) + ")", Go: func(env *eval.Env) string {
			return numeric.PrettySize(env, sizes.Value(env, i))
		}})
	}
	for text := range strings.SplitSeq("1| 1.5 kb |-.5MB|+1.e2 B|3bytes|2 pB|1e3|1e|1 EB|1 k b|.||kB|1 2|1_0|0x1|1e999999|9000 PB|NaN|1..2|0.4", "|") {
		cases = append(cases, ct.Case{SQL: "pg_size_bytes(" + ct.Quote(text) + ")", Go: func(env *eval.Env) string {
			return fmt.Sprint(numeric.SizeInBytes(env, text))
		}})
	}
	return cases
}
