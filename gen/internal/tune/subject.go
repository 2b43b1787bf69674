package tune

import (
	"maps"
	"slices"
	"time"

	"github.com/google/pprof/profile"

	"github.com/pgspecialize/specialize/gen/internal/plan"
	"github.com/pgspecialize/specialize/gen/internal/tuning"
)

const (
	// minShare is the percentage of a query's time below which a choice is left alone.
	minShare = 1
	// minEvidence is the CPU time below which a profile has too few samples to rule a choice out.
	minEvidence = 300 * time.Millisecond
	// maxRaces bounds how often one choice is raced, as others change around it.
	maxRaces = 3
)

// subject is a query that is being tuned.
type subject struct {
	untuned, best *plan.Plan
	entry         tuning.Query
	answer        *answer // nil if it differs from run to run
	before, after *profile.Profile
	// The costs are those of the default plan here, and in production.
	cost, production cost

	settled map[string]bool // by choice, as are the next two
	races   map[string]int
	trials  map[string][]tuning.Trial
}

func newSubject(untuned *plan.Plan) *subject {
	return &subject{untuned: untuned, best: untuned, settled: map[string]bool{}, races: map[string]int{}, trials: map[string][]tuning.Trial{}}
}

// variant returns the best plan so far, under a name.
func (s *subject) variant(name string) Variant {
	options := s.untuned.Options
	options.Forced = map[string]plan.Forced{}
	for _, c := range s.best.Choices {
		if c.Value != c.Default {
			options.Forced[c.Name] = plan.Forced{Value: c.Value}
		}
	}
	return Variant{Name: name, Query: s.best.Query, Options: options}
}

func (s *subject) changed() bool { return len(s.variant("").Forced) > 0 }

// open returns the choices that still deserve a race. The others wait for the one that may change them all.
func (s *subject) open() []*plan.Choice {
	if s.answer != nil && s.entry.Seen != nil && s.races[plan.DataChoice] == 0 {
		return slices.DeleteFunc(slices.Clone(s.best.Choices), func(c *plan.Choice) bool { return c.Name != plan.DataChoice })
	}
	return slices.DeleteFunc(slices.Clone(s.best.Choices), func(c *plan.Choice) bool {
		cheap := s.cost.total >= minEvidence && max(percent(s.cost.of(c), s.cost.total), percent(s.production.of(c), s.production.total)) < minShare
		return s.answer == nil || cheap || s.settled[c.Name] || s.races[c.Name] >= maxRaces || c.Name == plan.DataChoice
	})
}

// challengers returns the plans that differ from the best in one of choices.
func (s *subject) challengers(choices []*plan.Choice, newName func() string) (entrants []*entrant) {
	met := map[string]bool{s.best.Essence(): true}
	for _, c := range choices {
		for _, value := range c.Alternatives {
			v := s.variant(newName())
			v.Forced[c.Name] = plan.Forced{Value: value}
			if p, err := plan.Build(v.Query, v.Options); err == nil && !met[p.Essence()] {
				met[p.Essence()] = true
				entrants = append(entrants, &entrant{Variant: v, choice: c.Name, value: value})
			}
		}
	}
	return entrants
}

// conclude keeps the evidence of a race, and adopts its winner, if it had one.
func (s *subject) conclude(h heat, winner *entrant) error {
	for _, c := range h.choices {
		base := h.baseline.trial()
		base.Value = c.Value
		trials := []tuning.Trial{base}
		for _, e := range h.challengers {
			if e.choice == c.Name {
				trials = append(trials, e.trial())
			}
		}
		// A tuned choice that holds its place keeps the evidence that it won with.
		won := winner != nil && winner.choice == c.Name
		if won || c.Value == c.Default {
			s.trials[c.Name] = trials
		}
		s.races[c.Name]++
		// A gain that was not the greatest must be shown again beside the winner.
		s.settled[c.Name] = won || !slices.ContainsFunc(trials, func(t tuning.Trial) bool { return t.Verdict == tuning.Faster })
	}
	if winner == nil {
		return nil
	}
	next, err := plan.Build(winner.Query, winner.Options)
	if err == nil {
		s.adopt(next, winner.choice)
	}
	return err
}

// adopt reopens the choices whose best value may depend on the one that
// changed: those of its step, and all of them if the plan has another shape.
func (s *subject) adopt(next *plan.Plan, changed string) {
	steps := map[string]string{}
	for _, c := range next.Choices {
		steps[c.Name] = c.Step
	}
	sameShape := slices.EqualFunc(s.best.Choices, next.Choices, func(x, y *plan.Choice) bool { return x.Name == y.Name && x.Default == y.Default })
	maps.DeleteFunc(s.settled, func(name string, _ bool) bool {
		return name != changed && (!sameShape || steps[name] == steps[changed])
	})
	s.best = next
}

// choices returns the record of each choice in the best plan.
func (s *subject) choices() (choices []tuning.Choice) {
	for _, c := range s.best.Choices {
		choices = append(choices, tuning.Choice{
			Name: c.Name, Value: c.Value, Default: c.Default, Trials: s.trials[c.Name], CPUPercent: rounded(percent(s.cost.of(c), s.cost.total)),
		})
	}
	return choices
}
