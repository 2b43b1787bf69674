package array_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/codectest"
	"github.com/pgspecialize/specialize/runtime/internal/values/functest"
	"github.com/pgspecialize/specialize/runtime/pg"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
	"github.com/pgspecialize/specialize/runtime/v1/array"
	"github.com/pgspecialize/specialize/runtime/v1/bytea"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/datetime"
	"github.com/pgspecialize/specialize/runtime/v1/enum"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/inet"
	"github.com/pgspecialize/specialize/runtime/v1/jsonb"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
	"github.com/pgspecialize/specialize/runtime/v1/text"
	"github.com/pgspecialize/specialize/runtime/v1/uuid"
)

var (
	intArray, textArray = array.Of(arith.Int4Type), array.Of(text.Type)

	shapes = []string{"{}", "{1}", "{1,2,3}", "{3,NULL,1}", "{NULL}", "[0:2]={1,2,3}", "[-3:-2]={7,8}", "{{1,2},{3,4},{5,NULL}}",
		"{{1,2,3}}", "[2:3][0:0]={{1},{2}}", "{{{1,2},{3,4}},{{5,6},{7,8}}}", "{1,2,3,4,5,6,7,8,NULL,10}"}
)

func checkElement[T any](t *testing.T, o *codectest.Oracle, element *codec.Type[T], sqlType, a, b string) {
	t.Helper()
	codectest.CheckType(t, o, array.Of(element), sqlType+"[]", "{}", "{"+a+"}", "{"+a+","+b+","+a+"}", "{"+b+",NULL,"+a+"}", "{{"+a+"},{"+b+"}}", "{bad!}")
}

