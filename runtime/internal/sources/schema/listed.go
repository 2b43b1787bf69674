package schema

import "github.com/pgspecialize/specialize/runtime/internal/table"

// Listed describes the table for table.Source.Tables. Only some sources hold the values of stored generated columns.
func (t *Table) Listed(holdsGenerated bool) table.Listed {
	listed := table.Listed{Name: TableName(t.Name)}
	if t.Key != nil {
		listed.Kind = table.Partitioned
	}
	for _, c := range t.Columns {
		if !c.Dropped {
			absent := c.Virtual || c.Generated && !holdsGenerated
			listed.Columns = append(listed.Columns, table.ListedColumn{Name: c.Name, Type: c.Type, Generated: c.Generated, Absent: absent})
		}
	}
	for _, child := range t.Children {
		listed.Children = append(listed.Children, TableName(child.Name))
	}
	return listed
}
