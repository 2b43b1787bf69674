package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

var namedQuery = regexp.MustCompile(`(?s)-- name: (\w+)[^\n]*\n(.*?);`)

// openTPCH returns the dataset and the named queries, or all 22.
func (b *bench) openTPCH(names ...string) (*dataset, []query, error) {
	return b.openWithQueries(tpchData, names...)
}

// openWithQueries is openTPCH for any dataset that has its tables.
func (b *bench) openWithQueries(r recipe, names ...string) (*dataset, []query, error) {
	text, err := os.ReadFile(filepath.Join(tpchFolder, "queries.sql"))
	if err != nil {
		return nil, nil, err
	}
	queries, err := choose(parseQueries(string(text)), names, func(q query) string { return q.name })
	if err != nil {
		return nil, nil, err
	}
	d, err := b.open(r)
	if err != nil {
		return nil, nil, err
	}
	return d, queries, d.prepareAnswers(queries)
}

func parseQueries(text string) (queries []query) {
	for _, match := range namedQuery.FindAllStringSubmatch(text, -1) {
		queries = append(queries, query{name: match[1], sql: match[2]})
	}
	return queries
}

func (b *bench) chosenQueries() []string {
	return strings.Fields(strings.ReplaceAll(strings.ToUpper(b.queries), ",", " "))
}

func (b *bench) tpch() error {
	d, queries, err := b.openTPCH(b.chosenQueries()...)
	if err != nil {
		return err
	}
	add := b.comparison(postgres, duckDB, duckDBOwnClock, tuned)
	var all, finished []map[string]timing
	for _, q := range queries {
		results := b.race(q.name, slices.Concat(d.everyone(q, 0), d.ownClocks(q), []contender{d.tuned(q)})...)
		add(q.name, results)
		if q.name == "Q1" {
			b.speedup("Q1, tuned, against PostgreSQL", results[postgres].over(results[tuned]), 20)
		}
		all = append(all, results)
		if !results[postgres].atLeast {
			finished = append(finished, results)
		}
	}
	mean := meanTimings(all)
	add("Geometric mean", mean)
	if len(finished) < len(all) {
		mean = meanTimings(finished)
		add("The same, where PostgreSQL finished", mean)
		b.note("A time marked > is a lower bound: the query was stopped after " + statementTimeout + ".")
	}
	b.speedup("Geometric mean against PostgreSQL", mean[postgres].over(mean[us]), 5)
	b.speedup("The same, tuned", mean[postgres].over(mean[tuned]), 6)
	return nil
}

// tuned returns `specialize query` after a run with --tune. The cache knows it from the untuned one by a space.
func (d *dataset) tuned(q query) contender {
	argv := []string{d.command, "query", d.directory(), q.sql + " "}
	c := d.checked(tuned, q, slices.Clone(argv)...)
	check := c.prepare
	c.prepare = func() error {
		if d.tuneTime == 0 || d.runs == 0 {
			return errAbsent
		}
		return cmp.Or(d.discard(append(argv, "--tune", fmt.Sprint("--tune-time=", d.tuneTime))...), check())
	}
	return c
}

// meanTimings returns the geometric mean of each system that has every timing.
func meanTimings(races []map[string]timing) map[string]timing {
	means := map[string]timing{}
	for _, name := range []string{us, tuned, postgres, duckDB, usOwnClock, duckDBOwnClock} {
		var times []float64
		var atLeast bool
		for _, results := range races {
			times, atLeast = append(times, results[name].milliseconds()), atLeast || results[name].atLeast
		}
		if mean := geometricMean(times); mean > 0 {
			means[name] = timing{median: time.Duration(mean * float64(time.Millisecond)), atLeast: atLeast}
		}
	}
	return means
}

func (b *bench) tpchCheck() error {
	d, queries, err := b.openTPCH(b.chosenQueries()...)
	if err != nil {
		return err
	}
	dump, err := d.dump("tpch.sql")
	if err != nil {
		return err
	}
	b.table("Query", "Data directory", "At 32MB", "Plain dump", "At 32MB")
	failures := b.failures
	for _, q := range queries {
		cells := []string{q.name}
		for _, source := range []string{d.directory(), dump} {
			for _, flags := range [][]string{nil, memoryFlag(32 * mB)} {
				verdict := "same"
				if err := d.ours(us, q, source, flags...).prepare(); b.ctx.Err() != nil {
					return b.ctx.Err()
				} else if err != nil {
					b.fail(strings.Join(append([]string{q.name, filepath.Base(source)}, flags...), " "), err)
					verdict = "**failed**"
				}
				cells = append(cells, verdict)
			}
		}
		b.row(cells...)
	}
	b.atMost("Answers that are not the server's", float64(b.failures-failures), 0, "")
	return nil
}
