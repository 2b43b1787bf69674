package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Orders arrive by time, and a prime step spreads each customer's over the whole table.
var windowData = recipe{name: "windows", load: func(d *dataset) error {
	return d.exec(fmt.Sprintf(`CREATE TABLE orders (id bigint NOT NULL, customer integer NOT NULL, placed timestamptz NOT NULL, total numeric(10,2) NOT NULL, status text);
		INSERT INTO orders SELECT i, i * 1000003 %% %d, timestamptz '2024-01-01' + i * interval '5 seconds', abs(hashint8(i) %% 100000) / 100.0, 'status ' || i %% 7
		FROM generate_series(1::bigint, %d) AS i`, d.rows(100_000), d.rows(6_000_000)))
}}

// windowCase is a query whose last column is called result.
type windowCase struct {
	label, name, sql string
	everyRow         bool // it returns one row for each of the table's, and not a few for each customer
}

var windowCases = []windowCase{
	{"A running total by customer", "Running", "SELECT id, sum(total) OVER (PARTITION BY customer ORDER BY placed) AS result FROM orders", true},
	{"The top 3 of each customer", "Top", `SELECT * FROM (SELECT customer, id, total, row_number() OVER (PARTITION BY customer ORDER BY total DESC, id) AS result
		FROM orders) AS ranked WHERE result <= 3`, false},
	{"DISTINCT ON", "Latest", "SELECT DISTINCT ON (customer) customer, id, total AS result FROM orders ORDER BY customer, placed DESC", false},
	{"A moving average of 100 rows", "Moving", "SELECT id, avg(total) OVER (ORDER BY placed ROWS 99 PRECEDING) AS result FROM orders", true},
}

func (b *bench) windows() error {
	d, err := b.open(windowData)
	if err != nil {
		return err
	}
	add := b.comparison(postgres)
	for _, c := range windowCases {
		q := query{sql: c.sql, unordered: true}
		results := b.race(c.label, append(d.postgres(q.sql, 0), d.ours(us, q, d.directory()))...)
		add(c.label, results)
		b.speedup(c.label+", against PostgreSQL", results[postgres].over(results[us]), 5)
	}
	return nil
}

// windowGrowth compares the memory that windows take on a table, and on ten copies of it in a pipe.
func (b *bench) windowGrowth() error {
	d, err := b.open(windowData)
	if err != nil {
		return err
	}
	rows, err := d.file("orders.copy", func(path string) error { return d.copyToFile(path, "TABLE orders", "") })
	if err != nil {
		return err
	}
	var queries []query
	for _, c := range windowCases {
		queries = append(queries, query{name: c.name, sql: "SELECT count(result) FROM (" + c.sql + ") AS results"})
	}
	program, err := d.buildExact(queries...)
	if err != nil {
		return err
	}
	b.table("At "+size(growthBudget).String(), "RSS", "Tenfold", "Ratio")
	for i, c := range windowCases {
		measure := func(copies int) (usage, error) {
			got, used, err := d.inspect(repeated(rows, copies), append([]string{program, c.name, "--table", "orders=-"}, memoryFlag(growthBudget)...)...)
			if err != nil {
				return used, err
			}
			return used, d.checkCount(queries[i], got, c.everyRow, copies)
		}
		before, smallErr := measure(1)
		after, largeErr := measure(growthFactor)
		if err := errors.Join(smallErr, largeErr); err != nil {
			b.fail(c.label, err)
			continue
		}
		b.row(c.label, before.rss.String(), after.rss.String(), figure(float64(after.rss)/float64(before.rss), "x"))
		b.atMost(c.label+", tenfold RSS over the budget", float64(after.rss)/growthBudget, 1.5, "x")
	}
	return nil
}

// checkCount compares a count over copies of a table with the server's over one.
func (d *dataset) checkCount(q query, got []byte, grows bool, copies int) error {
	text, err := d.value(q.sql)
	if err != nil {
		return err
	}
	want, err := strconv.Atoi(text)
	if grows {
		want *= copies
	}
	if err == nil && strings.TrimSpace(string(got)) != strconv.Itoa(want) {
		err = fmt.Errorf("counted %q rows, not %d", got, want)
	}
	return err
}
