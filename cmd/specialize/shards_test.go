package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pgspecialize/specialize/internal/pgtest"
)

// tenantShapes has tables that are laid out and partitioned as each tenant's arguments say.
const tenantShapes = `
CREATE TYPE status AS ENUM ('new', 'paid');
CREATE TABLE plans (id int PRIMARY KEY, title text, specialize_shard int DEFAULT 7) PARTITION BY RANGE (id);
CREATE TABLE plans_all PARTITION OF plans DEFAULT;
CREATE TABLE users (%s, twice int GENERATED ALWAYS AS (id * 2) STORED);
CREATE TABLE orders (id int NOT NULL, user_id int, s status, total numeric(8, 2), tags text[]) %s;
CREATE VIEW spent AS SELECT user_id, sum(total) FROM orders GROUP BY 1;
`

var tenantLayouts = [][]any{
	{"id int PRIMARY KEY, name text NOT NULL, plan int", `PARTITION BY RANGE (id);
		CREATE TABLE low PARTITION OF orders FOR VALUES FROM (0) TO (10); CREATE TABLE high PARTITION OF orders DEFAULT`},
	{"plan int, name text, id int PRIMARY KEY, extra date", ""},
	{"id int PRIMARY KEY, name text NOT NULL, plan int", `PARTITION BY RANGE (id);
		CREATE TABLE high PARTITION OF orders FOR VALUES FROM (0) TO (20); CREATE TABLE low PARTITION OF orders DEFAULT`},
	{"gone int8, id int PRIMARY KEY, name text NOT NULL, plan int", `PARTITION BY HASH (id); ALTER TABLE users DROP gone;
		CREATE TABLE even PARTITION OF orders FOR VALUES WITH (MODULUS 2, REMAINDER 0);
		CREATE TABLE odd PARTITION OF orders FOR VALUES WITH (MODULUS 2, REMAINDER 1)`},
}

// tenantRows gives every tenant the same keys. Its arguments are the tenant's number, and a column and a value to add.
const tenantRows = `
INSERT INTO users (id, name, plan%[2]s) SELECT i, 'é' || %[1]d || i, 1 + i %% 2%[3]s FROM generate_series(1, 3) i;
INSERT INTO orders (id, user_id, s, total, tags%[2]s) SELECT i, nullif(i %% 4, 0), (enum_range(NULL::status))[1 + i %% 2], i * %[1]d / 4.0, ARRAY['é', E'\t']%[3]s
	FROM generate_series(1, 30) i;
`

const planRows = "INSERT INTO plans VALUES (1, 'free'), (2, 'paid');"

// unionShapes are for a server that holds all the tenants' rows.
const unionShapes = `CREATE TYPE status AS ENUM ('new', 'paid'); CREATE TABLE plans (id int PRIMARY KEY, title text, specialize_shard int DEFAULT 7);
CREATE VIEW plans_all AS TABLE plans;
CREATE TABLE users (id int, name text, plan int, twice int GENERATED ALWAYS AS (id * 2) STORED, specialize_shard text);
CREATE TABLE orders (id int, user_id int, s status, total numeric(8, 2), tags text[], specialize_shard text);
CREATE VIEW spent AS SELECT user_id, sum(total) FROM orders GROUP BY 1;`

