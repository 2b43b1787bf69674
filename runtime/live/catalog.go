package live

import (
	"context"
	_ "embed" // for catalog.sql
	"slices"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/sources/schema"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

//go:embed catalog.sql
var catalogSQL string

const namesSQL = `SELECT json_build_object('Schema', nspname, 'Table', relname)
FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace
WHERE relkind IN ('r', 'p', 'm', 'f') AND nspname !~ '^pg_' AND nspname <> 'information_schema' ORDER BY nspname, relname`

// relation is a row of catalog.sql.
type relation struct {
	schema.Table
	ID         uint32
	ParentIDs  []uint32
	Attributes []struct {
		schema.Column
		Type struct {
			Name     sqltext.Name
			Modifier int32
			Array    bool
			Labels   []string // nil unless it is an enum
		}
	}

	// These are for a view.
	Query      string
	ReadIDs    []uint32
	Collations []schema.Collation
}

// relations describes a relation and its descendants, or with no name all the users' relations.
func (s *snapshot) relations(ctx context.Context, name table.Name) ([]*relation, error) {
	all, err := fetch[*relation](ctx, s, catalogSQL, name.Schema, name.Table)
	if err != nil {
		return nil, err
	}
	byID := map[uint32]*relation{}
	for _, r := range all {
		byID[r.ID] = r
	}
	for _, r := range all {
		r.resolveColumns()
		for _, id := range r.ParentIDs {
			if parent := byID[id]; parent != nil {
				r.link(parent)
			}
		}
	}
	return all, nil
}

func (r *relation) resolveColumns() {
	for _, a := range r.Attributes {
		t := sqltype.Named(a.Type.Name)
		if a.Type.Labels != nil {
			t = sqltype.EnumOf(a.Type.Name, a.Type.Labels)
		}
		t.Modifier, t.Array = a.Type.Modifier, a.Type.Array
		a.Column.Type = t
		r.Columns = append(r.Columns, a.Column)
	}
}

func (r *relation) link(parent *relation) {
	r.Parents, parent.Children = append(r.Parents, parent.Name), append(parent.Children, &r.Table)
	if parent.Key != nil {
		r.Bound = schema.ReadBound(sqltext.NewCursor(r.BoundSQL), parent.Key)
	}
}

func (s *snapshot) Lookup(ctx context.Context, name table.Name) (*table.Relation, error) {
	family, err := s.relations(ctx, name)
	if err != nil {
		return nil, err
	}
	root := slices.IndexFunc(family, func(r *relation) bool { return schema.TableName(r.Name) == name })
	if root < 0 {
		return nil, s.missing(ctx, name)
	} else if family[root].Query != "" {
		return nil, table.ViewError(s.database, name)
	}
	return family[root].Relation()
}

func (s *snapshot) missing(ctx context.Context, name table.Name) error {
	others, err := fetch[table.Name](ctx, s, namesSQL)
	if err != nil {
		return err
	}
	return table.MissingError(s.database, name, others)
}
