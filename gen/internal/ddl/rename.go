package ddl

import (
	"cmp"

	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
)

func isRelation(kind pgquery.ObjectType) bool {
	return kind == pgquery.ObjectType_OBJECT_TABLE || kind == pgquery.ObjectType_OBJECT_FOREIGN_TABLE ||
		kind == pgquery.ObjectType_OBJECT_VIEW || kind == pgquery.ObjectType_OBJECT_MATVIEW
}

func isType(kind pgquery.ObjectType) bool {
	return kind == pgquery.ObjectType_OBJECT_TYPE || kind == pgquery.ObjectType_OBJECT_DOMAIN
}

func (b *builder) rename(s *pgquery.RenameStmt) error {
	switch s.RenameType {
	case pgquery.ObjectType_OBJECT_COLUMN, pgquery.ObjectType_OBJECT_ATTRIBUTE:
		table, err := b.relation(s.Relation)
		switch {
		case err != nil && !s.MissingOk:
			return err
		case err == nil && table.Unusable == "":
			return b.renameColumn(table, s)
		}
	case pgquery.ObjectType_OBJECT_TABCONSTRAINT:
		if table := b.lookup(relationName(s.Relation)); table != nil {
			for _, member := range b.family(table, true) {
				b.renameConstraint(member, s.Subname, s.Newname)
			}
		}
	case pgquery.ObjectType_OBJECT_INDEX: // which renames its constraint too
		for _, table := range b.catalog.Relations {
			b.renameConstraint(table, s.Relation.Relname, s.Newname)
		}
	case pgquery.ObjectType_OBJECT_DOMCONSTRAINT:
		b.renameDomainConstraint(s)
	case pgquery.ObjectType_OBJECT_SCHEMA:
		b.renameSchema(s.Subname, s.Newname)
	default:
		return b.move(s.RenameType, s.Relation, s.Object, catalog.Name{Name: s.Newname})
	}
	return nil
}

// move changes the parts of an object's name that change has. An unknown object
// is passed over: ALTER TABLE also renames sequences and indexes.
func (b *builder) move(kind pgquery.ObjectType, relation *pgquery.RangeVar, object *pgquery.Node, change catalog.Name) error {
	if relation != nil {
		if from, ok := find(b, b.catalog.Sequences, relationName(relation)); ok {
			b.moveSequence(from, change)
		}
	}
	switch {
	case isRelation(kind):
		if from, ok := find(b, b.catalog.Relations, relationName(relation)); ok {
			if to := changed(from, change); to != from && b.catalog.Relations[to] != nil {
				return b.errorAt(relation.Location, "relation %q already exists", to.Name)
			}
			b.moveRelation(from, change)
		}
	case isType(kind):
		if from, ok := find(b, b.catalog.Types, objectName(object)); ok {
			b.moveType(from, change)
		}
	case isFunction(kind):
		if f, _ := b.overload(b.catalog.Functions, object.GetObjectWithArgs()); f != nil {
			b.moveFunction(f, change)
		}
	case kind == pgquery.ObjectType_OBJECT_COLLATION:
		if from, ok := find(b, b.catalog.Collations, objectName(object)); ok {
			b.moveCollation(from, change)
		}
	}
	return nil
}

func changed(name, change catalog.Name) catalog.Name {
	return catalog.Name{Schema: cmp.Or(change.Schema, name.Schema), Name: cmp.Or(change.Name, name.Name)}
}

func moveEntry[T any](space catalog.Namespace[T], from, change catalog.Name) (T, catalog.Name) {
	object, to := space[from], changed(from, change)
	delete(space, from)
	space[to] = object
	return object, to
}

func (b *builder) moveRelation(from, change catalog.Name) {
	table, to := moveEntry(b.catalog.Relations, from, change)
	table.Schema, table.Name = to.Schema, to.Name
}

func (b *builder) moveType(from, change catalog.Name) {
	userType, to := moveEntry(b.catalog.Types, from, change)
	userType.Name = to
	if !userType.Domain {
		userType.Type.Def.Schema, userType.Type.Def.Name = to.Schema, to.Name
	}
	if row := b.rows[userType]; row != nil {
		row.Schema, row.Name = to.Schema, to.Name
	}
	for _, tree := range b.storedTrees() {
		for _, target := range collect[*pgquery.ResTarget](tree) {
			// A cast of something nameless took its column's name from the type.
			cast := target.Val.GetTypeCast()
			nameless := cast.GetArg().GetAConst() != nil || cast.GetArg().GetAExpr().GetKind() == pgquery.A_Expr_Kind_AEXPR_OP
			if nameless && nameOf(cast.TypeName.Names) == from {
				target.Name = cmp.Or(target.Name, from.Name)
			}
		}
		for _, typeName := range collect[*pgquery.TypeName](tree) {
			if nameOf(typeName.Names) == from {
				typeName.Names = nameNodes(to)
			}
		}
	}
}

func (b *builder) moveCollation(from, change catalog.Name) {
	_, to := moveEntry(b.catalog.Collations, from, change)
	for _, tree := range b.storedTrees() {
		for _, clause := range collect[*pgquery.CollateClause](tree) {
			if nameOf(clause.Collname) == from {
				clause.Collname = nameNodes(to)
			}
		}
	}
}

func namesIn[T any](space catalog.Namespace[T], schema string) []catalog.Name {
	var names []catalog.Name
	for _, name := range space.Names() {
		if name.Schema == schema {
			names = append(names, name)
		}
	}
	return names
}

func (b *builder) renameSchema(from, to string) {
	change := catalog.Name{Schema: to}
	for _, name := range namesIn(b.catalog.Functions, from) {
		overloads, moved := moveEntry(b.catalog.Functions, name, change)
		for _, f := range overloads {
			f.Name = moved
		}
		b.renameCalls(name, moved)
	}
	for _, name := range namesIn(b.catalog.Relations, from) {
		b.moveRelation(name, change)
	}
	for _, name := range namesIn(b.catalog.Sequences, from) {
		b.moveSequence(name, change)
	}
	for _, name := range namesIn(b.catalog.Types, from) {
		b.moveType(name, change)
	}
	for _, name := range namesIn(b.catalog.Collations, from) {
		b.moveCollation(name, change)
	}
}
