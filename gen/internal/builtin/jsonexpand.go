package builtin

import (
	"slices"
	"strings"
)

// jsonExpanders are the functions that make rows of JSON.
var jsonExpanders = []row{
	{"json_array_elements(from_json json) setof (value json)", "jsonb.JSONArrayElements", MayBeNull},
	{"json_array_elements_text(from_json json) setof (value text)", "jsonb.JSONArrayTexts", UsesEnv | MayBeNull},
	{"json_each(from_json json) setof (key text, value json)", "jsonb.JSONEach", UsesEnv | MayBeNull},
	{"json_each_text(from_json json) setof (key text, value text)", "jsonb.JSONEachText", UsesEnv | MayBeNull},
	{"json_object_keys(json) setof text", "jsonb.JSONObjectKeys", UsesEnv},

	{"jsonb_array_elements(from_json jsonb) setof (value jsonb)", "jsonb.ArrayElements", UsesEnv | MayBeNull},
	{"jsonb_array_elements_text(from_json jsonb) setof (value text)", "jsonb.ArrayTexts", UsesEnv | MayBeNull},
	{"jsonb_each(from_json jsonb) setof (key text, value jsonb)", "jsonb.Each", UsesEnv | MayBeNull},
	{"jsonb_each_text(from_json jsonb) setof (key text, value text)", "jsonb.EachText", UsesEnv | MayBeNull},
	{"jsonb_object_keys(jsonb) setof text", "jsonb.ObjectKeys", UsesEnv},

	// The first argument of these describes the type of row.
	{"populate(jsonb, record?, json?) record", "jsonb.Populate", UsesEnv | UsesElement | MayBeNull},
	{"populates(jsonb, record?, json?) bool", "jsonb.Populates", UsesEnv | UsesElement},
	{"populate_each(jsonb, record?, json, text) setof record", "jsonb.PopulateEach", UsesEnv | UsesElement},
}

// populateRows are what the checker expresses through populate and its kin.
var populateRows = slices.Concat(
	spell("json_populate_record", "(base record, from_json json, use_json_as_text bool = false) record"),
	spell("json_populate_recordset", "(base record, from_json json, use_json_as_text bool = false) setof record"),
	spell("jsonb_populate_record", "(record, jsonb) record"),
	spell("jsonb_populate_recordset", "(record, jsonb) setof record"),
	spell("jsonb_populate_record_valid", "(record, jsonb) bool"),
	spell("json_to_record", "(json) record"),
	spell("json_to_recordset", "(json) setof record"),
	spell("jsonb_to_record", "(jsonb) record"),
	spell("jsonb_to_recordset", "(jsonb) setof record"),
)

// Populates reports whether a function makes typed rows of JSON.
func Populates(name string) bool {
	return slices.ContainsFunc(populateRows, func(r row) bool { return strings.HasPrefix(r.signature, name+"(") })
}
