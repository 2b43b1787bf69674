package tuning

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/plan"
)

// Options returns how to plan each tuned query, by its name, and a warning for all that no longer applies.
func (r *Record) Options(cat *catalog.Catalog, queries []*ir.Query, noHeap bool) (options map[string]plan.Options, warnings []string) {
	options = map[string]plan.Options{}
	for _, entry := range r.Queries {
		why := "the config has no such query"
		if i := slices.IndexFunc(queries, func(q *ir.Query) bool { return q.Name == entry.Name }); i >= 0 {
			why = entry.Obstacle(cat, queries[i], noHeap)
		}
		if why != "" {
			warnings = append(warnings, fmt.Sprintf("ignoring the tuning of %s: %s; run `specialize tune`", entry.Name, why))
			continue
		}
		options[entry.Name] = entry.options(noHeap)
		for _, c := range entry.Choices {
			if c.Tuned() && c.isRetired() {
				warnings = append(warnings, fmt.Sprintf("%s: %s = %s no longer exists, so the default is used; run `specialize tune`", entry.Name, c.Name, c.Value))
			}
		}
	}
	return options, warnings
}

// retired matches the alternatives that earlier releases had.
var retired = regexp.MustCompile(`\.(table=linear|(in|bounds)\d*=binary|deform=\w+)$`)

func (c Choice) isRetired() bool { return retired.MatchString(c.Name + "=" + c.Value) }

// Obstacle says why the entry does not apply to a query, or is empty if it
// does. Its choices were measured together, so they stand or fall together.
func (q *Query) Obstacle(cat *catalog.Catalog, query *ir.Query, noHeap bool) string {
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
	switch tuned, err := plan.Build(query, q.options(noHeap)); {
	case err != nil:
		return "it cannot be planned"
	case len(tuned.Ignored) > 0:
		return tuned.Ignored[0]
	}
	return ""
}

func (q *Query) options(noHeap bool) plan.Options {
	forced := map[string]plan.Forced{}
	for _, c := range q.Choices {
		if c.Tuned() && !c.isRetired() {
			forced[c.Name] = plan.Forced{Value: c.Value, Reason: c.evidence(q.Counters)}
		}
	}
	return plan.Options{Forced: forced, Seen: q.Seen, NoHeap: noHeap}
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
