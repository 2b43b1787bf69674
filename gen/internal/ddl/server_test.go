package ddl

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/internal/pgtest"
	"github.com/pgspecialize/specialize/internal/pgtest/recorded"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// serverCatalog prints what describeCatalog does.
const serverCatalog = `
CREATE FUNCTION pg_temp.describe(id oid, modifier int) RETURNS text LANGUAGE plpgsql AS $$
DECLARE t pg_type := (SELECT p FROM pg_type p WHERE oid = id);
BEGIN RETURN CASE
  WHEN t.typtype = 'd' THEN pg_temp.describe(t.typbasetype, t.typtypmod)
  WHEN t.typcategory = 'A' THEN pg_temp.describe(t.typelem, modifier) || '[]'
  WHEN t.typtype = 'e' THEN t.typname || (SELECT string_agg('/' || enumlabel, '' ORDER BY enumsortorder) FROM pg_enum WHERE enumtypid = id)
  WHEN modifier >= 0 THEN t.typname || '(' || modifier || ')'
  ELSE t.typname END;
END $$;
CREATE TEMP VIEW tables AS SELECT c.oid, nspname || '.' || relname AS name
FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE relkind IN ('r', 'p', 'v') AND nspname !~ '^(pg_|information)';
SELECT name FROM tables;
SELECT concat_ws(' ', name, row_number() OVER (PARTITION BY attrelid ORDER BY attnum), attlen, 2 ^ (strpos('csid', attalign::text) - 1),
  CASE WHEN NOT attisdropped THEN concat_ws(' ', attname, pg_temp.describe(atttypid, atttypmod),
    CASE WHEN attcollation NOT IN (0, 100) THEN 'C' END, nullif(attgenerated::text, ''),
    CASE WHEN attnotnull AND NOT EXISTS (SELECT FROM pg_constraint WHERE conrelid = attrelid AND contype = 'n'
      AND conkey = ARRAY[attnum] AND NOT convalidated) THEN 'not null' END) END)
FROM tables JOIN pg_attribute ON attrelid = oid WHERE attnum > 0;
SELECT c.name || ' inherits ' || p.name FROM pg_inherits JOIN tables c ON c.oid = inhrelid JOIN tables p ON p.oid = inhparent;
SELECT name || ' key ' || contype::text || ' ' || cardinality(conkey) FROM tables t JOIN pg_constraint ON conrelid = t.oid
WHERE contype IN ('p', 'u') AND NOT condeferrable;
`

func describeCatalog(cat *catalog.Catalog) []string {
	var lines []string
	for _, table := range cat.Tables() {
		name := table.Schema + "." + table.Name
		lines = append(lines, name+table.Unusable)
		for i, column := range table.Columns {
			lines = append(lines, fmt.Sprint(name, " ", i+1, column.Storage.Length, column.Storage.Align, describeColumn(column)))
		}
		for _, parent := range table.Parents {
			lines = append(lines, name+" inherits "+parent.Schema+"."+parent.Name)
		}
		for i, key := range table.Unique {
			kind := map[bool]string{true: "p", false: "u"}[i == 0 && table.HasPrimaryKey]
			lines = append(lines, fmt.Sprint(name, " key ", kind, " ", len(key)))
		}
	}
	slices.Sort(lines)
	return lines
}

func describeColumn(c *catalog.Column) string {
	if c.Dropped {
		return ""
	}
	var text string
	if def := c.Type.Def; def != nil {
		text = strings.Join(append([]string{def.Name}, def.Labels...), "/")
	} else {
		text = c.Type.Kind.Describe().Name
	}
	when := func(condition bool, word string) {
		if condition {
			text += word
		}
	}
	when(c.Type.Modifier != sqltype.NoModifier, fmt.Sprintf("(%d)", c.Type.Modifier))
	when(c.Type.Array, "[]")
	when(c.Collation.Locale != "", " "+c.Collation.Locale)
	when(c.Generated != nil && !c.Virtual, " s")
	when(c.Virtual, " v")
	when(c.NotNull, " not null")
	return " " + c.Name + " " + text
}

func build(t testing.TB, script string) *catalog.Catalog {
	t.Helper()
	cat, err := Build([]*diag.File{{Name: "schema.sql", Text: script}}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	return cat
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func compareCatalog(t *testing.T, what, printed, script string) {
	t.Helper()
	want := slices.Sorted(strings.SplitSeq(strings.TrimSpace(printed), "\n"))
	if diff := cmp.Diff(want, describeCatalog(build(t, script))); diff != "" {
		t.Errorf("%s (-server +ours):\n%s", what, diff)
	}
}

func TestCatalogMatchesRecording(t *testing.T) {
	session, script := recorded.Open(t), readFile(t, "testdata/history.sql")+readFile(t, "testdata/version18.sql")
	session.Run(t, script)
	compareCatalog(t, "migrations", session.Psql(t, serverCatalog), script)
	dump := session.Dump(t, "--schema-only", "--clean", "--if-exists")
	session.Run(t, "CREATE DATABASE restored;\n\\c restored\n"+dump)
	compareCatalog(t, "pg_dump", session.Psql(t, "\\c restored\n"+serverCatalog), dump)
}

func TestCatalogMatchesServer(t *testing.T) {
	pgtest.EachVersion(t, func(t *testing.T, install pgtest.Installation) {
		server := install.Start(t)
		script := readFile(t, "testdata/history.sql")
		if install.Major >= 18 {
			script += readFile(t, "testdata/version18.sql")
		}
		server.Run(t, script)
		compare := func(what, database, script string) {
			printed, err := server.Psql(database, serverCatalog)
			if err != nil {
				t.Fatal(err)
			}
			compareCatalog(t, what, printed, script)
		}
		compare("migrations", "postgres", script)

		dump, err := exec.Command(server.Program("pg_dump"), "--schema-only", "--clean", "--if-exists", server.URL("postgres")).Output()
		if err != nil {
			t.Fatal(err)
		}
		server.Run(t, "CREATE DATABASE restored")
		if _, err := server.Psql("restored", string(dump)); err != nil {
			t.Fatal(err)
		}
		compare("pg_dump", "restored", string(dump))
	})
}
