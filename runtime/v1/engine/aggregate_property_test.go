package engine_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/pgspecialize/specialize/runtime/internal/operators/agg"
	"github.com/pgspecialize/specialize/runtime/v1/engine"
)

var seeds = flag.Uint64("seeds", 40, "how many random aggregations to compare with a map")

// randomRows returns a few phases, each with keys of its own kind, so that a table must change its ways in the middle.
func randomRows(random *rand.Rand) (rows []row) {
	for range 1 + random.IntN(4) {
		first, keys, run := random.IntN(3)*1000, 1<<random.IntN(17), 1+random.IntN(8)
		next := []func(i int) int{
			func(int) int { return random.IntN(keys) },
			func(i int) int { return i / run % keys },
			func(int) int { return random.IntN(1 + keys>>random.IntN(17)) },
		}[random.IntN(3)]
		keyWidth, valueEvery := random.IntN(3)/2*random.IntN(100), []int{0, 1, 50}[random.IntN(3)]
		for i := range random.IntN(20_000) {
			r := row{key: padded(first+next(i), keyWidth)}
			// A few groups with many values would not fit in the smallest budget.
			if valueEvery > 0 && i%valueEvery == 0 && i/valueEvery < 200*keys {
				r.value = padded(i%10, random.IntN(4))
			}
			rows = append(rows, r)
		}
	}
	return rows
}

func TestRandomAggregationsMatchAMap(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			s := setup{workers: 1 + random.IntN(4)}
			s.memory = s.workers * (256*kB + random.IntN(kB<<random.IntN(15)))
			config := engine.Grouping{
				Strategy: []agg.Strategy{agg.Adaptive, agg.Hash, agg.Radix}[random.IntN(3)],
				Groups:   random.IntN(1 << random.IntN(20)), Cells: random.IntN(2) * random.IntN(16), OrderMatters: random.IntN(2) == 0,
			}
			rows := randomRows(random)
			t.Logf("%d rows, %v, %+v", len(rows), s, config)
			var got totals
			stats := s.run(t, func(r *engine.Run) { aggregate(r, config, rows, got.start) })
			got.check(t, plainTotals(rows), s, config.OrderMatters && s.workers == 1 && stats.BytesSpilled == 0)
		})
	}
}