func TestAgainstServer(t *testing.T) {
	o := codectest.Start(t)
	t.Run("types", func(t *testing.T) {
		codectest.CheckType(t, o, intArray, "int4[]", append([]string{"", "1", "{", "{{}}", "{{},{}}", "{{1},{}}", "{1,{2}}", "{{1},2}", "{1,}", "{x,",
			" [1] = { 1 } ", "[2]={1}", "[1:0]={}", "[ 1]={1}", "[+1:+1]={1}", "[--1]={1}", "[2147483647:2147483647]={1}", "[3000000000]={1}",
			"[-2147483648:5]={1}", "{{{{{{1}}}}}}", "{{{{{{{1}}}}}}}", "[1][1][1][1][1][1][1]={}", "[1][1]={1}", "[1]={{1}}", "{1}x"}, shapes...)...)
		codectest.CheckType(t, o, textArray, "text[]", `{a,"b c",NULL,"",null,"NULL",\NULL}`, `{ a b , c\ , "\"\\" }`, `{é,"{,}"}`, "{\"a\tb\"}",
			"{"+strings.Repeat("x", 300)+",y}")
		checkElement(t, o, arith.BoolType, "bool", "t", "f")
		checkElement(t, o, arith.Int2Type, "int2", "1", "-2")
		checkElement(t, o, arith.Float8Type, "float8", "NaN", "1.5")
		checkElement(t, o, numeric.Type, "numeric(5,2)", "1.005", "NaN")
		checkElement(t, o, text.BpcharType, "char(3)", "a", `"é "`)
		checkElement(t, o, text.NameType, "name", "a", "b")
		checkElement(t, o, bytea.Type, "bytea", `"\\x00ff"`, "abc")
		checkElement(t, o, datetime.TimeTZType, "timetz", "12:00+02", "01:00-03:30")
		checkElement(t, o, datetime.IntervalType, "interval", `"1 mon"`, `"30 days"`)
		checkElement(t, o, datetime.TimestampTZType, "timestamptz", `"2024-01-01 12:00+02"`, "infinity")
		checkElement(t, o, uuid.Type, "uuid", strings.Repeat("a", 32), strings.Repeat("1", 32))
		checkElement(t, o, inet.CIDRType, "cidr", "10.1.2.3", "::/0")
		checkElement(t, o, jsonb.Type, "jsonb", `"{\"a\": [1]}"`, "7")
	})
	t.Run("random literals", func(t *testing.T) {
		random, pieces := rand.New(rand.NewPCG(1, 2)), []string{"{", "{", "}", "}", ",", ",", "a", "a", " ", `"`, `\`, "NULL", `"b"`, "{a}"}
		literals := make([]string, 4000)
		for i := range literals {
			for range random.IntN(7) {
				literals[i] += pieces[random.IntN(len(pieces))]
			}
			literals[i] = "{" + literals[i] + "}"
		}
		functest.Check(t, o, "%s", func(a string) string { return a }, functest.Of(textArray), functest.Of(textArray, literals...))
	})
	t.Run("enums", func(t *testing.T) {
		o.Exec(t, "CREATE TYPE level AS ENUM ('low', 'high', ''); ALTER TYPE level ADD VALUE 'mid' BEFORE 'high'")
		const labels = "SELECT json_object_agg(oid, enumlabel) FROM pg_enum"
		o.Scan(t, &o.Env.EnumLabels, labels)
		level := enum.New("public.level", "low", "mid", "high", "")
		codectest.CheckType(t, o, level, "level", "high", "mid", "low", "", "LOW")
		checkElement(t, o, level, "level", "mid", "high")
	})
	checkFunctions(t, o)
}

func checkFunctions(t *testing.T, o *codectest.Oracle) {
	check := func(expression string, f any, result functest.Arg, args ...functest.Arg) {
		functest.Check(t, o, expression, f, result, args...)
	}
	element, arrays, boolean := functest.Fixed(arith.Int4Type), functest.Of(intArray, shapes...), functest.Of(arith.BoolType)
	ints := functest.Of(arith.Int4Type, "-2147483648", "-3", "0", "1", "2", "3", "10", "2147483647")
	few, texts := functest.Of(arith.Int4Type, "0", "1", "2"), functest.Of(text.Type, "", ",", "a,b,,é,", "aa", "aaa")
	check("(%s)[%s]", array.Subscript[int32], ints, element, arrays, ints)
	check("(%s)[%s][%s]", array.Subscript2[int32], ints, element, arrays, ints, few)
	check("(%s)[%s][%s][%s]", array.Subscript3[int32], ints, element, arrays, few, few, few)
	check("(%s)[%s:%s]", array.Slice[int32], arrays, element, arrays, ints, ints)
	check("cardinality(%s)", array.Cardinality, ints, arrays)
	check("array_ndims(%s)", array.NDims, ints, arrays)
	check("array_dims(%s)", array.Dims, texts, arrays)
	check("array_length(%s, %s)", array.Length, ints, arrays, ints)
	check("array_lower(%s, %s)", array.Lower, ints, arrays, ints)
	check("array_upper(%s, %s)", array.Upper, ints, arrays, ints)
	check("array_to_string(%s, %s)", array.ToString[int32], texts, element, arrays, texts)
	check("string_to_array(%s, %s)", array.FromString, functest.Of(textArray), texts, texts)
	check("string_to_array(%s, NULL)", array.FromString, functest.Of(textArray), texts, functest.Fixed("\x00"))
	check("array_cat(%s, %s)", array.Concat[int32], arrays, element, arrays, arrays)
	lone := functest.Of(intArray, "{1}", "{3}", "{NULL}")
	check("array_append(%s, (%s)[1])", array.Append[int32], arrays, element, arrays, lone)
	check("array_prepend((%s)[1], %s)", array.Prepend[int32], arrays, element, lone, arrays)
	check("array_position(%s, (%s)[1])", array.Position[int32], ints, element, arrays, lone)
	check("array_to_string(%s, %s, %s)", array.ToStringOr[int32], texts, element, arrays, texts, texts)
	check("%s @> %s", array.Contains[int32], boolean, element, arrays, arrays)
	check("%s <@ %s", array.ContainedBy[int32], boolean, element, arrays, arrays)
	check("%s && %s", array.Overlaps[int32], boolean, element, arrays, arrays)

	words, c := functest.Of(textArray, "{a,B}", "{B}", "{a,c}", "{a,NULL}", "[0:0]={Bcd}"), text.NewCollator(o.Env, "en-US")
	check("(%s)[%s]", array.Subscript[string], texts, functest.Fixed(text.Type), words, few)
	check(`%s < %s COLLATE "en-US-x-icu"`, func(a, b string) bool { return array.CompareCollated(c, text.Type, a, b) < 0 }, boolean, words, words)
	check("%s::varchar(2)[]", func(env *eval.Env, a string) string { return array.Of(text.VarcharType).Fit(env, a, 6, true) }, words, words)

	same := func(v int32) int32 { return v }
	export := func(a string) pg.Array[int32] { return array.Export(arith.Int4Type, a, same) }
	check("%s", func(a string) string { return export(a).String() }, texts, arrays)
	check("%s", func(env *eval.Env, a string) string { return array.Import(env, arith.Int4Type, export(a), same) }, arrays, arrays)
	check("ARRAY(SELECT unnest(%s))", func(env *eval.Env, a string) string {
		var packed []byte
		for it := array.Elements(arith.Int4Type, a); it.Next(); {
			v, null := it.Value()
			packed = append(packed, array.AppendPacked(arith.Int4Type, nil, v, null)...)
		}
		return array.FromPacked(env, arith.Int4Type, string(packed))
	}, arrays, arrays)
}

func TestLoadConvertsText(t *testing.T) {
	b := array.NewBuilder(new(eval.Env), text.Type)
	b.Add("caf\xe9", false)
	b.Add("", true)
	env := &eval.Env{Settings: eval.Settings{Encoding: eval.Latin1}}
	if got := textArray.Text(env, textArray.Load(env, b.Finish())); got != "{café,NULL}" {
		t.Errorf("got %s", got)
	}
}

func TestNoAllocationPerRow(t *testing.T) {
	env := new(eval.Env)
	allocations := testing.AllocsPerRun(1000, func() {
		a := textArray.Load(env, textArray.Parse(env, `{a,"b\\c",NULL}`, codec.NoModifier))
		array.Subscript(text.Type, a, 2)
		array.Contains(text.Type, a, a)
		textArray.Compare(a, a)
		textArray.Text(env, a)
	})
	if allocations > 0 {
		t.Errorf("%v allocations for each row", allocations)
	}
}

// FuzzArray reads its input in all three forms. What is accepted must print and read back.
func FuzzArray(f *testing.F) {
	for _, literal := range shapes {
		f.Add(literal)
		f.Add(intArray.Parse(new(eval.Env), literal, codec.NoModifier))
		f.Add(textArray.Parse(new(eval.Env), literal, codec.NoModifier))
	}
	f.Fuzz(func(t *testing.T, input string) {
		env := new(eval.Env)
		for _, typ := range []*codec.Type[string]{intArray, textArray} {
			for _, read := range []func() string{
				func() string { return typ.Parse(env, input, codec.NoModifier) },
				func() string { return typ.Receive(env, input, codec.NoModifier) },
				func() string { return typ.Load(env, input) },
			} {
				if a, err := fault.Try(read); err == nil && typ.Compare(a, typ.Parse(env, typ.Text(env, a), codec.NoModifier)) != 0 {
					t.Errorf("%s does not read back", typ.Text(env, a))
				}
			}
		}
	})
}
