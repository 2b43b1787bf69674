package copyfile

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/pgspecialize/specialize/internal/suggest"
	"github.com/pgspecialize/specialize/runtime/internal/sources/copyin"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

// fold leaves what two spellings of a name have in common.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune("_-\ufeff\u200b", r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

// column returns the column that a name is, or is the only other spelling of.
func (f *file) column(name string) *table.Expected {
	var alike []*table.Expected
	for i := range f.request.Table.Columns {
		if c := &f.request.Table.Columns[i]; c.Name == name && name != "" {
			return c
		}
	}
	for i, key := 0, fold(name); key != "" && i < len(f.request.Table.Columns); i++ {
		if c := &f.request.Table.Columns[i]; fold(c.Name) == key {
			alike = append(alike, c)
		}
	}
	if len(alike) != 1 {
		return nil
	}
	return alike[0]
}

// resolve turns an option's list into the table's own names.
func (f *file) resolve(list []string) (names []string, err error) {
	all := copyin.StoredColumns(f.request.Table)
	if slices.Equal(list, []string{everyColumn}) {
		return all, nil
	}
	for _, name := range list {
		switch c := f.column(name); {
		case c == nil:
			return nil, fmt.Errorf("the options name column %q, which does not exist%s", name, suggest.Hint(name, all))
		case slices.Contains(names, c.Name):
			return nil, fmt.Errorf("column %q specified more than once", name)
		default:
			names = append(names, c.Name)
		}
	}
	return names, nil
}

// order returns the columns that a file has unless its header says otherwise.
func (f *file) order() []string {
	if f.columns != nil {
		return f.columns
	}
	return copyin.StoredColumns(f.request.Table)
}
