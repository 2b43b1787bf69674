package live

import (
	"context"
	"strconv"
	"strings"

	"github.com/pgspecialize/specialize/internal/facts"
	"github.com/pgspecialize/specialize/internal/focus"
)

// factsSQL has each row of the catalogs as an object of texts. It prints views' definitions, which waits for their locks, only if $1.
const factsSQL = `WITH c AS MATERIALIZED (
	SELECT table_schema, table_name, jsonb_agg(
		(SELECT jsonb_object_agg(key, coalesce(value, '')) FROM jsonb_each_text(to_jsonb(c))) ORDER BY ordinal_position) AS columns
	FROM information_schema.columns c WHERE table_schema NOT IN ('pg_catalog', 'information_schema') GROUP BY 1, 2)
SELECT json_build_object('Name', json_build_object('Schema', table_schema, 'Name', table_name), 'Complete', true, 'Columns', columns,
	'Values', (SELECT jsonb_object_agg(key, coalesce(value, '')) FROM jsonb_each_text(to_jsonb(t) || coalesce(
		(SELECT to_jsonb(p) FROM pg_tables p WHERE schemaname = table_schema AND tablename = table_name),
		(SELECT to_jsonb(v) FROM pg_views v WHERE $1::bool AND schemaname = table_schema AND viewname = table_name), '{}'))))
FROM information_schema.tables t LEFT JOIN c USING (table_schema, table_name)
WHERE table_schema !~ '^pg_' AND table_schema <> 'information_schema' ORDER BY table_schema, table_name`

// addFacts takes the server's own word for what information_schema and its kin show.
func (d *describer) addFacts(ctx context.Context) error {
	withViews := strings.Contains(strings.ToLower(focus.Of(ctx).SQL), "pg_views")
	relations, err := fetch[facts.Relation](ctx, d.snapshot, factsSQL, strconv.FormatBool(withViews))
	for _, r := range relations {
		for _, values := range append(r.Columns, r.Values) {
			for _, name := range []string{"column_default", "generation_expression", "definition"} {
				if sql, known := values[name]; known {
					values[name] = facts.AsSeen(sql)
				}
			}
		}
	}
	d.result.Facts = &facts.Database{Name: d.database, Relations: relations, Whole: true}
	return err
}
