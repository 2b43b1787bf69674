package engine_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/pgspecialize/specialize/runtime/internal/base/tempfile"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/operators/spill"
	"github.com/pgspecialize/specialize/runtime/run"
	"github.com/pgspecialize/specialize/runtime/v1/engine"
)

// gathered runs produce on workers, and passes the numbers that they send to consume.
func gathered(r *engine.Run, consume func(int), produce func(r *engine.Run, start func(*engine.Worker) func(int))) {
	var g engine.Gather[numbered]
	g.Start(r, "gather", 2)
	g.Run(r, func(n *numbered) { consume(n.number) }, func(r *engine.Run) {
		produce(r, func(w *engine.Worker) func(int) {
			sender := g.Part(w)
			return func(i int) { engine.New[numbered](sender.Add(engine.SizeOf[numbered](0))).fill("", i) }
		})
	})
}

var spilling = randomKeys(40_000, 1<<30)

// queries spill at 512kB, and pass some number for each row to consume.
var queries = map[string]func(r *engine.Run, consume func(int)){
	"sort": func(r *engine.Run, consume func(int)) {
		sortRows(r, spilling, engine.Unlimited, func(n *numbered) { consume(n.number) })
	},
	"aggregate": func(r *engine.Run, consume func(int)) {
		gathered(r, consume, func(r *engine.Run, start func(*engine.Worker) func(int)) {
			aggregate(r, engine.Grouping{}, spilling, func(w *engine.Worker) func(*group) {
				send := start(w)
				return func(g *group) { send(int(g.count)) }
			})
		})
	},
	"join": func(r *engine.Run, consume func(int)) {
		gathered(r, consume, func(r *engine.Run, start func(*engine.Worker) func(int)) {
			fullJoin{build: spilling, probe: spilling}.run(r, func(w *engine.Worker) func(pair) {
				send := start(w)
				return func(p pair) { send(p.build) }
			})
		})
	},
}

func eachQuery(t *testing.T, test func(*testing.T, func(*engine.Run, func(int)))) {
	for name, query := range queries {
		t.Run(name, func(t *testing.T) { test(t, query) })
	}
}

func TestGather(t *testing.T) {
	rows := makeRows(8000, func(i int, r *rand.Rand) row { return row{key: padded(i, r.IntN(1<<r.IntN(16)))} })
	eachSetup(t, "gather", func(t *testing.T, s setup) {
		seen := map[int]bool{}
		s.run(t, func(r *engine.Run) {
			var g engine.Gather[numbered]
			g.Start(r, "gather", uint(2*s.workers))
			g.Run(r, func(n *numbered) {
				if seen[n.number] || n.key.Get() != rows[n.number].key {
					t.Fatalf("row %d is wrong or repeated", n.number)
				}
				seen[n.number] = true
			}, func(r *engine.Run) {
				scan(r, len(rows), func(w *engine.Worker) func(int) {
					return func(i int) {
						engine.New[numbered](g.Part(w).Add(engine.SizeOf[numbered](len(rows[i].key)))).fill(rows[i].key, i)
					}
				})
			})
		})
		if len(seen) != len(rows) {
			t.Errorf("got %d rows of %d", len(seen), len(rows))
		}
	})
}

func TestLoneRowArrivesAndStopsAnEndlessScan(t *testing.T) {
	got := 0
	setups[1].run(t, func(r *engine.Run) {
		limit := engine.NewLimit(1, 0)
		limit.Run(func() {
			gathered(r, func(i int) { got = i; limit.Took() }, func(r *engine.Run, start func(*engine.Worker) func(int)) {
				scan(r, engine.Unlimited, func(w *engine.Worker) func(int) {
					send := start(w)
					return func(i int) {
						if i == 777 {
							send(i)
						}
					}
				})
			})
		})
	})
	if got != 777 {
		t.Errorf("got row %d", got)
	}
}

// watchedFile is a spill file whose writes can be tampered with.
type watchedFile struct {
	*os.File
	open   *atomic.Int64
	tamper func(block []byte) error
}

func (f *watchedFile) WriteAt(block []byte, at int64) (int, error) {
	if err := f.tamper(block); err != nil {
		return 0, err
	}
	return f.File.WriteAt(block, at)
}

func (f *watchedFile) Close() error {
	f.open.Add(-1)
	return f.File.Close()
}

func watchFiles(r *engine.Run, open *atomic.Int64, tamper func([]byte) error) {
	r.Inner().Disk.Create = func() (spill.Storage, error) {
		file, err := tempfile.Create(r.Inner().Disk.Dir)
		open.Add(1)
		return &watchedFile{file, open, tamper}, err
	}
}

