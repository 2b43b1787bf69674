package engine_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pgspecialize/specialize/runtime/internal/operators/record"
	"github.com/pgspecialize/specialize/runtime/v1/engine"
)

var keyShapes = map[string]func(i int, random *rand.Rand) int64{
	"any":    func(_ int, random *rand.Rand) int64 { return int64(random.Uint64()) },
	"few":    func(_ int, random *rand.Rand) int64 { return random.Int64N(3) },
	"rising": func(i int, _ *rand.Rand) int64 { return int64(i) },
	"skewed": func(_ int, random *rand.Rand) int64 { return int64(random.Uint64()) >> random.IntN(64) },
	"edges":  func(i int, _ *rand.Rand) int64 { return []int64{math.MinInt64, math.MaxInt64, int64(i)}[i%3] },
}

func TestSelection(t *testing.T) {
	for name, shape := range keyShapes {
		eachSetup(t, name, func(t *testing.T, s setup) {
			for _, n := range []int{1, 13, 3000, 70000} {
				keys, random := make([]int64, n), rand.New(rand.NewPCG(uint64(n), 1))
				for i := range keys {
					keys[i] = shape(i, random)
				}
				stats := s.run(t, func(r *engine.Run) { checkSelection(t, r, keys) })
				if 8*n > s.memory && stats.BytesSpilled == 0 {
					t.Errorf("%d keys did not spill", n)
				}
			}
		})
	}
}

// checkSelection collects keys on every worker, merges them, and compares some ranks with a sort's.
func checkSelection(t *testing.T, r *engine.Run, keys []int64) {
	var selection engine.Selection
	selection.Start(r)
	defer selection.Close()
	table := r.Inner().NewGrant()
	defer table.Release()
	newBlobs := func() *record.Blobs { return new(record.NewBlobs(new(table.NewAccount()))) }

	parts := make([]engine.Values, r.Inner().Sizes.Workers)
	scan(r, len(keys), func(w *engine.Worker) func(int) {
		blobs := newBlobs()
		return func(i int) { parts[w.ID].Add(blobs, selection.Part(w), keys[i]) }
	})
	var all engine.Values
	blobs, selector := newBlobs(), selection.Part(r.NewWorker(0))
	for i := range parts {
		all.Merge(blobs, selector, &parts[i])
	}
	if all.Count() != int64(len(keys)) {
		t.Fatalf("counted %d keys of %d", all.Count(), len(keys))
	}
	sorted := slices.Sorted(slices.Values(keys))
	for _, pieces := range []int{2, 100} {
		var got, want []int64
		for i := range pieces + 1 {
			rank := i * (len(keys) - 1) / pieces
			got, want = append(got, int64(rank)), append(want, sorted[rank])
		}
		if selector.Select(&all, got); !slices.Equal(got, want) {
			t.Errorf("of %d keys, selected %v, want %v", len(keys), got, want)
		}
	}
}
