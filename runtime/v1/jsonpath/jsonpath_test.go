package jsonpath_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/codectest"
	"github.com/pgspecialize/specialize/runtime/internal/values/functest"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/jsonb"
	"github.com/pgspecialize/specialize/runtime/v1/jsonpath"
	"github.com/pgspecialize/specialize/runtime/v1/text"
)

const variables = `{"n": 2, "s": "a", "o": {"a": [1, 2]}}`

var documents = []string{
	`{"a": [1, -2.50, {"b": "ab", "é": null}, [3, "4"]], "b": {"a": 0, "b": true}, "é": "É\nb"}`,
	`[[], {}, 2, "1e2", "yes", null, false, {"a": 7}]`, `12.5`,
}

func bars(list string) []string { return strings.Split(list, " | ") }

// grammar makes paths: each <name> stands for one of the rule's choices, of which the first holds no other.
var grammar = map[string][]string{
	"path": bars("$ | <value> | <value> | <value> | strict <value> | <test> | strict <test>"),
	"value": bars("$<step> | $<step><step> | $<step><step><step> | $.**<step> | $o<step> | <operand> | <operand> <operator> <operand> | " +
		"-$<step> | (<value>)<step> | (<test>)<step>"),
	"operand":  bars(`1 | 0 | 2.5 | "ab" | null | true | $n | $s | $<step> | $.b.a | $.a[1] | (<value>)`),
	"operator": bars("+ | - | * | / | %"),
	"step": bars(`.a | .a | .b | ."é" | .* | [*] | [*] | .** | .**{1} | .**{2 to last} | .**{last} | [0] | [last, 1 to 2] | [<operand>] | [last - 1] | ` +
		" ? (<filter>) |  ? (<filter>) | .<method> | .<method>"),
	"method": bars("type() | size() | abs() | floor() | ceiling() | double() | keyvalue() | bigint() | integer() | number() | boolean() | string() | " +
		"decimal() | decimal(2) | decimal(4, 1) | decimal(3, -1)"),
	"compare": bars("== | != | < | <= | > | >="),
	"test":    bars("$.a == 1 | <value> <compare> <value> | exists(<value>) | (<test>) is unknown | !(<test>) | <test> && <test> | <test> || <test>"),
	"filter": bars(`@ > 1 | @ <compare> <operand> | @<step> <compare> <operand> | exists(@<step>) | @ starts with $s | @ like_regex "^b" flag "m" | ` +
		`@ like_regex "é.B" flag "is" | @ like_regex "a." flag "q" | <test> | !(<filter>) | <filter> || <filter> | (<filter>) is unknown`),
}

func expand(random *rand.Rand, rule string, depth int) string {
	choices := grammar[rule]
	if depth > 4 {
		choices = choices[:1]
	}
	path := choices[random.IntN(len(choices))]
	for _, name := range []string{"value", "operand", "operator", "step", "method", "compare", "test", "filter"} {
		for strings.Contains(path, "<"+name+">") {
			path = strings.Replace(path, "<"+name+">", expand(random, name, depth+1), 1)
		}
	}
	return path
}

func randomPaths(count int) []string {
	random, paths := rand.New(rand.NewPCG(1, 2)), make([]string, count)
	for i := range paths {
		paths[i] = expand(random, "path", 0)
	}
	return paths
}

func compile(env *eval.Env, path string) *jsonpath.Path {
	return jsonpath.Compile(env, jsonpath.Type.Parse(env, path, codec.NoModifier))
}

func TestTypeAgainstServer(t *testing.T) {
	o := codectest.Start(t)
	literals := bars(` | lax | LAX $ | $.1 | 1.e | 1.2.a | (1).a | 0x1F | 0b1_0 | 1__0 | 00 | .5e-1 | 1e+ | - -1 | @ | last | $[last] | $"a b" | $.a\u00e9\x41 | ` +
		`"\ud83d\ude00" | "\ud83d" | "\u{1F600}\v" | "\u0000" | "a | $ /* b */ .c | $ /* | $.size | $.TYPE() | $.time(2) | $.time(-1) | $.decimal(1,2,3) | ` +
		`$.datetime("HH24") | $ like_regex "(" | $ like_regex "a" flag "x" | $ like_regex "a" flag "z" | $ like_regex "a" flag "qxii" | 1 == 2 == 3 | $ ? (1) | True | ` +
		`strict $.a[*].*.**{1 to last}[0, 1 to last] ? (!(@ > -1.5) && exists(@.b) || (@ starts with $x) is unknown).decimal(4, 2) | (2 * 3 + -$).abs() % +$ | null != true`)
	// The server cannot read back all that it prints, so random paths do not go through every form.
	codectest.CheckType(t, o, jsonpath.Type, "jsonpath", literals...)

	random, soup := rand.New(rand.NewPCG(3, 4)), make([]string, 600)
	pieces := bars(`$ | $ | . | . | a | 1 | e | ( | ) | [ | ] | * | - | ? | @ | == | && | ! | " | \ |   | to | exists | type()`)
	for i := range soup {
		for range 1 + random.IntN(5) {
			soup[i] += pieces[random.IntN(len(pieces))]
		}
	}
	parse := func(env *eval.Env, path string) string { return jsonpath.Type.Parse(env, path, codec.NoModifier) }
	functest.Check(t, o, "%s::jsonpath", parse, functest.Of(jsonpath.Type), functest.Of(text.Type, append(soup, randomPaths(300)...)...))
}

