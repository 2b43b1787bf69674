package typed

import (
	"context"
	"errors"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/pgspecialize/specialize/runtime/pg"
	"github.com/pgspecialize/specialize/runtime/run"
	"github.com/pgspecialize/specialize/runtime/source"
)

// resources counts the goroutines and, where the system lists them, the open files.
func resources() int {
	files, _ := os.ReadDir("/proc/self/fd")
	return runtime.NumGoroutine() + len(files)
}

// noLeaks allows for goroutines that have done their work but have yet to exit.
func noLeaks(t *testing.T, before int) {
	t.Helper()
	for tries := 0; resources() > before; tries++ {
		if tries == 1000 {
			t.Fatalf("%d goroutines or files were left", resources()-before)
		}
		time.Sleep(10 * time.Millisecond)
	}
}

func heapInUse() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // the first only ages the pools
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestLifetimes(t *testing.T) {
	eachSource(t, start(t), func(t *testing.T, db *source.DB) {
		must(collect(ScanParts(t.Context(), db)))
		defer noLeaks(t, resources())
		stopsEarly(t, db)
		if !strings.HasSuffix(t.Name(), "live") {
			repeats(t, db)
			allocatesLittle(t, db)
		}
	})
}

func TestEndlessValuesStop(t *testing.T) {
	defer noLeaks(t, resources())
	stopsEarly(t, source.Tables(SupplyEvents(func(yield func(EventsRecord) bool) {
		for id := int64(0); yield(EventsRecord{ID: id}); id++ {
		}
	})))
}

func stopsEarly(t *testing.T, db *source.DB) {
	var stats run.Stats
	rows := ScanEvents(t.Context(), db, run.Workers(3), run.Record(&stats))
	for range 2 {
		for _, err := range rows {
			must(0, err)
			break
		}
		if stats.RowsReturned != 1 {
			t.Errorf("%d rows were returned before a break", stats.RowsReturned)
		}
	}

	ctx, cancel := context.WithCancel(t.Context())
	var errs []error
	for _, err := range ScanEvents(ctx, db) {
		errs = append(errs, err)
		cancel()
	}
	cancel()
	if len(errs) != 2 || !errors.Is(errs[1], context.Canceled) {
		t.Errorf("cancelling gave %d items, the last with %v", len(errs), errs[len(errs)-1])
	}

	_, err := collect(Shares(t.Context(), db, 30000))
	if data, ok := errors.AsType[*pg.Error](err); !ok || data.Code != "22012" {
		t.Errorf("got %v, want a division by zero", err)
	}

	defer func() {
		if got := recover(); got != "mine" {
			t.Errorf("the loop's panic became %v", got)
		}
	}()
	for range rows {
		panic("mine")
	}
}

func repeats(t *testing.T, db *source.DB) {
	before := heapInUse()
	for range 1000 {
		if rows := must(collect(ScanParts(t.Context(), db))); len(rows) != 11 {
			t.Fatalf("got %v", rows)
		}
	}
	if grown := heapInUse() - before; grown > 256<<10 {
		t.Errorf("1,000 scans kept %d bytes", grown)
	}
}

func allocatesLittle(t *testing.T, db *source.DB) {
	rows := 0
	allocations := testing.AllocsPerRun(1, func() {
		rows = 0
		for _, err := range ScanEvents(t.Context(), db) {
			must(0, err)
			rows++
		}
		must(collect(Totals(t.Context(), db, 0)))
	})
	if rows != 50000 || allocations > float64(rows/20) {
		t.Errorf("%v allocations for %d rows", allocations, rows)
	}
}
