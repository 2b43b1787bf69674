package main

import (
	"errors"
	"path/filepath"
)

const (
	restore    = "Restore and query"
	decompress = "`pg_restore -f /dev/null`"
)

func (b *bench) dumps() error {
	d, queries, err := b.openTPCH("Q1")
	if err != nil {
		return err
	}
	// Only the table that Q1 reads, and no index, so that restoring does no needless work.
	lineitem := []string{"--table=lineitem", "--section=pre-data", "--section=data"}
	plain, plainErr := d.dump("lineitem.sql", lineitem...)
	custom, customErr := d.dump("lineitem.dump", append(lineitem, "--format=custom")...)
	csv, csvErr := d.csv("lineitem")
	if err := errors.Join(plainErr, customErr, csvErr); err != nil {
		return err
	}
	if err := errors.Join(readAll(plain), readAll(custom), readAll(csv)); err != nil {
		return err
	}

	const onPlain, onCSV, onCustom = "specialize, plain dump", "specialize, CSV", "specialize, gzip custom dump"
	q := queries[0]
	results := b.race("Q1",
		d.ours(onPlain, q, plain),
		d.ours(onCSV, q, filepath.Join(tpchFolder, "schema.sql"), "--table", "lineitem="+csv),
		d.ours(onCustom, q, custom),
		d.duckOnCSV(q.sql, "lineitem"),
		d.decompressing(custom),
		// One transaction writes no WAL, and leaves nothing behind because it never commits.
		contender{name: restore, peer: true, prepare: d.start, run: func() error {
			return d.discard(d.psql("template1", "-c", "BEGIN", "-f", plain, "-c", "RESET search_path", "-c", q.sql)...)
		}})
	b.table("TPC-H Q1", "Time")
	b.rowsOf(results, onPlain, onCSV, duckDB, restore, onCustom, decompress)
	for _, ours := range []string{onPlain, onCSV} {
		b.speedup(ours+", against DuckDB on CSV", results[duckDB].over(results[ours]), map[string]float64{onPlain: 5, onCSV: 2}[ours])
		b.speedup(ours+", against restoring", results[restore].over(results[ours]), 20)
	}
	b.speedup(onCustom+", against "+decompress, results[decompress].over(results[onCustom]), 1)
	return nil
}
