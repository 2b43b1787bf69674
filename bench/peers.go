package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

const (
	duckDB = "DuckDB"
	floor  = "floor"
)

var errOutOfMemory = errors.New("out of memory")

// everyone returns specialize, PostgreSQL and DuckDB on the dataset's tables.
// A budget of 0 leaves each its default.
func (d *dataset) everyone(q query, budget size) []contender {
	return append(d.postgres(q.sql, budget), d.ours(us, q, d.directory(), memoryFlag(budget)...), d.duckOnTables(q.sql, budget))
}

func memoryFlag(budget size) []string {
	if budget == 0 {
		return nil
	}
	return []string{"--memory", budget.String()}
}

// duckOnTables returns DuckDB reading its own format, loaded beforehand.
func (d *dataset) duckOnTables(sql string, budget size) contender {
	return d.duck(sql, d.duckTables(budget))
}

// duckSetUp returns the arguments that give DuckDB its tables.
type duckSetUp func() ([]string, error)

func (d *dataset) duckTables(budget size) duckSetUp {
	var settings string
	if budget > 0 {
		settings = fmt.Sprintf("SET memory_limit = '%.0fB';", float64(budget))
	}
	return func() ([]string, error) {
		database, err := d.file("duck.db", d.loadDuck)
		return []string{"-readonly", database, "-c", settings + "SET temp_directory = " + quote(d.bench.path("tmp/duck"))}, err
	}
}

// duckOnCSV returns DuckDB reading one table as CSV, with its column types given.
func (d *dataset) duckOnCSV(sql, table string) contender {
	return d.duck(sql, func() ([]string, error) {
		reader, err := d.duckReader(table)
		return []string{"-c", "CREATE VIEW " + table + " AS FROM " + reader}, err
	})
}

// duckCommand returns DuckDB's command line. The last arguments come just before the query.
func (d *dataset) duckCommand(sql string, setUp duckSetUp, last ...string) ([]string, error) {
	if d.duckDB == "" {
		d.note("DuckDB was not found.")
		return nil, errAbsent
	}
	args, err := setUp()
	// COPY prints much faster than the shell does.
	return slices.Concat([]string{d.duckDB, "-bail"}, args, []string{"-c", "SET preserve_insertion_order = false"}, last,
		[]string{"-c", "COPY (" + sql + ") TO '/dev/stdout' (FORMAT csv, USE_TMP_FILE false)"}), err
}

func (d *dataset) duck(sql string, setUp duckSetUp) contender {
	var argv []string
	prepare := func() (err error) {
		argv, err = d.duckCommand(sql, setUp)
		return err
	}
	return contender{name: duckDB, peer: true, prepare: prepare, run: func() error {
		err := d.discard(argv...)
		if err != nil && strings.Contains(err.Error(), "Out of Memory") {
			return errOutOfMemory
		}
		return err
	}}
}

func (d *dataset) loadDuck(path string) error {
	tables, err := d.value("SELECT string_agg(relname, ' ') " + userTables + " AND relkind = 'r'")
	if err != nil {
		return err
	}
	var script string
	for table := range strings.FieldsSeq(tables) {
		reader, err := d.duckReader(table)
		if err != nil {
			return err
		}
		script += "CREATE TABLE " + table + " AS FROM " + reader + ";"
	}
	return d.discard(d.duckDB, "-bail", path, "-c", script)
}

// duckReader returns DuckDB's expression for the rows of a table's CSV file.
func (d *dataset) duckReader(table string) (string, error) {
	path, err := d.csv(table)
	if err != nil {
		return "", err
	}
	columns, err := d.listColumns(table, "format('%L: %L', attname, format_type(atttypid, atttypmod))")
	return fmt.Sprintf("read_csv(%s, header = true, auto_detect = false, columns = {%s})", quote(path), columns), err
}

// csv returns the path of a table as CSV. It leaves out the padding of char(n),
// which DuckDB would take as part of the value.
func (d *dataset) csv(table string) (string, error) {
	return d.file(table+".csv", func(path string) error {
		columns, err := d.listColumns(table, "attname || CASE WHEN atttypid = 'bpchar'::regtype THEN '::text' ELSE '' END")
		if err != nil {
			return err
		}
		return d.copyToFile(path, "SELECT "+columns+" FROM "+table, "(FORMAT csv, HEADER)")
	})
}

// listColumns joins an expression over pg_attribute for each column of a table.
func (d *dataset) listColumns(table, expression string) (string, error) {
	return d.value(fmt.Sprintf("SELECT string_agg(%s, ', ' ORDER BY attnum) FROM pg_attribute WHERE attrelid = %s::regclass AND attnum > 0",
		expression, quote(table)))
}

// floorOn returns the -floor program on a table's heap file. It costs so little
// that -only-us keeps it.
func (d *dataset) floorOn(work, table string) contender {
	var file string
	prepare := func() error {
		if d.floor == "" {
			return errAbsent
		}
		relative, err := d.value("SELECT pg_relation_filepath(" + quote(table) + ")")
		file = filepath.Join(d.directory(), relative)
		if _, missing := os.Stat(file + ".1"); missing == nil {
			return errAbsent // it reads one segment only
		}
		return err
	}
	return contender{name: floor, prepare: prepare, run: func() error {
		return d.discard(d.floor, work, file, strconv.Itoa(runtime.NumCPU()))
	}}
}
