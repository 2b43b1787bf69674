package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	restoreAndCopy = "Restore and copy out"
	oneCompile     = "One compile"
)

func (b *bench) export() error { return errors.Join(b.exportTPCH(), b.exportSmallTables()) }

var tpchTables = []string{"region", "nation", "supplier", "customer", "part", "partsupp", "orders", "lineitem"}

func (b *bench) exportTPCH() error {
	d, err := b.open(tpchData)
	if err != nil {
		return err
	}
	// No keys and no indexes, so that restoring does no needless work.
	sections := []string{"--section=pre-data", "--section=data"}
	plain, plainErr := d.dump("tables.sql", sections...)
	custom, customErr := d.dump("tables.dump", append(sections, "--format=custom")...)
	if err := errors.Join(plainErr, customErr); err != nil {
		return err
	}
	if err := errors.Join(readAll(plain), readAll(custom)); err != nil {
		return err
	}
	folder := b.path("tmp/export")
	defer os.RemoveAll(folder)

	// One transaction writes no WAL, and leaves nothing behind because it never commits.
	script := []string{"-c", "BEGIN", "-f", plain}
	for _, name := range tpchTables {
		script = append(script, "-c", fmt.Sprintf(`\copy public.%s TO %s CSV HEADER`, name, quote(filepath.Join(folder, name+".csv"))))
	}
	const fromPlain, fromCustom = "specialize, plain dump", "specialize, gzip custom dump"
	results := b.race("export of TPC-H",
		d.exporting(fromPlain, plain, folder, tpchTables...),
		d.exporting(fromCustom, custom, folder, "lineitem"),
		d.decompressing(custom),
		contender{name: restoreAndCopy, peer: true, prepare: d.start, timed: func() (time.Duration, error) {
			return d.timeInto(folder, d.psql("template1", script...)...)
		}})
	b.table("All of TPC-H to files", "Time")
	b.rowsOf(results, fromPlain, restoreAndCopy, fromCustom, decompress)
	b.speedup(fromPlain+", against restoring", results[restoreAndCopy].over(results[fromPlain]), 10)
	b.speedup(fromCustom+", against "+decompress, results[decompress].over(results[fromCustom]), 1)
	b.note("The server restores the plain dump without keys, indexes or WAL, and copies it out as CSV. specialize writes Parquet.")
	return nil
}

// timeInto times a program that starts with an empty folder, so that none pays for removing another's files.
func (b *bench) timeInto(folder string, argv ...string) (time.Duration, error) {
	if err := errors.Join(os.RemoveAll(folder), os.MkdirAll(folder, 0o755)); err != nil {
		return 0, err
	}
	start := time.Now()
	err := b.discard(argv...)
	return time.Since(start), err
}

func (d *dataset) decompressing(dump string) contender {
	return contender{name: decompress, peer: true, prepare: d.start, run: func() error {
		return d.discard(d.server.Program("pg_restore"), "-f", os.DevNull, dump)
	}}
}

// exporting returns a contender whose first run is not timed: it builds the
// program, and DuckDB must find as many rows as the server has in some tables.
func (d *dataset) exporting(name, dump, folder string, checked ...string) contender {
	timed := func() (time.Duration, error) { return d.timeInto(folder, d.command, "export", dump, "-o", folder) }
	return contender{name: name, timed: timed, fewestRuns: 3, prepare: func() error {
		if _, err := timed(); err != nil {
			return err
		}
		if d.duckDB == "" {
			d.note("Without DuckDB, the exported files were not checked.")
			return nil
		}
		for _, table := range checked {
			want, err := d.answer("SELECT count(*) FROM " + table)
			if err != nil {
				return err
			}
			var got bytes.Buffer
			file := quote(filepath.Join(folder, "public."+table+".parquet"))
			if _, err := d.execute(nil, &got, d.duckDB, "-csv", "-noheader", "-c", "SELECT count(*) FROM "+file); err != nil {
				return err
			}
			if err := (query{}).compare(got.Bytes(), want); err != nil {
				return err
			}
		}
		return nil
	}}
}

var smallTables = recipe{name: "small-tables", load: func(d *dataset) error {
	var script strings.Builder
	for i := range d.rows(1000) {
		fmt.Fprintf(&script, `CREATE TABLE t%d AS SELECT g AS id, md5(g::text) AS name, (g / 7.0)::numeric(10,2) AS total,
			timestamptz '2024-01-01 00:00+00' + g * interval '1 hour' AS at, g %% 2 = 0 AS done FROM generate_series(1, 100) g;`, i)
	}
	return d.exec(script.String())
}}

func (b *bench) exportSmallTables() error {
	d, err := b.open(smallTables)
	if err != nil {
		return err
	}
	dump, err := d.dump("tables.dump", "--format=custom")
	if err != nil {
		return err
	}
	folder := b.path("tmp/export")
	defer os.RemoveAll(folder)

	const exported, firstExport, verified = "`export`", "`export`, building its program", "`verify`"
	results := b.race("small tables",
		d.exporting(exported, dump, folder, "t0"),
		b.withEmptyCache(firstExport, folder, "export", dump, "-o", folder),
		b.withEmptyCache(verified, folder, "verify", dump),
		d.decompressing(dump),
		b.withEmptyCache(oneCompile, folder, "query", dump, "SELECT count(*) FROM t0"))
	b.table(fmt.Sprintf("%d tables of 100 rows", b.rows(1000)), "Time")
	b.rowsOf(results, exported, firstExport, verified, decompress, oneCompile)
	allowed := timing{median: 3*results[decompress].median + results[oneCompile].median}
	for _, ours := range []string{exported, firstExport, verified} {
		b.atMost(ours+", over three times "+decompress+" and one compile", results[ours].over(allowed), 1, "x")
	}
	b.note("One compile is a first query of one small table. Go's own cache is full throughout.")
	return nil
}

// withEmptyCache returns a run of the command that finds no program built.
func (b *bench) withEmptyCache(name, folder string, args ...string) contender {
	argv := append([]string{"env", "SPECIALIZE_CACHE=" + filepath.Join(folder, "cache"), b.command}, args...)
	return contender{name: name, fewestRuns: 3, timed: func() (time.Duration, error) { return b.timeInto(folder, argv...) }}
}
