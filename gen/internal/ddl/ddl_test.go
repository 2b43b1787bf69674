package ddl

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/pgspecialize/specialize/gen/internal/diag"
)

const faulty = `CREATE TABLE good (a int);
CREATE TABLE bad (a int,);
ALTER TABLE bad DROP a;
CREATE TABEL typo (a int);
CREATE FANCY THING that no grammar knows;
ALTER TABLE goof ADD b int;
CREATE TABLE wide (a varchar(0));
CREATE TABLE stale (
  -- specialize:layout 4:4
  a int, b int);
CREATE INDEX 'never closed;
`

func TestAllErrorsAreReported(t *testing.T) {
	_, err := Build([]*diag.File{{Name: "s.sql", Text: faulty}}, Options{})
	want := `s.sql:2:25: syntax error at or near ")"
s.sql:4:8: syntax error at or near "TABEL"
s.sql:6:13: relation "goof" does not exist (did you mean "good"?)
s.sql:7:22: length for type varchar must be at least 1
s.sql:9:3: specialize:layout: it has nothing for column "b"; the comment is optional, so correct or remove it
s.sql:11:14: unterminated quoted string at or near "'never closed;..."`
	if err == nil || err.Error() != want {
		t.Errorf("got:\n%v\nwant:\n%s", err, want)
	}
}

func TestSourceFaultsSpoilOnlyTheirTable(t *testing.T) {
	cat, err := Build([]*diag.File{{Name: "s.sql", Text: faulty}}, Options{FromSource: true})
	if err != nil {
		t.Fatal(err)
	}
	for name, usable := range map[string]bool{"good": true, "bad": false, "wide": false, "stale": false} {
		if reason := cat.Table("", name).Unusable; (reason == "") != usable {
			t.Errorf("%s: %q", name, reason)
		}
	}
}

func TestUnusable(t *testing.T) {
	const base = "CREATE TYPE e AS ENUM ('x'); CREATE TABLE t (a int, b e); CREATE VIEW v AS SELECT a FROM t;"
	for script, reason := range map[string]string{
		"CREATE MATERIALIZED VIEW r AS SELECT a FROM t":                                      "columns are not known",
		"SELECT a INTO r FROM t":                                                             "columns are not known",
		"CREATE FOREIGN TABLE r (a int) SERVER s":                                            "foreign table",
		"CREATE TABLE r (a int); CREATE FOREIGN TABLE f () INHERITS (r) SERVER s":            "foreign table",
		"CREATE VIEW r AS SELECT * FROM v; CREATE OR REPLACE VIEW v AS SELECT a, b FROM t":   "more columns",
		"CREATE VIEW r AS SELECT a FROM v; ALTER VIEW v RENAME a TO z":                       "renamed",
		"CREATE VIEW r AS SELECT b = 'x' FROM t; ALTER TYPE e RENAME VALUE 'x' TO 'y'":       "enum label",
		"CREATE VIEW r AS SELECT b FROM t; ALTER TABLE t DROP b CASCADE":                     "dropped",
		"CREATE TABLE r (g int); CREATE TABLE c (g int GENERATED ALWAYS AS (1)) INHERITS(r)": "generated differently",
	} {
		if got := build(t, base+script).Table("", "r").Unusable; !strings.Contains(got, reason) {
			t.Errorf("%s: got %q, want %q", script, got, reason)
		}
	}
}

func TestNotNullMustHoldInDescendants(t *testing.T) {
	cat := build(t, `CREATE TABLE p (a int, b int NOT NULL NO INHERIT, c int NOT NULL); CREATE TABLE c () INHERITS (p);
		ALTER TABLE ONLY p ALTER a SET NOT NULL`)
	for name, want := range map[string]bool{"a": false, "b": false, "c": true} {
		if cat.Table("", "p").Column(name).NotNull != want {
			t.Errorf("column %s: want NotNull %v", name, want)
		}
	}
}

func TestLayoutComments(t *testing.T) {
	cat := build(t, `CREATE TABLE t (
		-- specialize:layout 2:2 dropped:8:8 dropped:var:4 var:8
		-- specialize:rows 6001215
		a int2, b cube)`)
	want := []string{"public.t", "public.t 1 2 2 a int2", "public.t 2 8 8", "public.t 3 -1 4", "public.t 4 -1 8 b cube"}
	if diff := cmp.Diff(want, describeCatalog(cat)); diff != "" || cat.Table("", "t").Rows != 6001215 {
		t.Error(diff, cat.Table("", "t").Rows)
	}
}

func TestMigrationFolders(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"1_init.up.sql":   "CREATE TABLE t (a int)",
		"1_init.down.sql": "DROP TABLE t",
		"2_goose.sql": "-- +goose Up\r\n-- +goose StatementBegin\r\nALTER TABLE t ADD b int\r\n-- +goose StatementEnd\r\n" +
			"ALTER TABLE t ADD c int;\r\n-- +goose Down\r\nDROP TABLE t;",
		"10_dbmate.sql": "-- migrate:down\nDROP TABLE t;\n-- migrate:up transaction:false\nALTER TABLE t RENAME c TO d;",
		"notes.md":      "DROP TABLE t;",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	files, err := ReadFiles([]string{dir})
	if err != nil {
		t.Fatal(err)
	}
	cat, err := Build(files, Options{})
	if err != nil {
		t.Fatal(err)
	}
	want := []string{"public.t", "public.t 1 4 4 a int4", "public.t 2 4 4 b int4", "public.t 3 4 4 d int4"}
	if diff := cmp.Diff(want, describeCatalog(cat)); diff != "" {
		t.Error(diff)
	}
}

func TestFileEncodings(t *testing.T) {
	const sql = "CREATE TABLE größe (a int)"
	utf16 := func(order unicode.Endianness) string {
		text, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(sql)
		return text
	}
	path := filepath.Join(t.TempDir(), "schema.sql")
	for content, isText := range map[string]bool{utf16(unicode.LittleEndian): true, utf16(unicode.BigEndian): true, "PGDMP\x01\x10\x00" + sql: false} {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if files, err := ReadFiles([]string{path}); (err == nil) != isText || isText && files[0].Text != sql {
			t.Errorf("%q: got %q, %v", content, files[0].Text, err)
		}
	}
}

func FuzzBuild(f *testing.F) {
	for _, path := range []string{"testdata/history.sql", "testdata/version18.sql"} {
		for paragraph := range strings.SplitSeq(readFile(f, path), "\n\n") {
			f.Add(paragraph)
		}
	}
	f.Add(faulty)
	f.Fuzz(func(t *testing.T, script string) {
		if _, err := Build([]*diag.File{{Name: "s.sql", Text: upOnly(script)}}, Options{FromSource: true}); err != nil {
			t.Fatal(err)
		}
	})
}
