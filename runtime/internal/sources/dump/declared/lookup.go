package declared

import (
	"fmt"
	"maps"
	"slices"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/internal/suggest"
	"github.com/pgspecialize/specialize/runtime/internal/sources/schema"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

// Tables returns the tables in the order of their creation.
func (s *Schema) Tables() []*Table {
	return slices.SortedFunc(maps.Values(s.tables), func(a, b *Table) int { return a.ID - b.ID })
}

// Named returns the table that a query names, or nil.
func (s *Schema) Named(name table.Name) *Table { return s.tables[name] }

// Lookup returns a table with its descendants.
func (s *Schema) Lookup(name table.Name) (*table.Relation, error) {
	s.marked.Do(s.markElsewhere)
	if r := s.tables[name]; r != nil {
		return r.Relation()
	}
	if s.IsSequence(name) {
		if !s.dumped {
			return nil, fmt.Errorf("%s is a sequence, which can be read from a dump but not from a script", name)
		}
		return &table.Relation{Name: name}, nil
	}
	if s.materialized[name] {
		return nil, fmt.Errorf("%s is a materialized view, and a dump holds no rows for one: query the tables that it selects from", name)
	}
	var names []string
	for _, r := range s.Tables() {
		if r.Name.Schema == name.Schema {
			names = append(names, r.Name.Name)
		} else if r.Name.Name == name.Table {
			return nil, fmt.Errorf("table %s is not in the dump (did you mean %q?)", name, schema.TableName(r.Name))
		}
	}
	return nil, fmt.Errorf("table %s is not in the dump%s", name, suggest.Hint(name.Table, names))
}

// DataColumns returns the columns that a table's data has if it lists none,
// or nil if the table is not declared.
func (s *Schema) DataColumns(name table.Name) []string {
	r := s.tables[name]
	if r == nil {
		return nil
	}
	names := []string{}
	for _, c := range r.Columns {
		if !c.Generated {
			names = append(names, c.Name)
		}
	}
	return names
}

// IsForeign reports whether a table is a foreign table.
func (s *Schema) IsForeign(name table.Name) bool {
	return s.tables[name] != nil && s.tables[name].foreign
}

// CheckStored refuses a request for a generated column. It makes one only if the compiler could not compute that.
func (s *Schema) CheckStored(request *table.Request) error {
	r := s.tables[request.Table.Name]
	if r == nil {
		return nil
	}
	for _, i := range request.Wanted {
		if at := r.Column(request.Table.Columns[i].Name); at >= 0 && r.Columns[at].Generated {
			return fmt.Errorf("column %q of table %s is generated as %s: the file holds no values for it, "+
				"and that expression uses a function or a type that is not supported", r.Columns[at].Name, r.Name, r.Columns[at].Expression)
		}
	}
	return nil
}

// Supplement takes from other declarations the types that the dump left out.
func (s *Schema) Supplement(other *Schema) {
	for _, r := range s.tables {
		for i, c := range r.Columns {
			if c.Type.Kind != sqltype.Opaque {
				continue
			}
			if defined, found := other.types[sqltext.Name{Schema: c.Type.Def.Schema, Name: c.Type.Def.Name}]; found {
				defined.Type.Array = defined.Type.Array || c.Type.Array
				r.Columns[i].Type = defined.Type
			}
		}
	}
}
