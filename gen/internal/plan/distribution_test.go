package plan

import (
	"context"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/pgspecialize/specialize/gen/internal/check"
	"github.com/pgspecialize/specialize/gen/internal/ddl"
	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/internal/focus"
	"github.com/pgspecialize/specialize/internal/pgtest"
	"github.com/pgspecialize/specialize/runtime/live"
	"github.com/pgspecialize/specialize/runtime/source"
)

const measuredTables = `
CREATE TYPE mood AS ENUM ('sad', 'glad');
CREATE TABLE facts WITH (autovacuum_enabled = off) AS
SELECT i AS id, i / 4 AS basket, CASE WHEN i % 3 = 0 THEN 7 ELSE i % 500 END AS skewed, (i % 11 / 100.0)::numeric(4, 2) AS rate,
	date '2020-01-01' + i * 7 % 1000 AS day, timestamptz '2020-01-01' + i * interval '1 minute' AS moment,
	nullif(i % 5, 0) AS sparse, i % 10 = 0 AS flag, (CASE WHEN i % 8 = 0 THEN 'sad' ELSE 'glad' END)::mood AS mood,
	(ARRAY['secret', E'line\nbreak', 'c', 'c', 'c'])[1 + i % 5]::char(10) AS kind, md5(i::text) AS "odd
name"
FROM generate_series(1, 29999) i;
CREATE TABLE parts (id int, v int) PARTITION BY RANGE (id);
CREATE TABLE low PARTITION OF parts FOR VALUES FROM (0) TO (1000) WITH (autovacuum_enabled = off);
CREATE TABLE high PARTITION OF parts DEFAULT WITH (autovacuum_enabled = off);
INSERT INTO parts SELECT id, skewed FROM facts;
CREATE VIEW seen AS TABLE facts;`

var measuredQueries = []string{
	"SELECT FROM seen WHERE skewed = 7",
	"SELECT FROM facts WHERE skewed <> 7",
	"SELECT FROM facts WHERE skewed IN (1, 2, 4, 5, 8, 10)",
	"SELECT FROM facts WHERE rate BETWEEN 0.06 - 0.01 AND 0.06 + 0.01",
	"SELECT FROM facts WHERE day >= '2021-01-01' AND day < date '2021-01-01' + interval '2' month",
	"SELECT FROM facts WHERE '2020-01-03' > moment OR id > 29000",
	"SELECT FROM facts WHERE sparse IS NULL",
	"SELECT FROM facts WHERE flag",
	"SELECT FROM facts WHERE mood = 'sad'",
	"SELECT FROM facts WHERE kind = 'c'",
	"SELECT FROM facts WHERE kind NOT LIKE '%e%'",
	"SELECT FROM facts WHERE \"odd\nname\" LIKE '%a%'",
	"SELECT basket FROM facts GROUP BY 1",
	"SELECT moment::date FROM facts GROUP BY 1",
	"SELECT kind, rate FROM facts GROUP BY 1, 2",
	"SELECT FROM facts a JOIN facts b USING (day) WHERE a.id < 1000",
	"SELECT FROM parts WHERE id < 3000",
}

func TestEstimatesAreNearTheTruth(t *testing.T) {
	server := pgtest.Start(t)
	server.Run(t, measuredTables)
	truth := map[string]float64{}
	for _, sql := range measuredQueries {
		truth[sql] = must(strconv.ParseFloat(strings.TrimSpace(server.Run(t, "SELECT count(*) FROM ("+sql+") q")), 64))
	}
	compare := func(name string, db *source.DB) {
		defer db.Close()
		for sql, want := range truth {
			schema := must(db.Schema(planning(t.Context(), sql)))
			explained := must(Build(must(checked(schemaOf(schema), sql)), Options{})).String()
			got := must(strconv.ParseFloat(regexp.MustCompile(`\((\d+) rows?\)`).FindStringSubmatch(explained)[1], 64))
			if got < want/1.5 || got > want*1.5 {
				t.Errorf("%s: %s is estimated at %v rows, but has %v", name, sql, got, want)
			}
		}
		published := must(db.Schema(t.Context()))
		if schemaOf(published); strings.Contains(published, "secret") || strings.Contains(published, "29999\"") {
			t.Errorf("%s: the whole schema has users' values:\n%s", name, published)
		}
	}
	succeed := func(err error) { t.Helper(); must(0, err) }

	succeed(server.Stop())
	compare("sampled", must(source.Open(t.Context(), server.DataDir)))
	succeed(server.Start())
	server.Run(t, "ANALYZE facts, parts")
	compare("live", must(live.Open(t.Context(), server.URL("postgres"))))
	for name, flag := range map[string]string{"plain dump": "--format=plain", "archive": "--format=custom"} {
		path := filepath.Join(t.TempDir(), "dump")
		succeed(exec.Command(server.Program("pg_dump"), flag, "--statistics", "-f", path, server.URL("postgres")).Run())
		compare(name, must(source.Open(t.Context(), path)))
	}
	succeed(server.Stop())
	compare("analyzed", must(source.Open(t.Context(), server.DataDir)))
}

func planning(ctx context.Context, sql string) context.Context {
	statement := &focus.Statement{SQL: sql, Planning: true}
	for _, tree := range check.Parse(&diag.File{Text: sql}) {
		statement.Relations = append(statement.Relations, ddl.TablesRead(tree)...)
	}
	return focus.On(ctx, statement)
}
