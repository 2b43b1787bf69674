package main

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

const (
	oneWorker  = "1 worker"
	twoWorkers = "2 workers"
)

var wideSum = query{name: "WideSum", sql: "SELECT sum(c16) FROM wide"}

var wideData = recipe{name: "wide", load: func(d *dataset) error {
	return d.exec(fmt.Sprintf(`CREATE TABLE wide (label text NOT NULL, %s);
		INSERT INTO wide SELECT 'row ' || i, %s FROM generate_series(1, %d) AS i`,
		sixteen("c%d integer NOT NULL"), sixteen("i + %d"), d.rows(5_000_000)))
}}

// sixteen lists format filled in with 1 to 16.
func sixteen(format string) string {
	items := make([]string, 16)
	for i := range items {
		items[i] = fmt.Sprintf(format, i+1)
	}
	return strings.Join(items, ", ")
}

// workerCounts returns us on one worker and on two.
func (d *dataset) workerCounts(q query) []contender {
	return []contender{d.ours(oneWorker, q, d.directory(), "--workers=1"), d.ours(twoWorkers, q, d.directory(), "--workers=2")}
}

func (b *bench) scan() error {
	tpch, queries, err := b.openTPCH("Q1", "Q6")
	if err != nil {
		return err
	}
	wide, err := b.open(wideData)
	if err != nil {
		return err
	}
	add := b.comparison(postgres, duckDB, floor, oneWorker, duckDBOwnClock)
	for _, c := range []struct {
		label            string
		data             *dataset
		query            query
		floorWork, table string
		goals            []float64
	}{
		{"TPC-H Q1", tpch, queries[0], "q1", "lineitem", []float64{8, 12}},
		{"TPC-H Q6", tpch, queries[1], "q6", "lineitem", []float64{2.5}},
		{"Sum of the 16th integer", wide, wideSum, "wide", "wide", []float64{3}},
	} {
		contenders := append(c.data.everyone(c.query, 0), c.data.floorOn(c.floorWork, c.table))
		results := b.race(c.label, slices.Concat(contenders, c.data.workerCounts(c.query), c.data.ownClocks(c.query))...)
		add(c.label, results)
		for _, goal := range c.goals {
			b.speedup(c.label+" against PostgreSQL", results[postgres].over(results[us]), goal)
		}
		b.atMost(c.label+", time over the floor's", results[us].over(results[floor]), 1.5, "x")
		b.speedup(c.label+", two workers against one", results[oneWorker].over(results[twoWorkers]), 1.7)
	}
	b.table("Work", "Time")
	if err := wide.compareDeformers(); err != nil {
		return err
	}
	return tpch.measureOverhead(queries[0])
}

// compareDeformers builds one query twice: for the table's layout, and for a
// schema with the columns in another order.
func (d *dataset) compareDeformers() error {
	const generatedName, genericName = "Wide sum, generated deformer", "Wide sum, generic deformer"
	generated, err := d.buildExact(wideSum)
	if err != nil {
		return err
	}
	generic, err := d.buildProgram("generic", "CREATE TABLE wide ("+sixteen("c%d integer NOT NULL")+", label text NOT NULL);", wideSum)
	if err != nil {
		return err
	}
	for _, program := range []string{generated, generic} {
		if _, used, err := d.inspect(nil, program, wideSum.name, d.directory()); err != nil {
			return err
		} else if used.generic != (program == generic) {
			return fmt.Errorf("%s used the other deformer", program)
		}
	}
	results := d.race("deformers", d.built(generatedName, wideSum, generated), d.built(genericName, wideSum, generic))
	d.rowsOf(results, generatedName, genericName)
	d.speedup("Generated deformer against generic", results[genericName].over(results[generatedName]), 2)
	return nil
}

// measureOverhead finds what `query` adds to a built program, and what
// compiling adds to a query the size of q.
func (d *dataset) measureOverhead(q query) error {
	const built, cached, old, fresh = "Five rows, built program", "Five rows, cached `query`", "Q1, cached `query`", "Q1, new `query`"
	tiny := query{name: "Tiny", sql: "SELECT count(*) FROM region"}
	program, err := d.buildExact(tiny)
	if err != nil {
		return err
	}
	results := d.race("overhead", d.built(built, tiny, program), d.ours(cached, tiny, d.directory()), d.ours(old, q, d.directory()),
		contender{name: fresh, run: func() error {
			// A new constant in the generated code defeats Go's build cache too.
			sql := strings.Replace(q.sql, "SELECT", fmt.Sprintf("SELECT %d AS nonce,", time.Now().UnixNano()), 1)
			return d.discard(d.command, "query", d.directory(), sql)
		}})
	d.rowsOf(results, built, cached, old, fresh)
	d.atMost("Added by `query`, cached", results[cached].milliseconds()-results[built].milliseconds(), 30, " ms")
	d.atMost("Added by `query`, new", results[fresh].milliseconds()-results[old].milliseconds(), 3000, " ms")
	return nil
}

func (r *report) rowsOf(results map[string]timing, names ...string) {
	for _, name := range names {
		r.row(name, results[name].String())
	}
}
