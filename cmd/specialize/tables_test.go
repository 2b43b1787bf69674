package main

import (
	"encoding/csv"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const listedShapes = `
CREATE SCHEMA "odd schema";
CREATE TABLE "odd schema"."a,""b""" AS SELECT E'two\nlines' AS v FROM generate_series(1, 3);
CREATE TABLE empty (id int);
CREATE TABLE churned AS SELECT generate_series(1, 50) AS id; ANALYZE churned; DELETE FROM churned WHERE id > 20;
CREATE TABLE parted (id int) PARTITION BY RANGE (id);
CREATE TABLE low PARTITION OF parted FOR VALUES FROM (0) TO (5); CREATE TABLE high PARTITION OF parted DEFAULT;
INSERT INTO parted SELECT generate_series(1, 12);
CREATE TABLE heir () INHERITS (churned); INSERT INTO heir VALUES (1);
CREATE TABLE large AS SELECT md5(i::text) || md5((-i)::text) AS v FROM generate_series(1, 150000) i;
CREATE VIEW seen AS TABLE churned; CREATE MATERIALIZED VIEW kept AS TABLE low;
SELECT pg_stat_force_next_flush();
`

// listTables returns the lines of the tables command by database and name, with the fields from the kind on.
func listTables(t *testing.T, args ...string) map[string][]string {
	t.Helper()
	got := execute(t, "specialize", append([]string{"tables"}, args...)...)
	if got.failed || got.stderr != "" {
		t.Fatalf("%q: %+v", args, got)
	}
	lines := map[string][]string{}
	for _, fields := range must(csv.NewReader(strings.NewReader(got.stdout)).ReadAll())[1:] {
		lines[fields[0]+" "+fields[2]] = fields[3:]
	}
	return lines
}

func TestTablesAgreeWithTheServer(t *testing.T) {
	server := startServer(t, listedShapes)
	kinds := map[string]string{
		`a,"b"`: "table", "empty": "table", "churned": "table", "heir": "table", "large": "table",
		"parted": "partitioned table", "low": "partition", "high": "partition", "seen": "view", "kept": "materialized view",
	}
	counts := map[string]string{"seen": ""}
	for name, from := range map[string]string{`a,"b"`: `"odd schema"."a,""b"""`, "churned": "ONLY churned", "empty": "", "heir": "", "large": "", "parted": "", "low": "", "high": "", "kept": ""} {
		if from == "" {
			from = name
		}
		counts[name] = strings.TrimSpace(server.Run(t, "SELECT count(*) FROM "+from))
	}
	check := func(what, database string, lines map[string][]string, estimates string) {
		t.Helper()
		for name, kind := range kinds {
			line, want := lines[database+" "+name], counts[name]
			if name == "kept" && strings.Contains(what, "dump") {
				want = ""
			}
			if line == nil || line[0] != kind {
				t.Errorf("%s: %s is listed as %q, want a %s", what, name, line, kind)
			} else if estimated := strings.Contains(line[3], "rows"); estimated != strings.Contains(estimates, name) {
				t.Errorf("%s: %s is listed as %q, but the estimates should be %s", what, name, line, estimates)
			} else if !estimated && line[1] != want || estimated && math.Abs(must(strconv.ParseFloat(line[1], 64))/must(strconv.ParseFloat(want, 64))-1) > 0.1 {
				t.Errorf("%s: %s has %q rows, want %q", what, name, line[1], want)
			}
		}
	}
	for flags, estimates := range map[string]string{"-Fp": "", "-Fp -Z1": "", "--rows-per-insert=100": "", "-Fc -Z1": "large", "-Fd -Zlz4": "large", "-Ft": "large"} {
		check("a dump with "+flags, "postgres", listTables(t, dump(t, server, "pg_dump", append(strings.Fields(flags), "--create")...)), estimates)
	}
	check("a dump on a pipe", "postgres", listTables(t, "<"+dump(t, server, "pg_dump", "-Ft")), "large")

	size := strings.TrimSpace(server.Run(t, "SELECT pg_relation_size('large')"))
	server.Run(t, `CREATE DATABASE one; CREATE DATABASE "two words";`)
	for _, database := range []string{"one", "two words"} {
		must(server.Psql(database, "CREATE TABLE t AS SELECT 1 AS id"))
	}
	live := listTables(t, server.URL("postgres"))
	if len(live) != len(kinds) || !cmp.Equal(live["postgres large"], []string{"table", counts["large"], size, "rows"}) {
		t.Errorf("a live server: got %q", live)
	}
	all, packed := dump(t, server, "pg_dumpall"), must(server.BaseBackup("base", "-Ft", "-Zlz4"))
	for what, source := range map[string]string{"pg_dumpall": all, "a backup": packed, "a data directory": stopped(t, server)} {
		lines := listTables(t, source)
		check(what, "postgres", lines, map[bool]string{false: "large"}[source == all])
		if len(lines) != len(kinds)+2 || lines["one t"][1] != "1" || lines["two words t"][1] != "1" || source == server.DataDir && lines["postgres large"][2] != size {
			t.Errorf("%s: got %q", what, lines)
		}
		if chosen := listTables(t, source, "--db=one"); len(chosen) != 1 || chosen["one t"] == nil {
			t.Errorf("%s with --db: got %q", what, chosen)
		}
	}

	script := filepath.Join(t.TempDir(), "script.sql")
	must(0, os.WriteFile(script, []byte("TABLE t;\n\\l\n\\c 'two words'\n\\dt\n\\c three\n\\l\n"), 0o600))
	for _, source := range []string{all, server.DataDir} {
		got := execute(t, "sh", "-c", `specialize shell "$0" < "$1"`, source, script)
		if !got.failed || strings.Count(got.stdout, "database\none\npostgres\ntwo words\n") != 1 || !strings.Contains(got.stdout, "two words,public,t,table,1,") ||
			!strings.Contains(got.stderr, `stdin:1: the source has several databases`) || !strings.Contains(got.stderr, `stdin:5: `) {
			t.Errorf("a shell on several databases: got %+v", got)
		}
	}
}
