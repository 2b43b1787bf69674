package dump

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/pgspecialize/specialize/runtime/internal/table"
)

func withSchema(path string, files ...string) opener {
	return func(ctx context.Context) (table.Source, error) { return Open(ctx, path, "", files...) }
}

func (s *shop) testSchemaFiles(t *testing.T) {
	whole := s.dump(t, "--schema-only")
	for _, format := range []string{"-Fp", "--inserts", "-Fc"} {
		dataOnly := withSchema(s.dump(t, format, "--data-only"), whole)
		dataOnly.expect(t, s.tables...)
		s.expectColumns(t, dataOnly)
	}

	// The server judges the order of the DDL: a type before the table that uses it, and a view after.
	odd := s.table(`a "b".c`)
	added := withSchema(s.dump(t, "-t", `"Odd one".*`), save(t, []byte(`CREATE SCHEMA "Odd one";
		CREATE VIEW ids AS SELECT id FROM "Odd one"."a ""b"".c"; CREATE TABLE "Odd one"."a ""b"".c"(other int);
		CREATE TYPE mood AS ENUM ('calm'); CREATE DOMAIN price numeric(10,2); CREATE DOMAIN prices price[]`)))
	added.expect(t, odd)
	s.Run(t, "CREATE DATABASE rebuilt")
	defer s.Run(t, "DROP DATABASE rebuilt")
	must(s.Psql("rebuilt", added.ddl(t)+"TABLE ids"))
	source := must(added(t.Context()))
	defer source.Close()
	columns := must(must(begin(t.Context(), source)).Lookup(t.Context(), odd.name)).Columns
	if !slices.Equal(columns[3].Labels, []string{"calm"}) || columns[6].Type != "numeric[]" {
		t.Errorf("got columns %v", columns)
	}

	rows := save(t, []byte("INSERT INTO zone (name) VALUES ('a');"))
	declared := save(t, []byte("CREATE TABLE zone(id serial, name text); CREATE TABLE other(a int)"))
	withSchema(rows, declared).expect(t, stored{public("zone"), []string{"id", "name"}, []string{`"1" "a" `}})
	withSchema(rows, declared).expectError(t, "only --schema declares", stored{name: public("other")})
	withSchema(rows).expectError(t, "--schema", s.table("zone"))
	withSchema(rows, s.dump(t, "-Fc")).expectError(t, "not SQL text")
}

func (s *shop) testUnnamedDatabase(t *testing.T) {
	for path, warns := range map[string]bool{s.dump(t): true, s.dump(t, "--create"): false, save(t, []byte("CREATE TABLE t()")): true} {
		source := must(Open(t.Context(), path, "postgres"))
		var warning string
		must(source.Begin(t.Context(), &table.Query{Warn: func(message string) { warning = message }}))
		if strings.Contains(warning, "--db has no effect") != warns {
			t.Errorf("got the warning %q", warning)
		}
		must(0, source.Close())
	}
}
