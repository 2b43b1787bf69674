package live

import (
	"context"

	"github.com/pgspecialize/specialize/internal/focus"
	"github.com/pgspecialize/specialize/internal/statistics"
	"github.com/pgspecialize/specialize/runtime/internal/sources/schema"
)

// statisticsSQL describes the columns of the relations whose OIDs $1 lists, as far as the role may know.
// The categories are those of booleans, dates, enums, numbers and strings.
const statisticsSQL = `SELECT json_build_object('ID', c.oid::int8, 'name', s.attname, 'distinct', n_distinct, 'nulls', null_frac,
	'width', avg_width, 'correlation', correlation, 'Rows', c.reltuples,
	'common', CASE WHEN plain THEN most_common_vals::text::text[] END, 'shares', CASE WHEN plain THEN most_common_freqs END,
	'bounds', CASE WHEN plain THEN histogram_bounds::text::text[] END)
FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
JOIN pg_attribute a ON a.attrelid = c.oid JOIN pg_type t ON t.oid = a.atttypid,
LATERAL (SELECT t.typcategory IN ('B', 'D', 'E', 'N', 'S') AND t.typdelim = ',' OR t.typname = 'uuid') kind(plain),
LATERAL (SELECT * FROM pg_stats WHERE schemaname = n.nspname AND tablename = c.relname AND attname = a.attname
	ORDER BY inherited DESC LIMIT 1) s
WHERE c.oid = ANY (ARRAY(SELECT json_array_elements_text($1)::oid)) AND a.attnum > 0`

// render returns the DDL with its statistics. Those are read last, since an error there ends the transaction but is no failure.
func (d *describer) render(ctx context.Context) string {
	d.result.Detail = statistics.Wanted(ctx)
	switch d.result.Detail {
	case statistics.None:
	case statistics.Shapes:
		d.addStatistics(ctx, d.result.Tables)
	case statistics.Values:
		d.addStatistics(ctx, d.result.NamedBy(focus.Of(ctx).SQL))
	}
	return d.result.Render() + d.result.Detail.Offer()
}

func (d *describer) addStatistics(ctx context.Context, tables []*schema.Table) {
	type measured struct {
		statistics.Column
		ID   uint32
		Rows float64
	}
	known := map[*schema.Table]uint32{}
	for id, r := range d.known {
		known[&r.Table] = id
	}
	var ids []uint32
	for _, t := range tables {
		ids = append(ids, known[t])
	}
	found, _ := fetch[*measured](ctx, d.snapshot, statisticsSQL, jsonList(ids))
	for _, m := range found {
		m.Distinct = statistics.CountDistinct(m.Distinct, m.Rows)
		d.known[m.ID].Measure(&m.Column)
	}
}
