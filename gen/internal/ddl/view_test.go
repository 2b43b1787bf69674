//go:build cgo

package ddl

import (
	"strings"
	"testing"

	"github.com/sqlc-dev/oliphant"

	"github.com/pgspecialize/specialize/internal/pgtest/recorded"
)

const viewHistory = `
CREATE TYPE mood AS ENUM ('ok');
CREATE TABLE t (a int PRIMARY KEY, b int, unused int);
CREATE TABLE u (c int);
INSERT INTO t VALUES (1, 2, 3), (4, 5, 6);
INSERT INTO u VALUES (1);
CREATE VIEW star AS SELECT * FROM u;
CREATE VIEW swapped AS SELECT t.a, b - a AS d, 'ok'::mood FROM t;
CREATE VIEW captured AS SELECT a FROM t WHERE EXISTS (SELECT FROM u WHERE c = a);
CREATE VIEW hidden AS WITH t AS (SELECT a + 10 AS a FROM t) SELECT a FROM t;
CREATE VIEW aliased AS SELECT y FROM t AS n (x, y);
CREATE VIEW stacked AS SELECT d FROM swapped;
CREATE OR REPLACE VIEW stacked AS SELECT d, a FROM swapped;
ALTER VIEW stacked RENAME a TO renamed;
ALTER VIEW swapped RENAME TO moved;
ALTER TABLE u ADD a int DEFAULT 4;
ALTER TABLE t RENAME a TO z;
ALTER TABLE t RENAME b TO a;
ALTER TABLE t DROP unused;
ALTER TABLE t RENAME TO old;
ALTER TYPE mood RENAME TO feeling;
CREATE TABLE t (a int, b int);
`

// The server runs each view's query as we keep it, beside its own.
func TestViewsKeepTheirMeaning(t *testing.T) {
	server := recorded.Open(t)
	server.Run(t, viewHistory)
	parsed, err := oliphant.Parse("SELECT")
	if err != nil {
		t.Fatal(err)
	}
	views := 0
	for _, table := range build(t, viewHistory).Tables() {
		if table.View == nil {
			continue
		}
		views++
		parsed.Stmts[0].Stmt = table.View.Query.Node
		query, err := oliphant.Deparse(parsed)
		if err != nil || table.Unusable != "" {
			t.Fatal(table.Name, err, table.Unusable)
		}
		query = "(" + query + ") v"
		if len(table.View.Aliases) > 0 {
			query += "(" + strings.Join(table.View.Aliases, ", ") + ")"
		}
		got, want := server.Psql(t, "SELECT to_json(v) FROM "+query), server.Psql(t, "SELECT to_json(v) FROM "+table.Name+" v")
		if got != want {
			t.Errorf("%s: %s gives\n%swant\n%s", table.Name, query, got, want)
		}
	}
	if views != 6 {
		t.Errorf("found %d views", views)
	}
}
