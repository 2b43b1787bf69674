package builtin

// jsonBuilders are the functions that make or change JSON.
var jsonBuilders = []row{
	{"json_text(anyelement) text", "jsonb.JSONOf", UsesEnv | UsesElement},
	{"json_key(anyelement) text", "jsonb.KeyOf", UsesEnv | UsesElement},

	{"to_json(anyelement) json", "jsonb.JSONOf", UsesEnv | UsesElement},
	{"array_to_json(anyarray, bool = false) json", "jsonb.JSONOfArray", UsesEnv | UsesElement},
	{"row_to_json(record, bool = false) json", "jsonb.JSONOfRow", UsesEnv | UsesElement},
	{"json_build_array() json", "jsonb.JSONBuildArray", UsesEnv},
	{"json_build_array(variadic any/json_text) json", "jsonb.JSONBuildArray", UsesEnv},
	{"json_build_object() json", "jsonb.JSONBuildObject", UsesEnv},
	{"json_build_object(variadic any/json_key, variadic any/json_text) json", "jsonb.JSONBuildObject", UsesEnv},
	{"json_object(text[]) json", "jsonb.JSONFromPairs", UsesEnv},
	{"json_object(text[], text[]) json", "jsonb.JSONFromLists", UsesEnv},
	{"json_strip_nulls(target json, strip_in_arrays bool = false) json", "jsonb.JSONStripNulls", UsesEnv},

	{"to_jsonb(anyelement) jsonb", "jsonb.Of", UsesEnv | UsesElement},
	{"jsonb_build_array() jsonb", "jsonb.BuildArray", UsesEnv},
	{"jsonb_build_array(variadic any/json_text) jsonb", "jsonb.BuildArray", UsesEnv},
	{"jsonb_build_object() jsonb", "jsonb.BuildObject", UsesEnv},
	{"jsonb_build_object(variadic any/json_key, variadic any/json_text) jsonb", "jsonb.BuildObject", UsesEnv},
	{"jsonb_object(text[]) jsonb", "jsonb.FromPairs", UsesEnv},
	{"jsonb_object(text[], text[]) jsonb", "jsonb.FromLists", UsesEnv},
	{"jsonb_strip_nulls(target jsonb, strip_in_arrays bool = false) jsonb", "jsonb.StripNulls", UsesEnv},
	{"jsonb_pretty(jsonb) text", "jsonb.Pretty", UsesEnv},

	{"-(jsonb, text) jsonb", "jsonb.DeleteKey", UsesEnv},
	{"-(jsonb, text[]) jsonb", "jsonb.DeleteKeys", UsesEnv},
	{"-(jsonb, int4) jsonb", "jsonb.DeleteElement", UsesEnv},
	{"#-(jsonb, text[]) jsonb", "jsonb.DeletePath", UsesEnv},
	{"jsonb_set(jsonb_in jsonb, path text[], replacement jsonb, create_if_missing bool = true) jsonb", "jsonb.Set", UsesEnv},
	{"jsonb_set_lax(jsonb_in jsonb, path text[], replacement jsonb?, create_if_missing bool = true, null_value_treatment text? = use_json_null) jsonb",
		"jsonb.SetLax", UsesEnv},
	{"jsonb_insert(jsonb_in jsonb, path text[], replacement jsonb, insert_after bool = false) jsonb", "jsonb.Insert", UsesEnv},

	// The functions behind operators, which people call where a driver takes ? for a parameter.
	{"jsonb_exists(jsonb, text) bool", "jsonb.Exists", UsesEnv},
	{"jsonb_exists_any(jsonb, text[]) bool", "jsonb.ExistsAny", UsesEnv},
	{"jsonb_exists_all(jsonb, text[]) bool", "jsonb.ExistsAll", UsesEnv},
	{"jsonb_contains(jsonb, jsonb) bool", "jsonb.Contains", 0},
	{"jsonb_contained(jsonb, jsonb) bool", "jsonb.ContainedBy", 0},
	{"jsonb_concat(jsonb, jsonb) jsonb", "jsonb.Concat", UsesEnv},
	{"jsonb_delete(jsonb, text) jsonb", "jsonb.DeleteKey", UsesEnv},
	{"jsonb_delete(jsonb, int4) jsonb", "jsonb.DeleteElement", UsesEnv},
	{"jsonb_delete_path(jsonb, text[]) jsonb", "jsonb.DeletePath", UsesEnv},
}

// EitherJSON takes the place of json or jsonb in the names of aggregates that give jsonb only if their values are jsonb.
const EitherJSON = "either_json"

// jsonAggregates returns json_agg, json_object_agg, and their forms for jsonb, without NULLs and with unique keys.
func jsonAggregates() (all []*Aggregate) {
	elements := state(State{Name: "elements", Kind: Appended, Go: "jsonb.AppendElement", Flags: Ordered | KeepsNulls})
	members := state(State{Name: "members", Kind: Appended, Go: "jsonb.AppendMember", Flags: Ordered | KeepsNulls})
	for _, family := range []struct{ prefix, element, member, result string }{
		{"json", "anyelement", "any", "json"}, {"jsonb", "anyelement", "any", "jsonb"},
		{EitherJSON, "anyelement", "any", "json"}, {EitherJSON, "jsonb", "jsonb", "jsonb"},
	} {
		binary := Term{Flag: family.result == "jsonb"}
		for _, strict := range []string{"", "_strict"} {
			absentNulls := Term{Flag: strict != ""}
			all = append(all, &Aggregate{Name: family.prefix + "_agg" + strict, signatures: []string{"(" + family.element + ") " + family.result},
				Final: apply("jsonb.FinishArray", Term{Env: true}, elements, binary, absentNulls)})
			for _, unique := range []string{"", "_unique"} {
				all = append(all, &Aggregate{Name: family.prefix + "_object_agg" + unique + strict, signatures: []string{"(any, " + family.member + ") " + family.result},
					Final: apply("jsonb.FinishObject", Term{Env: true}, members, binary, absentNulls, Term{Flag: unique != ""})})
			}
		}
	}
	return all
}
