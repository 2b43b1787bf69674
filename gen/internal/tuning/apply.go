package tuning

import (
	"fmt"
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/plan"
)

// Forced returns the tuned choices of each query, by its name, and a warning
// for each entry that no longer applies.
func (r *Record) Forced(cat *catalog.Catalog, queries []*ir.Query) (forced map[string]map[string]plan.Forced, warnings []string) {
	forced = map[string]map[string]plan.Forced{}
	for _, entry := range r.Queries {
		why := "the config has no such query"
		if i := slices.IndexFunc(queries, func(q *ir.Query) bool { return q.Name == entry.Name }); i >= 0 {
			why = entry.Obstacle(cat, queries[i])
		}
		if why == "" {
			forced[entry.Name] = entry.forced()
		} else {
			warnings = append(warnings, fmt.Sprintf("ignoring the tuning of %s: %s; run `specialize tune`", entry.Name, why))
		}
	}
	return forced, warnings
}

// Obstacle says why the entry does not apply to a query, or is empty if it
// does. Its choices were measured together, so they stand or fall together.
func (q *Query) Obstacle(cat *catalog.Catalog, query *ir.Query) string {
	untuned, err := plan.Build(query, plan.Options{})
	if err != nil {
		return "it cannot be planned"
	}
	switch now := FingerprintOf(cat, untuned); {
	case now.SQL != q.SQL:
		return "the query has changed"
	case now.Schema != q.Schema:
		return "the schema has changed"
	}
	switch tuned, err := plan.Build(query, plan.Options{Forced: q.forced()}); {
	case err != nil:
		return "it cannot be planned"
	case len(tuned.Ignored) > 0:
		return tuned.Ignored[0]
	}
	return ""
}

func (q *Query) forced() map[string]plan.Forced {
	forced := map[string]plan.Forced{}
	for _, c := range q.Choices {
		if c.Tuned() {
			forced[c.Name] = plan.Forced{Value: c.Value, Reason: c.evidence(q.Counters)}
		}
	}
	return forced
}

func (c Choice) evidence(counters Counters) string {
	winner := slices.IndexFunc(c.Trials, func(t Trial) bool { return t.Value == c.Value })
	baseline := slices.IndexFunc(c.Trials, func(t Trial) bool { return t.Verdict == Baseline })
	if winner < 0 || baseline < 0 || c.Trials[winner].Verdict != Faster {
		return "set in " + FileName
	}
	w, b := c.Trials[winner], c.Trials[baseline]
	// This ends up in a comment of generated code, hence the quoting.
	return fmt.Sprintf("tuned on %d rows: %.1f ms against %.1f ms for %q, faster in %d of %d runs", counters.RowsRead, w.MS, b.MS, b.Value, w.Wins, w.Runs)
}
