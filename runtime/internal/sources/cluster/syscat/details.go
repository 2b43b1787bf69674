package syscat

import (
	"cmp"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/runtime/internal/sources/schema"
)

// This file reads what only DDL needs. Each call reads its catalog anew.

// ColumnID is a relation's OID and the number of one of its attributes.
type ColumnID struct {
	Relation uint32
	Number   int
}

// Functions returns the name of every function.
func (c *Catalog) Functions() map[uint32]sqltext.Name {
	return c.names(pgProc, "proname", "pronamespace")
}

// Operators returns the name of every operator.
func (c *Catalog) Operators() map[uint32]sqltext.Name {
	return c.names(pgOperator, "oprname", "oprnamespace")
}

// Collations returns every collation.
func (c *Catalog) Collations() map[uint32]*schema.Collation {
	collations := map[uint32]*schema.Collation{}
	c.each(pgCollation, func(r *row) {
		collations[r.oid("oid")] = &schema.Collation{
			Name: c.qualify(r.oid("collnamespace"), r.text("collname")), Provider: r.char("collprovider"),
			Locale: cmp.Or(r.text("colllocale"), r.text("collcollate")), Rules: r.text("collicurules"),
			Ctype: r.text("collctype"), Nondeterministic: !r.flag("collisdeterministic"),
		}
	})
	return collations
}

// Generations returns the node tree of each generated column's expression.
func (c *Catalog) Generations() map[ColumnID]string {
	trees := map[ColumnID]string{}
	c.each(pgAttrdef, func(r *row) {
		id := ColumnID{r.oid("adrelid"), int(r.int2("adnum"))}
		if class := c.Relation(id.Relation); class != nil && class.Attribute(id.Number).Generated {
			trees[id] = r.text("adbin")
		}
	})
	return trees
}

// ViewQueries returns the node tree of each view in Relations.
func (c *Catalog) ViewQueries() map[uint32]string {
	const onSelect = '1'
	trees := map[uint32]string{}
	c.each(pgRewrite, func(r *row) {
		if class := c.Relation(r.oid("ev_class")); class != nil && class.Kind == View && r.char("ev_type") == onSelect {
			trees[class.OID] = r.text("ev_action")
		}
	})
	return trees
}

// UnvalidatedNotNulls returns the columns that are marked NotNull but may hold NULLs.
func (c *Catalog) UnvalidatedNotNulls() map[ColumnID]bool {
	const since = 18
	columns := map[ColumnID]bool{}
	if c.Control.Major < since {
		return columns
	}
	c.each(pgConstraint, func(r *row) {
		if r.char("contype") == 'n' && !r.flag("convalidated") {
			for _, number := range vector[uint16](r, "conkey") {
				columns[ColumnID{r.oid("conrelid"), int(number)}] = true
			}
		}
	})
	return columns
}
