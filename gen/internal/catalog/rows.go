package catalog

import (
	"fmt"

	"github.com/pgspecialize/specialize/internal/sqltype"
)

// rowTypes holds the types of row made so far, so that equal types compare equal.
type rowTypes struct {
	named     map[*Table]sqltype.Type
	anonymous map[string]sqltype.Type
}

// RowType returns the type of a table's rows. A composite type is kept as a table too.
func (c *Catalog) RowType(table *Table) sqltype.Type {
	if table.Source != nil {
		c = table.Source
	}
	t, ok := c.rows.named[table]
	if !ok {
		t = sqltype.RowOf(Name{}, nil)
		c.rows.named[table] = t
		c.describeRow(table)
	}
	return c.shared(t)
}

// UpdateRowTypes makes each row type follow the changes to its table.
func (c *Catalog) UpdateRowTypes() {
	for table := range c.rows.named {
		c.describeRow(table)
	}
}

func (c *Catalog) describeRow(table *Table) {
	def := c.rows.named[table].Def
	def.Schema, def.Name, def.Fields = table.Schema, table.Name, nil
	unknown := c.opaqueType(Name{Schema: table.Schema, Name: table.Name}, RowStorage)
	if table.Unusable != "" && len(table.Columns) == 0 {
		def.Fields = []sqltype.Field{{Type: unknown}}
	}
	for _, column := range table.Columns {
		field := sqltype.Field{Name: column.Name, Type: column.Type, Collation: sqltype.Collation(column.Collation)}
		if contains(field.Type, def) { // which no server allows
			field.Type = unknown
		}
		if !column.Dropped {
			def.Fields = append(def.Fields, field)
		}
	}
}

func contains(t sqltype.Type, def *sqltype.Def) bool {
	if t.Def == nil || t.Def == def {
		return t.Def == def
	}
	for _, field := range t.Def.Fields {
		if contains(field.Type, def) {
			return true
		}
	}
	return contains(t.Def.Subtype, def)
}

// Record returns the anonymous type of row that has these fields.
func (c *Catalog) Record(fields []sqltype.Field) sqltype.Type {
	var key []byte
	for _, f := range fields {
		key = fmt.Appendf(key, "%q %d %t %d %p %#v,", f.Name, f.Type.Kind, f.Type.Array, f.Type.Modifier, f.Type.Def, f.Collation)
	}
	if _, ok := c.rows.anonymous[string(key)]; !ok {
		c.rows.anonymous[string(key)] = sqltype.RowOf(Name{Name: "record"}, fields)
	}
	return c.rows.anonymous[string(key)]
}

// FieldDomains returns the domain, or nil, with which each field of a row is declared.
func (c *Catalog) FieldDomains(row sqltype.Type) []*UserType {
	domains := make([]*UserType, 0, len(row.Def.Fields))
	for table, t := range c.rows.named {
		for _, column := range table.Columns {
			if t.Def == row.Def && !column.Dropped {
				domains = append(domains, column.Domain)
			}
		}
	}
	return domains[:cap(domains)]
}
