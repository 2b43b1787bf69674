package main

import (
	"strings"
	"testing"
)

const indexedTables = `
CREATE TABLE facts (id int PRIMARY KEY, day date, u uuid UNIQUE, pad char(200));
CREATE INDEX ON facts (day);
CREATE TABLE parts (id int8 PRIMARY KEY, pad char(200)) PARTITION BY RANGE (id);
CREATE TABLE low PARTITION OF parts FOR VALUES FROM (0) TO (6000);
CREATE TABLE high PARTITION OF parts DEFAULT;
CREATE TABLE few (id int8, u uuid, divisor int);`

const indexedRows = `
INSERT INTO facts SELECT i, date '2000-01-01' + i / 10, md5(i::text)::uuid, i FROM generate_series(1, 12000) i;
INSERT INTO parts SELECT id, pad FROM facts;
INSERT INTO few SELECT id, u, id % 1000 FROM facts WHERE id IN (7, 8, 9000) UNION ALL SELECT NULL, NULL, 1;
ANALYZE;`

func TestIndexesSpareBlocks(t *testing.T) {
	cases := map[string]struct{ sql, index string }{
		"Key":   {"SELECT pad FROM facts WHERE id = 4321", "facts_pkey chose 1 of"},
		"List":  {"SELECT id FROM facts WHERE id IN (1, 2, 3, 4, 5, 6, 7, 8, 11999, NULL) ORDER BY 1", "facts_pkey chose 2 of"},
		"Month": {"SELECT sum(id) FROM facts WHERE day >= '2001-01-01' AND day < date '2001-01-01' + interval '1 month'", "facts_day_idx"},
		"Join":  {"SELECT f.id FROM facts f JOIN few USING (id) ORDER BY 1", "facts_pkey chose 2 of"},
		"UUID":  {"SELECT id FROM facts WHERE u IN (SELECT u FROM few) ORDER BY 1", "facts_u_key chose 2 of"},
		"Parts": {"SELECT p.id FROM parts p JOIN few USING (id) WHERE few.id > 100", "high_pkey chose 1 of"},
		"None":  {"SELECT count(*) FROM facts JOIN few USING (id) WHERE divisor < 0", "facts_pkey chose 0 of"},
		"Outer": {"SELECT count(*) FROM facts LEFT JOIN few USING (id)", ""},
	}
	server := startServer(t, indexedTables+indexedRows)
	queries, wants := map[string]string{"Fails": "SELECT f.id FROM facts f JOIN few ON f.id = 20000 + few.id / divisor"}, map[string]string{}
	for name, c := range cases {
		queries[name], wants[name] = c.sql, server.Run(t, c.sql)
	}
	dir := stopped(t, server)
	run := buildProgram(t, execute(t, "specialize", "schema", dir).stdout, queries)
	for name, c := range cases {
		got := run(name, dir, "--stats")
		if got.failed || got.stdout != wants[name] || !strings.Contains(got.stderr, c.index) || strings.Contains(got.stderr, "index:") != (c.index != "") {
			t.Errorf("%s: got %+v, want %q and %q", name, got, wants[name], c.index)
		}
	}
	run("Fails", dir).wantRefusal(t, "a build side that fails", "division by zero")
}
