package main

import (
	_ "embed"
	"fmt"
)

var (
	//go:embed market/data.sql
	marketData string
	//go:embed market/queries.sql
	marketQueries string
)

// marketHabits are the SQL for a key, an amount and a label: see market/data.sql.
type marketHabits struct{ id, cash, word, afterwards string }

var (
	usualHabits = marketHabits{id: "n + 1", cash: "round(x::numeric, 2)", word: "t"}
	// otherHabits lose every bet: keys are sparse, unordered and repeated, scales and lengths vary, and there are NULLs.
	otherHabits = marketHabits{
		id:   "((n + 1)::bigint * 1103515245 % 2147483647)::int",
		cash: "CASE WHEN i % 7 <> 3 THEN round(x::numeric, 3 + i % 2) END",
		word: "t || repeat('+', i % 3)",
		afterwards: `ALTER TABLE days DROP CONSTRAINT days_pkey; INSERT INTO days SELECT * FROM days WHERE day = '2025-06-01';
CREATE TEMP TABLE shuffled AS SELECT * FROM items ORDER BY hashtid(ctid); TRUNCATE items; INSERT INTO items TABLE shuffled; DROP TABLE shuffled;`,
	}

	tunedOn  = marketSample("market-train", 1, 0.5, usualHabits)
	timedOn  = marketSample("market-test", 2, 1, usualHabits)
	betsLost = marketSample("market-other", 3, 0.5, otherHabits)
)

// marketSample returns one draw of the data. Samples share only their distributions.
func marketSample(name string, seed int, size float64, habits marketHabits) recipe {
	return recipe{name: name, load: func(d *dataset) error {
		return d.exec(fmt.Sprintf(`
CREATE FUNCTION pg_temp.draw(i int, stream int) RETURNS float8 LANGUAGE sql IMMUTABLE
	RETURN (hashint4extended(i, %d * 1000 + stream) & 1073741823)::float8 / 1073741824;
CREATE FUNCTION pg_temp.scaled(n int) RETURNS int LANGUAGE sql IMMUTABLE RETURN ceil(n * %g);
CREATE FUNCTION pg_temp.id(n int) RETURNS int LANGUAGE sql IMMUTABLE RETURN %s;
CREATE FUNCTION pg_temp.cash(x float8, i int) RETURNS numeric LANGUAGE sql IMMUTABLE RETURN %s;
CREATE FUNCTION pg_temp.word(t text, i int) RETURNS text LANGUAGE sql IMMUTABLE RETURN %s;
`, seed, size*d.scale, habits.id, habits.cash, habits.word) + marketData + habits.afterwards)
	}}
}
