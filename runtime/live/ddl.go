package live

import (
	"context"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/ddltext"
)

const enumsSQL = `SELECT json_build_object('Name', json_build_object('Schema', nspname, 'Name', typname),
	'Labels', ARRAY(SELECT enumlabel FROM pg_enum WHERE enumtypid = t.oid ORDER BY enumsortorder))
FROM pg_type t JOIN pg_namespace n ON n.oid = typnamespace WHERE typtype = 'e' AND nspname !~ '^pg_'`

func (s *snapshot) ddl(ctx context.Context) (string, error) {
	relations, err := fetch[relation](ctx, s, catalogSQL, "", "")
	if err != nil {
		return "", err
	}
	var database ddltext.Database
	if database.Enums, err = fetch[ddltext.Enum](ctx, s, enumsSQL); err != nil {
		return "", err
	}
	names, views := map[uint32]ddltext.Name{}, map[uint32]relation{}
	for _, r := range relations {
		if names[r.ID] = r.Name; r.Query != "" {
			views[r.ID] = r
		}
	}
	for _, r := range relations {
		if r.Query != "" {
			addView(&database, views, r.ID)
			continue
		}
		for _, a := range r.Attributes {
			r.Columns = append(r.Columns, a.Column)
		}
		for _, id := range r.ParentIDs {
			r.Parents = append(r.Parents, names[id])
		}
		database.Tables = append(database.Tables, r.Table)
	}
	return database.Render(), nil
}

// addView moves a view from pending to the database, after those that it reads.
func addView(database *ddltext.Database, pending map[uint32]relation, id uint32) {
	r, ok := pending[id]
	if !ok {
		return
	}
	delete(pending, id)
	for _, read := range r.ReadIDs {
		addView(database, pending, read)
	}
	database.Collations = append(database.Collations, r.Collations...)
	database.Views = append(database.Views, ddltext.View{Name: r.Name, Query: strings.TrimSuffix(strings.TrimSpace(r.Query), ";")})
}
