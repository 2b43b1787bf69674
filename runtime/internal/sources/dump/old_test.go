package dump

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pgspecialize/specialize/internal/pgtest"
)

const oldShop = `
	CREATE SCHEMA "Odd one";
	CREATE TYPE mood AS ENUM ('calm', 'é');
	CREATE TABLE "Odd one".zone(id serial PRIMARY KEY, m mood, moods mood[]) WITH OIDS;
	INSERT INTO "Odd one".zone(m) VALUES ('é'), (NULL);
	CREATE TABLE zone(id int PRIMARY KEY, name varchar(9), m mood, b bytea);
	INSERT INTO zone VALUES (-1, E'a\\''\n', 'calm', '\x00');
	CREATE TABLE subzone(n numeric(5,2)) INHERITS (zone);
	INSERT INTO subzone(id, n) VALUES (2, 1.5);
	CREATE TABLE nothing(a int);
	CREATE VIEW late AS SELECT id, name FROM zone GROUP BY id;
	CREATE VIEW "Odd one".near AS SELECT m FROM "Odd one".zone;`

// TestDumpsOfVersion9 wants a release from before March 2018, whose names are not qualified.
func TestDumpsOfVersion9(t *testing.T) {
	s := &shop{Server: pgtest.Version(t, 9).Start(t)}
	s.Run(t, oldShop)
	s.tables = s.ask(t)
	if plain := s.output(t, "pg_dump"); !bytes.Contains(plain, []byte("CREATE TABLE zone")) {
		pgtest.Missing(t, "this release of 9.6 qualifies its names")
	}
	for _, option := range []string{"-Fp", "--inserts", "--column-inserts -v", "--oids", "--clean --create", "-Fc", "-Fc --oids", "-Ft", "-Fd"} {
		t.Run(option, func(t *testing.T) {
			path := s.dump(t, strings.Fields(option)...)
			fromFile(path, "").expect(t, s.tables...)
			s.expectColumns(t, fromFile(path, ""))
			if option != "-Fd" {
				fromStream(must(os.ReadFile(path)), "").expect(t, s.tables...)
			}
		})
	}
	fromStream(s.restored(t, s.dump(t, "-Fc")), "").expect(t, s.tables...)
	fromFile(save(t, s.output(t, "pg_dumpall")), "").expect(t, s.tables...)

	// In a large file, the keys and the views are read from the end.
	s.Run(t, "CREATE TABLE big AS SELECT md5(i::text) FROM generate_series(1, 40000) i")
	const describe = `SELECT oid::regclass::text, relkind, relhaspkey, pg_get_viewdef(oid) FROM pg_class
		WHERE oid >= 16384 AND relkind IN ('r', 'v') ORDER BY 1`
	for _, option := range []string{"-Fp", "-Fc"} {
		s.Run(t, "DROP DATABASE IF EXISTS rebuilt; CREATE DATABASE rebuilt")
		must(s.Psql("rebuilt", fromFile(s.dump(t, option), "").ddl(t)))
		if diff := cmp.Diff(s.Run(t, describe), must(s.Psql("rebuilt", describe))); diff != "" {
			t.Errorf("%s: %s", option, diff)
		}
	}
}