func TestPathsAgainstServer(t *testing.T) {
	o := codectest.Start(t, "--locale-provider=builtin", "--builtin-locale=C.UTF-8")
	o.Env.Collation = "C.UTF-8"
	values, vars := functest.Of(jsonb.Type, documents...), functest.Of(jsonb.Type, variables)
	loud, silent := functest.Of(arith.BoolType, "f"), functest.Of(arith.BoolType, "t")
	many, few := functest.Prepared(compile, randomPaths(600)...), functest.Prepared(compile, randomPaths(100)...)
	functest.Check(t, o, "jsonb_path_query_array(%s, %s::jsonpath, %s, %s)", jsonpath.All, values, values, many, vars, loud)
	functest.Check(t, o, "jsonb_path_query_first(%s, %s::jsonpath, %s, %s)", jsonpath.First, values, values, few, vars, silent)
	functest.Check(t, o, "jsonb_path_exists(%s, %s::jsonpath, %s, %s)", jsonpath.Exists, loud, values, few, vars, silent)
	functest.Check(t, o, "jsonb_path_match(%s, %s::jsonpath, %s, %s)", jsonpath.Match, loud, values, few, vars, loud)
}

func TestMomentsAgainstServer(t *testing.T) {
	o := codectest.Start(t)
	moments := functest.Of(jsonb.Type, bars(`"2024-02-29" | "2023-02-29" | "12:34:56.789" | "23:59:59.9999+05:30" | "1:2:3 -3" | "2024-02-29 00:00:00" | `+
		`"2024-02-29T01:02:03.5Z" | "2024-03-01 01:00:00-11:30" | "2024-03-01 01:00:00 EST" | "12:34" | "24:00:00" | "20240229" | 1`)...)
	paths := functest.Prepared(compile, bars(`$.datetime() | $.datetime().type() | $.date() | $.time(1) | $.time_tz(2) | $.timestamp(0) | $.timestamp_tz() | `+
		`$.datetime().string() | $.datetime("HH24:MI") | $.datetime("YYYYMMDD") | $.datetime("yyyy-mm-dd HH24:MI:SSTZH:TZM") | $.datetime("YYYY_MM") | `+
		`$.datetime() < "2024-03-01".date() | $.datetime() >= "2024-02-29 01:02:03+01".datetime() | $.datetime() > "13:00:00".time()`)...)
	vars, loud := functest.Of(jsonb.Type, "{}"), functest.Of(arith.BoolType, "f")
	functest.Check(t, o, "jsonb_path_query_array(%s, %s::jsonpath, %s, %s)", jsonpath.All, moments, moments, paths, vars, loud)
	functest.Check(t, o, "jsonb_path_query_array_tz(%s, %s::jsonpath, %s, %s)", jsonpath.AllTZ, moments, moments, paths, vars, loud)
}

func FuzzPath(f *testing.F) {
	for _, path := range append(randomPaths(20), "\x01\x00\x00\x80\x1b\x00\x00\x00\x00\x00\x00\x00", `"1".datetime("HH24TZ")`) {
		f.Add(path)
	}
	f.Fuzz(func(t *testing.T, input string) {
		env := &eval.Env{Settings: eval.Settings{MaxValue: 1 << 20}}
		// Anything but an error of SQL panics through.
		_ = fault.Catch(func() { jsonpath.Type.Text(env, jsonpath.Type.Load(env, input)) })
		_ = fault.Catch(func() {
			path := jsonpath.Type.Parse(env, input, codec.NoModifier)
			if again := jsonpath.Type.Parse(env, path, codec.NoModifier); again != path {
				t.Errorf("%q comes back as %q", path, again)
			}
			jsonpath.AllTZ(env, jsonb.FromText(env, documents[0]), jsonpath.Compile(env, path), jsonb.FromText(env, variables), true)
		})
	})
}
