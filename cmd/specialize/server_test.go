package main

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pgspecialize/specialize/internal/pgtest"
)

// outcome is what one run of a program printed.
type outcome struct {
	stdout, stderr string
	failed         bool
}

// execute runs a program. A file named "<" and a path is its standard input.
func execute(t *testing.T, program string, args ...string) outcome {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd := exec.Command(program, args...)
	for i, arg := range args {
		if path, ok := strings.CutPrefix(arg, "<"); ok {
			cmd.Stdin, cmd.Args[i+1] = strings.NewReader(string(must(os.ReadFile(path)))), "-"
		}
	}
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	return outcome{stdout.String(), stderr.String(), err != nil}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// want checks for rows, and for one warning or none.
func (o outcome) want(t *testing.T, what, rows, warning string) {
	t.Helper()
	if o.failed || o.stdout != rows || !strings.Contains(o.stderr, warning) || strings.Count(o.stderr, "\n") != min(len(warning), 1) {
		t.Errorf("%s: got %+v, want %q and the warning %q", what, o, rows, warning)
	}
}

func (o outcome) wantRefusal(t *testing.T, what, cause string) {
	t.Helper()
	if !o.failed || o.stdout != "" || !strings.Contains(o.stderr, cause) {
		t.Errorf("%s: got %+v, want the error %q", what, o, cause)
	}
}

// buildProgram builds queries, given as pairs of a name and SQL, into one program for any source.
func buildProgram(t *testing.T, schema string, queries map[string]string) (run func(name string, args ...string) outcome) {
	dir, text := t.TempDir(), ""
	for name, sql := range queries {
		text += "-- name: " + name + "\n" + sql + ";\n"
	}
	config := "version: 1\nschema: [schema.sql]\nqueries: [queries.sql]\npackage: p\nout: .\n"
	for name, content := range map[string]string{"schema.sql": schema, "queries.sql": text, "specialize.yaml": config} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	program := filepath.Join(dir, "program")
	if built := execute(t, "specialize", "build", "--config", filepath.Join(dir, "specialize.yaml"), "-o", program); built.failed {
		t.Fatal(built.stderr)
	}
	return func(name string, args ...string) outcome {
		return execute(t, program, append([]string{name, "--format=copy"}, args...)...)
	}
}

func query(t *testing.T, source, sql string, flags ...string) outcome {
	return execute(t, "specialize", append([]string{"query", "--format=copy", source, sql}, flags...)...)
}

// dump runs pg_dump or pg_dumpall on the postgres database, and returns the file.
func dump(t *testing.T, server *pgtest.Server, program string, flags ...string) string {
	path := filepath.Join(t.TempDir(), "dump")
	if made := execute(t, server.Program(program), append(flags, "-f", path, "-d", server.URL("postgres"))...); made.failed {
		t.Fatal(made.stderr)
	}
	return path
}

func startServer(t *testing.T, script string) *pgtest.Server {
	t.Setenv("SPECIALIZE_CACHE", t.TempDir())
	server := pgtest.Start(t)
	server.Run(t, script)
	return server
}

func stopped(t *testing.T, server *pgtest.Server) string {
	if err := server.Stop(); err != nil {
		t.Fatal(err)
	}
	return server.DataDir
}

const securedShapes = `
CREATE TABLE t (id int); CREATE TABLE forced (id int);
CREATE VIEW owners AS SELECT * FROM t; CREATE VIEW strangers AS SELECT * FROM t;
CREATE VIEW supers AS SELECT * FROM forced; CREATE VIEW bypassers AS SELECT * FROM forced;
CREATE VIEW members AS SELECT * FROM t; CREATE VIEW aloofs AS SELECT * FROM t;
CREATE VIEW invokers WITH (security_invoker) AS SELECT * FROM t; CREATE VIEW compelled AS SELECT * FROM forced;
CREATE VIEW nested AS SELECT * FROM strangers;`

const securedRoles = `
CREATE ROLE owner; CREATE ROLE stranger; CREATE ROLE bypasser BYPASSRLS;
CREATE ROLE member IN ROLE owner; CREATE ROLE aloof NOINHERIT IN ROLE owner;
GRANT SELECT ON ALL TABLES IN SCHEMA public TO PUBLIC;
ALTER TABLE t OWNER TO owner, ENABLE ROW LEVEL SECURITY;
ALTER TABLE forced OWNER TO owner, ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY few ON t USING (id <= 3); CREATE POLICY few ON forced USING (id <= 3);
ALTER VIEW owners OWNER TO owner; ALTER VIEW strangers OWNER TO stranger; ALTER VIEW bypassers OWNER TO bypasser;
ALTER VIEW members OWNER TO member; ALTER VIEW aloofs OWNER TO aloof; ALTER VIEW invokers OWNER TO stranger;
ALTER VIEW compelled OWNER TO owner;`

func TestViewsOverRowSecurity(t *testing.T) {
	// The padding makes dumps too large to be read whole for their schema.
	server := startServer(t, securedShapes+securedRoles+`
		INSERT INTO t SELECT generate_series(1, 10); INSERT INTO forced TABLE t;
		CREATE TABLE padding AS SELECT md5(i::text) FROM generate_series(1, 70000) i`)
	queries, answers := map[string]string{"first": "SELECT 1 FROM strangers LIMIT 1"}, map[string]string{}
	for name := range strings.FieldsSeq("t owners strangers supers bypassers members aloofs invokers compelled nested") {
		queries[name] = "SELECT count(*) FROM " + name
		answers[name] = server.Run(t, queries[name])
	}
	run := buildProgram(t, securedShapes, queries)
	// A dump of one database does not have the roles that exempt these.
	needRoles := map[string]bool{"supers": true, "bypassers": true, "members": true}
	check := func(kind string, hasRoles bool, source ...string) {
		for name, answer := range answers {
			if got := run(name, source...); answer == "10\n" && (hasRoles || !needRoles[name]) {
				got.want(t, kind+" "+name, answer, "")
			} else {
				got.wantRefusal(t, kind+" "+name, "row security")
			}
		}
	}
	plain := dump(t, server, "pg_dump")
	check("live", true, server.URL("postgres"))
	check("plain", false, plain)
	check("stream", false, "<"+plain)
	check("gzip", false, dump(t, server, "pg_dump", "-Z1"))
	check("custom", false, dump(t, server, "pg_dump", "-Fc"))
	check("cluster", true, dump(t, server, "pg_dumpall"), "--db=postgres")
	run("owners", dump(t, server, "pg_dump", "--no-owner")).wantRefusal(t, "no owners", "rights are not recorded")
	if got := run("first", "<"+plain); !got.failed || !strings.Contains(got.stderr, "row security") {
		t.Errorf("a scan that stops early: %+v", got)
	}
	query(t, server.URL("postgres"), queries["nested"]).want(t, "left to the server", answers["nested"], "")
	query(t, plain, queries["strangers"]).wantRefusal(t, "query", "view public.strangers reads table public.t")
	check("data directory", true, stopped(t, server))

	script := filepath.Join(t.TempDir(), "schema.sql")
	if err := os.WriteFile(script, []byte(securedShapes+securedRoles), 0o600); err != nil {
		t.Fatal(err)
	}
	for name, answer := range answers {
		// The script does not say who runs it.
		if got := execute(t, "specialize", "explain", script, queries[name]); got.failed != (answer != "10\n" || name == "supers") {
			t.Errorf("schema file, %s: %+v", name, got)
		}
	}
}

const extensionShapes = `
CREATE TABLE metrics (at int, value int); CREATE TABLE twin (at int, value int);
CREATE TABLE events (at int, kind text); CREATE TABLE sharded (id int);`

func TestRowsThatAreElsewhere(t *testing.T) {
	server := startServer(t, extensionShapes+`
		CREATE SCHEMA _timescaledb_catalog; CREATE SCHEMA _timescaledb_internal; SET search_path = _timescaledb_internal, public;
		CREATE TABLE _timescaledb_catalog.chunk (id int, hypertable_id int, schema_name name, table_name name, compressed_chunk_id int);
		INSERT INTO _timescaledb_catalog.chunk VALUES (2, 2, '_timescaledb_internal', '_hyper_2_2_chunk', 3);
		CREATE TABLE _hyper_1_1_chunk () INHERITS (events); INSERT INTO _hyper_1_1_chunk VALUES (1);
		CREATE TABLE _hyper_2_2_chunk () INHERITS (metrics);
		CREATE TABLE compress_hyper_3_3_chunk (_ts_meta_count int, value bytea, at bytea); INSERT INTO compress_hyper_3_3_chunk VALUES (1000);
		CREATE TABLE _hyper_4_4_chunk () INHERITS (twin); INSERT INTO _hyper_4_4_chunk VALUES (1);
		CREATE FUNCTION insert_blocker() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN END';
		CREATE TRIGGER ts_insert_blocker BEFORE INSERT ON events FOR EACH ROW EXECUTE FUNCTION insert_blocker();
		SET allow_system_table_mods = on;
		CREATE TABLE pg_catalog.pg_dist_partition (logicalrelid regclass, partmethod "char");
		INSERT INTO pg_dist_partition VALUES ('sharded', 'h')`)
	queries := map[string]string{}
	for name := range strings.FieldsSeq("metrics twin events sharded") {
		queries[name] = "SELECT count(*) FROM " + name
	}
	run := buildProgram(t, extensionShapes, queries)
	check := func(source string) {
		run("metrics", source).wantRefusal(t, source, "table public.metrics: TimescaleDB has compressed")
		run("twin", source).want(t, source, "1\n", "")
		run("events", source).want(t, source, "1\n", "")
	}
	check(server.URL("postgres"))
	check(dump(t, server, "pg_dump"))
	check(dump(t, server, "pg_dump", "-Fc"))
	run("events", dump(t, server, "pg_dump", "-t", "events")).wantRefusal(t, "one table", "chunks, which the dump left out")

	// Where the extension is at work, whatever the server returns for the parent is the answer.
	server.Run(t, "ALTER DATABASE postgres SET timescaledb.restoring = off; INSERT INTO _timescaledb_internal._hyper_2_2_chunk VALUES (1)")
	run("metrics", server.URL("postgres")).want(t, "through the parent", server.Run(t, queries["metrics"]), "")

	check(stopped(t, server))
	run("sharded", server.DataDir).wantRefusal(t, "Citus", "table public.sharded: Citus")
}

const settingShapes = `CREATE TABLE t (id int, name text, at timestamptz);`

func TestAssumedSettings(t *testing.T) {
	server := startServer(t, settingShapes+`
		INSERT INTO t VALUES (1, 'Émile', '2024-01-01 20:00+00'), (2, 'Zoe', NULL), (3, 'adam', NULL);
		CREATE SCHEMA app; CREATE TABLE app.t (); CREATE TABLE app.only_here (); CREATE SCHEMA old; CREATE TABLE old.only_here (id int);
		ALTER DATABASE postgres SET timezone = 'Asia/Tokyo'; ALTER DATABASE postgres SET search_path = app, public`)
	queries := map[string]string{
		"day": "SELECT at::date FROM t WHERE id = 1", "ilike": "SELECT count(*) FROM t WHERE name ILIKE 'é%'",
		"order": "SELECT id FROM t ORDER BY name", "least": "SELECT min(name) FROM t", "lower": "SELECT lower(name) FROM t WHERE id = 1",
		"class": `SELECT count(*) FROM t WHERE name ~ '^\w'`,
		"neither": `SELECT extract(epoch FROM max(at) + interval '1 hour'), max(at AT TIME ZONE 'Europe/Paris'), count(DISTINCT name),
			min(name COLLATE "C"), count(*) FILTER (WHERE name ILIKE 'z%' AND upper(name) = 'ZOE' OR name ~ 'mi' OR name = 'é')
			FROM t WHERE at IS NULL OR at > '2020-01-01 00:00+00'`,
	}
	run := buildProgram(t, settingShapes, queries)
	answer := func(name, zone string) string {
		return server.Run(t, "SET search_path = public; SET timezone = '"+zone+"'; COPY ("+queries[name]+") TO STDOUT")
	}
	utc, tokyo, neither := answer("day", "UTC"), answer("day", "Asia/Tokyo"), answer("neither", "Asia/Tokyo")

	plain := dump(t, server, "pg_dump")
	for name := range strings.FieldsSeq("ilike order least lower class") {
		run(name, plain).want(t, name, answer(name, "UTC"), "collation, which the source does not record")
		run(name, plain, "--collation=C").want(t, name, answer(name, "UTC"), "")
		run(name, server.URL("postgres")).want(t, name, answer(name, "UTC"), "")
	}
	run("order", server.URL("postgres"), "--collation=en_US").want(t, "overruled", answer("order", "UTC"), `the source's "C" was used`)
	run("neither", plain).want(t, "plain", neither, "")
	run("day", plain).want(t, "plain", utc, "time zone, which the source does not record")
	run("day", plain, "--timezone=source").wantRefusal(t, "plain", "does not record a time zone")
	query(t, plain, "SELECT count(*) FROM t").want(t, "plain", "3\n", "does not record its search_path, which may find app.t")

	check := func(source string, flags ...string) {
		args := append([]string{source}, flags...)
		run("neither", args...).want(t, source, neither, "")
		run("day", args...).want(t, source, utc, `the source's is "Asia/Tokyo"`)
		run("day", append(args, "--timezone=source")...).want(t, source, tokyo, "")
		run("day", append(args, "--timezone=UTC")...).want(t, source, utc, "")
		query(t, source, "SELECT count(*) FROM t", flags...).want(t, source, "3\n", "the source's search_path finds app.t")
		query(t, source, "SELECT count(*) FROM public.t", flags...).want(t, source, "3\n", "")
		query(t, source, "SELECT id FROM only_here", flags...).wantRefusal(t, source, `column "id" does not exist`)
	}
	check(server.URL("postgres"))
	check(dump(t, server, "pg_dump", "-Fc"))
	check(dump(t, server, "pg_dump", "--create"))
	check(dump(t, server, "pg_dumpall", "--clean"), "--db=postgres")
	check(stopped(t, server))

	if err := cmp.Or(server.Configure("timezone Asia/Tokyo # the last one wins"), server.Start()); err != nil {
		t.Fatal(err)
	}
	server.Run(t, "ALTER DATABASE postgres RESET timezone")
	check(stopped(t, server))
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	server.Run(t, "ALTER SYSTEM SET timezone = 'Etc/UTC'")
	run("day", stopped(t, server)).want(t, "ALTER SYSTEM", utc, "")
}
