package main

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// cliffLimit stops a case that has become quadratic.
const cliffLimit = 30 * time.Second

var cliffsData = recipe{name: "cliffs", load: func(d *dataset) error {
	script := fmt.Sprintf(`SELECT setseed(0.5);
		CREATE TABLE few AS SELECT i AS id, (random() * 999)::int AS k FROM generate_series(1, %d) AS i;
		CREATE TABLE many AS SELECT i AS id, 100 + (random() * 999)::int AS k FROM generate_series(1, %d) AS i;
		CREATE TABLE points AS SELECT 0.01 + 1000 * random() AS x, random() AS y FROM generate_series(1, %d);
		CREATE TABLE prices AS SELECT (1 + 99999 * random())::numeric(12,2) AS price, (1 + random())::numeric(6,4) AS rate,
			md5(i::text) || ' ' || i AS note, left(md5((-i)::text), 4) AS word, timestamp '2015-01-01' + i * interval '1234 s' AS at,
			(ARRAY['YYYY-MM-DD', 'DD Mon YYYY HH24:MI'])[1 + i %% 2] AS format FROM generate_series(1, %d) AS i;`,
		d.rows(300_000), d.rows(3_000_000), d.rows(2_000_000), d.rows(500_000))
	for _, width := range tableWidths {
		columns := make([]string, width)
		for i := range columns {
			columns[i] = fmt.Sprintf("((i + %d) %% 7)::%s AS c%[1]d", i, []string{"integer", "text", "numeric"}[i%3])
		}
		script += fmt.Sprintf("CREATE TABLE wide%d AS SELECT %s FROM generate_series(1, 100) AS i;", width, strings.Join(columns, ", "))
	}
	return d.exec(script)
}}

var tableWidths = []int{300, 1500}

// cliffs are ordinary queries on which a plain implementation is many times slower than the server.
var cliffs = []query{
	{name: "IN, 1,000 keys", sql: "SELECT count(*) FROM few WHERE k IN (SELECT k FROM many)"},
	{name: "EXISTS, 1,000 keys", sql: "SELECT count(*) FROM few WHERE EXISTS (SELECT FROM many WHERE many.k = few.k)"},
	{name: "NOT EXISTS, 1,000 keys", sql: "SELECT count(*) FROM few WHERE NOT EXISTS (SELECT FROM many WHERE many.k = few.k)"},
	{name: "(a, b) NOT IN", sql: "SELECT count(*) FROM few WHERE (id, k) NOT IN (SELECT id, k FROM many)"},
	{name: "EXISTS with an inequality", sql: "SELECT count(*) FROM few WHERE EXISTS (SELECT FROM many WHERE many.k > few.k)"},

	{name: "Numeric ln", sql: "SELECT sum(ln(price)) FROM prices"},
	{name: "Numeric log", sql: "SELECT sum(log(price)) FROM prices"},
	{name: "Numeric exp", sql: "SELECT sum(exp(rate)) FROM prices"},
	{name: "Numeric sqrt", sql: "SELECT sum(sqrt(price)) FROM prices"},
	{name: "Numeric power", sql: "SELECT sum(power(price, rate)) FROM prices"},
	{name: "Numeric power, whole", sql: "SELECT sum(power(rate, 12)) FROM prices"},
	{name: "Numeric division", sql: "SELECT sum(price / rate / (rate / 3)) FROM prices"},

	// A sum of floats would depend on the order of the rows.
	{name: "Float ln", sql: "SELECT count(*) FROM points WHERE ln(x) > 6"},
	{name: "Float exp", sql: "SELECT count(*) FROM points WHERE exp(y) > 2"},
	{name: "Float power", sql: "SELECT count(*) FROM points WHERE power(x, y) > 20"},
	{name: "Float sin", sql: "SELECT count(*) FROM points WHERE sin(x) > y"},
	{name: "Float asin", sql: "SELECT count(*) FROM points WHERE asin(y) > 0.5"},

	{name: "LIKE, computed", sql: "SELECT count(*) FROM prices WHERE note LIKE '%' || word || '%'"},
	{name: "ILIKE, computed", sql: "SELECT count(*) FROM prices WHERE note ILIKE '%' || upper(word) || '_%'"},
	{name: "SIMILAR TO, 16 patterns", sql: "SELECT count(*) FROM prices WHERE note SIMILAR TO '%(' || left(word, 1) || '|z)[0-9]{4}%'"},
	{name: "Regular expression, 65,536 words", sql: "SELECT count(*) FROM prices WHERE note ~ word"},
	{name: "Regular expression, 65,536 patterns", sql: "SELECT count(*) FROM prices WHERE note ~ (word || '[0-9]')"},
	{name: "to_char, computed", sql: "SELECT max(to_char(at, format) COLLATE \"C\") FROM prices"},
}

