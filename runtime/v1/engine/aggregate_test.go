package engine_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/base/invariants"
	"github.com/pgspecialize/specialize/runtime/internal/operators/agg"
	"github.com/pgspecialize/specialize/runtime/v1/engine"
)

// group is the state of count(*), a float sum and string_agg(value).
type group struct {
	engine.Header
	key    engine.Text
	count  int64
	sum    float64
	values engine.Blob
}

type total struct {
	count  int64
	sum    float64
	values string
}

func findGroup(t *engine.Groups, key string) *group {
	hash := engine.HashString(key)
	for at := t.Start(hash); ; {
		var p unsafe.Pointer
		p, at = t.Next(at, hash)
		if p == nil {
			g := engine.New[group](t.Insert(at, hash, engine.SizeOf[group](len(key))))
			engine.Begin(g)
			g.Put(&g.key, key)
			return g
		}
		if g := (*group)(p); g.key.Get() == key {
			return g
		}
	}
}

// scanGroups is findGroup behind a linear search of the cells.
func scanGroups(t *engine.Groups, key string) *group {
	var i uint
	for ; t.Cell(i) != nil; i++ {
		if g := (*group)(t.Cell(i)); g.key.Get() == key {
			return g
		}
	}
	g := findGroup(t, key)
	t.SetCell(i, unsafe.Pointer(g))
	return g
}

func (g *group) add(t *engine.Groups, more total) {
	g.count += more.count
	g.sum += more.sum
	t.Blobs.Append(&g.values, more.values)
	t.Settle()
}

func (g *group) total() total { return total{g.count, g.sum, g.values.Get()} }

func totalOf(rows []row, i int) total { return total{1, 1 / float64(i+1), rows[i].value} }

func mergeEach[G any](merge func(*engine.Groups, *G)) func(*engine.Worker) func(*engine.Groups, []*G) {
	return func(*engine.Worker) func(*engine.Groups, []*G) {
		return func(t *engine.Groups, sources []*G) {
			for _, src := range sources {
				merge(t, src)
			}
		}
	}
}

func startGroups(r *engine.Run, config engine.Grouping) *engine.Aggregate[group] {
	var a engine.Aggregate[group]
	a.Start(r, config, func(g *group) uint64 { return engine.HashString(g.key.Get()) },
		mergeEach(func(t *engine.Groups, src *group) { findGroup(t, src.key.Get()).add(t, src.total()) }))
	return &a
}

func aggregate(r *engine.Run, config engine.Grouping, rows []row, start func(*engine.Worker) func(*group)) {
	a := startGroups(r, config)
	scan(r, len(rows), func(w *engine.Worker) func(int) {
		t := a.Part(w)
		return func(i int) { scanGroups(t, rows[i].key).add(t, totalOf(rows, i)) }
	})
	a.Each(r, start)
}

// totals collects groups from any goroutine.
type totals struct {
	sync.Mutex
	byKey   map[string]total
	emitted int
}

func (c *totals) add(g *group) {
	c.Lock()
	defer c.Unlock()
	c.emitted++
	if c.byKey == nil {
		c.byKey = map[string]total{}
	}
	c.byKey[strings.Clone(g.key.Get())] = total{g.count, g.sum, strings.Clone(g.values.Get())}
}

func (c *totals) start(*engine.Worker) func(*group) { return c.add }

func plainTotals(rows []row) map[string]total {
	want, values := map[string]total{}, map[string][]byte{}
	for i, row := range rows {
		want[row.key] = total{count: want[row.key].count + 1, sum: want[row.key].sum + totalOf(rows, i).sum}
		if row.value != "" {
			values[row.key] = append(values[row.key], row.value...)
		}
	}
	for key, joined := range values {
		want[key] = total{want[key].count, want[key].sum, string(joined)}
	}
	return want
}

func sortedBytes(s string) string {
	b := []byte(s)
	slices.Sort(b)
	return string(b)
}

// check expects values in order from a lone worker, and floats to the bit if exact.
func (c *totals) check(t *testing.T, want map[string]total, s setup, exact bool) {
	t.Helper()
	same := maps.EqualFunc(c.byKey, want, func(a, b total) bool {
		return a.count == b.count && (!exact || a.sum == b.sum) &&
			(a.values == b.values || s.workers > 1 && sortedBytes(a.values) == sortedBytes(b.values))
	})
	if !same || c.emitted != len(want) {
		t.Errorf("got %d groups with %d keys, which are not the %d wanted", c.emitted, len(c.byKey), len(want))
	}
}

var groupings = map[string]engine.Grouping{
	"adaptive": {},
	"ordered":  {OrderMatters: true, Cells: 8},
	"hash":     {Strategy: engine.HashOnly, Groups: 50_000},
	"radix":    {Strategy: engine.RadixOnly, OrderMatters: true},
}

