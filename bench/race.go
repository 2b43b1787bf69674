package main

import (
	"errors"
	"fmt"
	"log"
	"math"
	"slices"
	"time"
)

// allowance is the time after which a contender gets no more runs of a case.
const allowance = 2 * time.Second

var (
	// errAbsent leaves a contender out, with no complaint.
	errAbsent = errors.New("absent")
	// errGaveUp makes the time so far a lower bound.
	errGaveUp = errors.New("gave up")
)

// contender is one way to do a case's work.
type contender struct {
	// Of several contenders with one name, the fastest counts.
	name, variant string
	// A peer's failure is a result. Ours fails the run.
	peer bool
	// prepare is not timed, and may be nil.
	prepare, run func() error
	// timed takes the place of run for a contender that has its own clock.
	timed func() (time.Duration, error)
	// fewestRuns is for a slow case that varies too much to be run once.
	fewestRuns int
}

// timing is a contender's result. The zero value is "not measured".
type timing struct {
	median  time.Duration
	atLeast bool
	note    string
	turns   []time.Duration
}

// milliseconds returns NaN if nothing was measured, and so do ratios made from it.
func (t timing) milliseconds() float64 {
	if t.median == 0 {
		return math.NaN()
	}
	return t.median.Seconds() * 1e3
}

// over returns how many times longer t took than other.
func (t timing) over(other timing) float64 { return t.milliseconds() / other.milliseconds() }

// pairedOver is over by the median of each turn's ratio, which drift touches less.
func (t timing) pairedOver(other timing) float64 {
	var ratios []float64
	for i := range min(len(t.turns), len(other.turns)) {
		ratios = append(ratios, t.turns[i].Seconds()/other.turns[i].Seconds())
	}
	if len(ratios) == 0 {
		return math.NaN()
	}
	slices.Sort(ratios)
	return ratios[len(ratios)/2]
}

func (t timing) String() string {
	text := figure(t.milliseconds(), "")
	if t.atLeast {
		text = "> " + text
	}
	if t.note != "" {
		text += " (" + t.note + ")"
	}
	return text
}

// entry is a contender's progress through a race.
type entry struct {
	contender
	times []time.Duration
	total time.Duration
	err   error
}

// race runs the contenders in turns, so that drift touches them alike, and
// returns their timings by name.
func (b *bench) race(label string, contenders ...contender) map[string]timing {
	var entries []*entry
	for _, c := range contenders {
		if c.peer && b.onlyUs || b.ctx.Err() != nil {
			continue
		}
		e := &entry{contender: c}
		if c.prepare != nil {
			e.err = c.prepare()
		}
		entries = append(entries, e)
	}
	for range b.runs {
		for _, e := range entries {
			e.takeTurn()
		}
	}
	results := map[string]timing{}
	for _, e := range entries {
		if errors.Is(e.err, errAbsent) {
			continue
		}
		t := b.result(label, e)
		if best := results[e.name]; best.median == 0 || t.over(best) < 1 {
			results[e.name] = t
		}
	}
	return results
}

func (e *entry) takeTurn() {
	if e.err != nil || e.total > allowance && len(e.times) >= e.fewestRuns {
		return
	}
	start := time.Now()
	var elapsed time.Duration
	if e.timed != nil {
		elapsed, e.err = e.timed()
	} else {
		e.err = e.run()
		elapsed = time.Since(start)
	}
	e.times, e.total = append(e.times, elapsed), e.total+time.Since(start)
}

func (b *bench) result(label string, e *entry) timing {
	gaveUp := errors.Is(e.err, errGaveUp)
	switch {
	case e.err == nil || gaveUp:
		return timing{median: median(e.times), atLeast: gaveUp, note: e.variant, turns: e.times}
	case errors.Is(e.err, errOutOfMemory):
		return timing{note: errOutOfMemory.Error()}
	case e.peer:
		log.Printf("%s, %s: %v", label, e.name, e.err)
	default:
		b.fail(fmt.Sprintf("%s, %s", label, e.name), e.err)
	}
	return timing{note: "failed"}
}

// median returns the lower of the middle two of an even number: the other is
// often a peer's first run.
func median(times []time.Duration) time.Duration {
	if len(times) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(times))[(len(times)-1)/2]
}

func geometricMean(values []float64) float64 {
	var sum float64
	for _, value := range values {
		sum += math.Log(value)
	}
	return math.Exp(sum / float64(len(values)))
}
