package engine_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/pgspecialize/specialize/runtime/v1/engine"
)

// linked is a record of either side.
type linked struct {
	engine.Header
	link   engine.Link
	key    engine.Text
	number int
}

func (l *linked) fill(hash uint64, key string, number int) {
	engine.Begin(l)
	l.link.SetHash(hash)
	l.Put(&l.key, key)
	l.number = number
}

// pair is a row of a full join, with -1 for a missing side.
type pair struct{ build, probe int }

// accepts is the join's further condition.
func (p pair) accepts() bool { return (p.build+p.probe)%3 != 0 && p.build%1000 >= p.probe%1000 }

type fullJoin struct {
	build, probe []row
	batched      bool
}

func (f fullJoin) addBuild(r *engine.Run, j *engine.Join[linked, linked]) {
	scan(r, len(f.build), func(w *engine.Worker) func(int) {
		part := j.Part(w)
		return func(i int) {
			key := f.build[i].key
			hash := engine.HashString(key)
			engine.New[linked](part.Add(hash, engine.SizeOf[linked](len(key)))).fill(hash, key, i)
		}
	})
}

func (f fullJoin) run(r *engine.Run, start func(*engine.Worker) func(pair)) {
	var j engine.Join[linked, linked]
	j.Start(r, "join", true)
	newProbe := func(w *engine.Worker) func(key string, number int) {
		part, emit := j.Part(w), start(w)
		return func(key string, number int) { probe(part, key, number, emit) }
	}
	newResume := func(w *engine.Worker) func(*linked) {
		probe := newProbe(w)
		return func(l *linked) { probe(l.key.Get(), l.number) }
	}
	if f.batched {
		j.Batch(newResume)
	}
	j.Run(r, func() { f.addBuild(r, &j) }, func() {
		// The first half comes from workers, and the rest from this goroutine, which no morsel flushes.
		scan(r, len(f.probe)/2, func(w *engine.Worker) func(int) {
			probe := newProbe(w)
			return func(i int) { probe(f.probe[i].key, i) }
		})
		probe := newProbe(r.NewWorker(0))
		for i := len(f.probe) / 2; i < len(f.probe); i++ {
			probe(f.probe[i].key, i)
		}
	}, func(w *engine.Worker) (func(*linked), func(*linked)) {
		emit := start(w)
		return newResume(w), func(l *linked) {
			if !l.link.Matched() {
				emit(pair{l.number, -1})
			}
		}
	})
}

func probe(part *engine.Joiner, key string, number int, emit func(pair)) {
	hash := engine.HashString(key)
	if part.Excludes(hash) {
		emit(pair{-1, number})
		return
	}
	if part.Deferring {
		engine.New[linked](part.Defer(hash, engine.SizeOf[linked](len(key)))).fill(hash, key, number)
		return
	}
	outcome := part.Earlier()
	for l := (*linked)(part.First(hash)); l != nil; l = (*linked)(l.link.Next()) {
		if p := (pair{l.number, number}); p.accepts() && l.key.Get() == key {
			l.link.Match()
			outcome = engine.Matched
			emit(p)
		}
	}
	if part.Settled(outcome) && outcome == engine.NoMatch {
		emit(pair{-1, number})
	}
}

// digest stands for a bag of pairs.
type digest struct{ count, sum atomic.Uint64 }

func (d *digest) add(p pair) {
	d.count.Add(1)
	d.sum.Add(engine.HashPair(engine.HashWord(uint64(p.build)), uint64(p.probe)))
}

func (f fullJoin) plain() *digest {
	byKey, matched, d := map[string][]int{}, make([]bool, len(f.build)), new(digest)
	for i, row := range f.build {
		byKey[row.key] = append(byKey[row.key], i)
	}
	for i, row := range f.probe {
		found := false
		for _, b := range byKey[row.key] {
			if p := (pair{b, i}); p.accepts() {
				found, matched[b] = true, true
				d.add(p)
			}
		}
		if !found {
			d.add(pair{-1, i})
		}
	}
	for b := range f.build {
		if !matched[b] {
			d.add(pair{b, -1})
		}
	}
	return d
}

func (f fullJoin) check(t *testing.T, s setup, want *digest) {
	t.Helper()
	var got digest
	stats := s.run(t, func(r *engine.Run) { f.run(r, func(*engine.Worker) func(pair) { return got.add }) })
	if got.count.Load() != want.count.Load() || got.sum.Load() != want.sum.Load() {
		t.Errorf("got %d rows, which are not the %d wanted", got.count.Load(), want.count.Load())
	}
	if s.memory == 256*mB && stats.BytesSpilled > 0 {
		t.Error("it spilled")
	}
}

