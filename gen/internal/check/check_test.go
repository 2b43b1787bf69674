package check_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pgspecialize/specialize/gen/internal/check"
	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/sqlparse"
)

const oddViews = `
CREATE VIEW opaque AS SELECT specialize_unsupported('a window function');
CREATE VIEW lexemes AS SELECT id, unnest(to_tsvector(note)) FROM sales;
CREATE VIEW merged AS SELECT 1 AS one, st_union(note) FROM sales;
CREATE VIEW ping AS SELECT 1 AS n;
CREATE VIEW pong AS SELECT n FROM ping;
CREATE OR REPLACE VIEW ping AS SELECT n FROM pong;
CREATE FOREIGN TABLE remote (n int) SERVER elsewhere;`

func TestRefusals(t *testing.T) {
	cat := schema(t, &diag.File{Name: "odd.sql", Text: oddViews})
	doubling := "WITH w0 AS (SELECT 1)"
	for i := range 40 {
		doubling += fmt.Sprintf(", w%d AS (SELECT 1 FROM w%d a, w%[2]d b)", i+1, i)
	}
	for sql, want := range map[string]string{
		"":                                       "1:1: the query is empty",
		"SELECT 1; SELECT 2":                     "1:11: only one statement",
		"DELETE FROM sales":                      "1:1: DELETE is not supported",
		"WITH d AS (DELETE FROM sales) SELECT 1": "1:6: DELETE is not supported",
		"SELECT id, id FROM sales GROUP BY CUBE (1, 2)":   "a repeat of an earlier output column is not supported",
		"SELECT 1 FROM sales TABLESAMPLE system_rows (1)": "tablesample method system_rows is not supported",
		"SELECT 1 FROM sales FOR UPDATE SKIP LOCKED":      "SKIP LOCKED is not supported",
		"SELECT pg_typeof(c_int4) FROM typed":             "may belong to a domain",
		"SELECT 1 FROM pg_class":                          "system catalog pg_class is not supported",
		"SELECT 1 INTO t":                                 "SELECT INTO is not supported",
		"SELECT current_user":                             "current_user is not supported",
		"SELECT public.lower('a')":                        "user-defined function public.lower is not supported",
		"SELECT 'a' ~ '('":                                "1:14: invalid regular expression",
		"SELECT DISTINCT p FROM exotic_view":              `could not identify an equality operator for type point`,
		"SELECT '<a/>'::xml":                              `1:8: input of type xml is not supported`,
		"SELECT lost FROM exotic":                         `1:8: in generated column "lost": schema.sql:`,
		"SELECT id FROM lexemes":                          `in view "lexemes"`,
		"SELECT one FROM merged":                          `in view "merged"`,
		"SELECT 1 FROM opaque":                            "a window function is not supported",
		"SELECT 1 FROM ping":                              "infinite recursion detected",
		"SELECT 1 FROM remote":                            `relation "remote" cannot be read`,
		"SELECT 1 FROM words WHERE loose = 'a'":           "nondeterministic collation",
		"SELECT 1 FROM words GROUP BY loose":              "nondeterministic collation",
		"SELECT strpos(loose, 'a') FROM words":            "nondeterministic collation",
		"SELECT max(c || icu) FROM words":                 "could not determine which collation to use",
		"SELECT totl FROM sales":                          `(did you mean "total"?)`,
		"SELECT 1 FROM store":                             `(did you mean "stores"?)`,
		"SELECT lenght('a')":                              `(did you mean "length"?)`,
		doubling + " SELECT 1":                            "a statement that expands to more than",
		strings.Repeat("SELECT *, * FROM (", 40) + "SELECT 1" + strings.Repeat(") x", 40): "target lists can have at most",
	} {
		if _, err := statement(t, cat, sql); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80s: got error %v, want %q", sql, err, want)
		}
	}
}

