package main

import (
	"fmt"
	"strings"
)

// The prime step spreads each value of a, once, over the whole table.
var gatherData = recipe{name: "gather", load: func(d *dataset) error {
	return d.exec(fmt.Sprintf(`CREATE TABLE t (a integer, b varchar);
		INSERT INTO t SELECT i::bigint * 1000003 %% %[1]d, rpad(i::text, 200, 'x') FROM generate_series(1, %[1]d) AS i`,
		d.rows(10_000_000)))
}}

func (b *bench) gather() error {
	d, err := b.open(gatherData)
	if err != nil {
		return err
	}
	q := query{sql: fmt.Sprintf("SELECT * FROM t WHERE a < %d ORDER BY a", b.rows(100_000))}
	results := b.race("gather", append(d.postgres(q.sql, 0), d.ours(us, q, d.directory()))...)
	b.comparison(postgres)("`"+q.sql+"`", results)
	b.speedup("Against PostgreSQL", results[postgres].over(results[us]), 1)
	if d.conn == nil || b.onlyUs {
		return nil
	}
	plan, err := d.server.Psql("postgres", "EXPLAIN (COSTS off) "+q.sql)
	top, _, _ := strings.Cut(plan, "\n")
	b.note("The top of its plan is " + top + ".")
	return err
}
