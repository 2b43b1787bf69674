package engine_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/pgspecialize/specialize/runtime/v1/arith"
	"github.com/pgspecialize/specialize/runtime/v1/engine"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
)

// numbered is a key and the number of its row.
type numbered struct {
	engine.Header
	key    engine.Text
	number int
}

func (n *numbered) fill(key string, number int) {
	engine.Begin(n)
	n.Put(&n.key, key)
	n.number = number
}

// keys cuts the key in three, which together have its order. The last can be longer than a prefix.
func (n *numbered) keys() [3]string {
	key := n.key.Get()
	first, second := min(len(key), 2), min(len(key), 5)
	return [3]string{key[:first], key[first:second], key[second:]}
}

func compareNumbered(a, b *numbered) (order, key int) {
	for i, part := range a.keys() {
		if order := strings.Compare(part, b.keys()[i]); order != 0 {
			return order, i
		}
	}
	return 0, 0
}

func sortRows(r *engine.Run, rows []row, count int64, consume func(*numbered)) {
	var s engine.Sort[numbered]
	s.Start(r, "sort", compareNumbered, func(n *numbered, key int) uint64 { return engine.StringPrefix(n.keys()[key]) })
	limit := engine.NewLimit(count, 0)
	s.Bound(limit.Bound())
	limit.Run(func() {
		scan(r, len(rows), func(w *engine.Worker) func(int) {
			part := s.Part(w)
			return func(i int) {
				engine.New[numbered](part.Add(engine.SizeOf[numbered](len(rows[i].key)))).fill(rows[i].key, i)
				part.Trim()
			}
		})
		s.Each(r, func(n *numbered) {
			consume(n)
			limit.Took()
		})
	})
}

func stableOrder(rows []row) []int {
	order := make([]int, len(rows))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return strings.Compare(rows[a].key, rows[b].key) })
	return order
}

func checkSort(t *testing.T, s setup, rows []row, order []int, count int64) {
	t.Helper()
	want, at, seen := order[:min(int64(len(order)), count)], 0, make([]bool, len(rows))
	stats := s.run(t, func(r *engine.Run) {
		sortRows(r, rows, count, func(n *numbered) {
			// Only a lone worker's ties are in order.
			if key := n.key.Get(); key != rows[want[at]].key || key != rows[n.number].key || seen[n.number] || s.workers == 1 && n.number != want[at] {
				t.Fatalf("row %d came in place %d, where row %d belongs", n.number, at, want[at])
			}
			seen[n.number], at = true, at+1
		})
	})
	if at != len(want) {
		t.Errorf("got %d rows of %d", at, len(want))
	}
	if count == 1 && s.memory >= 16*mB && stats.BytesSpilled > 0 {
		t.Error("the least row alone spilled")
	}
}

func TestSort(t *testing.T) {
	for shape, rows := range map[string][]row{
		"empty":      nil,
		"random":     makeRows(30_000, func(_ int, r *rand.Rand) row { return keyed(r.Int()) }),
		"ties":       makeRows(20_000, func(_ int, r *rand.Rand) row { return row{key: strings.Repeat("x", r.IntN(12))} }),
		"long ties":  makeRows(20_000, func(_ int, r *rand.Rand) row { return row{key: fmt.Sprintf("%d%020d", r.IntN(3), r.IntN(50))} }),
		"descending": makeRows(20_000, func(i int, _ *rand.Rand) row { return row{key: fmt.Sprintf("%012d", 1e6-i/3)} }),
		"wide":       makeRows(500, func(_ int, r *rand.Rand) row { return row{key: padded(r.IntN(200), r.IntN(25*kB))} }),
	} {
		order := stableOrder(rows)
		for _, count := range []int64{1, 100, 1200, engine.Unlimited} {
			eachSetup(t, fmt.Sprint(shape, "/", count), func(t *testing.T, s setup) { checkSort(t, s, rows, order, count) })
		}
	}
}

func TestSortHugeRows(t *testing.T) {
	rows := makeRows(30_000, func(i int, r *rand.Rand) row { return row{key: padded(r.Int(), i%1100/1099*mB)} })
	for _, count := range []int64{3, engine.Unlimited} {
		checkSort(t, setup{memory: 8 * mB, workers: 2}, rows, stableOrder(rows), count)
	}
}

func TestPrefixesKeepOrder(t *testing.T) {
	floats := []float64{math.Inf(-1), -1e300, -1e15, -1.5, -1e-5, math.Copysign(0, -1), 0, 5e-324, 1e-4, 2, 9e14, 1e15, 1e30, 1e300, math.Inf(1), math.NaN()}
	for i, b := range floats[1:] {
		a := floats[i]
		if x, y := engine.FloatPrefix(a), engine.FloatPrefix(b); x > y || (x == y) != arith.EqualFloat(a, b) {
			t.Errorf("the floats %v and %v have the prefixes %x and %x", a, b, x, y)
		}
		if x, y := engine.NumericPrefix(numeric.FromFloat8(a)), engine.NumericPrefix(numeric.FromFloat8(b)); x > y {
			t.Errorf("the numerics %v and %v have the prefixes %x and %x", a, b, x, y)
		}
	}
	if got := engine.NumericPrefix(numeric.FromScaled(-123456789, 6)); got != engine.IntPrefix(-1234567) {
		t.Errorf("-123.456789 has the prefix %x", got)
	}
}
