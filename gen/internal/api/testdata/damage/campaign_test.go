package damage

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"hash/crc32"
	"iter"
	"math/rand/v2"
	"regexp"
	"runtime/metrics"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/pgspecialize/specialize/runtime/pg"
	"github.com/pgspecialize/specialize/runtime/run"
	"github.com/pgspecialize/specialize/runtime/source"
)

var (
	trials = flag.Int("trials", 50, "how many times each kind of source is damaged")
	seed   = flag.Int("seed", 0, "the seed of the first trial")
)

const (
	// maxAllocation bounds what one query allocates in all. An intact source takes a few megabytes.
	maxAllocation = 64 << 20
	// zstdAllocation is what a damaged header can add: twice the largest window that is accepted.
	zstdAllocation = 256 << 20
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// query returns a digest of its printed rows, whatever their order.
type query func(context.Context, *source.DB, ...run.Option) (uint64, error)

func printing[R any](rows func(context.Context, *source.DB, ...run.Option) iter.Seq2[R, error]) query {
	return func(ctx context.Context, db *source.DB, options ...run.Option) (digest uint64, _ error) {
		var text []byte
		for row, err := range rows(ctx, db, options...) {
			if err != nil {
				return 0, err
			}
			text = fmt.Append(text[:0], row)
			if _, after, found := strings.Cut(string(text), "(PANIC="); found { // fmt hides one in a String method
				return 0, fmt.Errorf("internal error: %.200s", after)
			}
			digest += uint64(crc32.ChecksumIEEE(text))
		}
		return digest, nil
	}
}

// scans is how many of the queries come first and have no expression that could fail.
const scans = 4

var queries = []query{
	printing(ScanThings), printing(ScanPapers), printing(ScanLedger), printing(ScanParts),
	printing(Totals), printing(Joined), printing(Sorted), printing(Calls),
}

// subject is a source to damage.
type subject struct {
	root      string // the file or folder that errors must name
	victims   []victim
	open      func(context.Context) (*source.DB, error)
	hasSchema bool
	window    uint64 // what its decompressor may allocate
	once      bool   // it must be opened for each query
}

// result is how one query ended.
type result struct {
	digest    uint64
	err       error
	allocated uint64
}

func allocated() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// results runs each query, and then asks for the schema.
func (s subject) results(ctx context.Context) (results []result) {
	var db *source.DB
	step := func(q query) {
		before, r := allocated(), result{}
		if db == nil {
			db, r.err = s.open(ctx)
		}
		if r.err == nil {
			r.digest, r.err = q(ctx, db, run.Memory(16<<20), run.Workers(2), run.Warnings(func(string) {}))
		}
		if db != nil && s.once {
			r.err, db = errors.Join(r.err, db.Close()), nil
		}
		r.allocated = allocated() - before
		results = append(results, r)
	}
	for _, q := range queries {
		step(q)
		if db == nil && !s.once {
			return results // it cannot be opened
		}
	}
	step(func(ctx context.Context, db *source.DB, _ ...run.Option) (_ uint64, err error) {
		if s.hasSchema {
			_, err = db.Schema(ctx)
		}
		return 0, err
	})
	if db != nil {
		must(0, db.Close())
	}
	return results
}

func (s subject) read(ctx context.Context) (digests []uint64, err error) {
	for _, r := range s.results(ctx) {
		digests, err = append(digests, r.digest), errors.Join(err, r.err)
	}
	return digests, err
}

// outcome is a way for a query to end. A trial counts as the last of these that any of its queries had.
type outcome int

const (
	sameRows outcome = iota
	otherRows
	valueError  // the damage left a value that an expression fails on
	schemaError // the damage left another schema
	fileError
	placedError
	fault
)

var (
	place = regexp.MustCompile(`\b(block|offset|row|line|entry) \d+`)
	// placeless are the errors about a whole file, its header, or something that it lacks.
	placeless = regexp.MustCompile(strings.Join([]string{
		`pg_control: |pg_filenode.map|has no (usable )?row for|inherits from itself|damaged at multixact|larger than a segment|no such file`,
		`: it is empty|it is not a whole dump|archive version|pg_dump's heading|has been edited|is missing|nested deeper`,
		`COPY file (signature|header)|is not text|UTF-16`,
	}, "|"))
	otherSchema = regexp.MustCompile(`generate again|does not exist|code was generated|not in the dump|has no (data for|column)|declares no tables`)
)

func (s subject) judge(r result, intact uint64, isScan bool) outcome {
	switch {
	case r.allocated > maxAllocation+s.window:
		return fault
	case r.err == nil && r.digest == intact:
		return sameRows
	case r.err == nil:
		return otherRows
	}
	const featureNotSupported, dataException = "0A000", "22"
	message := r.err.Error()
	cause, isData := errors.AsType[*pg.Error](r.err)
	switch named := strings.Contains(message, s.root); {
	case strings.Contains(message, "internal error"), strings.Contains(message, "runtime error"):
		return fault
	case named && place.MatchString(message):
		return placedError
	case named && placeless.MatchString(message):
		return fileError
	case otherSchema.MatchString(message), isData && cause.Code == featureNotSupported:
		return schemaError
	case isData && strings.HasPrefix(cause.Code, dataException) && !isScan:
		return valueError
	}
	return fault
}

type campaign struct{ intact []uint64 }

func (c *campaign) checkFastPathIsTaken(t *testing.T, cluster subject) {
	db := must(cluster.open(t.Context()))
	defer db.Close()
	for i, q := range queries {
		var stats run.Stats
		must(q(t.Context(), db, run.Record(&stats)))
		if stats.RowsReturned == 0 || len(stats.Generic) > 0 && !slices.Equal(stats.Generic, []string{"public.parts_rest"}) {
			t.Errorf("query %d: %v", i, &stats)
		}
	}
}

func (c *campaign) run(t *testing.T, subjects []subject) {
	for _, s := range subjects {
		if digests, err := s.read(t.Context()); err != nil || !slices.Equal(digests, c.intact) {
			t.Fatalf("%s, intact, gives %v and %v, but the cluster %v", s.root, digests, err, c.intact)
		}
	}
	var counts [fault + 1]int
	var most uint64
	for trial := *seed; trial < *seed+*trials; trial++ {
		t.Run(strconv.Itoa(trial), func(t *testing.T) { // a hang or a crash then names its trial
			random := rand.New(rand.NewPCG(uint64(trial), 0))
			s := subjects[random.IntN(len(subjects))]
			what, undo := s.victims[random.IntN(len(s.victims))].harm(random)
			defer undo()
			worst := sameRows
			for i, r := range s.results(t.Context()) {
				o := s.judge(r, c.intact[i], i < scans)
				if o == fault && worst != fault {
					t.Errorf("%s: query %d allocated %d MB, with error: %v", what, i, r.allocated>>20, r.err)
				}
				worst, most = max(worst, o), max(most, r.allocated)
			}
			counts[worst]++
		})
	}
	fmt.Printf("%s: %d with the same rows, %d with other rows; errors: %d placed, %d of a whole file, %d of the schema, %d of a value; "+
		"%d faults; at most %d MB allocated\n", t.Name(), counts[sameRows], counts[otherRows],
		counts[placedError], counts[fileError], counts[schemaError], counts[valueError], counts[fault], most>>20)
	if *trials >= 50 && counts[placedError] < *trials/10 {
		t.Error("the damage misses")
	}
}
