package ddl

import (
	"cmp"
	"slices"
	"strings"

	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/sqlparse"
)

// Keys and NOT NULL only let a query assume more, so where it is not certain
// that one holds, it is forgotten.

// key is a primary key or unique constraint that is checked at once.
type key struct {
	name    string
	columns []*catalog.Column
	primary bool
}

func defers(node *pgquery.Node) bool {
	kind := node.GetConstraint().GetContype()
	return kind == pgquery.ConstrType_CONSTR_ATTR_DEFERRABLE || kind == pgquery.ConstrType_CONSTR_ATTR_DEFERRED
}

func (b *builder) constrainColumn(table *catalog.Table, column *catalog.Column, c *pgquery.Constraint, deferrable bool) {
	switch kind := c.GetContype(); {
	case kind == pgquery.ConstrType_CONSTR_GENERATED:
		column.Generated, column.Virtual = b.syntax(c.RawExpr), c.GeneratedKind == "v"
	case kind == pgquery.ConstrType_CONSTR_NOTNULL && !c.IsNoInherit: // which promises nothing of descendants
		b.setNotNull(table, column, c.Conname)
	case kind == pgquery.ConstrType_CONSTR_IDENTITY:
		b.setNotNull(table, column, "")
	case kind == pgquery.ConstrType_CONSTR_PRIMARY || kind == pgquery.ConstrType_CONSTR_UNIQUE:
		primary := kind == pgquery.ConstrType_CONSTR_PRIMARY
		if primary {
			b.setNotNull(table, column, "")
		}
		if !deferrable {
			b.addKey(table, key{c.Conname, []*catalog.Column{column}, primary})
		}
	}
}

func (b *builder) setNotNull(table *catalog.Table, column *catalog.Column, name string) {
	column.NotNull = true
	state := b.columns[column]
	state.notNullName = cmp.Or(name, state.notNullName, table.Name+"_"+column.Name+"_not_null")
}

// addConstraint follows a table constraint, which may be nil.
func (b *builder) addConstraint(table *catalog.Table, c *pgquery.Constraint, recurse bool) error {
	primary := c.GetContype() == pgquery.ConstrType_CONSTR_PRIMARY
	isKey := primary || c.GetContype() == pgquery.ConstrType_CONSTR_UNIQUE
	names, notNull, notNullName := sqlparse.Names(c.GetKeys()), primary, ""
	if c.GetContype() == pgquery.ConstrType_CONSTR_NOTNULL {
		notNull, notNullName = !c.SkipValidation && !c.IsNoInherit, c.Conname
	}
	var columns []*catalog.Column
	for _, name := range names {
		column, err := b.column(table, name, c.Location)
		if err != nil {
			return err
		}
		columns = append(columns, column)
		if notNull {
			b.eachCopy(table, name, recurse, func(_ *catalog.Table, c *catalog.Column) { b.setNotNull(table, c, notNullName) })
		}
	}
	if isKey && len(columns) > 0 && !c.Deferrable {
		b.addKey(table, key{c.Conname, columns, primary})
	}
	return nil
}

func (b *builder) addKey(table *catalog.Table, k key) {
	switch {
	case k.name != "":
	case k.primary:
		k.name = table.Name + "_pkey"
	default:
		k.name = table.Name
		for _, column := range k.columns {
			k.name += "_" + column.Name
		}
		k.name += "_key"
	}
	b.tables[table].keys = append(b.tables[table].keys, k)
}

func (b *builder) copyKeys(table, origin *catalog.Table) {
	for _, original := range b.tables[origin].keys {
		k := key{primary: original.primary}
		for _, column := range original.columns {
			k.columns = append(k.columns, table.Column(column.Name))
		}
		b.addKey(table, k)
	}
}

func (b *builder) dropKeys(table *catalog.Table, matches func(key) bool) (found bool) {
	state := b.tables[table]
	before := len(state.keys)
	state.keys = slices.DeleteFunc(state.keys, matches)
	return len(state.keys) < before
}

// dropConstraint forgets a constraint. The server shortens and numbers the
// names that it makes up, so an unknown one of that form may be any of its kind.
func (b *builder) dropConstraint(table *catalog.Table, name string, recurse bool) {
	named := func(c *catalog.Column) bool { return b.columns[c].notNullName == name }
	if b.dropKeys(table, func(k key) bool { return k.name == name }) {
		return
	}
	stem := strings.TrimRight(name, "0123456789")
	b.dropKeys(table, func(k key) bool {
		return k.primary && strings.HasSuffix(stem, "_pkey") || !k.primary && strings.HasSuffix(stem, "_key")
	})
	anyColumn := strings.HasSuffix(stem, "_not_null") && !slices.ContainsFunc(table.Columns, named)
	for _, column := range table.Columns {
		if anyColumn || named(column) {
			b.eachCopy(table, column.Name, recurse, b.dropNotNull)
		}
	}
}

func (b *builder) dropNotNull(_ *catalog.Table, column *catalog.Column) {
	column.NotNull, b.columns[column].notNullName = false, ""
}

func (b *builder) renameConstraint(table *catalog.Table, from, to string) {
	for i, k := range b.tables[table].keys {
		if k.name == from {
			b.tables[table].keys[i].name = to
		}
	}
	for _, column := range table.Columns {
		if b.columns[column].notNullName == from {
			b.columns[column].notNullName = to
		}
	}
}
