package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pgspecialize/specialize/internal/pgtest"
	"github.com/pgspecialize/specialize/internal/sqltext"
)

// typedColumns has values of each type, and the type that DuckDB must find. In the server, print gives
// a text that DuckDB understands, and parse turns that into a value; both default to a cast.
var typedColumns = []struct {
	sql, duck    string
	values       []string
	print, parse string
}{
	{sql: "bool", duck: "BOOLEAN", values: []string{"t", "f"}},
	{sql: "int2", duck: "SMALLINT", values: []string{"-32768", "32767"}},
	{sql: "int4", duck: "INTEGER", values: []string{"-2147483648", "2147483647"}},
	{sql: "int8", duck: "BIGINT", values: []string{"-9223372036854775808", "9223372036854775807"}},
	{sql: "oid", duck: "UINTEGER", values: []string{"0", "4294967295"}},
	{sql: "float4", duck: "FLOAT", values: []string{"0.1", "NaN", "-Infinity", "1e-45"}},
	{sql: "float8", duck: "DOUBLE", values: []string{"0.30000000000000004", "NaN", "Infinity", "-0"}},
	{sql: "numeric(18,2)", duck: "DECIMAL(18,2)", values: []string{"-9999999999999999.99", "0", "1.5"}},
	{sql: "numeric(38,10)", duck: "DECIMAL(38,10)", values: []string{"-9999999999999999999999999999.9999999999", "-1e-10", "7"}},
	{sql: "numeric(3,-2)", duck: "DECIMAL(5,0)", values: []string{"99900", "-100"}},
	{sql: "numeric(2,5)", duck: "DECIMAL(5,5)", values: []string{"0.00099", "0"}},
	{sql: "numeric(39,1)", duck: "VARCHAR", values: []string{"1e37", "NaN"}},
	{sql: "numeric", duck: "VARCHAR", values: []string{"1.500", "NaN", "-Infinity", "-1e60"}},
	{sql: "money", duck: "DECIMAL(19,2)", values: []string{"-92233720368547758.08", "1234.5"}, print: "%s::numeric"},
	{sql: "text", duck: "VARCHAR", values: []string{"", `\N`, "a\tb\r\n\\\v\b\f\"c\", é😀", "'); DROP TABLE typed; --\n\\! false\n\\.\n:USER \\'", "\x1b[2J\u202e\u0085f\x7f", `\v`}},
	{sql: "char(4)", duck: "VARCHAR", values: []string{"é", ""}},
	{sql: "varchar(3)", duck: "VARCHAR", values: []string{"ééé"}},
	{sql: "bytea", duck: "BLOB", values: []string{`\x00ff5c27`, ""}, print: "encode(%s, 'hex')", parse: "unhex(%s)"},
	{sql: "date", duck: "DATE", values: []string{"1969-12-31", "0044-03-15 BC", "5874897-12-31", "infinity", "-infinity"}, print: withEra},
	{sql: "time", duck: "TIME", values: []string{"00:00", "23:59:59.999999"}},
	{sql: "timetz", duck: "VARCHAR", values: []string{"24:00+05:30"}},
	{sql: "timestamp", duck: "TIMESTAMP", values: []string{"1969-12-31 23:59:59.999999", "0044-03-15 12:00 BC", "294246-12-31", "infinity", "-infinity"},
		print: `regexp_replace(%s::text, '( .*) BC', ' (BC)\1')`},
	{sql: "timestamptz", duck: "TIMESTAMP WITH TIME ZONE", values: []string{"2024-03-31 02:30:00.000001+05:45", "1800-01-01", "infinity"}},
	{sql: "interval", duck: "VARCHAR", values: []string{"-1 year 2 days -00:00:00.000001", "infinity"}},
	{sql: "uuid", duck: "UUID", values: []string{"f0000000-0000-4000-8000-000000000001"}},
	{sql: "json", duck: "JSON", values: []string{"{\"a\":\n 1.0}"}},
	{sql: "jsonb", duck: "JSON", values: []string{`{"b": [null, "\\"]}`, "null"}},
	{sql: "mood", duck: "VARCHAR", values: []string{"it's ok"}},
	{sql: "price", duck: "DECIMAL(6,2)", values: []string{"-0.01"}},
	{sql: "pair", duck: "VARCHAR", values: []string{`(1,"a b")`}},
	{sql: "inet", duck: "VARCHAR", values: []string{"::1/64"}},
	{sql: "int4range", duck: "VARCHAR", values: []string{"[1,3]"}},
	{sql: "varbit", duck: "VARCHAR", values: []string{"0101"}},
	{sql: "int4[]", duck: "INTEGER[]", values: []string{"{1,NULL,3}", "{}", "{NULL}"}, print: asJSON, parse: fromJSON},
	{sql: "bool[]", duck: "BOOLEAN[]", values: []string{"{t,NULL,f}"}, print: asJSON, parse: fromJSON},
	{sql: "numeric(20,2)[]", duck: "DECIMAL(20,2)[]", values: []string{"{-1.5,NULL}"}, print: asJSON, parse: fromJSON},
	{sql: "timestamptz[]", duck: "TIMESTAMP WITH TIME ZONE[]", values: []string{"{2024-01-01}"}, print: asJSON, parse: fromJSON},
	{sql: "text[]", duck: "VARCHAR[]", values: []string{`{"",NULL,"NULL","a,\"b\\"}`}, print: asJSON, parse: fromJSON},
	{sql: "mood[]", duck: "VARCHAR[]", values: []string{`{"it's ok"}`}, print: asJSON, parse: fromJSON},
	{sql: "box[]", duck: "VARCHAR[]", values: []string{`{(1,1),(0,0);(2,2),(1,1)}`}, print: asJSON, parse: fromJSON},
}

