package declared

import (
	"fmt"

	"github.com/pgspecialize/specialize/internal/suggest"
	"github.com/pgspecialize/specialize/runtime/internal/sources/schema"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

// Lookup returns a table with its descendants.
func (s *Schema) Lookup(name table.Name) (*table.Relation, error) {
	s.marked.Do(s.markElsewhere)
	if r := s.tables[name]; r != nil {
		return r.Relation()
	}
	if s.materialized[name] {
		return nil, fmt.Errorf("%s is a materialized view, and a dump holds no rows for one: query the tables that it selects from", name)
	}
	var names []string
	for _, statement := range s.statements {
		if r := statement.table; r != nil {
			if r.Name.Schema == name.Schema {
				names = append(names, r.Name.Name)
			} else if r.Name.Name == name.Table {
				return nil, fmt.Errorf("table %s is not in the dump (did you mean %q?)", name, schema.TableName(r.Name))
			}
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
