package dump

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/pgspecialize/specialize/internal/pgtest"
)

func TestAScriptGivesTheServersRows(t *testing.T) {
	s := &shop{Server: pgtest.Start(t)}
	script := must(os.ReadFile("testdata/by_hand.sql"))
	s.Run(t, string(script))
	s.Run(t, "ALTER ROLE postgres SET timezone = 'Asia/Tokyo'") // to print instants as the script leaves them
	s.tables = s.ask(t)
	crlf := bytes.ReplaceAll(script, []byte("\n"), []byte("\r\n"))
	for name, content := range map[string][]byte{
		"as it is": script, "gzip": compress("gzip", script), "BOM and CRLF": append([]byte(byteOrderMark), crlf...), "UTF-16": wide(crlf),
	} {
		t.Run(name, func(t *testing.T) {
			fromFile(save(t, content), "").expect(t, s.tables...)
			fromStream(content, "").expect(t, s.tables...)
		})
	}
	s.expectColumns(t, fromStream(script, ""))

	const seed = "INSERT INTO public.parted VALUES (1, 'routed'); insert into public.nothing values (1);"
	seeded := append(s.output(t, "pg_dump", "--schema-only"), seed...)
	s.Run(t, "TRUNCATE parted; "+seed)
	s.tables = s.ask(t)
	fromStream(seeded, "").expect(t, s.table("parted"), s.table("nothing"))
	fromFile(save(t, seeded), "").expect(t, s.table("parted"), s.table("nothing"))
	fromStream(seeded, "").expectError(t, "query public.parted", s.table("parted_1"))
}

const twoTables = `CREATE TABLE other(id int PRIMARY KEY); INSERT INTO other VALUES (1);
CREATE TABLE kept(id int); INSERT INTO kept VALUES (1);
CREATE TABLE t(id serial UNIQUE, o int REFERENCES other ON DELETE CASCADE, v varchar(3) NOT NULL DEFAULT '', at date);
CREATE FUNCTION wipe() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN DELETE FROM t; RETURN NEW; END';
INSERT INTO t(o) VALUES (1);
`

