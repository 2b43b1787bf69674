package main

import (
	"fmt"
	"strings"
)

// tuningSample returns one draw of the data. Samples share only their distributions.
func tuningSample(name string, seed, facts int) recipe {
	return recipe{name: name, load: func(d *dataset) error {
		script := fmt.Sprintf(`
CREATE FUNCTION pg_temp.draw(i int, stream int, n bigint) RETURNS bigint LANGUAGE sql IMMUTABLE
	RETURN (hashint4extended(i, %[1]d * 100 + stream) & 9223372036854775807) %% n;
CREATE TABLE facts (few bigint NOT NULL, thousand int NOT NULL, many int NOT NULL, most int NOT NULL,
	skewed int NOT NULL, amount int NOT NULL, tag text NOT NULL, score int NOT NULL);
INSERT INTO facts SELECT pg_temp.draw(i, 1, 5) * 1000003, pg_temp.draw(i, 2, 1000), pg_temp.draw(i, 3, %[3]d), pg_temp.draw(i, 4, %[4]d),
	CASE WHEN pg_temp.draw(i, 5, 10) > 0 THEN pg_temp.draw(i, 6, 10) ELSE pg_temp.draw(i, 6, %[4]d) END,
	pg_temp.draw(i, 7, 1000), (ARRAY['new', 'paid', 'shipped', 'returned'])[1 + pg_temp.draw(i, 8, 4)], pg_temp.draw(i, 9, 1000)
	FROM generate_series(1, %[2]d) AS i;`, seed, d.rows(facts), d.rows(mediumRows), d.rows(largeRows))
		for i, rows := range []int{1000, d.rows(mediumRows), d.rows(largeRows)} {
			script += fmt.Sprintf(`
CREATE TABLE %[1]s (id int PRIMARY KEY, kind int NOT NULL);
INSERT INTO %[1]s SELECT i, pg_temp.draw(i, 10, 1000) FROM generate_series(0, %[2]d - 1) AS i;`, []string{"small", "medium", "large"}[i], rows)
		}
		return d.exec(script)
	}}
}

const mediumRows, largeRows = 100_000, 600_000

var (
	tunedOn = tuningSample("tuning-train", 1, 1_000_000)
	timedOn = tuningSample("tuning-test", 2, 1_200_000)
)

var workloads = []query{
	groupsOf("FiveGroups", "few"),
	groupsOf("TextGroups", "tag"),
	groupsOf("ThousandGroups", "thousand"),
	groupsOf("ManyGroups", "many"),
	groupsOf("MostlyDistinct", "most"),
	groupsOf("SkewedGroups", "skewed"),
	sumWhere("RareRows", "facts WHERE amount < 500 AND score < 5"),
	sumWhere("CommonRows", "facts WHERE amount < 990 AND score < 900"),
	sumWhere("ShortList", "facts WHERE thousand IN "+spacedList(6)),
	sumWhere("LongList", "facts WHERE thousand IN "+spacedList(48)),
	sumWhere("SmallJoin", "facts JOIN small ON id = thousand WHERE kind < 950"),
	sumWhere("SelectiveJoin", "facts JOIN medium ON id = many WHERE kind < 10"),
	sumWhere("LargeJoin", "facts JOIN large ON id = most"),
	{name: "ManyRows", sql: "SELECT most FROM facts WHERE amount < 300", unordered: true},
}

// groupsOf computes every group, but prints one row.
func groupsOf(name, key string) query {
	return query{name: name, sql: fmt.Sprintf("SELECT count(*), max(total) FROM (SELECT %[1]s, sum(amount) AS total FROM facts GROUP BY %[1]s) AS g", key)}
}

func sumWhere(name, from string) query {
	return query{name: name, sql: "SELECT count(*), sum(score) FROM " + from}
}

func spacedList(length int) string {
	items := make([]string, length)
	for i := range items {
		items[i] = fmt.Sprint(i * 997 / length)
	}
	return "(" + strings.Join(items, ", ") + ")"
}