const (
	withEra  = "replace(%s::text, ' BC', ' (BC)')"
	asJSON   = "to_json(%s)"
	fromJSON = "%s::JSON"
)

// startTyped starts a server whose table typed has those columns, and NULLs after their values.
func startTyped(t *testing.T) *pgtest.Server {
	declarations := []string{"id int GENERATED ALWAYS AS IDENTITY", "U&\"odd \"\"\\000A\\005C:x\" int"}
	var rows [7][]string
	for i, c := range typedColumns {
		declarations = append(declarations, fmt.Sprintf("c%d %s", i, c.sql))
		for row := range rows {
			value := "NULL"
			if row < len(c.values) {
				value = sqltext.Literal(c.values[row])
			}
			rows[row] = append(rows[row], value)
		}
	}
	script := `CREATE TYPE mood AS ENUM ('it''s ok'); CREATE DOMAIN price AS numeric(6,2); CREATE TYPE pair AS (n int, s text);
		ALTER DATABASE postgres SET timezone = 'UTC'; CREATE TABLE typed (` + strings.Join(declarations, ", ") + ");"
	for _, row := range rows {
		script += "INSERT INTO typed VALUES (DEFAULT, 1, " + strings.Join(row, ", ") + ");"
	}
	return startServer(t, script)
}

// duckDB returns what DuckDB prints for some SQL, with | between values.
func duckDB(t *testing.T, sql string) string {
	t.Helper()
	program, err := exec.LookPath(cmp.Or(os.Getenv("SPECIALIZE_TEST_DUCKDB"), "duckdb"))
	if err != nil {
		pgtest.Missing(t, "DuckDB is not on the PATH, nor named by SPECIALIZE_TEST_DUCKDB")
	}
	result := execute(t, program, "-init", os.DevNull, "-list", "-noheader", "-c", sql)
	if result.failed {
		t.Fatal(result.stderr)
	}
	return result.stdout
}

