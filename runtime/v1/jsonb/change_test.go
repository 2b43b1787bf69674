package jsonb_test

import (
	"testing"

	"github.com/pgspecialize/specialize/runtime/internal/values/codectest"
	"github.com/pgspecialize/specialize/runtime/internal/values/functest"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
	"github.com/pgspecialize/specialize/runtime/v1/array"
	"github.com/pgspecialize/specialize/runtime/v1/jsonb"
	"github.com/pgspecialize/specialize/runtime/v1/text"
)

func TestChangesAgainstServer(t *testing.T) {
	o := codectest.Start(t)
	check := func(expression string, f any, result functest.Arg, args ...functest.Arg) {
		functest.Check(t, o, expression, f, result, args...)
	}
	more := append([]string{`{"a": [null, {"b": null, "c": "[,\\\""}], "b": {}}`, `[[], {}, "a", "a"]`}, documents[:len(documents)-1]...)
	binary, plain := functest.Of(jsonb.Type, more...), functest.Of(jsonb.TextType, more...)
	value, flag := functest.Of(jsonb.Type, `{"x": 1.0}`), functest.Of(arith.BoolType, "t", "f")
	paths := functest.Of(array.Of(text.Type), "{}", "{a}", "{0}", "{-1}", "{9}", "{-9}", "{a,b}", "{a,1,b}", "{a,b,-1}", "{3,1}", "{a,NULL}", "{NULL}", "{é,x}", "{{a}}")
	lists := functest.Of(array.Of(text.Type), "{}", "{a}", `{b,"\"",a,NULL}`, "{NULL,a}", "{{a,b},{c,d}}", "{{a},{b}}", "{{{a,b}}}")

	check("%s - %s", jsonb.DeleteKey, binary, binary, functest.Of(text.Type, "a", "é", "7"))
	check("%s - %s", jsonb.DeleteKeys, binary, binary, paths)
	check("%s - %s", jsonb.DeleteElement, binary, binary, functest.Of(arith.Int4Type, "0", "2", "-1", "-9", "-2147483648"))
	check("%s #- %s", jsonb.DeletePath, binary, binary, paths)
	check("jsonb_set(%s, %s, %s, %s)", jsonb.Set, binary, binary, paths, value, flag)
	check("jsonb_insert(%s, %s, %s, %s)", jsonb.Insert, binary, binary, paths, value, flag)
	check("jsonb_strip_nulls(%s, %s)", jsonb.StripNulls, binary, binary, flag)
	check("json_strip_nulls(%s, %s)", jsonb.JSONStripNulls, plain, plain, flag)
	check("jsonb_pretty(%s)", jsonb.Pretty, functest.Of(text.Type), binary)
	check("json_object(%s)", jsonb.JSONFromPairs, plain, lists)
	check("json_object(%s, %s)", jsonb.JSONFromLists, plain, lists, lists)
	check("jsonb_object(%s)", jsonb.FromPairs, binary, lists)
	check("jsonb_object(%s, %s)", jsonb.FromLists, binary, lists, lists)
}