func checkAggregate(t *testing.T, s setup, config engine.Grouping, rows []row, want map[string]total) {
	t.Helper()
	var got totals
	stats := s.run(t, func(r *engine.Run) { aggregate(r, config, rows, got.start) })
	got.check(t, want, s, config.OrderMatters && s.workers == 1 && stats.BytesSpilled == 0)
	if stats.Groups != int64(len(want)) {
		t.Errorf("the statistics count %d groups of %d", stats.Groups, len(want))
	}
	// A batch should free a good part of a worker's memory.
	if most := 8*int64(s.workers) + 16*stats.BytesSpilled/int64(s.memory/s.workers); stats.Batches > most {
		t.Errorf("%d batches for %d bytes", stats.Batches, stats.BytesSpilled)
	}
}

func TestAggregate(t *testing.T) {
	for shape, rows := range map[string][]row{
		"empty":    nil,
		"few":      makeRows(5000, func(_ int, r *rand.Rand) row { return keyed(r.IntN(20)) }),
		"repeated": makeRows(40_000, func(_ int, r *rand.Rand) row { return keyed(r.IntN(9000)) }),
		"distinct": makeRows(40_000, func(i int, _ *rand.Rand) row { return keyed(i) }),
		"runs":     makeRows(60_000, func(i int, _ *rand.Rand) row { return keyed(i / 4 % 12_000) }),
		"skewed":   makeRows(40_000, func(_ int, r *rand.Rand) row { return keyed(r.IntN(1 << r.IntN(22))) }),
		"wide":     makeRows(600, func(i int, _ *rand.Rand) row { return row{key: padded(i%400, i%400*25)} }),
		"blobs":    makeRows(15_000, func(i int, r *rand.Rand) row { return row{keyed(r.IntN(4000)).key, padded(i, r.IntN(60))} }),
		"growing":  makeRows(10_000, func(i int, r *rand.Rand) row { return row{keyed(r.IntN(60)).key, padded(i, r.IntN(150))} }),
	} {
		want := plainTotals(rows)
		for name, config := range groupings {
			eachSetup(t, shape+"/"+name, func(t *testing.T, s setup) { checkAggregate(t, s, config, rows, want) })
		}
	}
}

func TestAggregateHugeValues(t *testing.T) {
	for shape, rows := range map[string][]row{
		"keys": makeRows(60_000, func(i int, _ *rand.Rand) row {
			if i%2500 == 1100+i/2500%2*500 {
				return row{key: padded(i/2500%9, mB)}
			}
			return keyed(i)
		}),
		"state": makeRows(100_000, func(i int, _ *rand.Rand) row {
			if i%2 == 0 {
				return row{"hot", "twenty bytes of text"}
			}
			return row{keyed(i).key, "twenty bytes of text"}
		}),
	} {
		want := plainTotals(rows)
		for _, name := range []string{"adaptive", "radix"} {
			t.Run(shape+"/"+name, func(t *testing.T) {
				checkAggregate(t, setup{memory: 8 * mB, workers: 2}, groupings[name], rows, want)
			})
		}
	}
}

// Compacting makes a generated worker, which asks every operator for its part.
func TestCompactingLeavesAJoinsBatchToItsWorker(t *testing.T) {
	setup{memory: 32 * mB, workers: 1}.run(t, func(r *engine.Run) {
		var j engine.Join[linked, linked]
		var a engine.Aggregate[counted]
		w, compactions := r.NewWorker(0), 0
		merge := mergeEach(func(t *engine.Groups, src *counted) { findCounted(t, src.key).count += src.count })
		j.Start(r, "join", false)
		a.Start(r, engine.Grouping{Strategy: agg.Radix}, func(g *counted) uint64 { return engine.HashWord(uint64(g.key)) },
			func(merger *engine.Worker) func(*engine.Groups, []*counted) {
				j.Part(merger)
				compactions++
				return merge(merger)
			})
		j.Batch(func(resumer *engine.Worker) func(*linked) {
			if resumer != w {
				t.Error("another worker has taken over the batch")
			}
			return func(l *linked) { findCounted(a.Part(w), int64(l.number)).count++ }
		})
		j.Run(r, func() {}, func() {
			for part, i := j.Part(w), 0; compactions < 2; i++ {
				engine.New[linked](part.Defer(0, engine.SizeOf[linked](0))).fill(0, "", i%100)
			}
		}, func(*engine.Worker) (func(*linked), func(*linked)) { return nil, nil })
		a.Each(r, func(*engine.Worker) func(*counted) { return func(*counted) {} })
	})
}

