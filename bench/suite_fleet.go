package main

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const shardCount = 4

// fleetData is TPC-H, and in databases beside it four shards of its orders and four that have none.
var fleetData = recipe{name: "fleet", load: loadFleet}

func loadFleet(d *dataset) error {
	if err := loadTPCH(d); err != nil {
		return err
	}
	makeCopy := func(name, template, change string) error {
		if err := d.exec("CREATE DATABASE " + name + " STRATEGY file_copy TEMPLATE " + template); err != nil {
			return err
		}
		return d.discard(d.psql(name, "-c", change, "-c", "VACUUM (FULL)", "-c", "VACUUM (FREEZE, ANALYZE)")...)
	}
	for i := range shardCount {
		keep := fmt.Sprintf("DELETE FROM lineitem WHERE l_orderkey %% %[1]d <> %[2]d; DELETE FROM orders WHERE o_orderkey %% %[1]d <> %[2]d", shardCount, i)
		if err := errors.Join(makeCopy(fmt.Sprint("shard", i), "postgres", keep), makeCopy(fmt.Sprint("empty", i), fmt.Sprint("shard", i), "TRUNCATE lineitem, orders")); err != nil {
			return err
		}
	}
	return nil
}

// shardArgs name the four databases that start with a word.
func (d *dataset) shardArgs(word string) (args []string) {
	for i := range shardCount {
		args = append(args, fmt.Sprintf("--shard=%s?db=%s%d", d.directory(), word, i))
	}
	for table := range strings.FieldsSeq("region nation supplier customer part partsupp") {
		args = append(args, "--replicated="+table)
	}
	return args
}

// fleet times a job on Prism against the same query over the same shards in one process.
func (b *bench) fleet() error {
	const onPrism, startUp, localStartUp = "Prism", "start-up", "local start-up"
	d, queries, err := b.openWithQueries(fleetData, "Q1", "Q3", "Q18")
	if err != nil {
		return err
	}
	queries = append(queries,
		query{name: "Q1OfAHundredth", sql: strings.Replace(strings.ToLower(queries[0].sql), "where ", "where l_orderkey % 100 < 4 and l_linenumber = 1 and ", 1)},
		query{name: "EveryRowShuffled", sql: "SELECT max(n) FROM (SELECT count(*) AS n FROM lineitem GROUP BY l_orderkey, l_linenumber, l_partkey, l_shipdate) g"})
	var schema strings.Builder
	if _, err := d.execute(nil, &schema, d.command, "schema", d.directory(), "--db=shard0"); err != nil {
		return err
	}
	local, err := d.buildProgram("fleet", schema.String(), queries...)
	if err != nil {
		return err
	}
	job := local + "-job"
	if err := b.discard(b.command, "build", "--beam", "--config", filepath.Join(filepath.Dir(local), "specialize.yaml"), "-o", job); err != nil {
		return err
	}
	b.table("Work", "Local", "Its start-up", onPrism, "Its start-up", "÷ local", "Start-up aside", "Tasks", "Shuffled")
	for _, q := range queries {
		argv := func(program, shards string) []string {
			return slices.Concat([]string{program, q.name}, d.shardArgs(shards))
		}
		idle := func(name, program string) contender {
			return contender{name: name, run: func() error { return d.discard(argv(program, "empty")...) }}
		}
		results := b.race(q.name, d.checked(us, q, argv(local, "shard")...), idle(localStartUp, local), d.checked(onPrism, q, argv(job, "shard")...), idle(startUp, job))
		stats, err := d.execute(nil, io.Discard, append(argv(job, "shard"), "--stats")...)
		counts := regexp.MustCompile(`tasks: (\d+)\nshuffled: (\d+)`).FindStringSubmatch(stats)
		if counts == nil {
			return errors.Join(err, fmt.Errorf("no tasks in the statistics %q", stats))
		}
		bytes, _ := strconv.Atoi(counts[2]) // it is all digits
		net := (results[onPrism].milliseconds() - results[startUp].milliseconds()) / (results[us].milliseconds() - results[localStartUp].milliseconds())
		b.row(q.name, results[us].String(), results[localStartUp].String(), results[onPrism].String(), results[startUp].String(),
			figure(results[onPrism].over(results[us]), "x"), figure(net, "x"), counts[1], size(bytes).String())
		if q.name == "Q1" {
			b.atMost("Q1 on Prism against the local time, start-up aside", net, 2, "x")
		}
	}
	return nil
}
