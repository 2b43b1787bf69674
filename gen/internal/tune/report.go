package tune

import (
	"bytes"
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"html/template"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/google/pprof/profile"

	"github.com/pgspecialize/specialize/gen/internal/plan"
	"github.com/pgspecialize/specialize/gen/internal/tuning"
)

// aligned lays out lines of cells that tabs separate.
func aligned(lines []string) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	_, _ = table.Write([]byte(strings.Join(lines, "\n") + "\n")) // a Builder cannot fail
	_ = table.Flush()
	return text.String()
}

// Table returns each query's time before and after, and what changed.
func Table(queries []tuning.Query) string {
	lines := []string{"Query\tBefore\tAfter\tGain\tChanges"}
	for _, q := range queries {
		lines = append(lines, fmt.Sprintf("%s\t%.1f ms\t%.1f ms\t%.2fx\t%s", q.Name, q.DefaultMS, q.TunedMS, gain(q), summary(q)))
	}
	return aligned(lines)
}

func gain(q tuning.Query) float64 {
	if q.TunedMS <= 0 {
		return 1
	}
	return q.DefaultMS / q.TunedMS
}

func summary(q tuning.Query) string {
	var changes []string
	for _, c := range q.Choices {
		if c.Tuned() {
			changes = append(changes, c.Name+" = "+c.Value)
		}
	}
	text := cmp.Or(strings.Join(changes, "; "), "none")
	if q.Note != "" {
		text += " (" + q.Note + ")"
	}
	return text
}

// Ranking lists the queries that a profile shows, costliest first, each with its choice points.
func Ranking(p *profile.Profile, plans []*plan.Plan) (string, error) {
	costs := map[*plan.Plan]cost{}
	for _, pl := range plans {
		costs[pl] = charge(p, pl)
	}
	seen := slices.DeleteFunc(slices.Clone(plans), func(pl *plan.Plan) bool { return costs[pl].total <= 0 })
	if len(seen) == 0 {
		return "", errors.New("the profiles hold no samples of these queries")
	}
	slices.SortStableFunc(seen, func(x, y *plan.Plan) int { return cmp.Compare(costs[y].total, costs[x].total) })
	lines, whole := []string{"Query and choice point\tCPU\tOf the profile"}, cpuTime(p)
	add := func(name string, spent time.Duration) {
		lines = append(lines, fmt.Sprintf("%s\t%.2f s\t%.1f%%", name, spent.Seconds(), percent(spent, whole)))
	}
	for _, pl := range seen {
		c := costs[pl]
		add(pl.Query.Name, c.total)
		for _, choice := range slices.SortedStableFunc(slices.Values(pl.Choices), func(x, y *plan.Choice) int { return cmp.Compare(c.of(y), c.of(x)) }) {
			add("  "+choice.Name, c.of(choice))
		}
	}
	return aligned(lines), nil
}

//go:embed report.html
var page string

// HTML returns one self-contained page, with a chart for each choice point that was raced.
func HTML(queries []tuning.Query) ([]byte, error) {
	parsed, err := template.New("report").Funcs(template.FuncMap{"gain": gain, "summary": summary, "width": barWidth}).Parse(page)
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	err = parsed.Execute(&text, queries)
	return text.Bytes(), err
}

// barWidth returns a trial's time as a percentage of the longest in its chart.
func barWidth(c tuning.Choice, trial tuning.Trial) string {
	longest := slices.MaxFunc(c.Trials, func(x, y tuning.Trial) int { return cmp.Compare(x.MS, y.MS) })
	return fmt.Sprintf("%.1f", 100*trial.MS/cmp.Or(longest.MS, 1))
}
