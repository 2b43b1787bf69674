package tune

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/plan"
	"github.com/pgspecialize/specialize/gen/internal/tuning"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// tally counts the rows that pass a scan's filters. It is a query of its own,
// so that the code that is timed and shipped needs no counter.
type tally struct {
	Variant
	step string
}

func talliesOf(p *plan.Plan, newName func() string) (tallies []tally) {
	for _, scan := range p.Scans() {
		if len(scan.Filters) == 0 || slices.ContainsFunc(scan.Filters, func(e *ir.Expr) bool { return !readsOnly(e, scan.Columns) }) {
			continue
		}
		var rows ir.Node = &ir.Scan{Table: scan.Table, Alias: scan.Step, Only: scan.Only, Columns: scan.Columns}
		for _, condition := range scan.Filters {
			rows = &ir.Filter{Input: rows, Condition: condition}
		}
		count, query := &ir.Column{Name: "count", Type: sqltype.Of(sqltype.Int8)}, *p.Query
		query.Root = &ir.Aggregate{Input: rows, Calls: []*ir.AggregateCall{{Column: count, Func: builtin.Count}}}
		query.Output = []ir.Output{{Name: count.Name, Column: count}}
		tallies = append(tallies, tally{Variant{Name: newName(), Query: &query}, scan.Step})
	}
	return tallies
}

func readsOnly(e *ir.Expr, columns []*ir.Column) bool {
	return !slices.ContainsFunc(e.Columns(), func(c *ir.Column) bool { return !slices.Contains(columns, c) })
}

// countRows leaves out a tally that fails, as it may on a row that the query never tests.
func countRows(ctx context.Context, runner Runner, tallies []tally) (filters []tuning.Filter) {
	for _, t := range tallies {
		var row strings.Builder
		m, runErr := runner.Run(ctx, t.Variant, &row)
		if passed, err := strconv.ParseInt(strings.TrimSpace(row.String()), 10, 64); runErr == nil && err == nil {
			filters = append(filters, tuning.Filter{Step: t.step, Read: m.Counters.RowsRead, Passed: passed})
		}
	}
	return filters
}
