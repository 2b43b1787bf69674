package plan

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/check"
	"github.com/pgspecialize/specialize/gen/internal/ddl"
	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/sqlparse"
)

var update = flag.Bool("update", false, "rewrite the expected plans")

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func schemaOf(text string) *catalog.Catalog {
	return must(ddl.Build([]*diag.File{{Name: "schema.sql", Text: text}}, ddl.Options{Describe: check.Describe}))
}

func checked(schema *catalog.Catalog, sql string) (*ir.Query, error) {
	return check.Statement(schema, &diag.File{Name: "query.sql", Text: sql}, check.Options{})
}

// Each archive has a schema, and then queries, each followed by "=>" and its plan.
func TestExplain(t *testing.T) {
	for _, path := range must(filepath.Glob("testdata/*.txtar")) {
		archive := must(txtar.ParseFile(path))
		schema := schemaOf(string(archive.Files[0].Data))
		for _, file := range places(archive.Files[1:]) {
			t.Run(filepath.Base(path)+"/"+file.Name, func(t *testing.T) {
				sql, want, _ := strings.Cut(string(file.Data), "=>\n")
				got := explain(t, must(checked(schema, sql)), map[string]int{"stages.txtar": 100}[filepath.Base(path)])
				file.Data = []byte(sql + "=>\n" + got)
				if !*update && got != want {
					t.Errorf("plan differs (-want +got); -update accepts it:\n%s", cmp.Diff(want, got))
				}
			})
		}
		if *update {
			if err := os.WriteFile(path, txtar.Format(archive), 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
}

// explain also checks that every alternative can be forced, and changes no result's type.
func explain(t *testing.T, query *ir.Query, shards int) string {
	t.Helper()
	p, err := Build(query, Options{Shards: shards})
	if err != nil {
		return err.Error() + "\n"
	}
	verify(t, p)
	nullable := func(p *Plan) []bool { return mapped(mapped(p.Output, ir.RefTo), p.Nullable) }
	for _, c := range p.Choices {
		for _, value := range c.Alternatives {
			other := must(Build(query, Options{Shards: shards, Forced: map[string]Forced{c.Name: {value, "forced"}}}))
			verify(t, other)
			if !strings.Contains(other.String(), c.Name+" = "+value+": forced") || !slices.Equal(nullable(p), nullable(other)) {
				t.Errorf("forcing %s to %s gave\n%s", c.Name, value, other)
			}
		}
	}
	return p.String()
}

func TestEveryCheckedFormIsPlanned(t *testing.T) {
	read := func(name string) string {
		return string(must(os.ReadFile(filepath.Join("..", "check", "testdata", name))))
	}
	schema := schemaOf(read("schema.sql"))
	for _, statement := range sqlparse.Split(&diag.File{Text: read("queries.sql") + read("expressions.sql")}) {
		if query, err := checked(schema, statement.Text); err == nil {
			explain(t, query, 4)
			if text := explain(t, query, 0); strings.HasPrefix(text, "query.sql") && !strings.HasSuffix(text, " is not supported\n") {
				t.Errorf("%s: %s", statement.Text, text)
			}
		}
	}
}

func TestBadForcedChoicesAreIgnored(t *testing.T) {
	query := must(checked(schemaOf("CREATE TABLE t(a text)"), "SELECT DISTINCT a FROM t"))
	p := must(Build(query, Options{Forced: map[string]Forced{"groups.table": {Value: "direct"}, "gone.size": {Value: "1"}}}))
	if diff := cmp.Diff([]string{`groups.table cannot be "direct"`, "gone.size is not a choice in this plan"}, p.Ignored); diff != "" {
		t.Error(diff)
	}
	p.Ignored = nil
	if p.String() != must(Build(query, Options{})).String() {
		t.Errorf("the plan is not the default one:\n%s", p)
	}
}

func TestHugeQueries(t *testing.T) {
	schema := schemaOf("CREATE TABLE t(a int, b int)")
	doubling := "SELECT a FROM t"
	for range 60 {
		doubling = "SELECT a + a AS a FROM (" + doubling + ") s WHERE a > 0 OR a IS NULL"
	}
	for _, sql := range []string{chainJoin(slices.Repeat([]string{"t"}, 100)), doubling} {
		p := must(Build(must(checked(schema, sql)), Options{}))
		verify(t, p)
		if len(p.String()) > 1<<20 {
			t.Errorf("the plan of %.40s is too long to read", sql)
		}
	}
}
