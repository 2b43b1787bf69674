package ddl

import (
	"maps"
	"slices"

	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
)

// drop always cascades, since the server refuses a DROP that would have to and may not.
func (b *builder) drop(s *pgquery.DropStmt) {
	for _, object := range s.Objects {
		switch kind := s.RemoveType; {
		case isRelation(kind):
			b.dropTable(b.lookup(objectName(object)))
		case kind == pgquery.ObjectType_OBJECT_SEQUENCE:
			name, _ := find(b, b.catalog.Sequences, objectName(object))
			delete(b.catalog.Sequences, name)
		case isType(kind):
			name, _ := find(b, b.catalog.Types, objectName(object))
			b.dropType(name)
		case kind == pgquery.ObjectType_OBJECT_COLLATION:
			name, _ := find(b, b.catalog.Collations, objectName(object))
			delete(b.catalog.Collations, name)
		case isFunction(kind):
			b.dropOverload(b.catalog.Functions, object)
		case kind == pgquery.ObjectType_OBJECT_OPERATOR:
			b.dropOverload(b.catalog.Operators, object)
		case kind == pgquery.ObjectType_OBJECT_SCHEMA:
			b.dropSchema(object.GetString_().GetSval())
		}
	}
}

func (b *builder) dropSchema(schema string) {
	for _, space := range []catalog.Overloads{b.catalog.Functions, b.catalog.Operators} {
		maps.DeleteFunc(space, func(name catalog.Name, _ []*catalog.Function) bool { return name.Schema == schema })
	}
	for _, name := range namesIn(b.catalog.Relations, schema) {
		b.dropTable(b.catalog.Relations[name])
	}
	for _, name := range namesIn(b.catalog.Sequences, schema) {
		delete(b.catalog.Sequences, name)
	}
	for _, name := range namesIn(b.catalog.Types, schema) {
		b.dropType(name)
	}
	for _, name := range namesIn(b.catalog.Collations, schema) {
		delete(b.catalog.Collations, name)
	}
}

func (b *builder) dropTable(table *catalog.Table) {
	if table == nil {
		return
	}
	name := catalog.Name{Schema: table.Schema, Name: table.Name}
	if b.catalog.Relations[name] != table {
		return // reached twice
	}
	delete(b.catalog.Relations, name)
	maps.DeleteFunc(b.catalog.Sequences, func(_ catalog.Name, s *catalog.Table) bool { return slices.Contains(b.tables[table].sequences, s) })
	b.setRowType(table, nil)
	for _, parent := range table.Parents {
		b.unlink(parent, table)
	}
	for _, dependent := range slices.Concat(table.Children, b.readers(table)) {
		b.dropTable(dependent)
	}
}

func (b *builder) dropType(name catalog.Name) {
	userType := b.catalog.Types[name]
	if userType == nil {
		return
	}
	delete(b.catalog.Types, name)
	if row := b.rows[userType]; row != nil {
		for _, table := range b.tables[row].typed {
			b.dropTable(table)
		}
		delete(b.rows, userType)
	}
	for other, domain := range b.catalog.Types {
		if b.bases[domain] == userType {
			b.dropType(other)
		}
	}
	for _, table := range b.catalog.Tables() {
		for _, column := range table.Columns {
			if b.columns[column].userType == userType {
				b.dropColumn(table, column, true, true)
			}
		}
	}
}
