package main

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/pgspecialize/specialize/internal/pgtest"
)

const verifiedSchema = `
CREATE SCHEMA "odd schema";
CREATE TABLE "odd schema"."a,""b" (at timestamptz, span interval, data bytea, x float8, "Z" text);
INSERT INTO "odd schema"."a,""b" VALUES ('2024-03-01 12:00+05', '1 mon -2 days', '\x00ff', 0.1, E'a\tb'), (NULL, NULL, NULL, NULL, ''), (NULL, NULL, NULL, NULL, '');
CREATE TABLE sales (id int, gone int, total numeric(10,2), twice numeric GENERATED ALWAYS AS (total * 2) STORED,
	half numeric GENERATED ALWAYS AS (total / 2) VIRTUAL) PARTITION BY RANGE (id);
ALTER TABLE sales DROP gone;
CREATE TABLE sales_1 PARTITION OF sales FOR VALUES FROM (0) TO (10);
CREATE TABLE sales_2 PARTITION OF sales DEFAULT;
INSERT INTO sales SELECT g, g / 3.0 FROM generate_series(1, 50000) g;
CREATE TABLE parent (a int); CREATE TABLE child (b text) INHERITS (parent);
INSERT INTO parent VALUES (1); INSERT INTO child VALUES (2, 'x');
ALTER TABLE parent ADD c int DEFAULT 7;
CREATE TABLE nothing (); INSERT INTO nothing DEFAULT VALUES;
CREATE TABLE empty (a int);
CREATE TABLE documents (id int, body text); ALTER TABLE documents ALTER body SET STORAGE EXTERNAL;
INSERT INTO documents SELECT g, repeat(md5(g::text), 1000) FROM generate_series(1, 10) g;
CREATE VIEW recent AS TABLE sales;
CREATE MATERIALIZED VIEW totals AS SELECT sum(total) FROM sales;
CREATE MATERIALIZED VIEW awaited AS SELECT 1 WITH NO DATA;
CREATE EXTENSION seg; CREATE TABLE unknown (id int, s seg); INSERT INTO unknown VALUES (1, '1..2');
ALTER DATABASE postgres SET timezone = 'Asia/Tokyo'; ALTER DATABASE postgres SET bytea_output = escape;
ALTER DATABASE postgres SET intervalstyle = sql_standard;
`

// serversDigest computes the digest of the first table as the manual describes it.
const serversDigest = `SET timezone = UTC; SET bytea_output = hex; SET intervalstyle = postgres;
WITH hashes AS (
	SELECT encode(sha256((SELECT string_agg(coalesce(int4send(octet_length(v)) || convert_to(v, 'UTF8'), '\xffffffff'), '')
		FROM unnest(ARRAY["Z", at::text, data::text, span::text, x::text]) v)), 'hex') AS h FROM "odd schema"."a,""b"
), total AS (
	SELECT count(*) AS n, sum(('0x' || left(h, 32))::numeric) % (2::numeric ^ 128) AS s FROM hashes
)
SELECT left(encode(sha256(string_agg(convert_to(part, 'UTF8'), '\x00')), 'hex'), 32) FROM total, unnest(ARRAY['specialize digest 1', n::text,
	(SELECT string_agg(to_hex((div(s, 16::numeric ^ i) % 16)::int), '' ORDER BY i DESC) FROM generate_series(0, 31) i),
	'Z', 'at', 'data', 'span', 'x']) part`

// listed returns the rest of each row that verify printed, by its table.
func (o outcome) listed() map[string]string {
	tables := map[string]string{}
	for i, row := range must(csv.NewReader(strings.NewReader(o.stdout)).ReadAll()) {
		if i > 0 {
			tables[row[1]] = strings.Join(row[2:], ",")
		}
	}
	return tables
}

func (o outcome) wantListed(t *testing.T, what string, failed bool, want map[string]string) {
	t.Helper()
	got := o.listed()
	for name := range got {
		if got[name] != want[name] {
			t.Errorf("%s: table %s has %q, want %q", what, name, got[name], want[name])
		}
	}
	if o.failed != failed || len(got) != len(want) {
		t.Errorf("%s: got %d tables, want %d: failed is %t, with %s", what, len(got), len(want), o.failed, o.stderr)
	}
}

