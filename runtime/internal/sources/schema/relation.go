package schema

import (
	"fmt"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

// maxDepth bounds the levels of partitions or inheritors, and so ends any cycle.
const maxDepth = 1000

// TableName returns a name as queries have it.
func TableName(name sqltext.Name) table.Name {
	return table.Name{Schema: name.Schema, Table: name.Name}
}

// Relation returns the table with its descendants, as a query sees them.
func (t *Table) Relation() (*table.Relation, error) {
	return t.relation(map[*Table]*table.Relation{}, 0)
}

func (t *Table) relation(known map[*Table]*table.Relation, depth int) (*table.Relation, error) {
	switch {
	case known[t] != nil || t.Unreadable != nil:
		return known[t], t.Unreadable
	case depth > maxDepth:
		return nil, fmt.Errorf("table %s inherits from itself, or is nested deeper than the limit of %d levels", t.Name, maxDepth)
	}
	r := &table.Relation{Name: TableName(t.Name), Columns: make([]table.Column, 0, len(t.Columns)), Key: t.Key, Bound: t.Bound, Elsewhere: t.Elsewhere}
	for _, c := range t.Columns {
		if !c.Dropped {
			r.Columns = append(r.Columns, table.Column{
				Name: c.Name, Type: c.Type.CodecName(), Modifier: c.Type.Modifier, Labels: c.Type.Labels(),
				NotNull: c.NotNull, Generated: c.Generated, Length: c.Length,
			})
		}
	}
	for _, child := range t.Children {
		below, err := child.relation(known, depth+1)
		if err != nil {
			return nil, err
		}
		r.Children = append(r.Children, below)
	}
	known[t] = r
	return r, nil
}