func TestRepeatedKeysAreCompactedInMemory(t *testing.T) {
	rows := makeRows(500_000, func(i int, r *rand.Rand) row {
		if i%1000 == 0 {
			return row{keyed(r.IntN(9000)).key, padded(i, 1)}
		}
		return keyed(r.IntN(9000))
	})
	want := plainTotals(rows)
	for _, s := range []setup{{memory: 8 * mB, workers: 1}, {memory: 256 * mB, workers: 1}} {
		var got totals
		stats := s.run(t, func(r *engine.Run) { aggregate(r, groupings["radix"], rows, got.start) })
		got.check(t, want, s, true)
		if stats.BytesSpilled > 0 || stats.PeakMemory > 20*mB {
			t.Errorf("9000 groups took %d bytes of memory and %d of disk", stats.PeakMemory, stats.BytesSpilled)
		}
	}
}

func TestKeylessGroupNeverMoves(t *testing.T) {
	eachSetup(t, "keyless", func(t *testing.T, s setup) {
		rows := makeRows(min(s.memory, 4*mB)/100, func(i int, _ *rand.Rand) row { return row{"", padded(i, 15)} })
		var got totals
		s.run(t, func(r *engine.Run) {
			a := startGroups(r, engine.Grouping{})
			findGroup(a.Part(r.NewWorker(0)), "")
			scan(r, len(rows), func(w *engine.Worker) func(int) {
				table := a.Part(w)
				g := findGroup(table, "")
				return func(i int) { g.add(table, totalOf(rows, i)) }
			})
			a.Each(r, got.start)
		})
		got.check(t, plainTotals(rows), s, s.workers == 1)
	})
}

func TestStream(t *testing.T) {
	rows := makeRows(20_000, func(i int, _ *rand.Rand) row { return row{keyed(i / 7).key, padded(i, i%3000/2999*9000)} })
	for i := 700; i < 707; i++ {
		rows[i].key = padded(0, 20*kB)
	}
	for name, config := range groupings {
		t.Run(name, func(t *testing.T) {
			var got totals
			stats := setups[0].run(t, func(r *engine.Run) {
				a := startGroups(r, config)
				a.Stream(r, got.add, func() {
					table := a.Part(r.NewWorker(0))
					for i := range rows {
						findGroup(table, rows[i].key).add(table, totalOf(rows, i))
					}
				})
			})
			got.check(t, plainTotals(rows), setups[0], true)
			if stats.BytesSpilled > 0 {
				t.Error("it spilled")
			}
		})
	}
}

// counted is a group of SELECT a, count(*).
type counted struct{ key, count int64 }

func findCounted(t *engine.Groups, key int64) *counted {
	hash := engine.HashWord(uint64(key))
	for at := t.Start(hash); ; {
		var p unsafe.Pointer
		p, at = t.Next(at, hash)
		if p == nil {
			g := engine.New[counted](t.Insert(at, hash, engine.SizeOf[counted](0)))
			g.key = key
			return g
		}
		if g := (*counted)(p); g.key == key {
			return g
		}
	}
}

// countDistinct groups the numbers below n, and returns the sum of key * count.
func countDistinct(r *engine.Run, strategy agg.Strategy, n int) int64 {
	var a engine.Aggregate[counted]
	a.Start(r, engine.Grouping{Strategy: strategy}, func(g *counted) uint64 { return engine.HashWord(uint64(g.key)) },
		mergeEach(func(t *engine.Groups, src *counted) { findCounted(t, src.key).count += src.count }))
	scan(r, n, func(w *engine.Worker) func(int) {
		t := a.Part(w)
		return func(i int) { findCounted(t, int64(i)).count++ }
	})
	var sum atomic.Int64
	a.Each(r, func(*engine.Worker) func(*counted) { return func(g *counted) { sum.Add(g.key * g.count) } })
	return sum.Load()
}

func TestBatchesFallAsTheBudgetGrows(t *testing.T) {
	sizes := []int{10_000, 100_000, 1_000_000}
	if invariants.Enabled {
		sizes = sizes[:2]
	}
	for _, n := range sizes {
		var batches []int64
		for memory := 256 * mB; memory >= 512*kB; memory /= 2 {
			stats := setup{memory: memory, workers: 2}.run(t, func(r *engine.Run) {
				if sum := countDistinct(r, agg.Adaptive, n); sum != int64(n)*int64(n-1)/2 {
					t.Errorf("%d keys in %d bytes add up to %d", n, memory, sum)
				}
			})
			batches = append(batches, stats.Batches)
		}
		if batches[0] != 1 || !slices.IsSorted(batches) {
			t.Errorf("%d groups, from 256MB down: %v batches", n, batches)
		}
	}
}