func randomKeys(n, keys int) []row {
	return makeRows(n, func(_ int, r *rand.Rand) row { return keyed(r.IntN(keys)) })
}

func TestJoin(t *testing.T) {
	wide := func(i int, _ *rand.Rand) row { return row{key: padded(i%300, i%300*40)} }
	for shape, f := range map[string]fullJoin{
		"no build":      {probe: randomKeys(1000, 10)},
		"no probe":      {build: randomKeys(10_000, 10)},
		"small":         {build: randomKeys(300, 500), probe: randomKeys(5000, 500)},
		"divided again": {build: randomKeys(70_000, 90_000), probe: randomKeys(20_000, 90_000)},
		"passes":        {build: randomKeys(20_000, 2), probe: slices.Concat(randomKeys(950, 1000), randomKeys(60, 3))},
		"wide":          {build: makeRows(500, wide), probe: makeRows(700, wide)},
	} {
		want := f.plain()
		for _, f.batched = range []bool{false, true} {
			eachSetup(t, fmt.Sprint(shape, "/", f.batched), func(t *testing.T, s setup) { f.check(t, s, want) })
		}
	}
}

// A spilled join gives up memory to those that come after it, so its later rounds have less than its build had.
func TestJoinKeptForRounds(t *testing.T) {
	const rounds = 3
	f := fullJoin{build: randomKeys(70_000, 90_000), probe: randomKeys(2000, 90_000)}
	var want int64
	builds := map[string]int64{}
	for _, row := range f.build {
		builds[row.key]++
	}
	for _, row := range f.probe {
		want += rounds * builds[row.key]
	}
	var got atomic.Int64
	stats := setup{3 * mB, 2, 0}.run(t, func(r *engine.Run) {
		var joins [3]engine.Join[linked, linked]
		for i := range joins {
			joins[i].Start(r, "join", false)
			defer joins[i].Release()
		}
		j := &joins[0]
		count := func(part *engine.Joiner, key string) {
			hash := engine.HashString(key)
			if part.Deferring {
				engine.New[linked](part.Defer(hash, engine.SizeOf[linked](len(key)))).fill(hash, key, 0)
				return
			}
			for l := (*linked)(part.First(hash)); l != nil; l = (*linked)(l.link.Next()) {
				if l.key.Get() == key {
					got.Add(1)
				}
			}
		}
		for range rounds {
			j.RunAgain(r, func() { f.addBuild(r, j) }, func() {
				scan(r, len(f.probe), func(w *engine.Worker) func(int) {
					return func(i int) { count(j.Part(w), f.probe[i].key) }
				})
			}, func(w *engine.Worker) (func(*linked), func(*linked)) {
				return func(l *linked) { count(j.Part(w), l.key.Get()) }, nil
			})
		}
	})
	if got.Load() != want || stats.BytesSpilled == 0 {
		t.Errorf("got %d rows and spilled %d bytes, want %d rows and a spill", got.Load(), stats.BytesSpilled, want)
	}
}

func TestJoinHugeRows(t *testing.T) {
	huge := func(i int, _ *rand.Rand) row {
		if i%1100 == 7 {
			return row{key: padded(i%3, mB)}
		}
		return keyed(i)
	}
	f := fullJoin{build: makeRows(20_000, huge), probe: makeRows(12_000, huge)}
	f.check(t, setup{memory: 8 * mB, workers: 2}, f.plain())
}

func TestBatchIsResumedAfterEachMorsel(t *testing.T) {
	setups[0].run(t, func(r *engine.Run) {
		var j engine.Join[linked, linked]
		resumed := 0
		resume := func(*linked) { resumed++ }
		j.Start(r, "join", false)
		j.Batch(func(*engine.Worker) func(*linked) { return resume })
		j.Run(r, func() {}, func() {
			w := r.NewWorker(0)
			engine.New[linked](j.Part(w).Defer(0, engine.SizeOf[linked](0))).fill(0, "", 0)
			r.Inner().Flush(w)
			if resumed != 1 {
				t.Errorf("%d rows were resumed", resumed)
			}
		}, func(*engine.Worker) (func(*linked), func(*linked)) { return resume, nil })
	})
}