func TestATableChangedInAnotherWayIsRefusedByName(t *testing.T) {
	changed, kept := stored{name: public("t"), columns: []string{"id"}}, stored{public("kept"), []string{"id"}, []string{`"1" `}}
	for statement, message := range map[string]string{
		"update only t set o = null":                               "public.t is changed by UPDATE at line 6",
		"DELETE FROM public.t":                                     "by DELETE",
		"TRUNCATE TABLE other, t":                                  "by TRUNCATE",
		"TRUNCATE other CASCADE":                                   "through a foreign key",
		"DELETE FROM other":                                        "through a foreign key",
		"MERGE INTO t USING kept ON true WHEN MATCHED THEN DELETE": "by MERGE",
		"WITH gone AS (DELETE FROM t RETURNING 1) SELECT 1":        "by WITH",
		"ALTER TABLE t ADD x int":                                  "after it has rows",
		"ALTER TABLE t ALTER id TYPE int8 USING 1":                 "after it has rows",
		"BEGIN; INSERT INTO t DEFAULT VALUES; ROLLBACK":            "by ROLLBACK",
		"BEGIN; INSERT INTO t DEFAULT VALUES; SAVEPOINT s; INSERT INTO t DEFAULT VALUES; ROLLBACK TO s; COMMIT": "by ROLLBACK",
		"START TRANSACTION; INSERT INTO t DEFAULT VALUES":                                                       "never committed",
		"INSERT INTO t(o) SELECT 1":                                                   "not of VALUES",
		"INSERT INTO t(o) SELECT 1 UNION VALUES (1)":                                  "not of VALUES",
		"INSERT INTO t(o) VALUES (1) LIMIT 0":                                         `goes on with "LIMIT"`,
		"INSERT INTO t(o) VALUES (1) ON CONFLICT DO NOTHING":                          "ON CONFLICT",
		"INSERT INTO t(o) VALUES (1 + 1)":                                             "table public.t, line 6: column o: 1 + 1 is not a constant",
		"INSERT INTO t(o) VALUES ((SELECT 1))":                                        "SELECT 1 is not a constant",
		"INSERT INTO t(at) VALUES (current_date)":                                     "not a constant",
		"INSERT INTO t(at) VALUES ('today')":                                          "not a constant",
		"INSERT INTO t(v) VALUES ('a' 'b')":                                           "not a constant",
		"INSERT INTO t(v) VALUES ('long')":                                            "too long",
		"INSERT INTO t(v) VALUES ('\xe9')":                                            "SET client_encoding",
		"INSERT INTO t(v) VALUES (NULL)":                                              "not-null",
		"INSERT INTO t(o) VALUES (true)":                                              "boolean cannot be stored as integer",
		"INSERT INTO t(o) VALUES (N'1')":                                              "cannot be stored as integer",
		"INSERT INTO t(o, v) VALUES (1)":                                              "fewer expressions",
		"INSERT INTO t(nope) VALUES (1)":                                              `"nope" does not exist`,
		"INSERT INTO t VALUES (1)":                                                    "duplicate key",
		"COPY t(o) FROM stdin;\n1\n1\t2\n\\.\n":                                       "line 8: the row has 2 fields",
		"COPY t FROM '/some/file'":                                                    "from another file",
		"\\copy t from 'rows.csv' csv\n":                                              "from another file",
		"COPY t(o) FROM stdin WHERE o > 1;\n1\n\\.\n":                                 "a COPY with WHERE",
		"SELECT wipe()":                                                               "by SELECT",
		"DO $$BEGIN FOR i IN 1..3 LOOP INSERT INTO t DEFAULT VALUES; END LOOP; END$$": "a DO block",
		"CREATE VIEW w AS SELECT o FROM t; INSERT INTO w VALUES (1)":                  "into a view",
		"CREATE TRIGGER g AFTER INSERT ON other EXECUTE FUNCTION wipe(); INSERT INTO other VALUES (2)":               `trigger or rule "g"`,
		"DO $$BEGIN CREATE TRIGGER g AFTER INSERT ON t EXECUTE FUNCTION wipe(); END$$; INSERT INTO t DEFAULT VALUES": `trigger or rule "g"`,
		"CREATE RULE r AS ON INSERT TO t DO INSTEAD NOTHING; INSERT INTO t DEFAULT VALUES":                           `trigger or rule "r"`,
		"SELECT setval('t_id_seq', (SELECT max(id) FROM t)); INSERT INTO t DEFAULT VALUES":                           "state of a sequence",
		"ALTER TABLE t ALTER id SET DEFAULT random(); INSERT INTO t DEFAULT VALUES":                                  "random() is not a constant",
		"DROP TABLE t; CREATE TABLE t AS SELECT 1 AS id":                                                             "made by a query",
	} {
		t.Run(statement, func(t *testing.T) {
			open := fromStream([]byte(twoTables+statement), "")
			open.expectError(t, message, changed)
			open.expect(t, kept)
		})
	}
	for statement, message := range map[string]string{
		"\\i more.sql":                         `psql's \i more.sql is not executed`,
		"\\c other":                            "another database",
		"DO $$BEGIN EXECUTE 'anything'; END$$": "a DO block",
		"INSERT INTO t(v) VALUES ('a":          "never closed",
		"COPY t(o) FROM stdin;\n1\n":           "cut short",
		"1\ta\n\\.\n":                          "a COPY line may be missing",
		"BEGIN; DROP TABLE t; ROLLBACK":        "undoes a DROP",
		"INSERT INTO nowhere VALUES (1)":       "nowhere is not declared",
	} {
		fromStream([]byte(twoTables+statement), "").expectError(t, message, kept)
	}
}

func TestADefaultThatIsNoConstantSpoilsOnlyItsColumn(t *testing.T) {
	open := fromStream([]byte("SET NAMES 'iso-8859-1'; CREATE TABLE t(v text, at timestamp DEFAULT now()); INSERT INTO t VALUES ('\xe9')"), "")
	open.expect(t, stored{public("t"), []string{"v"}, []string{`"é" `}})
	open.expectError(t, "column at: now() is not a constant", stored{name: public("t"), columns: []string{"at"}})
}

func TestAScriptsDDLIsItsTextWithoutItsRows(t *testing.T) {
	const schema = "-- mine\n\ncreate  table t(a int);\ncreate table u(\n  b int) -- no semicolon"
	if got := fromStream([]byte(schema), "").ddl(t); got != schema {
		t.Errorf("got %q", got)
	}
	if got := fromStream([]byte(twoTables), "").ddl(t); strings.Contains(got, "INSERT") || !strings.Contains(got, "specialize:rows") {
		t.Errorf("got %q", got)
	}
}

func TestAScriptThatShrinksWhileOpenIsRefused(t *testing.T) {
	path := save(t, []byte(twoTables))
	source := must(Open(t.Context(), path, ""))
	defer source.Close()
	must(0, os.Truncate(path, int64(strings.LastIndex(twoTables, "INSERT"))))
	if found, err := query(t.Context(), source, stored{name: public("t")}); err == nil || !strings.Contains(err.Error(), "has changed") {
		t.Errorf("got %v, %v", found, err)
	}
}

func FuzzScript(f *testing.F) {
	f.Add(must(os.ReadFile("testdata/by_hand.sql")))
	f.Add([]byte(twoTables))
	f.Fuzz(func(t *testing.T, script []byte) {
		for _, name := range []string{"t", "album", "casts"} {
			_, err := fromStream(script, "").read(t.Context(), stored{name: public(name)})
			if err != nil && strings.Contains(err.Error(), "runtime error") {
				t.Fatal(err)
			}
		}
	})
}
