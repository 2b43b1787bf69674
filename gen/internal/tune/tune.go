// Package tune finds the fastest value of each choice point, by profiling
// queries and racing the alternatives of the points that cost the most.
package tune

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/google/pprof/profile"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/plan"
	"github.com/pgspecialize/specialize/gen/internal/tuning"
)

// A query is profiled until it has this much CPU time, which is 100 samples, or has run so often.
const (
	profileTime    = time.Second
	maxProfileRuns = 12
)

// The notes on a query whose search was cut short.
const (
	noteUnsteady    = "not tuned: its answer differs from run to run"
	noteUnfinished  = "the time ran out"
	noteUnconfirmed = "the gain did not hold up in the final race"
)

// Observer is told how tuning goes.
type Observer interface {
	Status(activity string)
	Searching(allowed time.Duration) // when the search begins
	Warn(message string)
}

// Tuner is one run of tune.
type Tuner struct {
	Runner     Runner
	Catalog    *catalog.Catalog
	Time       time.Duration    // for the search, which follows profiling and precedes the final race
	Production *profile.Profile // ranks the work, if not nil
	Guided     bool             // whether to race Go's profile-guided optimization, whose build takes a minute or more
	Observer

	taken map[string]bool // the names of queries and variants
}

// Result is the outcome for one query.
type Result struct {
	tuning.Query
	Before, After *profile.Profile // After is nil if no choice changed
	// Unsearched is set if the time ran out before any alternative was tried.
	Unsearched bool
}

// Outcome is what Tune has found.
type Outcome struct {
	Results []Result
	Guide   *profile.Profile // for Go's compiler, if it won its race
}

// Tune searches from the queries' default plans.
func (t *Tuner) Tune(ctx context.Context, plans []*plan.Plan) (o Outcome, err error) {
	t.taken = map[string]bool{}
	var subjects []*subject
	var variants []Variant
	for _, p := range plans {
		s := newSubject(p)
		t.taken[p.Query.Name] = true
		subjects, variants = append(subjects, s), append(variants, s.variant(p.Query.Name))
	}
	for _, s := range subjects {
		variants = append(variants, s.watcher(t.newName()))
	}
	if err := t.build(ctx, variants); err != nil {
		return o, err
	}
	for i, s := range subjects {
		if err := t.survey(ctx, s, variants[i]); err != nil {
			return o, fmt.Errorf("%s: %w", variants[i].Name, err)
		}
		t.watch(ctx, s, variants[len(subjects)+i])
	}
	if err := t.search(ctx, subjects); err != nil {
		return o, err
	}
	for _, s := range subjects {
		if len(s.open()) > 0 {
			s.entry.Note = noteUnfinished
		}
	}
	if err := t.confirm(ctx, slices.DeleteFunc(slices.Clone(subjects), func(s *subject) bool { return !s.changed() })); err != nil {
		return o, err
	}
	for _, s := range subjects {
		s.entry.Choices = s.choices()
		o.Results = append(o.Results, Result{s.entry, s.before, s.after, s.entry.Note == noteUnfinished && len(s.races) == 0})
	}
	if t.Guided {
		o.Guide, err = t.raceCompiler(ctx, subjects)
	}
	return o, err
}

func (t *Tuner) newName() string {
	for n := len(t.taken); ; n++ {
		if name := fmt.Sprint("Variant", n); !t.taken[name] {
			t.taken[name] = true
			return name
		}
	}
}

func (t *Tuner) build(ctx context.Context, variants []Variant) error {
	t.Status(fmt.Sprintf("building %d plans", len(variants)))
	return t.Runner.Build(ctx, variants)
}

// survey learns a query's answer, its counters and where its time goes.
func (t *Tuner) survey(ctx context.Context, s *subject, v Variant) (err error) {
	t.Status("profiling " + v.Name)
	first, second := newAnswer(v.Query), newAnswer(v.Query)
	var m Measurement
	for _, rows := range []*answer{first, second} {
		m, err = t.Runner.Run(ctx, v, rows)
		if err != nil {
			return err
		}
	}
	ms := rounded(milliseconds(m.Elapsed))
	s.entry = tuning.Query{
		Name: v.Name, Fingerprint: tuning.FingerprintOf(t.Catalog, s.untuned), DefaultMS: ms, TunedMS: ms, Counters: m.Counters,
		Machine: fmt.Sprintf("%s/%s, %d cores", runtime.GOOS, runtime.GOARCH, runtime.NumCPU()),
	}
	s.answer = first
	if !first.equal(second) {
		s.answer, s.entry.Note = nil, noteUnsteady
	}
	s.before, err = t.profile(ctx, v)
	if err != nil {
		return err
	}
	s.cost = charge(s.before, s.untuned)
	if t.Production != nil {
		s.production = charge(t.Production, s.untuned)
	}
	return nil
}

func (t *Tuner) profile(ctx context.Context, v Variant) (*profile.Profile, error) {
	var profiles []*profile.Profile
	for spent := time.Duration(0); spent < profileTime && len(profiles) < maxProfileRuns; {
		p, err := t.Runner.Profile(ctx, v)
		if err != nil {
			return nil, err
		}
		claim(p, v.Name)
		profiles, spent = append(profiles, p), spent+cpuTime(p)
	}
	return profile.Merge(profiles)
}

// confirm races each changed plan against the default afresh: of many
// alternatives, some win by luck. The tuned plans have their own names here, so
// that their profiles name the functions that build will compile.
func (t *Tuner) confirm(ctx context.Context, subjects []*subject) error {
	if len(subjects) == 0 {
		return nil
	}
	var variants []Variant
	for _, s := range subjects {
		variants = append(variants, Variant{Name: t.newName(), Query: s.untuned.Query, Options: s.untuned.Options}, s.variant(s.entry.Name))
	}
	if err := t.build(ctx, variants); err != nil {
		return err
	}
	for i, s := range subjects {
		t.Status("confirming " + s.entry.Name)
		untuned, tuned := &entrant{Variant: variants[2*i]}, &entrant{Variant: variants[2*i+1]}
		err := race(ctx, t.Runner, untuned, []*entrant{tuned})
		if err == nil && tuned.holdsUp() {
			s.entry.DefaultMS, s.entry.TunedMS = untuned.trial().MS, tuned.trial().MS
			s.after, err = t.profile(ctx, tuned.Variant)
		} else {
			s.best, s.entry.Note = s.untuned, noteUnconfirmed
		}
		if err != nil {
			return fmt.Errorf("%s: %w", s.entry.Name, err)
		}
	}
	return nil
}

// holdsUp asks less of a second race than of the first, which has been won.
func (e *entrant) holdsUp() bool {
	return e.verdict == tuning.Faster || e.verdict == tuning.Tie && median(e.ratios) <= 1-minGain
}
