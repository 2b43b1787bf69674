package tpch_test

import (
	"context"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pgspecialize/specialize/generated/tpch"
	"github.com/pgspecialize/specialize/internal/pgtest"
	"github.com/pgspecialize/specialize/internal/pgtest/recorded"
	"github.com/pgspecialize/specialize/runtime/run"
	"github.com/pgspecialize/specialize/runtime/source"
)

// query returns rows as psql prints them, with spaces between the fields.
type query func(context.Context, *source.DB, ...run.Option) (string, error)

var queries = []query{
	many(tpch.Q1), many(tpch.Q2), many(tpch.Q3), many(tpch.Q4), many(tpch.Q5), one(tpch.Q6), many(tpch.Q7), many(tpch.Q8),
	many(tpch.Q9), many(tpch.Q10), many(tpch.Q11), many(tpch.Q12), many(tpch.Q13), one(tpch.Q14), many(tpch.Q15), many(tpch.Q16),
	one(tpch.Q17), many(tpch.Q18), one(tpch.Q19), many(tpch.Q20), many(tpch.Q21), many(tpch.Q22),
}

func TestQueriesMatchTheServer(t *testing.T) {
	session := recorded.Open(t)
	session.Run(t, read(t, "schema.sql")+read(t, "testdata/fill.sql")+"ANALYZE;")
	var wanted []string
	for _, annotated := range strings.Split(read(t, "queries.sql"), "-- name: ")[1:] {
		name, sql, _ := strings.Cut(annotated, "\n")
		rows := session.Psql(t, "\\f ' '\n"+sql)
		if strings.TrimSpace(rows) == "" {
			t.Errorf("%s finds nothing in these tables", name)
		}
		wanted = append(wanted, rows)
	}
	if len(wanted) != len(queries) {
		t.Fatalf("queries.sql has %d queries, and this test %d", len(wanted), len(queries))
	}

	dump := filepath.Join(t.TempDir(), "tpch.sql")
	if err := os.WriteFile(dump, []byte(session.Dump(t)), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Run("dump", func(t *testing.T) { compare(t, open(t, dump), wanted) })
	if server := session.Server(); server != nil {
		if err := server.Stop(); err != nil {
			t.Fatal(err)
		}
		t.Run("data directory", func(t *testing.T) { compare(t, open(t, server.DataDir), wanted) })
		t.Run("shards", func(t *testing.T) { compare(t, shardsOf(t, server), wanted) })
	}
}

func open(t *testing.T, path string, options ...source.Option) *source.DB {
	db, err := source.Open(t.Context(), path, options...)
	if err != nil {
		t.Fatal(err)
	}
	return db
}

// shardsOf deals the rows of a stopped server among four shards of mixed kinds.
func shardsOf(t *testing.T, server *pgtest.Server) *source.DB {
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	replicated := []string{"nation", "region"}
	var shards []source.Shard
	for _, location := range server.Deal(t, replicated...) {
		path, database, _ := strings.Cut(location, "?db=")
		shards = append(shards, source.Shard{Name: location, DB: open(t, path, source.Database(database))})
	}
	db, err := source.Union(shards, replicated...)
	if err != nil {
		t.Fatal(err)
	}
	return db
}

func compare(t *testing.T, db *source.DB, wanted []string) {
	defer db.Close()
	for i, q := range queries {
		for _, workers := range []int{1, 3} {
			got, err := q(t.Context(), db, run.Workers(workers))
			if diff := cmp.Diff(wanted[i], got); err != nil || diff != "" {
				t.Errorf("Q%d with %d workers: error %v (-server +ours):\n%s", i+1, workers, err, diff)
			}
		}
	}
}

func read(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func line[R any](row R) string { return strings.Trim(fmt.Sprint(row), "{}") + "\n" }

func one[R any](f func(context.Context, *source.DB, ...run.Option) (R, error)) query {
	return func(ctx context.Context, db *source.DB, options ...run.Option) (string, error) {
		row, err := f(ctx, db, options...)
		return line(row), err
	}
}

func many[R any](f func(context.Context, *source.DB, ...run.Option) iter.Seq2[R, error]) query {
	return func(ctx context.Context, db *source.DB, options ...run.Option) (string, error) {
		var text strings.Builder
		for row, err := range f(ctx, db, options...) {
			if err != nil {
				return "", err
			}
			text.WriteString(line(row))
		}
		return text.String(), nil
	}
}
