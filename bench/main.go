// Command bench makes the benchmark data, checks specialize's answers against
// PostgreSQL's, times it beside its peers and prints Markdown tables.
// Run it in its own folder. docs/benchmarks.md gives the method.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"time"
)

// checkout is the root of the specialize module.
const checkout = ".."

type suite struct {
	name, title string
	run         func(*bench) error
}

var suites = []suite{
	{"scan", "Scans", (*bench).scan},
	{"groups", "Grouping within a budget", (*bench).groups},
	{"groups-100m", "Grouping a long stream", (*bench).streamedGroups},
	{"ring", "The ring", (*bench).ring},
	{"gather", "Sorted rows from workers", (*bench).gather},
	{"dumps", "Dumps and CSV", (*bench).dumps},
	{"export", "Export", (*bench).export},
	{"contents", "The contents of a dump", (*bench).contents},
	{"backups", "Backups", (*bench).backups},
	{"tpch", "TPC-H", (*bench).tpch},
	{"tpch-check", "TPC-H answers", (*bench).tpchCheck},
	{"index", "Indexes", (*bench).indexes},
	{"cliffs", "Cliffs", (*bench).cliffs},
	{"first-answer", "The first answer", (*bench).firstAnswer},
	{"growth", "Ten times the data", (*bench).growth},
	{"percentiles", "Percentiles", (*bench).percentiles},
	{"windows", "Windows", (*bench).windows},
	{"windows-growth", "Windows over ten times the rows", (*bench).windowGrowth},
	{"fleet", "A fleet on Prism", (*bench).fleet},
	{"tuning", "Tuning", (*bench).tuning},
}

type options struct {
	data, command, duckDB, floor, queries, baseline string
	scale                                           float64
	runs                                            int
	tuneTime                                        time.Duration
	onlyUs, allBudgets                              bool
}

// bench is one run of the harness.
type bench struct {
	options
	*report
	ctx    context.Context
	opened []*dataset
	limit  time.Duration // on each process, if not the usual one
}

func main() {
	log.SetFlags(log.Ltime)
	var err error
	if len(os.Args) > 2 && os.Args[1] == rssMode {
		err = printRSS(os.Args[2:])
	} else {
		err = runSuites(parseFlags())
	}
	if err != nil {
		log.Fatal(err)
	}
}

func parseFlags() (options, []suite) {
	var o options
	duckDB, _ := exec.LookPath("duckdb") // optional
	flag.StringVar(&o.data, "data", filepath.Join(os.TempDir(), "specialize-bench"), "the `folder` that keeps data between runs")
	flag.Float64Var(&o.scale, "scale", 1, "multiplies every row count; the targets are for 1")
	flag.IntVar(&o.runs, "runs", 5, "timed runs of each case; 0 only makes the data and checks the answers")
	flag.StringVar(&o.command, "specialize", "", "a specialize `program` to measure instead of the checkout's")
	flag.StringVar(&o.duckDB, "duckdb", duckDB, "the DuckDB `program`")
	flag.StringVar(&o.floor, "floor", "", "a reference `program`, run as: floor q1|q6|wide|hashagg FILE WORKERS")
	flag.StringVar(&o.queries, "queries", "", "the queries of the tpch and tuning suites, as in Q3,Q9 (default all)")
	flag.StringVar(&o.baseline, "baseline", "", "another checkout's `folder`, for first-answer to compare with")
	flag.DurationVar(&o.tuneTime, "tune-time", 10*time.Second, "how long tune may search, for each query; 0 leaves tuning out")
	flag.BoolVar(&o.onlyUs, "only-us", false, "skip the peers")
	flag.BoolVar(&o.allBudgets, "all-budgets", false, "run the peers and the long stream at all ten budgets")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "Usage: go run . [flags] [suite...]\n\nSuites (default all):")
		for _, s := range suites {
			fmt.Fprintf(os.Stderr, "  %-12s %s\n", s.name, s.title)
		}
		fmt.Fprintln(os.Stderr, "\nFlags:")
		flag.PrintDefaults()
	}
	flag.Parse()
	chosen, err := choose(suites, flag.Args(), func(s suite) string { return s.name })
	if err == nil && (o.scale <= 0 || o.runs < 0) {
		err = errors.New("-scale must be positive, and -runs not negative")
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		flag.Usage()
		os.Exit(2)
	}
	return o, chosen
}

// choose returns the items that are named, or all of them if none is.
func choose[T any](items []T, names []string, nameOf func(T) string) ([]T, error) {
	if len(names) == 0 {
		return items, nil
	}
	var chosen []T
	for _, name := range names {
		i := slices.IndexFunc(items, func(item T) bool { return nameOf(item) == name })
		if i < 0 {
			return nil, fmt.Errorf("unknown name %q", name)
		}
		chosen = append(chosen, items[i])
	}
	return chosen, nil
}

func runSuites(o options, chosen []suite) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	o.data, err = filepath.Abs(filepath.Join(o.data, fmt.Sprint("scale-", o.scale)))
	if err != nil {
		return err
	}
	b := &bench{options: o, report: &report{out: os.Stdout}, ctx: ctx}
	// Every system spills to the same disk, and the user's query cache is left alone.
	if err := errors.Join(os.MkdirAll(b.path("tmp"), 0o755),
		os.Setenv("TMPDIR", b.path("tmp")), os.Setenv("SPECIALIZE_CACHE", b.path("cache"))); err != nil {
		return err
	}
	if b.command == "" {
		b.command = b.path("specialize")
		if err := b.discard("go", "build", "-C", checkout, "-o", b.command, "./cmd/specialize"); err != nil {
			return err
		}
	}
	b.printf("Scale %g on %d cores (%s/%s, %s). Times are medians of up to %d runs, in milliseconds.\n",
		o.scale, runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, runtime.Version(), o.runs)
	for _, s := range chosen {
		start := time.Now()
		b.printf("\n### %s\n", s.title)
		if err := errors.Join(s.run(b), b.closeDatasets()); err != nil {
			b.fail(s.name, err)
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		b.endSuite()
		log.Printf("%s took %s", s.name, time.Since(start).Round(time.Second))
	}
	if b.failures > 0 {
		return fmt.Errorf("%d cases failed", b.failures)
	}
	return nil
}

func (b *bench) path(name string) string { return filepath.Join(b.data, name) }

// rows scales a row count.
func (b *bench) rows(atScaleOne int) int { return max(1, int(float64(atScaleOne)*b.scale)) }
