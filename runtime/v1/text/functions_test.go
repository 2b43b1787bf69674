package text_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/codectest"
	"github.com/pgspecialize/specialize/runtime/internal/values/functest"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/digest"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/text"
)

var (
	texts   = functest.Of(text.Type, "", "a", "  ab ", "aaa", "héllo wörld, éé,x", `it's \`, "éaé")
	parts   = functest.Of(text.Type, "", "a", "aa", "é", ",", " éb")
	ints    = functest.Of(arith.Int4Type, "-2147483647", "-3", "-1", "0", "1", "2", "4", "20", "2147483647")
	boolean = functest.Of(arith.BoolType)
)

func TestAgainstServer(t *testing.T) {
	functest.EachEncoding(t, func(t *testing.T, o *codectest.Oracle) {
		if o.Env.Encoding == eval.UTF8 {
			checkTypes(t, o)
		}
		checkCasts(t, o)
		checkFunctions(t, o)
		checkLike(t, o)
	})
}

func checkTypes(t *testing.T, o *codectest.Oracle) {
	literals := []string{"", " ", "a", "a ", "a\t", "abc", "abc   ", "abcd", "żół", "żółw", "ż😀   ", `"\`,
		strings.Repeat("é", 40), strings.Repeat("x", 63), strings.Repeat("x", 5000)}
	codectest.CheckType(t, o, text.Type, "text", literals...)
	codectest.CheckType(t, o, text.NameType, "name", literals...)
	for _, modifier := range []string{"", "(3)"} {
		codectest.CheckType(t, o, text.VarcharType, "varchar"+modifier, literals...)
		codectest.CheckType(t, o, text.BpcharType, "bpchar"+modifier, literals...)
	}
}

func checkCasts(t *testing.T, o *codectest.Oracle) {
	const lengthThree = 7
	for _, typ := range []*codec.Type[string]{text.VarcharType, text.BpcharType} {
		fit := func(env *eval.Env, s string) string { return typ.Fit(env, s, lengthThree, true) }
		functest.Check(t, o, "%s::"+typ.Name+"(3)", fit, texts, texts)
	}
	long := []string{strings.Repeat("é", 70), strings.Repeat("x", 60) + "     y", "a  "}
	functest.Check(t, o, "%s::name", text.ToName, texts, functest.Of(text.Type, long...))
	padded := functest.Of(text.BpcharType, long...)
	functest.Check(t, o, "%s::name", text.BpcharToName, texts, padded)
	functest.Check(t, o, "%s::text", text.TrimPad, texts, padded)
	functest.Check(t, o, "length(%s)", text.BpcharLength, ints, padded)
}

func checkFunctions(t *testing.T, o *codectest.Oracle) {
	check := func(expression string, f any, result functest.Arg, args ...functest.Arg) {
		functest.Check(t, o, expression, f, result, args...)
	}
	widths := functest.Of(arith.Int4Type, "-2147483648", "-1", "0", "2", "9", "2147483647")
	check("%s || %s", text.Concat, texts, texts, parts)
	check("length(%s)", text.Length, ints, texts)
	check("octet_length(%s)", text.OctetLength, ints, texts)
	check("bit_length(%s)", text.BitLength, ints, texts)
	check("strpos(%s, %s)", text.Position, ints, texts, parts)
	check("%s ^@ %s", text.StartsWith, boolean, texts, parts)
	check("replace(%s, %s, %s)", text.Replace, texts, texts, parts, parts)
	check("translate(%s, %s, %s)", text.Translate, texts, texts, parts, parts)
	check("repeat(%s, %s)", text.Repeat, texts, parts, functest.Of(arith.Int4Type, "-1", "0", "3"))
	check("repeat(%s, %s)", text.Repeat, texts, functest.Of(text.Type, "ab"), widths)
	check("reverse(%s)", text.Reverse, texts, texts)
	check("ascii(%s)", text.ASCII, ints, texts)
	check("chr(%s)", text.Chr, texts, functest.Of(arith.Int4Type, "-1", "0", "65", "128", "233", "256", "55296", "128512", "1114112"))
	check("md5(%s)", digest.TextMD5, texts, texts)
	check("to_hex(%s)", text.ToHex4, texts, ints)
	check("to_hex(%s)", text.ToHex8, texts, functest.Of(arith.Int8Type, "-1", "0", "4294967296"))
	check("quote_literal(%s)", text.QuoteLiteral, texts, texts)
	check("substr(%s, %s, %s)", text.Substring, texts, texts, ints, ints)
	check("substr(%s, %s)", text.SubstringFrom, texts, texts, ints)
	check("left(%s, %s)", text.Left, texts, texts, ints)
	check("left(%s, %s)", text.Left, texts, texts, widths)
	check("right(%s, %s)", text.Right, texts, texts, ints)
	check("right(%s, %s)", text.Right, texts, texts, widths)
	check("overlay(%s PLACING %s FROM %s)", text.Overlay, texts, texts, parts, ints)
	check("overlay(%s PLACING %s FROM %s FOR %s)", text.OverlayFor, texts, texts, functest.Of(text.Type, "é"), widths, ints)
	check("split_part(%s, %s, %s)", text.SplitPart, texts, texts, parts, ints)
	check("btrim(%s)", text.TrimSpaces, texts, texts)
	check("ltrim(%s)", text.TrimLeftSpaces, texts, texts)
	check("btrim(%s, %s)", text.Trim, texts, texts, parts)
	check("ltrim(%s, %s)", text.TrimLeft, texts, texts, parts)
	check("rtrim(%s, %s)", text.TrimRight, texts, texts, parts)
	check("lpad(%s, %s)", text.PadLeftSpaces, texts, texts, widths)
	check("rpad(%s, %s)", text.PadRightSpaces, texts, texts, widths)
	check("lpad(%s, %s, %s)", text.PadLeft, texts, texts, widths, parts)
	check("rpad(%s, %s, %s)", text.PadRight, texts, texts, widths, parts)
}

