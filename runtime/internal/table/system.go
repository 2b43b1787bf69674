package table

import "fmt"

// NameColumn is a system column of type text, which has the qualified name of the row's own table.
const NameColumn = "tableoid::regclass"

// CheckSystem returns an error if a system column is wanted of a table whose source has none.
func (t *Table) CheckSystem(root *Relation, wanted []int) error {
	for _, i := range wanted {
		if c := &t.Columns[i]; c.System && !root.HasSystemColumns {
			return fmt.Errorf("this source has no system column %s for table %s: only a data directory and a live server do", c.Name, t.Name)
		}
	}
	return nil
}
