package schema

import (
	"fmt"
	"slices"

	"github.com/pgspecialize/specialize/runtime/internal/dump/script"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

const maxColumns = 1600 // PostgreSQL's own limit

// relation is a table with its inherited columns.
type relation struct {
	name      table.Name
	columns   []column
	foreign   bool
	listStart int // the offset after the parenthesis that opens its columns, or 0

	// absent is an ancestor or a row type that the dump lacks, without which
	// the columns are not known.
	absent table.Name

	children []*relation
	key      *table.PartitionKey
	parent   *relation // of a partition
	bound    *table.Bound
}

type column struct {
	name string
	columnType
	generated bool
}

func (s *Schema) createTable(t script.Tokens, foreign bool) (*relation, error) {
	r := &relation{name: t.Name(), foreign: foreign}
	if s.tables[r.name] != nil {
		return nil, fmt.Errorf("table %s is created twice", r.name)
	}
	typed := t.Accept("of")
	if typed {
		name := t.Name()
		var found bool
		if r.columns, found = s.composites[name]; !found {
			r.absent = name
		}
	}
	if len(t) == 0 || !typed && !t[0].Is("(") {
		return nil, fmt.Errorf("table %s is not declared as pg_dump would declare it", r.name)
	}
	if t[0].Is("(") {
		r.listStart = t[0].End
	}
	elements := t.List()
	if t.Accept("inherits") {
		s.inherit(r, t.List())
	}
	if !typed {
		r.merge(s.readColumns(elements))
	}
	if len(r.columns) > maxColumns {
		return nil, fmt.Errorf("table %s has more than %d columns", r.name, maxColumns)
	}
	if t.Accept("partition by") {
		r.key = r.readKey(t)
	}
	s.tables[r.name] = r
	return r, nil
}

func (s *Schema) inherit(r *relation, parents []script.Tokens) {
	for _, element := range parents {
		name := element.Name()
		parent := s.tables[name]
		if parent == nil {
			r.absent = name
			continue
		}
		if parent.absent != (table.Name{}) {
			r.absent = parent.absent
		}
		r.merge(parent.columns)
		parent.children = append(parent.children, r)
	}
}

// merge adds the columns whose names are new.
func (r *relation) merge(columns []column) {
	known := len(r.columns)
	for _, c := range columns {
		if i := slices.IndexFunc(r.columns[:known], func(old column) bool { return old.name == c.name }); i >= 0 {
			r.columns[i].generated = r.columns[i].generated || c.generated
		} else if len(r.columns) <= maxColumns {
			r.columns = append(r.columns, c)
		}
	}
}

// readColumns passes over the constraints among the elements of a CREATE TABLE.
// The words that start them are reserved, so no unquoted column has such a name.
func (s *Schema) readColumns(elements []script.Tokens) []column {
	var columns []column
	for _, t := range elements {
		if slices.ContainsFunc([]string{"constraint", "not", "check", "primary", "unique", "foreign"}, t[0].Is) {
			continue
		}
		c := column{name: t.Take().Text}
		c.columnType = s.readType(&t)
		c.generated = t.Find("generated always as (")
		columns = append(columns, c)
	}
	return columns
}
