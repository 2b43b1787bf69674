package engine_test

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/pgspecialize/specialize/runtime/internal/base/invariants"
	"github.com/pgspecialize/specialize/runtime/internal/operators/exec"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/run"
	"github.com/pgspecialize/specialize/runtime/v1/engine"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// The tests of this package are operators written by hand, as the generator writes them.

const (
	kB = 1 << 10
	mB = 1 << 20
)

// noTables is a source for queries that make up their rows.
type noTables struct {
	table.Source
	table.Snapshot
}

func (s noTables) Begin(context.Context, *table.Query) (table.Snapshot, error) { return s, nil }
func (noTables) Settings() eval.Settings                                       { return eval.Settings{} }
func (noTables) Close() error                                                  { return nil }

var db = table.NewDB(noTables{})

type setup struct{ memory, workers, block int }

func (s setup) String() string { return fmt.Sprintf("%dkB,%d,%d", s.memory/kB, s.workers, s.block) }

var setups = []setup{{256 * kB, 1, 0}, {512 * kB, 2, 0}, {mB, 4, 0}, {2 * mB, 1, mB}, {4 * mB, 3, 0}, {16 * mB, 2, mB}, {256 * mB, 2, 0}}

var everySetup = flag.Bool("every-setup", false, "run each case with every budget and number of workers")

// eachSetup runs subtests for a sample of the setups, which differs from case to case.
func eachSetup(t *testing.T, name string, test func(*testing.T, setup)) {
	stride := 2
	if invariants.Enabled {
		stride = len(setups)
	}
	for i, s := range setups {
		if *everySetup || i%stride == int(engine.HashString(name)>>32)%stride {
			t.Run(name+"/"+s.String(), func(t *testing.T) { test(t, s) })
		}
	}
}

// try runs a query of one operator, and checks that it leaves nothing behind.
func (s setup) try(ctx context.Context, t *testing.T, body func(*engine.Run)) (stats run.Stats, err error) {
	t.Helper()
	defer checkGoroutines(t)()
	dir := t.TempDir()
	options := []run.Option{run.Memory(int64(s.memory)), run.Workers(s.workers), run.TempDir(dir), run.Record(&stats)}
	err = engine.Execute(ctx, db, &engine.Needs{Operators: 1, Gathers: 1, BlockSize: s.block}, options, nil, func(r *engine.Run) {
		body(r)
		if used := r.Inner().Pool.Used(); used != 0 {
			t.Errorf("%d bytes are still held", used)
		}
	})
	if stats.PeakMemory > int64(s.memory) {
		t.Errorf("the peak was %d bytes of %d", stats.PeakMemory, s.memory)
	}
	checkEmpty(t, dir)
	return stats, err
}

func (s setup) run(t *testing.T, body func(*engine.Run)) run.Stats {
	t.Helper()
	stats, err := s.try(t.Context(), t, body)
	if err != nil {
		t.Fatal(err)
	}
	return stats
}

func checkEmpty(t *testing.T, dir string) {
	if entries, err := os.ReadDir(dir); err != nil || len(entries) > 0 {
		t.Errorf("the temporary folder holds %v, %v", entries, err)
	}
}

func checkGoroutines(t *testing.T) func() {
	before := runtime.NumGoroutine()
	return func() {
		// A goroutine is still counted for a moment after it has said that it is done.
		for wait := time.Microsecond; runtime.NumGoroutine() > before; wait *= 2 {
			time.Sleep(wait)
			if wait > 5*time.Second {
				t.Fatalf("%d goroutines were left behind", runtime.NumGoroutine()-before)
			}
		}
	}
}

// scan deals the numbers below n to the workers, a morsel at a time.
func scan(r *engine.Run, n int, start func(*engine.Worker) func(i int)) {
	const morsel = 500
	r.Inner().Parallel("scan", r.Inner().Sizes.Workers, func(r *exec.Run, w *engine.Worker) {
		consume := start(w)
		for from := w.ID * morsel; from < n; from += r.Sizes.Workers * morsel {
			r.Check()
			for i := from; i < min(from+morsel, n); i++ {
				consume(i)
			}
			r.Flush(w)
		}
	})
}

type row struct{ key, value string }

// makeRows returns n rows, each made from its number and a seeded generator.
func makeRows(n int, makeRow func(i int, random *rand.Rand) row) []row {
	random := rand.New(rand.NewPCG(uint64(n), 1))
	rows := make([]row, n)
	for i := range rows {
		rows[i] = makeRow(i, random)
	}
	return rows
}

func keyed(key int) row { return row{key: strconv.Itoa(key)} }

func padded(n, size int) string { return strconv.Itoa(n) + strings.Repeat(".", size) }
