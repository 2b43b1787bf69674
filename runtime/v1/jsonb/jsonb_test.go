package jsonb_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/codectest"
	"github.com/pgspecialize/specialize/runtime/internal/values/functest"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
	"github.com/pgspecialize/specialize/runtime/v1/array"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/jsonb"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
	"github.com/pgspecialize/specialize/runtime/v1/text"
)

var documents = []string{
	"null", "true", "false", "7", "7.0", "-2.5", "1e40", `"a"`, `"B"`, `""`, "[]", "{}", "[7]", "[[7]]", `["a", 7, null, [1, 2], {"a": 1}]`,
	`{"a": 1}`, `{"a": null}`, ` { "a" : {"b":  [1.50, "é\n"]}, "é": "\"\/", "zz": true, "ab": 0, "0": [] } `, `{"a": {"b": 1}, "a": {}}`,
	`{"a": {"b": [1.5]}}`, `[{}, [2]]`, wide(),
}

// wide has enough children for entries that hold offsets.
func wide() string {
	var members []string
	for i := range 70 {
		members = append(members, fmt.Sprintf(`"k%d": [%[1]d, "%[1]d"]`, i))
	}
	return "{" + strings.Join(members, ",") + "}"
}

func TestAgainstServer(t *testing.T) {
	functest.EachEncoding(t, func(t *testing.T, o *codectest.Oracle) {
		if o.Env.Encoding == eval.UTF8 {
			checkTypes(t, o)
		}
		checkFunctions(t, o)
	})
}