func (b *bench) cliffs() error {
	d, err := b.open(cliffsData)
	if err != nil {
		return err
	}
	groups, err := b.open(groupsData)
	if err != nil {
		return err
	}
	// The first query may have to compile the runtime.
	if err := b.discard(b.command, "query", d.directory(), "SELECT 1"); err != nil {
		return err
	}
	b.limit = cliffLimit
	defer func() { b.limit = 0 }()

	add := b.comparison(postgres)
	var slowdowns []float64
	for _, q := range cliffs {
		results := b.race(q.name, append(d.postgres(q.sql, 0), d.ours(us, q, d.directory()))...)
		add(q.name, results)
		slowdowns = append(slowdowns, results[us].over(results[postgres]))
	}
	b.atMost("Worst time over PostgreSQL's", slices.Max(slowdowns), 2, "x")

	// The count keeps the condition from moving below the grouping.
	count, survivors := slices.Max(groupCounts), 10
	q := query{name: fmt.Sprintf("%d groups at 8MB, some %d of them sorted", b.rows(count), survivors),
		sql: fmt.Sprintf("%s HAVING a * count(*) < %d ORDER BY a", allGroups(count).sql, keyRange/b.rows(count)*survivors)}
	results := b.race(q.name, append(groups.postgres(q.sql, 8*mB), groups.ours(us, q, groups.directory(), memoryFlag(8*mB)...))...)
	add(q.name, results)
	b.speedup("Groups at 8MB with ORDER BY, against PostgreSQL", results[postgres].over(results[us]), 8)

	b.table("New query", "Columns", "Time", "RSS of the largest process")
	d.compileWide("SELECT *")
	d.compileWide("SELECT DISTINCT *")
	return nil
}

// compileWide compiles a query on each of the wide tables once.
func (d *dataset) compileWide(selection string) {
	var times []timing
	var peaks []size
	for _, width := range tableWidths {
		q := query{sql: fmt.Sprintf("%s FROM wide%d", selection, width), unordered: true}
		elapsed, rss, err := d.answerAnew(q)
		if err != nil {
			d.fail(q.sql, err)
			return
		}
		d.row("`"+selection+"`", fmt.Sprint(width), elapsed.String(), rss.String())
		times, peaks = append(times, elapsed), append(peaks, rss)
	}
	linear := float64(tableWidths[1] / tableWidths[0])
	d.atMost(fmt.Sprintf("`%s` on %g times the columns: time", selection, linear), times[1].over(times[0]), linear, "x")
	d.atMost(fmt.Sprintf("`%s` on %g times the columns: memory", selection, linear), float64(peaks[1]/peaks[0]), linear, "x")
}

// answerAnew runs a query on a wide table with a condition that is always true, and that no cache has seen.
func (d *dataset) answerAnew(q query) (_ timing, rss size, _ error) {
	want, err := d.answer(q.sql)
	if err != nil {
		return timing{}, 0, err
	}
	start := time.Now()
	got, used, err := d.inspect(nil, d.command, "query", d.directory(), fmt.Sprintf("%s WHERE c0 <> -%d", q.sql, 1+start.UnixMilli()%1e9))
	if err != nil {
		return timing{}, 0, err
	}
	return timing{median: time.Since(start)}, used.rss, q.compare(got, want)
}
