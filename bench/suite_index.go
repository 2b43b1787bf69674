package main

import "fmt"

// indexes times queries against twins in which `+ 0` hides the key, so that the whole table is read.
func (b *bench) indexes() error {
	const scanned, built, builtScanned, ownClockScanned = "without the index", "built", "built, without", "own clock, without"
	d, err := b.open(tpchData)
	if err != nil {
		return err
	}
	b.table("Work", "`query`", "Without the index", "÷ ours", "Built", "Without", "÷ ours", "Own clock", "Without", "÷ ours")
	for _, c := range []struct {
		label, name, sql string
		goal             float64
	}{
		{"One row by primary key", "Row", "SELECT * FROM lineitem WHERE l_orderkey%s = 4001 AND l_linenumber = 1", 10},
		{"A range of keys", "Range", "SELECT sum(l_quantity) FROM lineitem WHERE l_orderkey%s BETWEEN 100000 AND 160000", 0},
		{"The lines of one day's orders", "Join", "SELECT count(*), sum(l_extendedprice) FROM orders JOIN lineitem ON l_orderkey%s = o_orderkey WHERE o_orderdate = '1995-03-15'", 0},
	} {
		with, without := query{name: c.name, sql: fmt.Sprintf(c.sql, "")}, query{name: c.name + "Scanned", sql: fmt.Sprintf(c.sql, " + 0")}
		program, err := d.buildExact(with, without)
		if err != nil {
			return err
		}
		clockWithout := d.ownClocks(without)[0]
		clockWithout.name = ownClockScanned
		results := b.race(c.label, d.ours(us, with, d.directory()), d.ours(scanned, without, d.directory()),
			d.built(built, with, program), d.built(builtScanned, without, program), d.ownClocks(with)[0], clockWithout)
		cells := []string{c.label}
		for _, pair := range [][3]string{{us, scanned, "`query`"}, {built, builtScanned, "a built program"}, {usOwnClock, ownClockScanned, "own clock"}} {
			gain := results[pair[1]].over(results[pair[0]])
			cells = append(cells, results[pair[0]].String(), results[pair[1]].String(), figure(gain, "x"))
			if c.goal > 0 {
				b.speedup(c.label+" against our own scan, "+pair[2], gain, c.goal)
			}
		}
		b.row(cells...)
	}
	return nil
}
