package tune

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/pgspecialize/specialize/gen/internal/plan"
	"github.com/pgspecialize/specialize/internal/seen"
)

const (
	// maxReplans bounds how often a plan that goes by the counts so far is itself counted.
	maxReplans = 3
	// watchPatience is the patience with a plan that watches, which pushes no filter down.
	watchPatience = 20
	// hotShare is the percentage of a query's time from which a scan gets a loop of bets.
	hotShare = 5
)

// watcher returns the plan that goes by the counts so far, and watches.
func (s *subject) watcher(name string) Variant {
	options := s.untuned.Options
	options.Watching, options.Seen = true, s.entry.Seen
	if options.Seen != nil {
		options.Forced = map[string]plan.Forced{plan.DataChoice: {Value: plan.Counted}}
	}
	return Variant{Name: name, Query: s.untuned.Query, Options: options}
}

// watch adds what a variant sees to what has been seen. One that fails or takes too long adds nothing,
// as it may meet rows that the query itself drops early.
func (t *Tuner) watch(ctx context.Context, s *subject, v Variant) bool {
	t.Status("watching the data of " + s.entry.Name)
	limited, cancel := context.WithTimeout(ctx, time.Duration(watchPatience*s.entry.DefaultMS*1e6)+4*startUp)
	defer cancel()
	m, err := t.Runner.Run(limited, v, nil)
	if err != nil || m.Seen == nil || len(m.Seen.Rows) == 0 {
		return false
	}
	if s.entry.Seen == nil {
		s.entry.Seen = &seen.Data{Rows: map[string]int64{}, Layouts: m.Seen.Layouts, Values: m.Seen.Values, Hot: s.hotScans()}
	}
	maps.Copy(s.entry.Seen.Rows, m.Seen.Rows)
	return true
}

func (s *subject) hotScans() (steps []string) {
	for _, scan := range s.untuned.Scans() {
		if percent(s.cost.pipelines[scan.Step], s.cost.total) >= hotShare {
			steps = append(steps, scan.Step)
		}
	}
	return steps
}

// replan plans again by the true counts, and counts the joins that are new in those plans, until none is.
func (t *Tuner) replan(ctx context.Context, subjects []*subject) error {
	for range maxReplans {
		var variants []Variant
		subjects = slices.DeleteFunc(slices.Clone(subjects), func(s *subject) bool {
			v := s.watcher(t.newName())
			p, err := plan.Build(v.Query, v.Options)
			if err != nil || s.entry.Seen == nil || p.IsCounted(s.entry.Seen) {
				return true
			}
			variants = append(variants, v)
			return false
		})
		if len(subjects) == 0 || ctx.Err() != nil {
			return nil
		}
		if err := t.build(ctx, variants); err != nil {
			return err
		}
		var watched []*subject
		for i, s := range subjects {
			if t.watch(ctx, s, variants[i]) {
				watched = append(watched, s)
			}
		}
		subjects = watched
	}
	return nil
}

// offerSeen makes what was seen a choice, which is raced like any other.
func (s *subject) offerSeen() (err error) {
	options := s.untuned.Options
	options.Seen = s.entry.Seen
	s.untuned, err = plan.Build(s.untuned.Query, options)
	s.best = s.untuned
	return err
}
