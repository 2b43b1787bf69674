package schema

import (
	"slices"

	"github.com/pgspecialize/specialize/internal/sqltext"
)

// NamedBy returns the tables that a statement may read: those whose names occur in it, or in such a view.
func (d *Database) NamedBy(sql string) []*Table {
	words := map[string]bool{}
	add := func(sql string) {
		for _, token := range sqltext.NewCursor(sql) {
			words[token.Value()] = true
		}
	}
	add(sql)
	for _, view := range slices.Backward(d.Views) {
		if words[view.Name.Name] {
			add(view.Query)
		}
	}
	return slices.DeleteFunc(slices.Clone(d.Tables), func(t *Table) bool { return !words[t.Name.Name] })
}