var tenantQueries = map[string]string{
	"billing": "SELECT specialize_shard, s, count(*), sum(total) FROM orders GROUP BY 1, 2 ORDER BY 1, 2",
	"pruned":  "SELECT id, total, tags FROM orders WHERE id IN (5, 15, 25) ORDER BY 1, 2",
	"joined": `SELECT u.specialize_shard, u.id, name, twice, title, sum(total), max(tags), (SELECT count(*) FROM orders), (SELECT count(*) FROM plans_all)
		FROM users u JOIN orders o ON (o.specialize_shard, user_id) = (u.specialize_shard, u.id) JOIN plans p ON p.id = plan
		GROUP BY 1, 2, 3, 4, 5 ORDER BY 1, 2`,
	"nested": `SELECT u.specialize_shard, u.id, o.specialize_shard, (SELECT sum(specialize_shard) FROM plans), rank() OVER (PARTITION BY u.specialize_shard ORDER BY name),
		(SELECT max(total) FROM orders i WHERE i.specialize_shard < u.specialize_shard AND i.specialize_shard NOT LIKE '%.sql')
		FROM users u LEFT JOIN orders o ON o.id = u.id * 14 AND o.specialize_shard = u.specialize_shard ORDER BY 1, 2`,
	"repeated": "SELECT u.id, count(*), min(sum) FROM users u JOIN orders o ON o.id = u.id JOIN spent ON spent.user_id = u.id GROUP BY 1 ORDER BY 1",
}

// tenants is a server with a database for each tenant, whose own database postgres is for their union.
type tenants struct {
	*pgtest.Server
	t *testing.T
}

func (s tenants) add(database string, number int, options, changes string) {
	s.Run(s.t, "CREATE DATABASE "+database+" TEMPLATE template0 "+options)
	must(s.Psql(database, fmt.Sprintf(tenantShapes, tenantLayouts[number%4]...)+planRows+fmt.Sprintf(tenantRows, number, "", "")+changes))
}

func (s tenants) dump(database, name string, flags ...string) string {
	must(0, s.Exec(s.Program("pg_dump"), append(flags, "-f", s.Path(name), s.URL(database))...))
	return s.Path(name)
}

// answers returns those of a server that holds the rows of tenants 0, 1 and so on, under these names.
func (s tenants) answers(names []string) map[string]string {
	script := "BEGIN;" + unionShapes + planRows
	for number, name := range names {
		script += fmt.Sprintf(tenantRows, number, ", specialize_shard", ", '"+name+"'")
	}
	answers := map[string]string{}
	for name, sql := range tenantQueries {
		answers[name] = s.Run(s.t, script+"COPY ("+sql+") TO STDOUT; ROLLBACK")
	}
	return answers
}

func asShards(locations []string, flags ...string) []string {
	args := []string{locations[0], "--replicated=plans"}
	for _, location := range locations[1:] {
		args = append(args, "--shard="+location)
	}
	return append(args, flags...)
}

