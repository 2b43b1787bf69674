package live

import (
	"context"
	_ "embed" // for catalog.sql
	"slices"

	"github.com/pgspecialize/specialize/runtime/internal/ddltext"
	"github.com/pgspecialize/specialize/runtime/internal/dump/schema"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

//go:embed catalog.sql
var catalogSQL string

const namesSQL = `SELECT json_build_object('Schema', nspname, 'Table', relname)
FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace
WHERE relkind IN ('r', 'p', 'm', 'f') AND nspname !~ '^pg_' AND nspname <> 'information_schema' ORDER BY nspname, relname`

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
		return nil, table.ViewError(s.database, name)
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
		if !a.Dropped {
			column := table.Column{Name: a.Name, Type: a.Type.CodecName(), Modifier: a.Type.Modifier, Labels: a.Labels}
			described.Columns = append(described.Columns, column)
		}
	}
	return described
}

func (s *snapshot) missing(ctx context.Context, name table.Name) error {
	others, err := fetch[table.Name](ctx, s, namesSQL)
	if err != nil {
		return err
	}
	return table.MissingError(s.database, name, others)
}