func TestVerify(t *testing.T) {
	t.Setenv("SPECIALIZE_CACHE", t.TempDir())
	server := pgtest.Start(t)
	for _, name := range []string{"types", "arrays", "ranges", "rows", "json", "values"} {
		server.Run(t, string(must(txtar.ParseFile("../../gen/difftest/testdata/" + name + ".txtar")).Files[0].Data))
	}
	server.Run(t, verifiedSchema)
	url := server.URL("postgres")
	verify := func(args ...string) outcome { return execute(t, "specialize", append([]string{"verify"}, args...)...) }
	dump := func(name string, args ...string) string {
		path := filepath.Join(t.TempDir(), name)
		if dumped := execute(t, server.Program("pg_dump"), append(args, "--no-sync", "-d", url, "-f", path)...); dumped.failed {
			t.Fatal(dumped.stderr)
		}
		return path
	}
	plain, custom := dump("plain.sql"), dump("custom", "-Fc")

	want := verify(plain).listed()
	counts := server.Run(t, `SELECT format('SELECT %L, count(*) FROM ONLY %s', relname, oid::regclass) FROM pg_class WHERE relkind = 'r' AND oid >= 16384 \gexec`)
	for line := range strings.Lines(counts) {
		name, count, _ := strings.Cut(strings.TrimSpace(line), "|")
		if !regexp.MustCompile("^" + count + ",[0-9a-f]{32},ok$").MatchString(want[name]) {
			t.Errorf("table %s has %q, want %s rows", name, want[name], count)
		}
	}
	if tables := strings.Count(strings.TrimSpace(counts), "\n") + 1; len(want) != tables {
		t.Errorf("got %d tables, want %d", len(want), tables)
	}
	if digest := strings.TrimSpace(server.Run(t, serversDigest)); want[`a,"b`] != "3,"+digest+",ok" {
		t.Errorf("got %s, want the digest %s", want[`a,"b`], digest)
	}
	noFolder := "--temp-dir=" + filepath.Join(t.TempDir(), "missing") // so that no table can be set aside
	for _, args := range [][]string{
		{custom}, {"<" + custom, noFolder}, {"<" + plain, noFolder}, {dump("folder", "-Fd", "-j2")}, {dump("tar", "-Ft"), "--workers=1"},
		{dump("inserts.sql.gz", "-Z1", "--column-inserts", "--rows-per-insert=100"), "--timezone=Asia/Tokyo", "--memory=1MB"},
	} {
		verify(args...).wantListed(t, args[0], false, want)
	}
	bucket := serveOverS3(t, filepath.Dir(custom))
	verify(bucket+"/custom").wantListed(t, "object storage", false, want)
	withView, live := maps.Clone(want), verify(url)
	withView["totals"] = live.listed()["totals"]
	live.wantListed(t, "the server", false, withView)

	server.Run(t, `UPDATE sales SET id = id WHERE id % 2 = 0; DELETE FROM "odd schema"."a,""b" WHERE ctid = '(0,2)';
		UPDATE documents SET body = body || '.' WHERE id = 3; UPDATE unknown SET s = '1..3';
		DROP TABLE empty; CREATE TABLE later (); ALTER TABLE child RENAME b TO d`)
	differences := map[string]string{
		`a,"b`: "2,3,row counts differ", "documents": "10,10,values differ", "unknown": "1,1,values differ",
		"empty": ",0,missing from SOURCE", "later": "0,,missing from --against", "child": "1,1,columns differ: d, b",
	}
	verify(url, "--against", custom+"?db=postgres").wantListed(t, "after changes", true, differences)
	later := dump("later", "-Fc", "--exclude-table-data=later")
	if got := verify(later); got.failed || got.listed()["later"] != ",,no data" {
		t.Errorf("got %+v, want a table without data", got)
	}
	verify(later, "--against", url).wantListed(t, "data that was left out", true, map[string]string{"later": ",0,no data in SOURCE"})
	if got := verify(dump("schema", "-s")); !got.failed || !strings.Contains(got.stderr, "no data for any table") {
		t.Errorf("got %+v, want a dump without data to fail", got)
	}
	verify(custom, "--against", custom+"?dbb=x").wantRefusal(t, "a misspelt flag", `"dbb" cannot follow a source`)

	server.Run(t, `CREATE TABLE of_extension (a int); ALTER EXTENSION seg ADD TABLE of_extension;
		CREATE ROLE reader LOGIN IN ROLE pg_read_all_data; ALTER TABLE child ENABLE ROW LEVEL SECURITY`)
	latest := dump("latest.sql")
	verify(latest, "--against", asRole(server, "reader")).wantListed(t, "row security", true, map[string]string{"child": "1,,unreadable in --against"})
	files := strings.Fields(server.Run(t, `SELECT pg_relation_filepath('sales_2');
		SELECT pg_relation_filepath(reltoastrelid) FROM pg_class WHERE relname = 'documents'`))
	if err := server.Stop(); err != nil {
		t.Fatal(err)
	}
	verify(server.DataDir, "--against", latest).wantListed(t, "the data directory", false, nil)

	t.Run("damaged pages", func(t *testing.T) {
		pages := map[string][]int{files[0]: {0, 1, 200}, files[1]: {2, 30}}
		for file, blocks := range pages {
			path := filepath.Join(server.DataDir, file)
			content := must(os.ReadFile(path))
			for _, block := range blocks {
				content[block*8192+8000] ^= 1
			}
			must(0, os.WriteFile(path, content, 0o600))
		}
		got := verify(server.DataDir)
		for name, rest := range got.listed() {
			if damaged := name == "sales_2" || name == "documents"; damaged != strings.HasSuffix(rest, ",,damaged") {
				t.Errorf("table %s has %q", name, rest)
			}
		}
		for file, blocks := range pages {
			for _, block := range blocks {
				if found := regexp.MustCompile(fmt.Sprintf(`%s\W+block %d\b`, file, block)).FindAllString(got.stderr, -1); len(found) != 1 || !got.failed {
					t.Errorf("block %d of %s is reported %d times in %s", block, file, len(found), got.stderr)
				}
			}
		}
	})

	t.Run("damaged dumps", func(t *testing.T) {
		text := must(os.ReadFile(plain))
		must(0, os.WriteFile(plain, bytes.Replace(text, []byte("\n20\t6.67\n"), []byte("\n20\t6.x7\n"), 1), 0o600))
		want := maps.Clone(want)
		want["sales_2"] = ",,unreadable"
		for _, source := range []string{plain, "<" + plain} {
			got := verify(source)
			got.wantListed(t, "a bad value", true, want)
			if !strings.Contains(got.stderr, "table public.sales_2, row 11, column total") {
				t.Errorf("got %s, want the value's place", got.stderr)
			}
		}
		start, _, _ := bytes.Cut(text, []byte("\n20\t6.67\n"))
		must(0, os.WriteFile(plain, start, 0o600))
		got := verify(plain)
		if tables := got.listed(); !got.failed || !slices.Equal([]string{tables["sales_1"], tables["sales_2"], tables["unknown"]},
			[]string{want["sales_1"], ",,unreadable", ",,unreadable"}) || !strings.Contains(got.stderr, "cut short") {
			t.Errorf("got %+v, want the tables before the cut", got)
		}
	})
}
