package catalog

import (
	"fmt"
	"maps"
	"slices"

	"github.com/pgspecialize/specialize/internal/sqltype"
)

// Attach puts the tables of another source's catalog under a name. They stay in
// that catalog, since their views must go on meaning that source's tables and functions.
func (c *Catalog) Attach(name string, other *Catalog) error {
	for relation := range c.Relations {
		if relation.Schema == name {
			return fmt.Errorf("the main source has a schema named %q: choose another name", name)
		}
	}
	other.Name, other.host, c.Attached[name] = name, c, other
	tables := slices.Concat(other.Tables(), slices.Collect(maps.Values(other.Sequences)), slices.Collect(maps.Keys(other.rows.named)))
	for changed := true; changed; other.UpdateRowTypes() { // a composite type may be shared only once its fields are
		changed = false
		for _, table := range tables {
			table.Source = other
			for _, column := range table.Columns {
				t := other.shared(column.Type)
				column.Type, changed = t, changed || t != column.Type
			}
		}
	}
	for _, declared := range other.Types {
		declared.Type = other.shared(declared.Type)
	}
	for _, overloads := range slices.Concat(slices.Collect(maps.Values(other.Functions)), slices.Collect(maps.Values(other.Operators))) {
		for _, f := range overloads {
			other.shareParameters(f)
		}
	}
	return nil
}

func (c *Catalog) shareParameters(f *Function) {
	f.Result.Type = c.shared(f.Result.Type)
	for _, list := range [][]Parameter{f.Inputs, f.Outputs} {
		for i := range list {
			list[i].Type = c.shared(list[i].Type)
		}
	}
}

// shared returns the main source's type in place of an attached source's, if it has the same name and holds the same values.
func (c *Catalog) shared(t sqltype.Type) sqltype.Type {
	if c.host == nil || t.Def == nil || t.IsAnonymous() {
		return t
	}
	theirs, _ := c.host.findType(t.Def.Schema, t.Def.Name)
	switch {
	case theirs.Def == t.Def:
	case theirs.Kind == t.Kind && theirs.Def != nil && holdsAll(theirs.Def, t.Def, t.Kind):
		t.Def = theirs.Def
	default:
		t.Def.Source = c.Name
	}
	return t
}

func holdsAll(theirs, own *sqltype.Def, kind sqltype.Kind) bool {
	if kind == sqltype.Enum { // labels are often added between two backups
		common := slices.DeleteFunc(slices.Clone(theirs.Labels), func(label string) bool { return !slices.Contains(own.Labels, label) })
		return slices.Equal(common, own.Labels)
	}
	spelt := func(def *sqltype.Def) []string { return sqltype.Type{Kind: kind, Def: def}.Labels() }
	return theirs.Storage == own.Storage && slices.Equal(spelt(theirs), spelt(own)) &&
		slices.EqualFunc(theirs.Fields, own.Fields, func(a, b sqltype.Field) bool { return a.Collation == b.Collation })
}

// Locate returns the catalog that a qualified name points into, and its schema there.
// That is nil if the name has a first part of three, which is no attached source's.
func (c *Catalog) Locate(source, schema string) (*Catalog, string) {
	if source != "" {
		return c.Attached[source], schema
	} else if other := c.Attached[schema]; other != nil {
		return other, ""
	}
	return c, schema
}

// Qualifier returns what may come before a table's name in a query on this catalog.
func (c *Catalog) Qualifier(table *Table) string {
	if table.Source != nil && table.Source != c {
		return table.Source.Name
	}
	return table.Schema
}
