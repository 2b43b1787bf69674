// Package whole reads whole tables with no generated code, for the commands that take every value as it is.
//
// List gives the tables of a source, Own or Choose picks some, and Read hands their rows to a Sink for each.
package whole

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/internal/suggest"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

// Table is some rows to be read under one name.
type Table struct {
	Name    table.Name
	Kind    table.Kind
	Columns []Column
	// Absent names the generated columns that the source holds no values for. They are not in Columns.
	Absent      []string
	OfExtension bool // and so in no dump

	size     int64
	children []*Table
	parts    []*Table // whose own rows it has
}

// List returns the users' tables and materialized views, by name. Each stands for its own rows, as after ONLY.
func List(ctx context.Context, source table.Source) ([]*Table, error) {
	listed, err := source.Tables(ctx)
	if err != nil {
		return nil, err
	}
	tables, named := make([]*Table, len(listed)), make(map[table.Name]*Table, len(listed))
	for i, l := range listed {
		t := &Table{Name: l.Name, Kind: l.Kind, OfExtension: l.OfExtension, size: l.Size}
		for _, c := range l.Columns {
			if c.Absent {
				t.Absent = append(t.Absent, c.Name)
			} else {
				t.Columns = append(t.Columns, newColumn(c))
			}
		}
		if t.Kind != table.Partitioned {
			t.parts = []*Table{t}
		}
		tables[i], named[t.Name] = t, t
	}
	for i, l := range listed {
		for _, name := range l.Children {
			if child := named[name]; child != nil {
				tables[i].children = append(tables[i].children, child)
			}
		}
	}
	slices.SortFunc(tables, func(a, b *Table) int { return CompareNames(a.Name, b.Name) })
	return tables, nil
}

// CompareNames orders tables by schema, and then by name.
func CompareNames(a, b table.Name) int {
	return cmp.Or(cmp.Compare(a.Schema, b.Schema), cmp.Compare(a.Table, b.Table))
}

// Own returns the tables that every kind of source holds, which between them have each row once:
// partitions but not their parents, and no materialized view or foreign table.
func Own(all []*Table) []*Table {
	return slices.DeleteFunc(slices.Clone(all), func(t *Table) bool { return t.Kind != table.Ordinary && t.Kind != table.Undivided })
}

// Choose returns the tables that a user names, each with the rows of its descendants, as in a query.
// A name is as SQL or as a listing has it, and needs no schema if it is in public or in one schema only.
func Choose(all []*Table, names []string) (chosen []*Table, _ error) {
	holders := map[*Table]*Table{}
	for _, name := range names {
		t, err := find(all, name)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(chosen, func(other *Table) bool { return other.Name == t.Name }) {
			continue
		}
		family := t.withDescendants()
		for _, part := range family.parts {
			if other := holders[part]; other != nil {
				return nil, fmt.Errorf("tables %s and %s both have the rows of %s: name one of them", other.Name, t.Name, part.Name)
			}
			holders[part] = t
		}
		chosen = append(chosen, family)
	}
	return chosen, nil
}

func (t *Table) withDescendants() *Table {
	family := *t
	family.parts = nil
	for _, member := range table.Family(t, func(t *Table) []*Table { return t.children }) {
		family.parts = append(family.parts, member.parts...)
	}
	return &family
}

func find(all []*Table, typed string) (*Table, error) {
	cursor := sqltext.NewCursor(typed)
	parsed := cursor.Name()
	isSQL := len(cursor) == 0
	for _, matches := range []func(table.Name) bool{
		func(n table.Name) bool { return n.String() == typed },
		func(n table.Name) bool { return n == table.Name{Schema: "public", Table: typed} },
		func(n table.Name) bool { return n.Table == typed },
		func(n table.Name) bool {
			return isSQL && n == table.Name{Schema: cmp.Or(parsed.Schema, "public"), Table: parsed.Name}
		},
		func(n table.Name) bool { return isSQL && parsed.Schema == "" && n.Table == parsed.Name },
	} {
		found := slices.DeleteFunc(slices.Clone(all), func(t *Table) bool { return !matches(t.Name) })
		if len(found) == 1 {
			return found[0], nil
		} else if len(found) > 1 {
			return nil, fmt.Errorf("%q could be %s or %s: name one", typed, found[0].SQL(), found[1].SQL())
		}
	}
	var names []string
	for _, t := range all {
		names = append(names, t.Name.Table, t.Name.String())
	}
	return nil, fmt.Errorf("the source has no table %q%s", typed, suggest.Hint(typed, names))
}

// SQL returns the table's name as a statement would have it.
func (t *Table) SQL() string {
	return sqltext.Name{Schema: t.Name.Schema, Name: t.Name.Table}.String()
}
