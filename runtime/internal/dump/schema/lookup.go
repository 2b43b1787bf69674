package schema

import (
	"fmt"

	"github.com/pgspecialize/specialize/internal/suggest"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

// maxDepth bounds the levels of partitions or inheritors, and so ends any cycle.
const maxDepth = 1000

// Lookup returns a table with its descendants.
func (s *Schema) Lookup(name table.Name) (*table.Relation, error) {
	if r := s.tables[name]; r != nil {
		return r.describe(map[*relation]*table.Relation{}, 0)
	}
	if s.materialized[name] {
		return nil, fmt.Errorf("%s is a materialized view, and a dump holds no rows for one: query the tables that it selects from", name)
	}
	var names []string
	for _, statement := range s.statements {
		if r := statement.table; r != nil {
			if r.name.Schema == name.Schema {
				names = append(names, r.name.Table)
			} else if r.name.Table == name.Table {
				return nil, fmt.Errorf("table %s is not in the dump (did you mean %q?)", name, r.name)
			}
		}
	}
	return nil, fmt.Errorf("table %s is not in the dump%s", name, suggest.Hint(name.Table, names))
}

func (r *relation) describe(described map[*relation]*table.Relation, depth int) (*table.Relation, error) {
	switch {
	case described[r] != nil:
		return described[r], nil
	case depth > maxDepth:
		return nil, fmt.Errorf("table %s is nested deeper than the limit of %d levels", r.name, maxDepth)
	case r.absent != table.Name{}:
		return nil, fmt.Errorf("table %s takes columns from %s, which is not in the dump", r.name, r.absent)
	}
	result := &table.Relation{Name: r.name, Columns: make([]table.Column, len(r.columns)), Key: r.key, Bound: r.bound}
	for i, c := range r.columns {
		result.Columns[i] = table.Column{Name: c.name, Type: c.typeName, Modifier: c.modifier, Labels: c.labels}
	}
	for _, child := range r.children {
		description, err := child.describe(described, depth+1)
		if err != nil {
			return nil, err
		}
		result.Children = append(result.Children, description)
	}
	described[r] = result
	return result, nil
}

// DataColumns returns the columns that a table's data has if it lists none,
// or nil if the table is not declared.
func (s *Schema) DataColumns(name table.Name) []string {
	r := s.tables[name]
	if r == nil {
		return nil
	}
	names := []string{}
	for _, c := range r.columns {
		if !c.generated {
			names = append(names, c.name)
		}
	}
	return names
}

// IsForeign reports whether a table is a foreign table.
func (s *Schema) IsForeign(name table.Name) bool {
	return s.tables[name] != nil && s.tables[name].foreign
}
