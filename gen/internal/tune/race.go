package tune

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/pgspecialize/specialize/gen/internal/tuning"
)

const (
	// minGain is the least that is worth leaving a default for.
	minGain = 0.03
	// tieMargin is how much better than an earlier winner a later one must be,
	// so that tuning twice picks the same of two equals.
	tieMargin = 0.015
	// A challenger that gains landslide in each of its first landslideTurns has won.
	landslide, landslideTurns = 0.12, 4
	// A run is stopped after patience times the baseline's time, plus startUp.
	patience = 3
	startUp  = 500 * time.Millisecond
)

// winsNeeded is how many turns a challenger must win, by how many it has lost.
// A coin reaches any of these less than once in a hundred tries.
var winsNeeded = []int{8, 11, 13}

// entrant is one variant's progress through a race.
type entrant struct {
	Variant
	choice, value string
	times         []float64 // in milliseconds
	ratios        []float64 // to the baseline's time in the same turn
	verdict       tuning.Verdict
	err           error // if it failed
}

func (e *entrant) wins() (n int) {
	for _, ratio := range e.ratios {
		if ratio < 1 {
			n++
		}
	}
	return n
}

// judge returns a verdict once the turns so far justify one. Giving up needs
// less proof than winning, since it only keeps the baseline.
func (e *entrant) judge() tuning.Verdict {
	turns, wins, ratio := len(e.ratios), e.wins(), median(e.ratios)
	losses := turns - wins
	lost := losses >= len(winsNeeded)
	switch {
	case turns >= 2 && slices.Min(e.ratios) > 1.15, lost && ratio > 1+minGain:
		return tuning.Slower
	case lost, turns >= 5 && ratio > 1-minGain/3:
		return tuning.Tie
	case turns >= landslideTurns && slices.Max(e.ratios) < 1-landslide:
		return tuning.Faster
	case wins < winsNeeded[losses]:
		return ""
	case ratio <= 1-minGain:
		return tuning.Faster
	}
	return tuning.Tie
}

func (e *entrant) trial() tuning.Trial {
	return tuning.Trial{
		Value: e.value, Verdict: e.verdict, MS: rounded(median(e.times)), Ratio: rounded(median(e.ratios)), Wins: e.wins(), Runs: len(e.times),
	}
}

// race runs the baseline and its challengers in turns until each has a
// verdict. Comparing within a turn cancels the machine's drift.
func race(ctx context.Context, runner Runner, baseline *entrant, challengers []*entrant) error {
	baseline.verdict = tuning.Baseline
	if len(challengers) == 0 {
		return nil
	}
	start := time.Now()
	warm, err := runner.Run(ctx, baseline.Variant, nil)
	if err != nil {
		return err
	}
	limit := patience*max(warm.Elapsed, time.Since(start)) + startUp
	for turn := 0; ; turn++ {
		running := slices.DeleteFunc(slices.Clone(challengers), func(e *entrant) bool { return e.verdict != "" })
		if len(running) == 0 {
			return nil
		}
		order := slices.Insert(slices.Clone(running), len(running)/2, baseline)
		if turn%2 == 1 {
			slices.Reverse(order) // so that none always follows the same neighbour
		}
		for _, e := range order {
			if err := e.run(ctx, runner, limit); err != nil {
				return err
			}
		}
		for _, e := range running {
			if e.verdict == "" {
				e.ratios = append(e.ratios, e.times[turn]/baseline.times[turn])
				e.verdict = e.judge()
			}
		}
	}
}

// run times one run. A challenger's failure is its verdict, not an error.
func (e *entrant) run(ctx context.Context, runner Runner, limit time.Duration) error {
	limited := ctx
	if e.verdict != tuning.Baseline {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, limit)
		defer cancel()
	}
	switch m, err := runner.Run(limited, e.Variant, nil); {
	case err == nil:
		e.times = append(e.times, milliseconds(max(m.Elapsed, time.Microsecond)))
	case ctx.Err() != nil || e.verdict == tuning.Baseline:
		return err
	case errors.Is(err, context.DeadlineExceeded):
		e.verdict = tuning.Stopped
	default:
		e.verdict, e.err = tuning.Failed, err
	}
	return nil
}

// fastest returns the best of the challengers that won, or nil.
func fastest(challengers []*entrant) (best *entrant) {
	for _, e := range challengers {
		if e.verdict == tuning.Faster && (best == nil || median(e.ratios) < median(best.ratios)*(1-tieMargin)) {
			best = e
		}
	}
	return best
}

func median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1e3 }

func rounded(value float64) float64 { return math.Round(value*1e3) / 1e3 }
