package live_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pgspecialize/specialize/internal/pgtest"
	"github.com/pgspecialize/specialize/runtime/internal/sources/copyin/scantest"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/live"
	"github.com/pgspecialize/specialize/runtime/source"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/text"
)

const schema = `
CREATE TYPE mood AS ENUM ('sad', 'glad');
ALTER TYPE mood ADD VALUE 'ok' BEFORE 'glad';
CREATE DOMAIN code AS varchar(5);
CREATE DOMAIN codes AS code[];
CREATE TABLE t (id int PRIMARY KEY, "Café" text COLLATE "POSIX", moods mood[], tags codes, n name,
	twice int GENERATED ALWAYS AS (id * 2) STORED) PARTITION BY RANGE (id);
CREATE TABLE low PARTITION OF t FOR VALUES FROM (MINVALUE) TO (-1);
CREATE TABLE rest PARTITION OF t DEFAULT;
INSERT INTO t VALUES (-5, 'né'), (1, NULL);
CREATE TABLE big AS SELECT id, repeat('x', 100) AS "Café" FROM generate_series(1, 50000) id;
CREATE TABLE heir (gone int) INHERITS (big);
ALTER TABLE heir DROP gone;
CREATE VIEW z AS SELECT id FROM t WHERE 'ok' = ANY (moods);
CREATE VIEW a (key) AS SELECT id FROM z;
CREATE ROLE clerk LOGIN;
GRANT SELECT ON t, low, rest TO clerk;
ALTER TABLE t ENABLE ROW LEVEL SECURITY;`

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// session is one query's use of a server.
type session struct {
	*scantest.Reader
	table.Snapshot
}

func as(role string, server *pgtest.Server) string {
	return strings.Replace(server.URL("postgres"), "user=postgres", "user="+role, 1)
}

func begin(t *testing.T, url string, tables ...string) session {
	return beginOn(t, must(live.Open(t.Context(), url, live.Database("shop"))), tables...)
}

func beginOn(t *testing.T, db *source.DB, tables ...string) session {
	r := scantest.New(scantest.Typed("id", arith.Int4Type), scantest.Typed("Café", text.Type))
	for _, name := range tables {
		r.Query.Tables = append(r.Query.Tables, public(name))
	}
	view := must(table.SourceOf(db).Begin(t.Context(), r.Query))
	t.Cleanup(func() { view.Close() })
	r.Request.Settings = view.Settings()
	return session{r, view}
}

func public(name string) table.Name { return table.Name{Schema: "public", Table: name} }

func (s session) open(t *testing.T, name string) (table.Scan, error) {
	root := must(s.Lookup(t.Context(), public(name)))
	s.Request.Table.Name, s.Request.Relations = root.Name, append([]*table.Relation{root}, root.Children...)
	return s.Open(t.Context(), s.Request)
}

