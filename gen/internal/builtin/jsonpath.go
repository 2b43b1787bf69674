package builtin

import (
	"strings"

	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/jsonpath"
)

var pathPrepared = []preparedRow{
	{name: "compiledpath", from: "jsonpath", goType: "*jsonpath.Path", compile: "jsonpath.Compile", flags: UsesEnv,
		check: func(literal string) { jsonpath.Compile(new(eval.Env), literal) }},
}

const pathArguments = "(target jsonb, path compiledpath, vars jsonb = {}, silent bool = false) "

var pathRows = []row{
	{"@?(jsonb, compiledpath) bool", "jsonpath.Finds", UsesEnv | MayBeNull},
	{"@@(jsonb, compiledpath) bool", "jsonpath.Holds", UsesEnv | MayBeNull},
	{"jsonb_path_exists" + pathArguments + "bool", "jsonpath.Exists", UsesEnv | MayBeNull},
	{"jsonb_path_exists_tz" + pathArguments + "bool", "jsonpath.ExistsTZ", UsesEnv | MayBeNull},
	{"jsonb_path_match" + pathArguments + "bool", "jsonpath.Match", UsesEnv | MayBeNull},
	{"jsonb_path_match_tz" + pathArguments + "bool", "jsonpath.MatchTZ", UsesEnv | MayBeNull},
	{"jsonb_path_query" + pathArguments + "setof jsonb", "jsonpath.Each", UsesEnv},
	{"jsonb_path_query_tz" + pathArguments + "setof jsonb", "jsonpath.EachTZ", UsesEnv},
	{"jsonb_path_query_array" + pathArguments + "jsonb", "jsonpath.All", UsesEnv},
	{"jsonb_path_query_array_tz" + pathArguments + "jsonb", "jsonpath.AllTZ", UsesEnv},
	{"jsonb_path_query_first" + pathArguments + "jsonb", "jsonpath.First", UsesEnv | MayBeNull},
	{"jsonb_path_query_first_tz" + pathArguments + "jsonb", "jsonpath.FirstTZ", UsesEnv | MayBeNull},
}

// jsonSyntaxRows are what the checker makes of the syntax of SQL/JSON. No query may call them by name.
var jsonSyntaxRows = []row{
	{"is_json(jsonb, kind text, unique bool) bool", "jsonb.Is", 0},
	{"is_json(text, kind text, unique bool) bool", "jsonb.TextIs", UsesEnv},
	{"with_unique_keys(json) json", "jsonb.WithUniqueKeys", UsesEnv},
	{"construct_json_array(absent bool, variadic any/json_text) json", "jsonb.JSONConstructArray", UsesEnv},
	{"construct_jsonb_array(absent bool, variadic any/json_text) jsonb", "jsonb.ConstructArray", UsesEnv},
	{"construct_json_object(absent bool, unique bool, variadic any/json_key, variadic any/json_text) json", "jsonb.JSONConstructObject", UsesEnv},
	{"construct_jsonb_object(absent bool, unique bool, variadic any/json_key, variadic any/json_text) jsonb", "jsonb.ConstructObject", UsesEnv},

	// A bool and the value after it are a behavior: whether to raise an error, and what to give if not.
	{"path_exists(jsonb, compiledpath, passing text[], bool, on_error bool?) bool", "jsonpath.JSONExists", UsesEnv | MayBeNull},
	{"path_query(jsonb, compiledpath, passing text[], form text, column text, shape jsonb, modifier int4, " +
		"bool, on_empty anyelement?, bool, on_error anyelement?) anyelement", "jsonpath.JSONQuery", UsesEnv | UsesElement | MayBeNull},
	{"path_items(jsonb, compiledpath, passing text[], raises bool) jsonb", "jsonpath.TableItems", UsesEnv},
	{"sibling_items(jsonb[], pads bool) setof (path int4, ordinal int4, item jsonb)", "jsonpath.Siblings", UsesEnv},
}

// jsonHelpers names the functions for JSON that only the checker may call.
var jsonHelpers = func() []string {
	names := []string{"json_text", "json_key", "populate", "populates", "populate_each"}
	for _, r := range jsonSyntaxRows {
		name, _, _ := strings.Cut(r.signature, "(")
		names = append(names, name)
	}
	for _, a := range jsonAggregates() {
		if strings.HasPrefix(a.Name, EitherJSON) {
			names = append(names, a.Name)
		}
	}
	return names
}()