func checkTypes(t *testing.T, o *codectest.Oracle) {
	literals := append([]string{"", " ", "nul", "nullx", "01", "-", "1.", ".5", "1e", "+1", "-0", "1E+2", "1e999999", "[1,]", "[1 2]", `{"a"}`, "{1:2}",
		`"\x"`, `"\u12"`, `"\u0000"`, `"\u001f\u007f"`, `"\ud83d\ude00"`, `"\ud83d"`, `"\ude00\ud83d"`, `"\ud83d\u0041"`, "\"\t\"", `"a`}, documents...)
	codectest.CheckType(t, o, jsonb.Type, "jsonb", literals...)
	codectest.CheckType(t, o, jsonb.TextType, "json", literals...)

	random, pieces := rand.New(rand.NewPCG(1, 2)), []string{"[", "]", "{", "}", ",", ":", `"a":`, `"b"`, "1", "0", "-", ".", "e", " ", "true", "[]", `"`, `\`}
	soup := make([]string, 3000)
	for i := range soup {
		for range random.IntN(5) {
			soup[i] += pieces[random.IntN(len(pieces))]
		}
		soup[i] = fmt.Sprintf([]string{"[%s]", `{"a":%s}`}[i%2], soup[i])
	}
	functest.Check(t, o, "%s::jsonb", jsonb.FromText, functest.Of(jsonb.Type), functest.Of(text.Type, soup...))
}

func checkFunctions(t *testing.T, o *codectest.Oracle) {
	check := func(expression string, f any, result functest.Arg, args ...functest.Arg) {
		functest.Check(t, o, expression, f, result, args...)
	}
	binary := functest.Of(jsonb.Type, documents...)
	plain := functest.Of(jsonb.TextType, append([]string{`{"a": "\u00e9"}`, `["\u20ac"]`, `[1, "\u0000"]`}, documents...)...)
	keys, boolean := functest.Of(text.Type, "a", "", "é", "zz", "k0", "k33", "k69", "0"), functest.Of(arith.BoolType)
	ints := functest.Of(arith.Int4Type, "0", "2", "3", "5", "-1", "-6", "-2147483648")
	paths := functest.Of(array.Of(text.Type), "{}", "{a}", "{0}", "{a,b}", "{a,b,-1}", `{3," +1"}`, `{3,"1 "}`, "{a,NULL}", "{k40,1}", "{é}", `{""}`, "{a,zz}")

	check("%s -> %s", jsonb.Field, binary, binary, keys)
	check("%s ->> %s", jsonb.FieldText, keys, binary, keys)
	check("%s -> %s", jsonb.Element, binary, binary, ints)
	check("%s ->> %s", jsonb.ElementText, keys, binary, ints)
	check("%s #> %s", jsonb.Path, binary, binary, paths)
	check("%s #>> %s", jsonb.PathText, keys, binary, paths)
	check("%s ? %s", jsonb.Exists, boolean, binary, keys)
	check("%s ?| %s", jsonb.ExistsAny, boolean, binary, paths)
	check("%s ?& %s", jsonb.ExistsAll, boolean, binary, paths)
	check("%s @> %s", jsonb.Contains, boolean, binary, binary)
	check("%s || %s", jsonb.Concat, binary, binary, binary)
	check("jsonb_typeof(%s)", jsonb.TypeOf, keys, binary)
	check("jsonb_array_length(%s)", jsonb.ArrayLength, ints, binary)
	check("%s::bool", jsonb.ToBool, boolean, binary)
	check("%s::int2", jsonb.ToInt2, functest.Of(arith.Int2Type), binary)
	check("%s::int4", jsonb.ToInt4, ints, binary)
	check("%s::int8", jsonb.ToInt8, functest.Of(arith.Int8Type), binary)
	check("%s::float4", jsonb.ToFloat4, functest.Of(arith.Float4Type), binary)
	check("%s::float8", jsonb.ToFloat8, functest.Of(arith.Float8Type), binary)
	check("%s::numeric", jsonb.ToNumeric, functest.Of(numeric.Type), binary)
	check("%s::json", jsonb.ToText, plain, binary)
	check("%s::jsonb", jsonb.FromText, binary, plain)

	check("%s -> %s", jsonb.JSONField, plain, plain, keys)
	check("%s ->> %s", jsonb.JSONFieldText, keys, plain, keys)
	check("%s -> %s", jsonb.JSONElement, plain, plain, ints)
	check("%s ->> %s", jsonb.JSONElementText, keys, plain, ints)
	check("%s #> %s", jsonb.JSONPath, plain, plain, paths)
	check("%s #>> %s", jsonb.JSONPathText, keys, plain, paths)
	check("json_typeof(%s)", jsonb.JSONTypeOf, keys, plain)
	check("json_array_length(%s)", jsonb.JSONArrayLength, ints, plain)
}

func TestOrderFollowsTheDefaultCollation(t *testing.T) {
	o := codectest.Start(t, "--locale-provider=icu", "--icu-locale=en-US")
	c, values := text.NewCollator(o.Env, "en-US"), functest.Of(jsonb.Type, `"a"`, `"B"`, `["a"]`, `["B"]`, `{"a": 1}`, `{"B": 1}`)
	less := func(env *eval.Env, a, b string) bool { return jsonb.CompareCollated(env, c, a, b) < 0 }
	functest.Check(t, o, "%s < %s", less, functest.Of(arith.BoolType), values, values)
}

func TestDepthIsLimited(t *testing.T) {
	err := fault.Catch(func() { jsonb.FromText(new(eval.Env), strings.Repeat("[", 1<<20)) })
	if err == nil || err.Error() != "stack depth limit exceeded" {
		t.Errorf("got %v", err)
	}
}

func TestReadingInPlaceDoesNotAllocate(t *testing.T) {
	env := new(eval.Env)
	v := jsonb.FromText(env, wide())
	allocations := testing.AllocsPerRun(1000, func() {
		pair, _ := jsonb.Field(env, jsonb.Type.Load(env, v), "k40")
		number, _ := jsonb.Element(env, pair, 0)
		jsonb.ToInt4(number)
		jsonb.ElementText(env, pair, 0)
		jsonb.Contains(v, v)
	})
	if allocations > 0 {
		t.Errorf("%v allocations for each row", allocations)
	}
}

// FuzzJSONB reads its input as text, which must read back, and as stored bytes, which must not crash.
func FuzzJSONB(f *testing.F) {
	for _, document := range documents {
		f.Add(document)
		f.Add(jsonb.FromText(new(eval.Env), document))
	}
	f.Fuzz(func(t *testing.T, input string) {
		env := &eval.Env{Settings: eval.Settings{MaxValue: 1 << 20}}
		_ = fault.Catch(func() {
			v := jsonb.Type.Parse(env, input, codec.NoModifier)
			if again := jsonb.FromText(env, jsonb.ToText(env, v)); jsonb.Type.Compare(v, again) != 0 || !jsonb.Contains(v, again) {
				t.Errorf("%s does not read back", input)
			}
			jsonb.JSONFieldText(env, input, "a")
		})
		for _, use := range []func(string){
			func(v string) { jsonb.ToText(env, v) }, func(v string) { jsonb.Type.Hash(v) },
			func(v string) { jsonb.Type.Compare(v, v) }, func(v string) { jsonb.Contains(v, v) },
			func(v string) { jsonb.Field(env, v, "a") }, func(v string) { jsonb.ElementText(env, v, -1) },
		} {
			_ = fault.Catch(func() { use(jsonb.Type.Load(env, input)) })
		}
	})
}
