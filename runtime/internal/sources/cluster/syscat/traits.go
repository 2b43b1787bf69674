package syscat

import (
	"strings"

	"github.com/pgspecialize/specialize/internal/facts"
	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/runtime/internal/sources/schema"
)

// This file reads what only information_schema and its kin show.

var pgTablespace = definition{oid: 1213, columns: `oid oid, spcname name`}

// with returns a definition that reads some more of its columns.
func (d definition) with(columns ...string) definition {
	for _, column := range columns {
		d.columns = strings.Replace(d.columns, "_"+column+" ", column+" ", 1)
	}
	return d
}

// Traits are those of a relation.
type Traits struct {
	Owner, Tablespace                 string
	HasIndexes, HasRules, HasTriggers bool
	OfType                            sqltext.Name
	Identities                        map[int]byte // pg_attribute's letter, by attribute number
}

// Traits returns those of each member of Relations.
func (c *Catalog) Traits() map[uint32]*Traits {
	roles, tablespaces := c.names(pgAuthID.with("rolname"), "rolname", ""), c.names(pgTablespace, "spcname", "")
	all := map[uint32]*Traits{}
	c.each(pgClass.with("reloftype", "relhasindex", "relhasrules", "relhastriggers"), func(r *row) {
		t := &Traits{
			Owner: roles[r.oid("relowner")].Name, Tablespace: tablespaces[r.oid("reltablespace")].Name, Identities: map[int]byte{},
			HasIndexes: r.flag("relhasindex"), HasRules: r.flag("relhasrules"), HasTriggers: r.flag("relhastriggers"),
		}
		if stored := c.types[r.oid("reloftype")]; stored != nil {
			t.OfType = stored.Name
		}
		all[r.oid("oid")] = t
	})
	c.each(pgAttribute.with("attidentity"), func(r *row) {
		if t := all[r.oid("attrelid")]; t != nil && r.flag("attidentity") {
			t.Identities[int(r.int2("attnum"))] = r.char("attidentity")
		}
	})
	return all
}

// Defaults returns the node tree of each column's default.
func (c *Catalog) Defaults() map[ColumnID]string {
	trees := map[ColumnID]string{}
	c.each(pgAttrdef, func(r *row) { trees[ColumnID{r.oid("adrelid"), int(r.int2("adnum"))}] = r.text("adbin") })
	return trees
}

// DeclaredType returns an attribute's type, seen through one domain.
func (c *Catalog) DeclaredType(a *Attribute) facts.Type {
	t, stored := facts.Type{Modifier: a.Modifier}, c.types[a.Type]
	if stored != nil && stored.Kind == schema.DomainKind {
		t.Domain, t.Modifier, stored = stored.Name, stored.BaseModifier, c.types[stored.Base]
	}
	if stored == nil {
		panic(corrupt("column %q has no type", a.Name))
	}
	t.Name, t.Array = stored.Name, stored.Element != 0 && a.Length < 0 && stored.Kind != schema.DomainKind
	return t
}
