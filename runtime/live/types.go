package live

import (
	"context"
	_ "embed" // for the queries
	"fmt"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/sources/schema"
)

//go:embed types.sql
var typesSQL string

// storedType is a row of types.sql.
type storedType struct {
	schema.StoredType
	ID         uint32
	Relation   uint32 // the user's table or view whose rows have the type
	Declared   bool   // DDL has a statement for it
	Attributes []struct {
		schema.StoredField
		Collation *schema.Collation
	}
	Collation        *schema.Collation
	Class, Canonical *sqltext.Name
	NotNull          bool
	Checks           []schema.Check
}

// typeSet is some types, and all that they are made of.
type typeSet struct {
	rows  []*storedType
	types schema.Types
	err   error // from resolve
}

// readTypes describes some types, and those of the users' that have one of some names, or with nil all of them.
// It includes the type of a table's rows only if tableNames has that.
func (s *snapshot) readTypes(ctx context.Context, ids []uint32, names, tableNames []string) (*typeSet, error) {
	named := "null"
	if names != nil {
		named = jsonList(names)
	}
	rows, err := fetch[*storedType](ctx, s, "WITH RECURSIVE "+collationsSQL+",\n"+typesSQL, jsonList(ids), named, jsonList(tableNames))
	set := &typeSet{rows: rows, types: schema.Types{}}
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		set.types[row.ID] = &row.StoredType
		if row.Attributes != nil {
			row.Fields = make([]schema.StoredField, len(row.Attributes))
		}
		for i, a := range row.Attributes {
			row.Fields[i] = a.StoredField
		}
	}
	return set, nil
}

func (s *typeSet) resolve(oid uint32, modifier int32) schema.Resolved {
	t, ok := s.types.Resolve(oid, modifier)
	if !ok {
		s.err = fmt.Errorf("reading the server's catalog: type %d is not fully defined", oid)
	}
	return t
}

// declare adds the users' types to a database.
func (s *typeSet) declare(d *schema.Database) error {
	for _, row := range s.rows {
		switch t := s.resolve(row.ID, sqltype.NoModifier).Type; {
		case !row.Declared:
		case row.Kind == schema.EnumKind:
			d.Enums = append(d.Enums, t.Def)
		case row.Kind == schema.RangeKind:
			d.Ranges = append(d.Ranges, schema.Range{Type: t, Collation: row.Collation, Class: row.Class, Canonical: row.Canonical})
		case row.Kind == schema.DomainKind:
			d.Domains = append(d.Domains, schema.Domain{
				Name: row.Name, Base: s.resolve(row.Base, row.BaseModifier), Collation: row.Collation, NotNull: row.NotNull, Checks: row.Checks,
			})
		default:
			composite := schema.Composite{Name: row.Name}
			for _, a := range row.Attributes {
				resolved := s.resolve(a.Type, a.Modifier)
				composite.Columns = append(composite.Columns, schema.Column{Name: a.Name, Type: resolved.Type, Domain: resolved.Domain, Collation: a.Collation})
			}
			d.Composites = append(d.Composites, composite)
		}
	}
	return s.err
}

// addTypes declares the users' types that have one of some names, or with nil all of them, and all that they are made of.
func (d *describer) addTypes(ctx context.Context, names, tableNames []string) error {
	types, err := d.readTypes(ctx, nil, names, tableNames)
	if err != nil {
		return err
	}
	var tables []uint32
	for _, row := range types.rows {
		if row.Relation != 0 {
			tables = append(tables, row.Relation)
		}
	}
	if err := d.add(ctx, tables); err != nil {
		return err
	}
	return types.declare(&d.result)
}
