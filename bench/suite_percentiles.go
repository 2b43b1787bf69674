package main

const medianAnd99th = `percentile_cont(0.5) WITHIN GROUP (ORDER BY l_extendedprice), percentile_cont(0.99) WITHIN GROUP (ORDER BY l_extendedprice)`

// The first case has the target.
var percentileCases = []struct{ label, sql string }{
	{"Median and 99th percentile", "SELECT " + medianAnd99th + " FROM lineitem"},
	{"The same, of 7 groups", "SELECT l_shipmode, " + medianAnd99th + " FROM lineitem GROUP BY 1"},
	{"The same, of 10,000 groups", "SELECT l_suppkey, " + medianAnd99th + " FROM lineitem GROUP BY 1"},
	{"The same, of 1.5M groups", "SELECT l_orderkey, " + medianAnd99th + " FROM lineitem GROUP BY 1"},
	{"An array of five, discrete", "SELECT percentile_disc(ARRAY[0.05, 0.25, 0.5, 0.75, 0.95]) WITHIN GROUP (ORDER BY l_extendedprice) FROM lineitem"},
}

func (b *bench) percentiles() error {
	d, err := b.open(tpchData)
	if err != nil {
		return err
	}
	add := b.comparison(postgres)
	for i, c := range percentileCases {
		q := query{sql: c.sql, unordered: true}
		results := b.race(c.label, append(d.postgres(q.sql, 0), d.ours(us, q, d.directory()))...)
		add(c.label, results)
		if i == 0 {
			b.speedup(c.label+", against PostgreSQL", results[postgres].over(results[us]), 8)
		}
	}
	return nil
}
