package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/pgspecialize/specialize/runtime/run"
)

func TestRaceTakesTurnsAndSortsOutFailures(t *testing.T) {
	b := &bench{options: options{runs: 2}, report: &report{out: io.Discard}, ctx: t.Context()}
	var order string
	player := func(name string, peer bool, prepareErr, runErr error) contender {
		return contender{name: name, peer: peer, prepare: func() error { return prepareErr }, run: func() error {
			order += name
			return runErr
		}}
	}
	results := b.race("case", player("a", false, nil, nil), player("b", true, nil, nil), player("c", true, nil, errGaveUp),
		player("d", true, errAbsent, nil), player("e", false, errors.New("wrong answer"), nil), player("f", true, nil, errOutOfMemory))
	if order != "abcfab" {
		t.Errorf("ran in the order %s", order)
	}
	if _, found := results["d"]; found || !results["c"].atLeast || results["e"].median != 0 || results["f"].note != "out of memory" {
		t.Errorf("results: %v", results)
	}
	if b.failures != 1 {
		t.Errorf("%d failures, want only ours", b.failures)
	}
}

func TestOwnClocksAreComparedWithEachOther(t *testing.T) {
	var out strings.Builder
	b := &bench{options: options{runs: 1}, report: &report{out: &out}, ctx: t.Context()}
	stats, timer := run.Stats{Elapsed: 40 * time.Millisecond}.String(), "1\nRun Time (s): real 0.010 user 0.02 sys 0.00\n"
	b.comparison(duckDBOwnClock)("Q", b.race("Q",
		contender{name: usOwnClock, timed: func() (time.Duration, error) { return reportedTime(statsTime, stats) }},
		contender{name: duckDBOwnClock, timed: func() (time.Duration, error) { return reportedTime(timerTime, timer) }}))
	if !strings.HasSuffix(out.String(), "| Q | – | 40 | 10 | 0.25x |\n") {
		t.Errorf("got %s", &out)
	}
}

func TestLimitStopsAProcess(t *testing.T) {
	b := &bench{ctx: t.Context(), limit: time.Millisecond}
	if err := b.discard("sleep", "60"); err == nil || !strings.Contains(err.Error(), "stopped after 1ms") {
		t.Errorf("got %v", err)
	}
}

func TestFirstCommandIsAQuery(t *testing.T) {
	if script, err := firstCommand(checkout); err != nil || !strings.HasPrefix(script, "go run ./cmd/specialize query") {
		t.Errorf("got %q, %v", script, err)
	}
}

func TestAverages(t *testing.T) {
	if odd, even := median([]time.Duration{9, 1, 5}), median([]time.Duration{9, 1}); odd != 5 || even != 1 {
		t.Errorf("medians: %d and %d", odd, even)
	}
	ms := func(n time.Duration) timing { return timing{median: n * time.Millisecond} }
	means := meanTimings([]map[string]timing{{us: ms(2), duckDB: ms(1)}, {us: ms(8)}})
	if math.Abs(means[us].milliseconds()-4) > 1e-3 || means[duckDB].median != 0 {
		t.Errorf("means: %v", means)
	}
}

func TestTargets(t *testing.T) {
	var out strings.Builder
	r := &report{out: &out}
	r.speedup("a", 8.5, 8)
	r.atMost("b", 1.51, 1.5, "x")
	r.atMost("c", timing{}.over(timing{median: 1}), 2, "x")
	r.endSuite()
	const want = "| a | ≥ 8x | 8.50x | met |\n| b | ≤ 1.5x | 1.51x | **missed** |\n| c | ≤ 2x | – | not measured |\n"
	if !strings.HasSuffix(out.String(), want) {
		t.Errorf("got %s", &out)
	}
}

func TestCompare(t *testing.T) {
	for _, c := range []struct {
		got             string
		unordered, same bool
	}{
		{"1\n2\n", false, true}, {"2\n1\n", false, false}, {"2\n1\n", true, true},
		{"1\n", true, false}, {"1\n1\n", true, false}, {"", false, false},
	} {
		if err := (query{unordered: c.unordered}).compare([]byte(c.got), []byte("1\n2\n")); (err == nil) != c.same {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

func TestUsageReadsTheRuntimesStats(t *testing.T) {
	stats := run.Stats{Batches: 7, PeakMemory: 1536 * kB, MemoryBudget: 2 * mB, Elapsed: time.Second, Generic: []string{"t"}}
	got, err := parseUsage(stats.String() + "\nrss: 4096B\n")
	if want := (usage{batches: 7, peak: 1536 * kB, rss: 4 * kB, elapsed: time.Second, generic: true}); err != nil || got != want {
		t.Errorf("got %+v, %v", got, err)
	}
	if _, err := parseUsage("rss: 1B"); err == nil {
		t.Error("missing figures were accepted")
	}
}

func TestPromiseCountsRisesWithinOneQuery(t *testing.T) {
	var p promise
	for i, batches := range []int{4, 1, 9, 10} {
		p.add(budgets[i%2], usage{batches: batches, peak: 256 * kB})
	}
	if p.rises != 1 || slices.Max(p.peakShares) != 50 {
		t.Errorf("got %+v", p)
	}
}

func TestKeyStreamHasDistinctKeys(t *testing.T) {
	const rows, header, rowSize, trailer = 10_000, 19, 14, 2
	data, err := io.ReadAll(iotest.HalfReader(&keyStream{total: rows}))
	if err != nil || len(data) != header+rows*rowSize+trailer || !bytes.HasPrefix(data, []byte("PGCOPY")) {
		t.Fatalf("%d bytes, %v", len(data), err)
	}
	keys := map[uint64]bool{}
	for row := range slices.Chunk(data[header:len(data)-trailer], rowSize) {
		keys[binary.BigEndian.Uint64(row[6:])] = true
	}
	if len(keys) != rows {
		t.Errorf("%d distinct keys", len(keys))
	}
}

func TestAllTPCHQueriesAreFound(t *testing.T) {
	text, err := os.ReadFile(filepath.Join(tpchFolder, "queries.sql"))
	if err != nil {
		t.Fatal(err)
	}
	if queries := parseQueries(string(text)); len(queries) != 22 || queries[21].name != "Q22" || !strings.HasPrefix(queries[0].sql, "SELECT") {
		t.Errorf("got %v", queries)
	}
}
