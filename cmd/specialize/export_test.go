package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const exportedTables = `
CREATE TABLE big AS SELECT g AS id, md5(g::text) AS name, nullif(g % 7, 0) AS few, 'kind ' || nullif(g % 5, 0) AS kind, chr(65 + g % 3) AS flag,
	(g % 900 / 4.0)::numeric(8,2) AS total, ARRAY['a', 'b' || nullif(g % 3, 0)] AS tags FROM generate_series(1, 150000) g;
CREATE TABLE empty (id int, tags text[]);
CREATE TABLE "../odd" AS SELECT 1 AS id;
CREATE TABLE parts (id int) PARTITION BY LIST (id);
CREATE TABLE part1 PARTITION OF parts FOR VALUES IN (1); CREATE TABLE part2 PARTITION OF parts DEFAULT;
INSERT INTO parts VALUES (1), (2), (3);
CREATE SCHEMA unfit;
CREATE TABLE unfit.nan AS SELECT 'NaN'::numeric(5,2) AS v;
CREATE TABLE unfit.midnight AS SELECT time '24:00' AS v;
CREATE TABLE unfit.late AS SELECT timestamp '294276-01-01' AS v;
CREATE TABLE unfit.square AS SELECT '{{1},{2}}'::int[] AS v;
CREATE TABLE unfit.shifted AS SELECT '[0:0]={1}'::int[] AS v;
`

func filesIn(folder string) string {
	var names []string
	for _, entry := range must(os.ReadDir(folder)) {
		names = append(names, entry.Name())
	}
	return strings.Join(names, " ")
}

func TestExport(t *testing.T) {
	server := startServer(t, exportedTables)
	plain := dump(t, server, "pg_dump")
	const fitting = "public.%2E%2E%2Fodd.parquet public.big.parquet public.empty.parquet public.part1.parquet public.part2.parquet"
	expect := func(what, got, want string) {
		t.Helper()
		if got != want {
			t.Errorf("%s: got %q, want %q", what, got, want)
		}
	}

	folder := filepath.Join(t.TempDir(), "new")
	result := execute(t, "specialize", "export", plain, "-o", folder, "--workers=3", "--memory=8MB")
	for _, cause := range []string{"cannot hold NaN", "cannot hold 24:00:00", "cannot hold 294276", "[1:2][1:1]", "[0:0]", `--as-text "nan.v"`, "wrote 5 of 10 tables"} {
		result.wantRefusal(t, "values that do not fit", cause)
	}
	expect("files", filesIn(folder), fitting)
	const digest = `SELECT md5(string_agg(concat_ws(',', id, name, few, kind, flag, total, tags[1], tags[2]), ';' ORDER BY id)), count(*) FILTER (WHERE kind = 'kind 2') FROM `
	big := "'" + filepath.Join(folder, "public.big.parquet") + "'"
	expect("many row groups", duckDB(t, digest+big), server.Run(t, digest+"big"))
	for _, filter := range []string{"id BETWEEN 70000 AND 70010", "kind = 'kind 4'", "kind IS NULL", "total > 224.5", "name < '001'", "few = 6", "flag = 'C'"} {
		expect(filter, duckDB(t, "SELECT count(*) FROM "+big+" WHERE "+filter), server.Run(t, "SELECT count(*) FROM big WHERE "+filter))
	}
	expect("no rows", duckDB(t, "SELECT count(tags) FROM '"+filepath.Join(folder, "public.empty.parquet")+"'"), "0\n")

	folder = t.TempDir()
	succeed(t, "export", plain, "-o", folder, "--as-text=v", "square", "parts")
	expect("chosen files", filesIn(folder), "public.parts.parquet unfit.square.parquet")
	expect("chosen rows", duckDB(t, "SET file_search_path = '"+folder+"'; SELECT sum(id) FROM 'public.parts.parquet'; FROM 'unfit.square.parquet'"), "6\n{{1},{2}}\n")

	folder = t.TempDir()
	text := must(os.ReadFile(plain))
	if err := os.WriteFile(plain, text[:len(text)/2], 0o600); err != nil {
		t.Fatal(err)
	}
	execute(t, "specialize", "export", "<"+plain, "-o", folder, "--format=csv").wantRefusal(t, "half a dump", "public.big is not written")
	expect("files of half a dump", filesIn(folder), "public.%2E%2E%2Fodd.csv")

	folder = t.TempDir()
	succeed(t, "export", server.URL("postgres"), "-o", folder, "parts")
	expect("a live server", duckDB(t, "SELECT sum(id) FROM '"+filepath.Join(folder, "public.parts.parquet")+"'"), "6\n")

	data := stopped(t, server)
	execute(t, "specialize", "export", data, "-o", filepath.Join(data, "base", "out")).wantRefusal(t, "into the source", "only to be read")
}
