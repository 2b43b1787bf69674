package live

import (
	"context"
	"strconv"

	"github.com/pgspecialize/specialize/internal/inventory"
	"github.com/pgspecialize/specialize/internal/sqltext"
)

const databasesSQL = `SELECT to_json(datname) FROM pg_database
WHERE datallowconn AND NOT datistemplate AND has_database_privilege(oid, 'CONNECT') ORDER BY datname`

// figuresSQL prefers the count that the server keeps up as rows change. A standby keeps none.
const figuresSQL = `SELECT json_build_object('Name', json_build_object('Schema', nspname, 'Name', relname), 'Kind', relkind,
	'Rows', coalesce(nullif(pg_stat_get_live_tuples(c.oid), 0), reltuples),
	'Bytes', CASE WHEN $1 AND relkind IN ('r', 'm') THEN pg_relation_size(c.oid) + coalesce(pg_relation_size(nullif(reltoastrelid, 0)), 0) END)
FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
WHERE relkind IN ('r', 'm', 'f', 'v') AND nspname !~ '^pg_' AND nspname <> 'information_schema'`

// figures is a row of figuresSQL.
type figures struct {
	Name  sqltext.Name
	Kind  string
	Rows  float64
	Bytes *int64
}

// takeInventory fills in the context's inventory, if it has one.
func (s *snapshot) takeInventory(ctx context.Context) (err error) {
	taken := inventory.In(ctx)
	if taken == nil {
		return nil
	}
	taken.Database = s.database
	if taken.Databases, err = fetch[string](ctx, s, databasesSQL); err != nil {
		return err
	}
	all, err := fetch[figures](ctx, s, figuresSQL, strconv.FormatBool(taken.Depth == inventory.Figures))
	for _, f := range all {
		t := inventory.Table{Name: f.Name, Kind: inventory.KindOf(f.Kind)}
		switch {
		case f.Bytes == nil:
		case *f.Bytes == 0:
			t.Rows, t.Bytes = inventory.Exactly(0), inventory.Exactly(0)
		case f.Rows < 0:
			t.Bytes = inventory.Exactly(*f.Bytes)
		default:
			t.Rows, t.Bytes = inventory.About(f.Rows), inventory.Exactly(*f.Bytes)
		}
		taken.Tables = append(taken.Tables, t)
	}
	return err
}
