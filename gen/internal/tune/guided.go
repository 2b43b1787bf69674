package tune

import (
	"context"
	"fmt"
	"math"

	"github.com/google/pprof/profile"

	"github.com/pgspecialize/specialize/gen/internal/tuning"
)

// raceCompiler builds the final plans with and without Go's profile-guided optimization. It returns
// the profile if that is clearly faster on the whole and slower for no query, and otherwise nil.
func (t *Tuner) raceCompiler(ctx context.Context, subjects []*subject) (*profile.Profile, error) {
	var profiles []*profile.Profile
	var variants []Variant
	for _, s := range subjects {
		final := s.before
		if s.after != nil {
			final = s.after
		}
		profiles, variants = append(profiles, final), append(variants, s.variant(s.entry.Name))
	}
	guide, err := profile.Merge(profiles)
	if err == nil {
		err = t.build(ctx, variants)
	}
	if err == nil {
		t.Status("building with Go's profile-guided optimization")
		err = t.Runner.BuildGuided(ctx, variants, guide)
	}
	if err != nil {
		return nil, err
	}
	meanLog, wins := 0.0, 0
	for _, v := range variants {
		t.Status("racing the builds of " + v.Name)
		plain, guided := &entrant{Variant: v}, &entrant{Variant: v}
		guided.Guided = true
		if err := race(ctx, t.Runner, plain, []*entrant{guided}); err != nil {
			return nil, fmt.Errorf("%s: %w", v.Name, err)
		}
		if guided.verdict == tuning.Faster {
			wins++
		} else if guided.verdict != tuning.Tie {
			return nil, nil
		}
		meanLog += math.Log(median(guided.ratios)) / float64(len(variants))
	}
	if wins == 0 || math.Exp(meanLog) > 1-minGain {
		return nil, nil
	}
	return guide, nil
}
