package declared

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/runtime/internal/sources/schema"
)

const maxColumns = 1600 // PostgreSQL's own limit

// relation is a table with its inherited columns.
type relation struct {
	schema.Table
	foreign   bool
	listStart int // the offset after the parenthesis that opens its columns, or 0
}

// lacks notes that the dump does not have an ancestor or a row type.
func (r *relation) lacks(absent sqltext.Name) {
	r.Unreadable = fmt.Errorf("table %s takes columns from %s, which is not in the dump", r.Name, absent)
}

func (s *Schema) createTable(t sqltext.Cursor, foreign bool) (*relation, error) {
	r := &relation{Table: schema.Table{Name: t.Name()}, foreign: foreign}
	if s.tables[schema.TableName(r.Name)] != nil {
		return nil, fmt.Errorf("table %s is created twice", r.Name)
	}
	typed := t.Accept("of")
	if typed {
		name := t.Name()
		var found bool
		if r.Columns, found = s.composites[name]; !found {
			r.lacks(name)
		}
	}
	if len(t) == 0 || !typed && !t[0].Is("(") {
		return nil, fmt.Errorf("table %s is not declared as pg_dump would declare it", r.Name)
	}
	if t[0].Is("(") {
		r.listStart = t[0].End()
	}
	elements := t.List()
	if t.Accept("inherits") {
		s.inherit(r, t.List())
	}
	if !typed {
		r.merge(s.readColumns(elements))
	}
	if len(r.Columns) > maxColumns {
		return nil, fmt.Errorf("table %s has more than %d columns", r.Name, maxColumns)
	}
	if t.Accept("partition by") {
		r.Key = r.readKey(t)
	}
	s.tables[schema.TableName(r.Name)] = r
	return r, nil
}

func (s *Schema) inherit(r *relation, parents []sqltext.Cursor) {
	for _, element := range parents {
		name := element.Name()
		parent := s.tables[schema.TableName(name)]
		if parent == nil {
			r.lacks(name)
			continue
		}
		r.Unreadable = cmp.Or(r.Unreadable, parent.Unreadable)
		r.merge(parent.Columns)
		parent.Children = append(parent.Children, &r.Table)
	}
}

// merge adds the columns whose names are new.
func (r *relation) merge(columns []schema.Column) {
	known := len(r.Columns)
	for _, c := range columns {
		if i := slices.IndexFunc(r.Columns[:known], func(old schema.Column) bool { return old.Name == c.Name }); i >= 0 {
			r.Columns[i].Generated = r.Columns[i].Generated || c.Generated
		} else if len(r.Columns) <= maxColumns {
			r.Columns = append(r.Columns, c)
		}
	}
}

// readColumns passes over the constraints among the elements of a CREATE TABLE.
// The words that start them are reserved, so no unquoted column has such a name.
func (s *Schema) readColumns(elements []sqltext.Cursor) []schema.Column {
	var columns []schema.Column
	for _, t := range elements {
		if t[0].Is("constraint", "not", "check", "primary", "unique", "foreign") {
			continue
		}
		name := t.Take().Value()
		c := s.readType(&t)
		c.Name, c.Generated = name, t.Find("generated always as (")
		columns = append(columns, c)
	}
	return columns
}
