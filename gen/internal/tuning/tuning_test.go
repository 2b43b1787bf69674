package tuning_test

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/check"
	"github.com/pgspecialize/specialize/gen/internal/ddl"
	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/plan"
	"github.com/pgspecialize/specialize/gen/internal/tuning"
)

const (
	schema = `CREATE TABLE t (a int, b int); CREATE VIEW inner_view AS SELECT * FROM t WHERE b > 0; CREATE VIEW recent AS SELECT * FROM inner_view;`
	sql    = "-- name: Q\nSELECT a, count(*)\nFROM recent GROUP BY a;"

	sample = `{"version": 1, "queries": [
{"name": "Q", "sql_hash": "1", "schema_hash": "2", "counters": {"rows_read": 1000}, "choices": [
{"name": "groups.table", "value": "radix", "default": "direct", "trials": [
{"value": "direct", "verdict": "baseline", "ms": 20, "runs": 8},
{"value": "radix", "verdict": "faster", "ms": 10, "ratio": 0.5, "wins": 8, "runs": 8}]}]}]}`
)

func project(t *testing.T, schema, sql string) (*catalog.Catalog, []*ir.Query) {
	t.Helper()
	cat, err := ddl.Build([]*diag.File{{Name: "schema.sql", Text: schema}}, ddl.Options{Describe: check.Describe})
	if err != nil {
		t.Fatal(err)
	}
	queries, err := check.Files(cat, []*diag.File{{Name: "queries.sql", Text: sql}}, check.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return cat, queries
}

func TestEntriesApplyUntilTheirInputsChange(t *testing.T) {
	cat, queries := project(t, schema, sql)
	untuned, err := plan.Build(queries[0], plan.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ old, new, warning string }{
		{"\n", "\r\n  ", ""},
		{"CREATE VIEW inner_view AS", "CREATE TABLE other (); CREATE VIEW inner_view   AS  ", ""},
		{"b int)", "b int -- specialize:rows 99\n)", ""},
		{"count(*)", "count(b)", "the query has changed"},
		{"b int", "b bigint", "the schema has changed"},
		{"a int", "a int NOT NULL", "the schema has changed"},
		{"b > 0", "b > 1", "the schema has changed"},
		{"name: Q", "name: R", "no such query"},
		{`"value": "radix", "default"`, `"value": "gone", "default"`, `groups.table cannot be "gone"`},
		{`"choices": [`, `"choices": [{"name": "t.deform", "value": "late", "default": "late"},`, ""},
		{`"choices": [`, `"choices": [{"name": "t.deform", "value": "early", "default": "late"},`, "t.deform = early no longer exists"},
		{`"choices": [`, `"choices": [{"name": "t.in2", "value": "binary", "default": "hashed"},`, "t.in2 = binary no longer exists"},
		{`"choices": [`, `"choices": [{"name": "distinct.table", "value": "linear", "default": "adaptive"},`, "table = linear no longer exists"},
	} {
		edit := strings.NewReplacer(c.old, c.new).Replace
		record, err := tuning.Parse("choices.json", []byte(edit(sample)))
		if err != nil {
			t.Fatal(err)
		}
		record.Queries[0].Fingerprint = tuning.FingerprintOf(cat, untuned)
		cat, queries := project(t, edit(schema), edit(sql))
		options, warnings := record.Options(cat, queries, false)
		var want map[string]plan.Forced
		if c.warning == "" || strings.Contains(c.warning, "no longer exists") {
			want = map[string]plan.Forced{"groups.table": {Value: "radix", Reason: `tuned on 1000 rows: 10.0 ms against 20.0 ms for "direct", faster in 8 of 8 runs`}}
		}
		if diff := cmp.Diff(want, options["Q"].Forced); diff != "" || len(warnings) != min(len(c.warning), 1) || !strings.Contains(strings.Join(warnings, ""), c.warning) {
			t.Errorf("%q to %q: warnings %q, want %q\n%s", c.old, c.new, warnings, c.warning, diff)
		}
	}
}

func TestARecordOfVersion1StillApplies(t *testing.T) {
	read := func(path string) string {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	record, err := tuning.Parse("version1.json", []byte(read("testdata/version1.json")))
	if err != nil {
		t.Fatal(err)
	}
	cat, queries := project(t, read("../../../generated/tpch/schema.sql"), read("../../../generated/tpch/queries.sql"))
	if options, warnings := record.Options(cat, queries, false); warnings != nil || len(options["Q9"].Forced) == 0 {
		t.Errorf("it forces %v, with warnings %q", options, warnings)
	}
}

func TestDamageIsAnError(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{`"version": 1`, `"version": 3, "novelty": 1`, "has version 3"},
		{`"version": 1,`, ``, "no valid version"},
		{`"ms": 20`, `"ms": "20"`, "choices.json:4: "},
		{`"ms": 10,`, `"ms": 10`, "choices.json:5: "},
		{`"default"`, `"defualt"`, `unknown field "defualt"`},
		{`"sql_hash": "1",`, ``, "lacks its name or a hash"},
		{`"queries": [`, `"queries": [{"name": "Q", "sql_hash": "1", "schema_hash": "2"},`, "appears twice"},
		{`"value": "radix", "default"`, `"default"`, "lacks its name, value or default"},
		{`{`, "\xff\xfe{\x00", "not UTF-8"},
	} {
		_, err := tuning.Parse("choices.json", []byte(strings.Replace(sample, c.old, c.new, 1)))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s to %s: got %v, want %s", c.old, c.new, err, c.want)
		}
	}
	for n := range len(sample) {
		if _, err := tuning.Parse("choices.json", []byte(sample[:n])); err == nil {
			t.Errorf("the first %d bytes pass for a record", n)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(sample))
	f.Add([]byte("\uFEFF" + sample))
	f.Fuzz(func(t *testing.T, text []byte) {
		record, err := tuning.Parse("choices.json", text)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "choices.json:") {
				t.Fatalf("the error does not name the file: %v", err)
			}
			return
		}
		text, err = record.Encode()
		if err == nil {
			_, err = tuning.Parse("choices.json", text)
		}
		if err != nil {
			t.Fatalf("a record does not survive being written: %v", err)
		}
	})
}
