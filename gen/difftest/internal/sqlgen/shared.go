package sqlgen

import (
	"fmt"
	"strings"
)

// shared returns a query that reads a WITH query several times. That query's rows depend on which
// worker comes first, so it has many right answers; but its readers agree if it is computed once.
func (g *generator) shared() string {
	g.query.Races = true
	name := "w" + g.alias()
	with := fmt.Sprintf("WITH %s (o1, o2) AS %s(%s)", name, g.either("", "", "MATERIALIZED "), g.undetermined())
	first, second := name, name
	switch g.IntN(4) {
	case 0: // through another, which is itself read once
		second = "w" + g.alias()
		with += fmt.Sprintf(", %s AS (SELECT * FROM %s)", second, name)
	case 1:
		first = fmt.Sprintf("(SELECT * FROM %s WHERE o1 %% %d > 0)", name, g.between(2, 5))
	}
	return with + " " + strings.NewReplacer("@first", first, "@second", second).Replace(pick(g.dice, agreements))
}

// agreements have one answer if every row of @first is in @second.
var agreements = []string{
	"SELECT count(*) = (SELECT count(*) FROM @first c) FROM @first a JOIN @second b USING (o1, o2)",
	"SELECT count(*) FROM @first a LEFT JOIN @second b ON a.o1 = b.o1 WHERE a.o2 IS DISTINCT FROM b.o2",
	"SELECT count(*) FROM (SELECT * FROM @first a EXCEPT SELECT * FROM @second b) c",
	"SELECT count(*) = (SELECT count(*) FROM @second d) FROM (SELECT * FROM @first a UNION SELECT * FROM @second b) c",
	"SELECT count(*) FROM @first a WHERE NOT EXISTS (SELECT 1 FROM @second b WHERE b.o1 = a.o1 AND b.o2 = a.o2)",
	"SELECT count(*) FROM @first a WHERE o2 NOT IN (SELECT o2 FROM @second b)",
	"SELECT count(*) FROM @first a WHERE (o2 = (SELECT max(o2) FROM @second b WHERE b.o1 = a.o1)) IS NOT TRUE",
}

// undetermined returns a query for a unique integer and a value that is not NULL.
func (g *generator) undetermined() string {
	from := pick(g.dice, g.schema.large).name
	groups, limit := g.either("3", "50", "1000"), g.either("10", "100", "3000")
	switch g.IntN(4) {
	case 0:
		// The rows that tie for the first place are far into the table, where workers have drifted apart.
		return fmt.Sprintf("SELECT id, id * 2 FROM %s ORDER BY id < 2000 OR id %% 7 > 0 LIMIT %s", from, limit)
	case 1:
		return fmt.Sprintf("SELECT id, id::text FROM %s WHERE id %% 3 = 0 LIMIT %s", from, limit)
	case 2:
		return fmt.Sprintf("SELECT id %% %s, %s(id / 7::float8) FROM %s GROUP BY 1", groups, g.either("sum", "avg"), from)
	}
	return fmt.Sprintf("SELECT id %% %s, string_agg(id::text, ',') FROM %s GROUP BY 1", groups, from)
}
