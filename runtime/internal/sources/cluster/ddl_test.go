package cluster_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pgspecialize/specialize/internal/pgtest"
	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/deparse"
	"github.com/pgspecialize/specialize/runtime/internal/sources/schema"
	_ "github.com/pgspecialize/specialize/runtime/v1/datum/rare" // as in the command
)

// describeSchema has the server say what DDL should carry over.
const describeSchema = `
SELECT c.oid::regclass::text, attname, format_type(atttypid, atttypmod), attnotnull, attgenerated, pg_get_expr(adbin, adrelid),
	collname, collisdeterministic
FROM pg_class c JOIN pg_attribute ON attrelid = c.oid LEFT JOIN pg_attrdef ON adrelid = c.oid AND adnum = attnum
	LEFT JOIN pg_collation l ON l.oid = attcollation
WHERE c.oid >= 16384 AND relkind IN ('r', 'p', 'v') AND attnum > 0 AND NOT attisdropped ORDER BY 1, attnum;
SELECT oid::regclass::text, pg_get_partkeydef(oid), pg_get_expr(relpartbound, oid) FROM pg_class
WHERE oid >= 16384 AND relkind IN ('r', 'p') ORDER BY 1;
SELECT inhrelid::regclass::text, inhparent::regclass FROM pg_inherits ORDER BY 1, inhseqno;
SELECT conrelid::regclass::text, split_part(pg_get_constraintdef(oid), ' INCLUDE', 1) FROM pg_constraint WHERE contype = 'p' ORDER BY 1;
SELECT enumtypid::regtype::text, enumlabel FROM pg_enum ORDER BY 1, enumsortorder;`

func TestDDLMeansWhatTheCatalogDoes(t *testing.T) {
	pgtest.EachVersion(t, func(t *testing.T, install pgtest.Installation) {
		server := install.Start(t)
		server.Run(t, readFile(t, "testdata/schema.sql"))
		if install.Major >= 18 {
			server.Run(t, "CREATE TABLE virtual(a int, b int8 GENERATED ALWAYS AS (a * 2) VIRTUAL, c numeric(5,-2))")
			server.Run(t, readFile(t, "testdata/sqljson.sql"))
		}
		check(t, server.Stop())
		db := mustOpen(t, server.DataDir)
		ddl, err := db.DDL(t.Context())
		check(t, err)
		if again, _ := mustOpen(t, server.DataDir).DDL(t.Context()); again != ddl {
			t.Error("the same catalog gave different DDL")
		}
		if want := "-- specialize:layout 4:4 dropped:var:4 var:4 4:4 var:4 var:4 4:4 var:4\n"; !strings.Contains(ddl, want) {
			t.Errorf("the DDL lacks %q", want)
		}
		model, err := deparse.Database(db.catalog)
		check(t, err)

		check(t, server.Start())
		server.Run(t, "CREATE DATABASE restored")
		restored, err := server.Psql("restored", ddl+describeSchema)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(server.Run(t, describeSchema), restored); diff != "" {
			t.Errorf("the restored schema differs:\n%s", diff)
		}
		compareViews(t, server, model.Views)
	})
}

func compareViews(t *testing.T, server *pgtest.Server, views []schema.View) {
	t.Helper()
	ours, theirs := showNulls, showNulls
	for _, view := range views {
		heading := "SELECT " + sqltext.Literal(view.Name.Name) + ";"
		ours, theirs = ours+heading+view.Query+";", theirs+heading+"TABLE "+view.Name.String()+";"
	}
	if diff := cmp.Diff(server.Run(t, theirs), server.Run(t, ours)); diff != "" {
		t.Errorf("the views' rows differ:\n%s", diff)
	}
}

func TestDDLSaysWhatItCannotWrite(t *testing.T) {
	refused := map[string]string{
		"SELECT a FROM t ORDER BY a USING >, b USING ~<~": "ORDER BY ... USING",
		"SELECT relname FROM pg_class":                    "the relation pg_class",
	}
	script := `CREATE DOMAIN positive AS int CHECK (VALUE > 0);
		CREATE FUNCTION public.lower(text) RETURNS text IMMUTABLE RETURN 'x';
		CREATE TABLE t(a positive, b text GENERATED ALWAYS AS (public.lower('a')) STORED);
		INSERT INTO t VALUES (NULL);
		ALTER TABLE t ADD CONSTRAINT unchecked NOT NULL a NOT VALID;
		ANALYZE t;`
	wants := []string{
		"a integer,", "-- specialize:rows 1\n", "GENERATED ALWAYS AS (public.lower('a'::text))",
	}
	for query, construct := range refused {
		name := sqltext.Name{Schema: "public", Name: query}.String()
		script += "CREATE VIEW " + name + " AS " + query + ";"
		wants = append(wants, name+" AS\nSELECT "+schema.Unsupported(construct)+";")
	}
	server := pgtest.Start(t)
	server.Run(t, script)
	check(t, server.Stop())
	ddl, err := mustOpen(t, server.DataDir).DDL(t.Context())
	check(t, err)
	for _, want := range wants {
		if !strings.Contains(ddl, want) {
			t.Errorf("no %q in:\n%s", want, ddl)
		}
	}
}
