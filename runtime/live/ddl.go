package live

import (
	"context"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/sources/schema"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

const enumsSQL = `SELECT json_build_object('Schema', nspname, 'Name', typname,
	'Labels', ARRAY(SELECT enumlabel FROM pg_enum WHERE enumtypid = t.oid ORDER BY enumsortorder))
FROM pg_type t JOIN pg_namespace n ON n.oid = typnamespace WHERE typtype = 'e' AND nspname !~ '^pg_'`

func (s *snapshot) ddl(ctx context.Context) (string, error) {
	relations, err := s.relations(ctx, table.Name{})
	if err != nil {
		return "", err
	}
	var database schema.Database
	if database.Enums, err = fetch[*sqltype.Def](ctx, s, enumsSQL); err != nil {
		return "", err
	}
	views := map[uint32]*relation{}
	for _, r := range relations {
		if r.Query != "" {
			views[r.ID] = r
		}
	}
	for _, r := range relations {
		if r.Query != "" {
			addView(&database, views, r.ID)
		} else {
			database.Tables = append(database.Tables, &r.Table)
		}
	}
	return database.Render(), nil
}

// addView moves a view from pending to the database, after those that it reads.
func addView(database *schema.Database, pending map[uint32]*relation, id uint32) {
	r, ok := pending[id]
	if !ok {
		return
	}
	delete(pending, id)
	for _, read := range r.ReadIDs {
		addView(database, pending, read)
	}
	database.Collations = append(database.Collations, r.Collations...)
	database.Views = append(database.Views, schema.View{Name: r.Name, Query: strings.TrimSuffix(strings.TrimSpace(r.Query), ";")})
}