// typedChecker returns a test of whether a Parquet file has the types and values that the server's table has now.
func typedChecker(t *testing.T, server *pgtest.Server) func(path string) {
	printed, differences := []string{"id"}, []string{"SELECT 'rows' WHERE (SELECT count(*) FROM got) <> (SELECT count(*) FROM want)"}
	for i, c := range typedColumns {
		name := fmt.Sprint("c", i)
		printed = append(printed, fmt.Sprintf(cmp.Or(c.print, "%s"), name)+" AS "+name)
		want := fmt.Sprintf(cmp.Or(c.parse, "%s"), "want."+name) + "::" + c.duck
		differences = append(differences, fmt.Sprintf(`SELECT concat_ws(' ', '%s', typeof(got.%s), got.%[2]s, 'is not', %s) FROM want LEFT JOIN got ON got.id = want.id::int
			WHERE got.%[2]s IS DISTINCT FROM %[3]s OR typeof(got.%[2]s) <> '%[4]s'`, c.sql, name, want, c.duck))
	}
	expected := filepath.Join(t.TempDir(), "expected.csv")
	server.Run(t, fmt.Sprintf(`\copy (SELECT %s FROM typed) TO '%s' CSV HEADER`, strings.Join(printed, ", "), expected))
	return func(path string) {
		t.Helper()
		wrong := duckDB(t, fmt.Sprintf(`CREATE TABLE got AS FROM '%s';
			CREATE TABLE want AS FROM read_csv('%s', header = true, all_varchar = true, allow_quoted_nulls = false, delim = ',', quote = '"', escape = '"'); %s`,
			path, expected, strings.Join(differences, " UNION ALL ")))
		if wrong != "" {
			t.Errorf("%s:\n%s", path, wrong)
		}
	}
}

func succeed(t *testing.T, args ...string) outcome {
	t.Helper()
	result := execute(t, "specialize", args...)
	if result.failed {
		t.Fatalf("%q: %s", args, result.stderr)
	}
	return result
}

func TestEveryTypeIsHandedOn(t *testing.T) {
	server, dir := startTyped(t), t.TempDir()
	check, archive := typedChecker(t, server), dump(t, server, "pg_dump", "-Fc")

	file := filepath.Join(dir, "typed.parquet")
	if result := succeed(t, "query", archive, "TABLE typed", "-o", file, "--timezone=Asia/Kathmandu"); strings.Count(result.stderr, "infinity is written as") != 3 {
		t.Errorf("want a warning for each column with an infinity, got %q", result.stderr)
	}
	check(file)

	statements := succeed(t, "query", archive, "TABLE typed", "--into", `public."Back; again"`).stdout
	if strings.Count(statements, "\n") != 8 || strings.ContainsAny(statements, "\r\x1b\u202e") {
		t.Errorf("want a line for each row, and no control characters: %q", statements)
	}
	server.Run(t, `CREATE TABLE "Back; again" (LIKE typed INCLUDING ALL)`)
	for _, settings := range []string{
		"SET standard_conforming_strings = on",
		"SET standard_conforming_strings = off; SET client_encoding = 'SJIS'; SET datestyle = 'SQL, DMY'; SET intervalstyle = sql_standard; SET timezone = 'Asia/Tokyo'",
	} {
		server.Run(t, `TRUNCATE "Back; again"; `+settings+";\n"+statements)
		if got, want := server.Run(t, `COPY "Back; again" TO STDOUT`), server.Run(t, "COPY typed TO STDOUT"); got != want {
			t.Errorf("after %s: got\n%s\nwant\n%s", settings, got, want)
		}
	}

	csv := server.Run(t, "COPY typed TO STDOUT CSV HEADER")
	for _, source := range []string{archive, "<" + dump(t, server, "pg_dump"), dump(t, server, "pg_dump", "--inserts"), stopped(t, server)} {
		folder := t.TempDir()
		succeed(t, "export", source, "-o", folder)
		check(filepath.Join(folder, "public.typed.parquet"))
		succeed(t, "export", source, "-o", folder, "--format=csv", "typed")
		if got := string(must(os.ReadFile(filepath.Join(folder, "public.typed.csv")))); got != csv {
			t.Errorf("%s: got\n%s\nwant\n%s", source, got, csv)
		}
	}
}
