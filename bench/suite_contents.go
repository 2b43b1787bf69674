package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// contents asks about a small table that lies behind nearly all of a dump, with and without the cached table of contents.
func (b *bench) contents() error {
	d, err := b.open(tpchData)
	if err != nil {
		return err
	}
	q := query{sql: "SELECT count(*), sum(s_acctbal) FROM supplier"}
	const first, later = "First question", "Later questions"
	forget := func() error { return os.RemoveAll(filepath.Join(b.path("cache"), "backups")) }
	b.table("The last table of TPC-H", first, later)
	var gains []func()
	for _, form := range []struct{ name, file, compression string }{{"Plain", "tables.sql", "0"}, {"Plain in gzip", "tables.sql.gz", "1"}} {
		dump, err := d.dump(form.file, "--section=pre-data", "--section=data", "--compress="+form.compression)
		if err == nil {
			err = readAll(dump)
		}
		if err != nil {
			return err
		}
		unaided := d.ours(first, q, dump)
		ask := unaided.run
		unaided.run = func() error { return errors.Join(forget(), ask()) }
		results := b.race(form.name, unaided, d.ours(later, q, dump))
		b.row(form.name, results[first].String(), results[later].String())
		gains = append(gains, func() {
			b.speedup(fmt.Sprintf("%s, later questions against the first", form.name), results[first].over(results[later]), 5)
		})
	}
	for _, report := range gains {
		report()
	}
	b.note("The program is built already. The first question finds no table of contents in the cache, and leaves one.")
	return nil
}
