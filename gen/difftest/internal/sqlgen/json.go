package sqlgen

import "fmt"

// jsonForms are the syntax of SQL/JSON, and the calls that need a type of row.
// For a NULL document the server repeats the ON EMPTY or ON ERROR of the row before, so those get none.
var jsonForms = forms{
	"bool": {
		"($text IS $jsonKind)", "($json IS $jsonKind)", "($jsonb IS NOT $jsonKind)",
		"JSON_EXISTS(coalesce($jsonb, '{}'), $jsonpath PASSING $T AS v $existsOnError ON ERROR)", "jsonb_populate_record_valid(ROW($T), jsonb_build_object('f1', $jsonb))",
	},
	"json": {
		"JSON_OBJECT('a' : $T, ($text) : $json $onNull $uniqueKeys RETURNING json)", "JSON_ARRAY($T, $json::text FORMAT JSON $onNull RETURNING json)",
		"JSON($text $uniqueKeys)", "JSON_SCALAR($T)", "row_to_json(ROW($T, $json), $bool)",
	},
	"jsonb": {
		"JSON_OBJECT(($int4) : $jsonb, 'b' : $T $onNull $uniqueKeys)", "JSON_ARRAY($jsonb, $T $onNull)",
		"JSON_QUERY(coalesce($jsonb, '{}'), $jsonpath PASSING $T AS v $wrapper $queryBehavior ON EMPTY $queryBehavior ON ERROR)",
	},
	"text": {"JSON_SERIALIZE($json)", "JSON_VALUE(coalesce($json, '{}'), $jsonpath PASSING $T AS v DEFAULT 'none' ON EMPTY)", "JSON_ARRAY($T RETURNING text)"},
	"T": {
		"JSON_VALUE(to_jsonb($T), '$' RETURNING $TYPE ERROR ON ERROR)", "JSON_QUERY(to_jsonb($T), '$' RETURNING $TYPE OMIT QUOTES)",
		"(json_populate_record(ROW($T), json_build_object($field, $T))).f1",
	},
	"T[]": {"JSON_QUERY(to_jsonb($T[]), '$' RETURNING $TYPE[])"},
}

// jsonRows returns an item of FROM that expands a JSON value.
func (g *generator) jsonRows(s scope) (string, *relation) {
	kind := g.either("json", "jsonb")
	value, types := g.expr(s, typeNamed(kind), 0), []*sqlType{typeNamed("text"), typeNamed(kind)}
	object := fmt.Sprintf("%s_build_object('o1', %s, 'o2', %[2]s)", kind, value)
	var sql string
	switch g.IntN(5) {
	case 0:
		sql = fmt.Sprintf("%s_each(%s)", kind, object)
	case 1:
		sql = fmt.Sprintf("ROWS FROM (%s_object_keys(%s), %[1]s_array_elements(%[1]s_build_array(%[3]s)))", kind, object, value)
	case 2:
		sql = fmt.Sprintf("ROWS FROM (%s_to_recordset(%[1]s_build_array(%s, '{}'::%[1]s)) AS (o1 text, o2 %[1]s))", kind, object)
	case 3:
		sql = fmt.Sprintf("ROWS FROM (%s_to_record(%s) AS (o1 text, o2 %[1]s))", kind, object)
	default:
		sql = fmt.Sprintf("JSON_TABLE(%s, '$[*]' COLUMNS (a text, NESTED %s COLUMNS (b %s PATH '$'), NESTED '$.*' COLUMNS (n FOR ORDINALITY)))",
			value, g.either("'$[*]'", "'$.**'"), kind)
		types = append(types, typeNamed("int4"))
	}
	r := g.derived(types)
	return fmt.Sprintf("%s %s (%s)", sql, r.alias, list(mapped(r.columns, func(c *column) string { return c.name }))), r
}
