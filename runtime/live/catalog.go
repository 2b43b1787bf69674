package live

import (
	"context"
	_ "embed" // for catalog.sql
	"fmt"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/internal/suggest"
	"github.com/pgspecialize/specialize/runtime/internal/ddltext"
	"github.com/pgspecialize/specialize/runtime/internal/dump/schema"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

//go:embed catalog.sql
var catalogSQL string

const (
	enumsSQL = `SELECT json_build_object('Name', json_build_object('Schema', nspname, 'Name', typname),
	'Labels', ARRAY(SELECT enumlabel FROM pg_enum WHERE enumtypid = t.oid ORDER BY enumsortorder))
FROM pg_type t JOIN pg_namespace n ON n.oid = typnamespace WHERE typtype = 'e' AND nspname !~ '^pg_'`

	namesSQL = `SELECT json_build_object('Schema', nspname, 'Table', relname)
FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace
WHERE relkind IN ('r', 'p', 'm', 'f') AND nspname !~ '^pg_' AND nspname <> 'information_schema' ORDER BY nspname, relname`
)

// relation is a row of catalog.sql.
type relation struct {
	ddltext.Table
	ID         uint32
	ParentIDs  []uint32
	Key        *table.PartitionKey
	Attributes []struct {
		ddltext.Column
		Labels []string
	}

	// These are for a view.
	Query      string
	ReadIDs    []uint32
	Collations []ddltext.Collation
}

func (r *relation) name() table.Name { return table.Name{Schema: r.Name.Schema, Table: r.Name.Name} }

func (s *snapshot) Lookup(ctx context.Context, name table.Name) (*table.Relation, error) {
	family, err := fetch[relation](ctx, s, catalogSQL, name.Schema, name.Table)
	if err != nil {
		return nil, err
	}
	root := slices.IndexFunc(family, func(r relation) bool { return r.name() == name })
	if root < 0 {
		return nil, s.missing(ctx, name)
	} else if family[root].Query != "" {
		return nil, fmt.Errorf("%q is a view in database %q, but a table in the schema that the code was generated from", name, s.database)
	}
	described := map[uint32]*table.Relation{}
	for _, r := range family {
		described[r.ID] = r.describe()
	}
	for _, r := range family {
		for _, id := range r.ParentIDs {
			if parent, child := described[id], described[r.ID]; parent != nil {
				if parent.Children = append(parent.Children, child); parent.Key != nil {
					child.Bound = schema.ParseBound(r.Bound, parent.Key)
				}
			}
		}
	}
	return described[family[root].ID], nil
}

func (r *relation) describe() *table.Relation {
	described := &table.Relation{Name: r.name(), Key: r.Key, Columns: []table.Column{}}
	for _, a := range r.Attributes {
		if a.Dropped {
			continue
		}
		typeName := a.Type.Name.Name
		if a.Type.Name.Schema != ddltext.Catalog {
			typeName = a.Type.Name.Schema + "." + typeName
		}
		if a.Type.Array {
			typeName += "[]"
		}
		described.Columns = append(described.Columns, table.Column{Name: a.Name, Type: typeName, Modifier: a.Type.Modifier, Labels: a.Labels})
	}
	return described
}

func (s *snapshot) missing(ctx context.Context, name table.Name) error {
	others, err := fetch[table.Name](ctx, s, namesSQL)
	if err != nil {
		return err
	}
	typed, names := name.String(), make([]string, len(others))
	for i, other := range others {
		if names[i] = other.String(); other.Table == name.Table {
			typed = names[i] // the same table in another schema is the best guess
		}
	}
	return fmt.Errorf("relation %q does not exist in database %q%s", name, s.database, suggest.Hint(typed, names))
}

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