func TestShards(t *testing.T) {
	s := tenants{startServer(t, ""), t}
	const manyTenants = 9
	for number := range manyTenants {
		s.add(fmt.Sprint("t", number), number, "", "")
	}
	faults := map[string]struct{ options, changes, cause string }{
		"no_table":    {"", "DROP TABLE users", "users"},
		"no_column":   {"", "ALTER TABLE users DROP plan", `table public.users has no column "plan"`},
		"typed":       {"", "ALTER TABLE users ALTER plan TYPE int8", `column "plan" of table public.users has type`},
		"modified":    {"", "DROP VIEW spent; ALTER TABLE orders ALTER total TYPE numeric(8, 3)", "numeric(8,3), but numeric(8,2)"},
		"labelled":    {"", "ALTER TYPE status ADD VALUE 'held'", `["new" "paid" "held"]`},
		"ungenerated": {"", "ALTER TABLE users ALTER twice DROP EXPRESSION", `column "twice" of table public.users is not generated`},
		"nulled":      {"", "UPDATE users SET name = NULL WHERE id = 3", `null value in column "name"`},
		"viewed":      {"", "ALTER TABLE users RENAME TO people; CREATE VIEW users AS TABLE people", "users"},
		"ascii":       {"ENCODING SQL_ASCII", "", "its encoding is SQL_ASCII"},
	}
	for database, fault := range faults {
		s.add(database, 1, fault.options, fault.changes)
	}
	s.add("latin", 1, "ENCODING LATIN1", "")
	plain, custom, backup := s.dump("t1", "t1.sql"), s.dump("t2", "t2.dump", "-Fc"), must(s.BaseBackup("backup"))
	directory := s.Path("stopped")
	must(0, s.Stop())
	must(0, s.Exec("cp", "-a", s.DataDir, directory))
	must(0, s.Start())
	mixed := []string{directory + "?db=t0", plain, custom, backup + "?db=t3"}
	want := s.answers(mixed)

	queries := map[string]string{
		"first": "(SELECT 1 FROM users UNION ALL SELECT 1 FROM orders) LIMIT 1", "stored": "SELECT name FROM users",
		"keyed": "SELECT id, name FROM users GROUP BY id", "copied": "SELECT id, title, count(*) FROM plans GROUP BY id ORDER BY 1",
		"apart": "SELECT id, name FROM users WHERE id = 1 GROUP BY id, specialize_shard ORDER BY 2",
		"named": "SELECT DISTINCT specialize_shard FROM users", "placed": "SELECT ctid FROM users",
	}
	for name, sql := range tenantQueries {
		queries[name] = sql
	}
	run := buildProgram(t, execute(t, "specialize", "schema", mixed[0]).stdout, queries)
	compare := func(t *testing.T, locations, names []string, flags ...string) {
		t.Helper()
		for name, rows := range s.answers(names) {
			run(name, asShards(locations, flags...)...).want(t, name, rows, "")
		}
	}

	t.Run("mixed kinds", func(t *testing.T) {
		compare(t, mixed, mixed, "--workers=3")
		oldest := tenants{pgtest.Installations()[0].Start(t, "--wal-segsize=1"), t}
		oldest.add("t1", 1, "", "")
		versions := []string{mixed[0], stopped(t, oldest.Server)}
		compare(t, versions, versions)
		run("stored", asShards(mixed, "--workers=1")...).want(t, "a lone worker", "é01\né02\né03\né11\né12\né13\né21\né22\né23\né31\né32\né33\n", "")
		run("placed", asShards(mixed)...).wantRefusal(t, "ctid", "shard "+plain+": this source has no system column")
		if plan := execute(t, "specialize", "explain", mixed[0], tenantQueries["billing"]).stdout; !strings.Contains(plan, "holds total as scaled integers") {
			t.Error("a scan of specialize_shard has no fast loop:\n", plan)
		}
		query(t, mixed[0], tenantQueries["joined"], asShards(mixed)[1:]...).want(t, "query", want["joined"], "")
	})

	t.Run("more than stay open", func(t *testing.T) {
		var files, servers, secret []string
		for number := range manyTenants {
			database := fmt.Sprint("t", number)
			files, servers = append(files, directory+"?db="+database), append(servers, s.URL(database))
			secret = append(secret, s.URL(database)+"&password=hunter2")
		}
		compare(t, files, files, "--memory=16MB", "--workers=2")
		s.Run(t, "CREATE ROLE frugal LOGIN CONNECTION LIMIT 7 IN ROLE pg_read_all_data")
		for i := range servers {
			servers[i], secret[i] = strings.Replace(servers[i], "=postgres", "=frugal", 1), strings.Replace(secret[i], "=postgres", "=frugal", 1)
		}
		compare(t, secret, servers, "--memory=16MB", "--workers=1")
	})

	t.Run("encodings", func(t *testing.T) {
		converted := []string{mixed[0], s.dump("latin", "latin.sql")}
		compare(t, converted, converted)
		for _, latin := range []string{directory + "?db=latin", s.URL("latin")} {
			run("stored", mixed[0], "--workers=1", "--shard", latin).want(t, latin, "é01\né02\né03\né11\né12\né13\n", "")
			run("pruned", mixed[0], "--shard", latin).wantRefusal(t, latin, `of table public.orders can be read only from a dump`)
		}
	})

	t.Run("keys", func(t *testing.T) {
		run("keyed", asShards(mixed)...).wantRefusal(t, "a repeated key", "primary key of users")
		run("copied", asShards(mixed)...).want(t, "a replicated key", "1\tfree\t1\n2\tpaid\t1\n", "")
		run("apart", asShards(mixed)...).want(t, "a key with its shard", "1\té01\n1\té11\n1\té21\n1\té31\n", "")
	})

	t.Run("one source", func(t *testing.T) {
		for _, location := range append(slices.Clone(mixed), s.URL("t0")) {
			run("named", location).want(t, location, location+"\n", "")
			run("named", "--shard", location).want(t, location, location+"\n", "")
		}
		run("named", strings.Replace(s.URL("t0"), "///", "//postgres:hunter2@/", 1)).
			want(t, "a password", strings.Replace(s.URL("t0"), "///", "//postgres@/", 1)+"\n", "")
	})

	t.Run("faults", func(t *testing.T) {
		refuses := func(shard, name, cause string) {
			t.Helper()
			got := run("first", asShards(append(slices.Clone(mixed[:2]), shard))...)
			got.wantRefusal(t, shard, "shard "+name+": ")
			if got.wantRefusal(t, shard, cause); strings.Contains(got.stderr, "hunter2") {
				t.Errorf("the password is in %q", got.stderr)
			}
		}
		for database, fault := range faults {
			for _, shard := range []string{directory + "?db=" + database, s.dump(database, database+".sql"), s.URL(database)} {
				refuses(shard, shard, fault.cause)
			}
		}
		cut := s.Path("cut.dump")
		must(0, os.WriteFile(cut, must(os.ReadFile(custom))[:2000], 0o600))
		for shard, cause := range map[string]string{
			cut: cut, s.Path("gone"): "no such file", s.Path("gone*"): "nothing matches", directory: "several databases",
			plain + "?bd=x": "cannot follow a source", s.Path("t1.sql?db=other"): "same database as shard " + plain,
			s.dump("t1", "schema.sql", "-s"): "schema-only",
		} {
			refuses(shard, shard, cause)
		}
		refuses(s.URL("gone")+"&password=hunter2", s.URL("gone"), "does not exist")
		refuses("postgresx://me:hunter2@host/db", "postgresx://me@host/db", "must start with")
		run("first", s.URL("t0"), "--shard", s.URL("other")+"&db=t0").wantRefusal(t, "a server twice", "same database as shard")
		run("first", asShards(mixed, "--replicated=user")...).wantRefusal(t, "a misspelt table", `did you mean "users"`)
		run("first", asShards(mixed, "--replicated=low")...).wantRefusal(t, "a partition", "public.low is replicated, but is a part of public.orders")
	})

	t.Run("command", func(t *testing.T) {
		folder := t.TempDir()
		copies := []string{filepath.Join(folder, "a"), filepath.Join(folder, "b"), filepath.Join(folder, "c")}
		for i, original := range []string{s.dump("t0", "t0.sql"), plain, custom} {
			must(0, os.Symlink(original, copies[i]))
		}
		sql, everything := tenantQueries["billing"], "--shard="+folder+"/*"
		query(t, copies[0], sql, everything, "--shard="+plain, "--collation=C").want(t, "a glob", s.answers(copies)["billing"], "")
		execute(t, "sh", "-c", `cat "$1" | specialize query "$0" "$2" --format=copy --collation=C --shard - --shard "$3"`, copies[0], plain, sql, custom).
			want(t, "a pipe", s.answers([]string{copies[0], "-", custom})["billing"], "")
		query(t, copies[0], sql, "--shard="+s.Path("stopp*?db=t1"), "-o", directory+"/out.csv").wantRefusal(t, "-o", "only to be read")
		for _, command := range [][]string{{"export", "-o", t.TempDir()}, {"verify"}, {"tables"}} {
			execute(t, "specialize", append(command, copies[0], everything)...).wantRefusal(t, command[0], "unknown flag: --shard")
		}
		servers := []string{copies[0], s.URL("t1")}
		execute(t, "sh", "-c", `echo "$1;" | specialize shell "$0" --format=copy --collation=C --shard "$2"`, servers[0], sql, servers[1]+"&password=hunter2").
			want(t, "a shell with a live shard", s.answers(servers)["billing"], "")
	})
}