// randomStrings returns n strings of up to most pieces.
func randomStrings(n, most int, pieces ...string) []string {
	random := rand.New(rand.NewPCG(uint64(n), uint64(most)))
	all := make([]string, n)
	for i := range all {
		for range random.IntN(most + 1) {
			all[i] += pieces[random.IntN(len(pieces))]
		}
	}
	return all
}

func checkLike(t *testing.T, o *codectest.Oracle) {
	subjects := functest.Of(text.Type, randomStrings(25, 5, "a", "a", "a", "B", "é", "%", `\`)...)
	patterns := randomStrings(160, 5, "a", "a", "B", "b", "é", "%", "%", "%", "_", "_", `\`)
	compiled := functest.Prepared(func(_ *eval.Env, p string) *text.Pattern { return text.CompileLike(p) }, patterns...)
	functest.Check(t, o, "%s LIKE %s", text.Like, boolean, subjects, compiled)
	once := functest.Prepared(func(_ *eval.Env, p string) *text.Pattern { return text.LikeOnce(p) }, patterns...)
	functest.Check(t, o, "%s NOT LIKE %s", text.NotLike, boolean, subjects, once)
	few := functest.Of(text.Type, patterns[:70]...)
	functest.Check(t, o, "%s NOT ILIKE %s", text.NotILike, boolean, functest.Fixed(text.NewCollator(o.Env, "")), subjects, few)
	functest.Check(t, o, "like_escape(%s, %s)", text.LikeEscape, texts, few, functest.Of(text.Type, "", "a", "é", `\`, "%", "ab"))
}

func TestReceiveRejectsWhatIsNotText(t *testing.T) {
	o := codectest.Start(t)
	var cases []codectest.Case
	for field, hex := range map[string]string{"a\x00": "6100", "a\xc3": "61c3", "\xe2\x28\xa1z": "e228a17a", "\xff": "ff", "é\x80": "c3a980"} {
		cases = append(cases, codectest.Case{
			SQL: `convert_from('\x` + hex + `', 'UTF8')`,
			Go:  func(env *eval.Env) string { return text.Type.Receive(env, field, codec.NoModifier) },
		})
	}
	o.Compare(t, cases)
}

func TestNoAllocationPerRow(t *testing.T) {
	env := new(eval.Env)
	c, pattern := text.NewCollator(env, "en_US.UTF-8"), text.CompileLike("%b_d%")
	allocations := testing.AllocsPerRun(1000, func() {
		text.BpcharType.Parse(env, "ab", 12)
		text.Like(env, text.Upper(c, "abcd"), pattern)
		text.Like(env, "abcd", text.LikeOnce(text.Concat(env, "%b", "c%")))
		text.ILike(c, text.InitCap(c, "ab cd"), "%B%")
		c.Compare("café", "cafe") // x/text allocates for a letter that may start a contraction, such as l
		c.Key("café")
	})
	if allocations > 0 {
		t.Errorf("%v allocations for each row", allocations)
	}
}

// FuzzLike checks that neither patterns nor damaged text cause a crash.
func FuzzLike(f *testing.F) {
	f.Add("ab\x80c", `%_\%é_%\`)
	f.Fuzz(func(t *testing.T, s, pattern string) {
		env := new(eval.Env)
		_ = fault.Catch(func() { text.Like(env, text.Reverse(env, s), text.CompileLike(pattern)) })
		_ = fault.Catch(func() { text.InitCap(text.NewCollator(env, "und"), text.Translate(env, s, pattern, s)) })
		quoted := strings.NewReplacer(`\`, `\\`, "%", `\%`, "_", `\_`).Replace(s)
		if !text.Like(env, pattern+s, text.CompileLike("%"+quoted)) {
			t.Errorf("%q does not end with %q", pattern+s, s)
		}
	})
}