func TestFiles(t *testing.T) {
	queries, err := check.Files(schema(t), []*diag.File{{Name: "q.sql", Text: `
-- name: Since
SELECT id FROM sales WHERE day>=@since AND note = sqlc.arg(note) AND @x::date > @since AND '@no' <> '' LIMIT @limit;
/* name: Contains :one */
SELECT c_ints<@c_ints, c_ints @>'{1}', @ c_int4 FROM typed;
-- name: Since :many
SELECT 1;
SELECT 2;
-- name: Remove :exec
SELECT 3;
-- name: Wrong
SELECT dy, id FROM sales WHERE idd = 1 AND total;
-- name: Broken
SELECT FROM FROM;`}}, check.Options{})
	var got []string
	for _, query := range queries {
		got = append(got, fmt.Sprint(query.Name, " ", query.One))
		for _, param := range query.Params {
			got = append(got, param.Name+" "+param.Type.String())
		}
	}
	want := []string{
		"Since false", "since date", "note text", "x date", "limit bigint", "Contains true",
		"q.sql:7:1: query Since is already defined at q.sql:3:1",
		`q.sql:8:1: the query has no name: put "-- name: GoName :many" before it`,
		`q.sql:12:8: column "dy" does not exist (did you mean "day"?)`,
		`q.sql:12:32: column "idd" does not exist (did you mean "id"?)`,
		"q.sql:12:44: argument of AND must be type boolean, not type numeric",
		`q.sql:14:13: syntax error at or near "FROM"`,
	}
	if diff := cmp.Diff(want, append(got, strings.Split(fmt.Sprint(err), "\n")...)); diff != "" {
		t.Error(diff)
	}
}

func TestGeneratedColumnsAreReadOnlyIfStored(t *testing.T) {
	cat := schema(t)
	for stored, want := range map[bool][]string{false: {"p", "n", "odd"}, true: {"p", "n", "twice", "odd"}} {
		query, err := check.Statement(cat, &diag.File{Text: "SELECT twice, odd, thrice FROM exotic"}, check.Options{StoredGenerated: stored})
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, column := range query.Root.(*ir.Project).Input.(*ir.Project).Input.(*ir.Scan).Columns {
			got = append(got, column.Name)
		}
		if !slices.Equal(got, want) {
			t.Errorf("StoredGenerated %v: reads %v, want %v", stored, got, want)
		}
	}
}

func TestAggregateHasEachCallAndKeyOnce(t *testing.T) {
	query, err := statement(t, schema(t), `SELECT sum(total), sum(total) / sum(DISTINCT total), stddev(id), stddev_samp(id)
		FROM sales GROUP BY store, CUBE (day, sales.store)`)
	if err != nil {
		t.Fatal(err)
	}
	node := query.Root.(*ir.Project).Input.(*ir.Aggregate)
	if got, want := fmt.Sprint(len(node.Calls), len(node.Keys), node.Sets), "3 2 [[0 1] [0 1] [0] [0]]"; got != want {
		t.Errorf("got calls, keys and sets %s, want %s", got, want)
	}
}

func TestGroupingSetsLeaveRewrittenExpressionsAlone(t *testing.T) {
	query, err := statement(t, schema(t), "SELECT id IS NOT NULL FROM sales GROUP BY ROLLUP (id, id IS NULL)")
	if err != nil {
		t.Fatal(err)
	}
	if negated := query.Root.(*ir.Project).Columns[0].Expr.Args[0]; negated.Op != ir.IsNull {
		t.Error("IS NOT NULL reads the key for IS NULL, which some sets leave out")
	}
}

func TestComparisonCollation(t *testing.T) {
	cat := schema(t)
	for condition, want := range map[string]string{
		"plain < 'a'": "", "plain < c": "C", "lower(icu) || plain < 'a'": "und-x-icu", `c < icu COLLATE "default"`: "",
		"plain < 'a'::name": "C", `icu < (SELECT plain COLLATE "default")`: "und-x-icu",
	} {
		query, err := statement(t, cat, "SELECT FROM words WHERE "+condition)
		if err != nil {
			t.Fatal(err)
		}
		if got := query.Root.(*ir.Filter).Condition.Collation.Locale; got != want {
			t.Errorf("%s: got collation %q, want %q", condition, got, want)
		}
	}
}

func FuzzStatement(f *testing.F) {
	for _, file := range []string{"expressions.sql", "queries.sql"} {
		for _, s := range sqlparse.Split(readFile(f, file)) {
			f.Add(s.Text)
		}
	}
	cat := schema(f)
	f.Fuzz(func(t *testing.T, sql string) {
		if _, err := statement(t, cat, sql); err != nil && !strings.HasPrefix(err.Error(), "q.sql:") {
			t.Errorf("the error has no position: %v", err)
		}
	})
}