func TestLimitFreesItsInputAtOnce(t *testing.T) {
	eachQuery(t, func(t *testing.T, query func(*engine.Run, func(int))) {
		var open atomic.Int64
		setups[1].run(t, func(r *engine.Run) {
			watchFiles(r, &open, func([]byte) error { return nil })
			limit, rows := engine.NewLimit(5, 10), 0
			limit.Run(func() {
				query(r, func(int) {
					rows++
					if rows == 1 {
						checkEmpty(t, r.Inner().Disk.Dir)
					}
					if !limit.Skips() {
						limit.Took()
					}
				})
			})
			if rows != 15 || open.Load() != 0 || r.Inner().Disk.Bytes.Load() == 0 {
				t.Errorf("%d rows, %d open files, %d bytes spilled", rows, open.Load(), r.Inner().Disk.Bytes.Load())
			}
		})
	})
}

func TestSpillFaults(t *testing.T) {
	for want, spoil := range map[string]func(block []byte, cancel func()) (diskFull bool){
		"free some space":  func([]byte, func()) bool { return true },
		"is damaged":       func(block []byte, _ func()) bool { block[len(block)-1] ^= 1; return false },
		"context canceled": func(_ []byte, cancel func()) bool { cancel(); return false },
	} {
		eachQuery(t, func(t *testing.T, query func(*engine.Run, func(int))) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			var open, writes atomic.Int64
			_, err := setups[1].try(ctx, t, func(r *engine.Run) {
				watchFiles(r, &open, func(block []byte) error {
					if writes.Add(1) == 200 && spoil(block, cancel) {
						return syscall.ENOSPC
					}
					return nil
				})
				query(r, func(int) {})
			})
			if !strings.Contains(fmt.Sprint(err), want) || open.Load() != 0 {
				t.Errorf("got %v and %d open files, want %q", err, open.Load(), want)
			}
		})
	}
}

func rowsOf(ctx context.Context, query func(*engine.Run, func(int)), options ...run.Option) func(func(int, error) bool) {
	options = append([]run.Option{run.Memory(512 * kB)}, options...)
	return engine.Rows(ctx, db, &engine.Needs{Operators: 1, Gathers: 1}, options, query)
}

func TestRefusedOptions(t *testing.T) {
	missing := filepath.Join(t.TempDir(), "missing")
	for want, option := range map[string]run.Option{
		"cannot create a temporary file in " + missing: run.TempDir(missing),
		"the minimum is 256kB":                         run.Memory(255 * kB),
		"--workers must be at least 1":                 run.Workers(-1),
	} {
		if _, err := engine.One(rowsOf(t.Context(), queries["join"], option)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestRowLargerThanTheBudget(t *testing.T) {
	_, err := setups[1].try(t.Context(), t, func(r *engine.Run) { sortRows(r, []row{{key: padded(0, mB)}}, 1, func(*numbered) {}) })
	if !strings.Contains(fmt.Sprint(err), "does not fit in the 508kB left of the memory budget of 512kB") {
		t.Errorf("got %v", err)
	}
}

func TestLeavingTheLoop(t *testing.T) {
	eachQuery(t, func(t *testing.T, query func(*engine.Run, func(int))) {
		defer checkGoroutines(t)()
		if _, err := engine.One(rowsOf(t.Context(), query)); err != nil {
			t.Error(err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		var errs []error
		for _, err := range rowsOf(ctx, query) {
			errs = append(errs, err)
			cancel()
		}
		if len(errs) != 2 || errs[0] != nil || !errors.Is(errs[1], context.Canceled) {
			t.Errorf("after cancelling: %v", errs)
		}
	})
}

func TestCallersPanicPassesThrough(t *testing.T) {
	// An error of another query is the hardest to tell from this one's.
	for _, value := range []any{"oops", fault.Newf(fault.DivisionByZero, "division by zero")} {
		eachQuery(t, func(t *testing.T, query func(*engine.Run, func(int))) {
			defer checkGoroutines(t)()
			defer func() {
				if got := recover(); got != value {
					t.Errorf("recovered %v", got)
				}
			}()
			for range rowsOf(t.Context(), query) {
				panic(value)
			}
		})
	}
}

func TestWorkersEOFIsNotTheEnd(t *testing.T) {
	_, err := setups[1].try(t.Context(), t, func(r *engine.Run) {
		gathered(r, func(int) {}, func(*engine.Run, func(*engine.Worker) func(int)) { fault.Check(io.EOF) })
	})
	if !errors.Is(err, io.EOF) {
		t.Errorf("got %v", err)
	}
}

func TestWorkersPanicBecomesAnError(t *testing.T) {
	_, err := setups[1].try(t.Context(), t, func(r *engine.Run) {
		gathered(r, func(int) {}, func(r *engine.Run, _ func(*engine.Worker) func(int)) {
			scan(r, 1, func(*engine.Worker) func(int) { return func(int) { panic("oops") } })
		})
	})
	if !strings.Contains(fmt.Sprint(err), "internal error: oops") {
		t.Errorf("got %v", err)
	}
}