func (s session) read(t *testing.T, name string) ([]string, error) {
	scan, err := s.open(t, name)
	if err != nil {
		return nil, err
	}
	return s.Rows(t.Context(), scan)
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestServer(t *testing.T) {
	pgtest.EachVersion(t, testVersion)
	t.Run("pg12", func(t *testing.T) { testVersion(t, pgtest.Version(t, 12)) })
	t.Run("pg13", func(t *testing.T) { testVersion(t, pgtest.Version(t, 13)) })
	t.Run("pg11", func(t *testing.T) {
		_, err := live.Open(t.Context(), pgtest.Version(t, 11).Start(t).URL("postgres"))
		wantError(t, err, "must be 12 or later")
	})
}

func testVersion(t *testing.T, install pgtest.Installation) {
	server := install.Start(t)
	server.Run(t, "CREATE DATABASE shop ENCODING LATIN1 TEMPLATE template0")
	must(server.Psql("shop", schema))
	for name, test := range map[string]func(*testing.T, *pgtest.Server){
		"lookup": testLookup, "ddl": testDDL, "snapshot": testSnapshot, "failures": testFailures,
		"races": testRaces, "timeouts": testTimeouts, "pool": testPool,
	} {
		t.Run(name, func(t *testing.T) { test(t, server) })
	}
}

func testLookup(t *testing.T, server *pgtest.Server) {
	s := begin(t, server.URL("postgres"), "t", "absent")
	columns := []table.Column{
		{Name: "id", Type: "int4", Modifier: -1, NotNull: true, Length: 4}, {Name: "Café", Type: "text", Modifier: -1, Length: -1},
		{Name: "moods", Type: "public.mood[]", Modifier: -1, Labels: []string{"sad", "ok", "glad"}, Length: -1},
		{Name: "tags", Type: "varchar[]", Modifier: 9, Length: -1}, {Name: "n", Type: "name", Modifier: -1, Length: 64},
		{Name: "twice", Type: "int4", Modifier: -1, Generated: true, Length: 4},
	}
	want := &table.Relation{
		Name: public("t"), Columns: columns, Origin: server.URL("postgres"), HasSystemColumns: true,
		Key: &table.PartitionKey{Strategy: table.ByRange, Columns: []string{"id"}},
		Children: []*table.Relation{
			{Name: public("low"), Columns: columns, Bound: &table.Bound{From: []table.BoundValue{{Kind: table.MinValue}}, To: []table.BoundValue{{Text: "-1"}}}},
			{Name: public("rest"), Columns: columns, Bound: &table.Bound{Default: true}},
		},
	}
	if diff := cmp.Diff(want, must(s.Lookup(t.Context(), public("t")))); diff != "" {
		t.Error(diff)
	}
	if got := s.Settings(); got.Encoding != eval.Latin1 || got.Collation != "C" {
		t.Errorf("settings: %+v", got)
	}
	_, err := s.Lookup(t.Context(), public("bigg"))
	wantError(t, err, `did you mean "public.big"`)
}

// testDDL has the server run the DDL, which must then describe itself.
func testDDL(t *testing.T, server *pgtest.Server) {
	describe := func(database string) string {
		lines := strings.Split(must(must(live.Open(t.Context(), server.URL(database))).Schema(t.Context())), "\n")
		return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return strings.Contains(line, "-- specialize:") }), "\n")
	}
	ddl := describe("shop")
	server.Run(t, ddl)
	if diff := cmp.Diff(ddl, describe("postgres")); diff != "" {
		t.Error(diff)
	}
	for _, want := range []string{`COLLATE "POSIX"`, "(id * 2)", "PRIMARY KEY (id)", "INHERIT public.big", "AS key", "ATTACH PARTITION public.low"} {
		if !strings.Contains(ddl, want) {
			t.Errorf("no %s in:\n%s", want, ddl)
		}
	}
}

func testSnapshot(t *testing.T, server *pgtest.Server) {
	s := begin(t, server.URL("postgres"), "t", "big")
	must(server.Psql("shop", "INSERT INTO t VALUES (2)"))
	defer func() { must(server.Psql("shop", "DELETE FROM t WHERE id = 2")) }()

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	scan := must(s.open(t, "big"))
	if _, err := scan.Work(ctx, s.Deformers(func(string) { cancel() })); !errors.Is(err, context.Canceled) || scan.Close() != nil {
		t.Errorf("stopping early: %v", err)
	}
	if got, want := must(s.read(t, "t")), []string{`"-5" "né"`, `"1" NULL`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	s.Request.Wanted, s.Request.Workers = nil, 2
	if rows := must(s.read(t, "big")); len(rows) != 50000 {
		t.Errorf("%d rows of no columns", len(rows))
	}
}

func testFailures(t *testing.T, server *pgtest.Server) {
	for name, want := range map[string]string{"t": "row-level security", "big": "permission denied"} {
		_, err := begin(t, as("clerk", server)).read(t, name)
		wantError(t, err, want)
	}
	s, dropped := begin(t, server.URL("postgres"), "big"), false
	scan := must(s.open(t, "big"))
	defer scan.Close()
	_, err := scan.Work(t.Context(), s.Deformers(func(string) {
		if !dropped {
			dropped = true
			server.Run(t, "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = 'shop'")
		}
	}))
	wantError(t, err, "database shop: table public.big, row ")
}

func TestNoPasswordInErrors(t *testing.T) {
	nowhere := t.TempDir()
	for _, url := range []string{
		"postgres://u:hunter2@/db?host=" + nowhere,
		"postgres://u:x@hunter2@/db?host=" + nowhere,
		"postgres://u:1/hunter2@/db?host=" + nowhere,
		"postgres://u:hunter2%zz@/db?host=" + nowhere,
		"postgres:///db?password=hunter2&port=x&host=" + nowhere,
		"host=" + nowhere + " password='hunter2",
	} {
		if _, err := live.Open(t.Context(), url); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: %v", url, err)
		}
	}
}
