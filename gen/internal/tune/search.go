package tune

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pgspecialize/specialize/gen/internal/plan"
	"github.com/pgspecialize/specialize/gen/internal/tuning"
)

const (
	// maxVariants is about how many variants share one link.
	maxVariants = 40
	// What a variant is expected to cost, for fitting a round to the time that is left.
	typicalTurns = 6
	compileTime  = 300 * time.Millisecond
)

// heat is one query's part in a round.
type heat struct {
	*subject
	choices     []*plan.Choice
	baseline    *entrant
	challengers []*entrant
}

// search races the costliest choices, round after round, until none is open or
// the time is up. The heats that were finished by then stand.
func (t *Tuner) search(ctx context.Context, subjects []*subject) error {
	t.Searching(t.Time)
	limited, cancel := context.WithTimeout(ctx, t.Time)
	defer cancel()
	deadline, _ := limited.Deadline()
	if err := t.replan(limited, subjects); err != nil && limited.Err() == nil {
		return err
	}
	for _, s := range subjects {
		if err := s.offerSeen(); err != nil {
			return err
		}
	}
	for limited.Err() == nil {
		heats := t.nextRound(subjects, time.Until(deadline)/2)
		if len(heats) == 0 {
			break
		}
		if err := t.runRound(ctx, limited, heats); err != nil && limited.Err() == nil {
			return err
		}
	}
	return ctx.Err()
}

// nextRound takes at least one open choice, and as many more as allowance has time for.
func (t *Tuner) nextRound(subjects []*subject, allowance time.Duration) (heats []heat) {
	type point struct {
		*subject
		choice *plan.Choice
	}
	var points []point
	for _, s := range subjects {
		for _, c := range s.open() {
			points = append(points, point{s, c})
		}
	}
	slices.SortStableFunc(points, func(x, y point) int {
		return cmp.Or(cmp.Compare(promise(y.choice)*y.production.of(y.choice).Seconds(), promise(x.choice)*x.production.of(x.choice).Seconds()),
			cmp.Compare(y.prospect(y.choice), x.prospect(x.choice)))
	})
	variants := 0
	for _, p := range points {
		n := len(p.choice.Alternatives)
		allowance -= time.Duration(n) * (compileTime + typicalTurns*time.Duration(p.entry.DefaultMS*1e6))
		variants += n
		if len(heats) > 0 && (variants > maxVariants || allowance < 0) {
			break
		}
		i := slices.IndexFunc(heats, func(h heat) bool { return h.subject == p.subject })
		if i < 0 {
			i, heats = len(heats), append(heats, heat{subject: p.subject})
		}
		heats[i].choices = append(heats[i].choices, p.choice)
	}
	return heats
}

// promises has, for some aspects, how much another value tends to gain, beside the usual 1.
var promises = map[string]float64{"data": 1000, "early": 4, "scan": 4, "order": 3, "bets": 3, "table": 3, "build": 0.5, "keys": 0.1, "numerics": 0.1, "block": 0.1, "publish": 0.1}

func promise(c *plan.Choice) float64 {
	return cmp.Or(promises[c.Name[strings.LastIndexByte(c.Name, '.')+1:]], 1)
}

// prospect ranks a choice by the milliseconds of one run that it can affect, for each plan to be built.
func (s *subject) prospect(c *plan.Choice) float64 {
	return promise(c) * s.entry.DefaultMS * percent(s.cost.of(c), s.cost.total) / float64(len(c.Alternatives))
}

func (t *Tuner) runRound(ctx, limited context.Context, heats []heat) error {
	var variants []Variant
	for i := range heats {
		h := &heats[i]
		// The plan's order settles ties, since that of the costs varies.
		slices.SortFunc(h.choices, func(x, y *plan.Choice) int { return slices.Index(h.best.Choices, x) - slices.Index(h.best.Choices, y) })
		h.baseline, h.challengers = &entrant{Variant: h.variant(t.newName())}, h.subject.challengers(h.choices, t.newName)
		variants = append(variants, h.baseline.Variant)
		for _, e := range h.challengers {
			variants = append(variants, e.Variant)
		}
	}
	if err := t.build(limited, variants); err != nil {
		return err
	}
	for _, h := range heats {
		t.Status("racing " + h.entry.Name)
		if err := t.runHeat(ctx, limited, h); err != nil {
			return fmt.Errorf("%s: %w", h.entry.Name, err)
		}
	}
	return nil
}

// runHeat keeps a challenger that has won, even if the time runs out before the others have their verdicts.
func (t *Tuner) runHeat(ctx, limited context.Context, h heat) error {
	if err := race(limited, t.Runner, h.baseline, h.challengers); err != nil && (limited.Err() == nil || fastest(h.challengers) == nil) {
		return err
	}
	h.challengers = slices.DeleteFunc(h.challengers, func(e *entrant) bool { return e.verdict == "" })
	winner := fastest(h.challengers)
	for ; winner != nil; winner = fastest(h.challengers) {
		got := newAnswer(winner.Query)
		_, err := t.Runner.Run(ctx, winner.Variant, got)
		if err == nil && got.equal(h.answer) {
			break
		}
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil:
			winner.verdict, winner.err = tuning.Failed, err
		default:
			winner.verdict = tuning.OtherAnswer
			t.Warn(fmt.Sprintf("%s: not using %s = %s, which gives other rows; does the query leave an order open, as with ties at a LIMIT?",
				h.entry.Name, winner.choice, winner.value))
		}
	}
	for _, e := range h.challengers {
		if e.err != nil {
			t.Warn(fmt.Sprintf("%s: not using %s = %s, which failed: %v", h.entry.Name, e.choice, e.value, e.err))
		}
	}
	return h.conclude(h, winner)
}
