package main

import (
	"errors"
	"fmt"
	"io"
	"os"
)

const (
	growthFactor = 10
	growthBudget = 64 * mB
)

var spillingQueries = []query{
	{name: "Groups", sql: "SELECT count(*), sum(n) FROM (SELECT count(*) AS n FROM lineitem GROUP BY l_orderkey, l_linenumber) AS g"},
	{name: "Median", sql: "SELECT percentile_disc(0.5) WITHIN GROUP (ORDER BY l_partkey) FROM lineitem"},
	{name: "SelfJoin", sql: "SELECT count(*) FROM lineitem a JOIN lineitem b USING (l_orderkey) WHERE a.l_linenumber = 1"},
}

// tenfold is lineitem over and over, each time with orders of its own.
func tenfold(rows string) recipe {
	return recipe{name: "tenfold", load: func(d *dataset) error {
		schema, err := os.ReadFile(tpchFolder + "/schema.sql")
		if err != nil {
			return err
		}
		file, err := os.Open(rows)
		if err != nil {
			return err
		}
		defer file.Close()
		if err := d.exec(string(schema) + "; ALTER TABLE lineitem DROP CONSTRAINT lineitem_pkey; CREATE TEMP TABLE once (LIKE lineitem)"); err != nil {
			return err
		}
		if _, err := d.conn.CopyFrom(d.ctx, file, "COPY once FROM STDIN"); err != nil {
			return err
		}
		return d.exec(fmt.Sprintf(`INSERT INTO lineitem
			SELECT l_orderkey + copy * (SELECT max(l_orderkey) FROM once), l_partkey, l_suppkey, l_linenumber, l_quantity, l_extendedprice,
				l_discount, l_tax, l_returnflag, l_linestatus, l_shipdate, l_commitdate, l_receiptdate, l_shipinstruct, l_shipmode, l_comment
			FROM once, generate_series(0, %d) AS copy; DROP TABLE once`, growthFactor-1))
	}}
}

// growth compares time and memory on lineitem and on ten times as much.
func (b *bench) growth() error {
	small, queries, err := b.openTPCH("Q1", "Q6")
	if err != nil {
		return err
	}
	rows, err := small.file("lineitem.copy", func(path string) error { return small.copyToFile(path, "TABLE lineitem", "") })
	if err != nil {
		return err
	}
	large, err := b.open(tenfold(rows))
	if err != nil {
		return err
	}
	queries = append(queries, spillingQueries...)
	program, err := small.buildExact(queries...)
	if err != nil {
		return err
	}
	b.table("At "+size(growthBudget).String(), "Time", "Tenfold", "Ratio", "RSS", "Tenfold")
	compare := func(label string, measure func(d *dataset, copies int) (usage, error)) {
		before, smallErr := measure(small, 1)
		after, largeErr := measure(large, growthFactor)
		if err := errors.Join(smallErr, largeErr); err != nil {
			b.fail(label, err)
			return
		}
		short, long := timing{median: before.elapsed}, timing{median: after.elapsed}
		b.row(label, short.String(), long.String(), figure(long.over(short), "x"), before.rss.String(), after.rss.String())
	}
	for _, q := range queries {
		compare(q.name, func(d *dataset, _ int) (usage, error) { return d.fastestUse(q, nil, program, q.name, d.directory()) })
	}
	compare("Q1, COPY text in a pipe", func(d *dataset, copies int) (usage, error) {
		return d.fastestUse(queries[0], func() io.Reader { return repeated(rows, copies) }, program, "Q1", "--table", "lineitem=-")
	})
	return nil
}

// fastestUse checks a built program's answer, and returns what the faster of two runs used.
func (d *dataset) fastestUse(q query, stdin func() io.Reader, argv ...string) (best usage, _ error) {
	want, err := d.answer(q.sql)
	if err := errors.Join(err, d.stop()); err != nil { // the server's buffers would crowd out the page cache
		return best, err
	}
	for run := range 2 {
		var input io.Reader
		if stdin != nil {
			input = stdin()
		}
		got, used, err := d.inspect(input, append(argv, memoryFlag(growthBudget)...)...)
		if err != nil {
			return best, err
		}
		if err := q.compare(got, want); err != nil {
			return best, err
		}
		if run == 0 || used.elapsed < best.elapsed {
			best = used
		}
	}
	return best, nil
}

// repeated reads a file several times over.
func repeated(path string, copies int) io.Reader {
	reader, writer := io.Pipe()
	go func() {
		text, err := os.ReadFile(path)
		for ; copies > 0 && err == nil; copies-- {
			_, err = writer.Write(text)
		}
		writer.CloseWithError(err)
	}()
	return reader
}
