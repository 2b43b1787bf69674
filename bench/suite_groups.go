package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"slices"
	"strconv"
)

var (
	groupCounts = []int{10_000, 100_000, 1_000_000, 10_000_000}
	budgets     = []size{512 * kB, mB, 2 * mB, 4 * mB, 8 * mB, 16 * mB, 32 * mB, 64 * mB, 128 * mB, 256 * mB}
	// fewBudgets is for runs that take seconds.
	fewBudgets = []size{8 * mB, 64 * mB}
)

// Key i is i*keyStep mod keyRange. An odd step makes the keys distinct, and
// they are neither dense nor in order.
const (
	keyStep  = 2654435761
	keyRange = 1 << 36
)

var groupsData = recipe{name: "groups", load: func(d *dataset) error {
	var script string
	for _, count := range groupCounts {
		script += fmt.Sprintf("%s INSERT INTO %s SELECT i::bigint * %d %% %d FROM generate_series(1, %d) AS i;",
			groupsSchema(count), groupsTable(count), keyStep, keyRange, d.rows(count))
	}
	return d.exec(script)
}}

func groupsTable(count int) string { return "t" + strconv.Itoa(count) }

func groupsSchema(count int) string {
	return "CREATE TABLE " + groupsTable(count) + " (a bigint NOT NULL);"
}

func allGroups(count int) query {
	return query{sql: "SELECT a, count(*) AS n FROM " + groupsTable(count) + " GROUP BY a", unordered: true}
}

// groupTotals makes a system compute every group, but print none.
func groupTotals(count int) query {
	return query{name: "Groups" + strconv.Itoa(count), sql: "SELECT count(*), sum(n) FROM (" + allGroups(count).sql + ") AS g"}
}

func (b *bench) groups() error {
	d, err := b.open(groupsData)
	if err != nil {
		return err
	}
	var queries []query
	for _, count := range groupCounts {
		queries = append(queries, groupTotals(count))
	}
	largest := slices.Max(groupCounts)
	if err := d.prepareAnswers(append(queries, allGroups(largest))); err != nil {
		return err
	}
	d.raceLargest(largest)
	program, err := d.buildExact(queries...)
	if err != nil {
		return err
	}
	b.table(slices.Concat([]string{"Groups", "Budget", us}, usageHeader, []string{postgres, duckDB})...)
	var kept promise
	for _, count := range groupCounts {
		for _, budget := range append(slices.Clone(budgets), 0) {
			d.raceAtBudget(program, count, budget, &kept)
		}
	}
	kept.judge(b.report)
	return nil
}

// raceLargest times the largest table in memory, with and without its output.
func (d *dataset) raceLargest(count int) {
	add := d.comparison(postgres, duckDB, floor, oneWorker)
	label, q := fmt.Sprint(d.rows(count), " groups in memory"), groupTotals(count)
	results := d.race(label, slices.Concat(d.everyone(q, 0), d.workerCounts(q), []contender{d.floorOn("hashagg", groupsTable(count))})...)
	add(label, results)
	add("The same, printing every group", d.race("printed groups", d.everyone(allGroups(count), 0)...))
	sorted := query{sql: allGroups(count).sql + " ORDER BY a"}
	add("The same, in order", d.race("sorted groups", d.everyone(sorted, 0)...))
	d.speedup("In memory, against PostgreSQL", results[postgres].over(results[us]), 15)
	d.speedup("In memory, against DuckDB", results[duckDB].over(results[us]), 2)
	d.atMost("In memory, time over the floor's", results[us].over(results[floor]), 2, "x")
	d.speedup("In memory, two workers against one", results[oneWorker].over(results[twoWorkers]), 1.7)
}

// raceAtBudget adds one row to the table of budgets. The usage is that of the
// built program, since `query` runs two programs in one process.
func (d *dataset) raceAtBudget(program string, count int, budget size, kept *promise) {
	q, largest, budgetText := groupTotals(count), count == slices.Max(groupCounts), "default"
	if budget > 0 {
		budgetText = budget.String()
	}
	label := fmt.Sprintf("%d groups at %s", d.rows(count), budgetText)
	_, used, err := d.inspect(nil, append([]string{program, q.name, d.directory()}, memoryFlag(budget)...)...)
	if err != nil {
		d.fail(label, err)
		return
	}
	contenders := d.everyone(q, budget)
	// raceLargest has timed the peers in memory on the largest table.
	if withPeers := d.allBudgets || slices.Contains(fewBudgets, budget) || budget == 0 && !largest; !withPeers {
		contenders = slices.DeleteFunc(contenders, func(c contender) bool { return c.peer })
	}
	results := d.race(label, contenders...)
	d.row(slices.Concat([]string{strconv.Itoa(d.rows(count)), budgetText, results[us].String()}, used.cells(),
		[]string{results[postgres].String(), results[duckDB].String()})...)
	if budget > 0 {
		kept.add(budget, used)
	}
	if largest && budget == 0 {
		d.atMost("In memory, bytes a group", float64(used.peak)/float64(d.rows(count)), 32, "")
	}
	if largest && budget == 8*mB {
		d.speedup("At 8MB, against PostgreSQL", results[postgres].over(results[us]), 8)
	}
}

// streamedGroups checks the budget on more groups than are worth storing.
func (b *bench) streamedGroups() error {
	const count = 100_000_000
	q, rows := groupTotals(count), b.rows(count)
	program, err := b.buildProgram("streamed", groupsSchema(count), q)
	if err != nil {
		return err
	}
	chosen := fewBudgets
	if b.allBudgets {
		chosen = budgets
	}
	b.table(append([]string{"Groups", "Budget", us}, usageHeader...)...)
	var kept promise
	for _, budget := range chosen {
		got, used, err := b.inspect(&keyStream{total: rows}, append([]string{program, q.name, "--table", groupsTable(count) + "=-"}, memoryFlag(budget)...)...)
		if err == nil {
			err = q.compare(got, fmt.Appendf(nil, "%d\t%d\n", rows, rows)) // the keys are distinct
		}
		if err != nil {
			b.fail("streamed groups at "+budget.String(), err)
			continue
		}
		b.row(append([]string{strconv.Itoa(rows), budget.String(), timing{median: used.elapsed}.String()}, used.cells()...)...)
		kept.add(budget, used)
	}
	kept.judge(b.report)
	b.note("Each is one run, fed through a pipe by a generator that shares the cores.")
	return nil
}

// keyStream reads as binary COPY data with one key in each row.
type keyStream struct {
	total, made int
	pending     bytes.Buffer
}

func (s *keyStream) Read(p []byte) (int, error) {
	if s.pending.Len() > 0 {
		return s.pending.Read(p)
	}
	if s.made == s.total {
		return 0, io.EOF
	}
	s.pending.Reset()
	chunk := s.pending.AvailableBuffer()
	if s.made == 0 {
		chunk = append(chunk, "PGCOPY\n\xff\r\n\x00"+"\x00\x00\x00\x00"+"\x00\x00\x00\x00"...) // no flags, no extension
	}
	for s.made < s.total && len(chunk) < 64*kB {
		s.made++
		chunk = append(chunk, 0, 1, 0, 0, 0, 8) // one field of eight bytes
		chunk = binary.BigEndian.AppendUint64(chunk, uint64(s.made)*keyStep%keyRange)
	}
	if s.made == s.total {
		chunk = append(chunk, 0xff, 0xff)
	}
	s.pending.Write(chunk)
	return s.pending.Read(p)
}
