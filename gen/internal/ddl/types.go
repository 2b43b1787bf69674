package ddl

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/sqlparse"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// pinType writes into name the schema that the search path finds it in, and
// returns the type if DDL defined it.
func (b *builder) pinType(name *pgquery.TypeName) *catalog.UserType {
	written := nameOf(name.Names)
	if _, ok := b.catalog.SystemType(written.Schema, written.Name); ok {
		return nil
	}
	full, ok := find(b, b.catalog.Types, written)
	if ok {
		name.Names = nameNodes(full)
	}
	return b.catalog.Types[full]
}

func (b *builder) pinCollation(clause *pgquery.CollateClause) {
	if full, ok := find(b, b.catalog.Collations, nameOf(clause.Collname)); ok {
		clause.Collname = nameNodes(full)
	}
}

// collation takes a name that nothing defines to be a locale of the server's system.
func (b *builder) collation(clause *pgquery.CollateClause) catalog.Collation {
	b.pinCollation(clause)
	if collation, ok := b.catalog.Collation(sqlparse.Names(clause.Collname)); ok {
		return collation
	}
	return catalog.Collation{Locale: nameOf(clause.Collname).Name}
}

// resolveType returns the type and collation of a column or domain, and the
// user's type that it depends on, if any.
func (b *builder) resolveType(name *pgquery.TypeName, collate *pgquery.CollateClause) (resolved catalog.UserType, base *catalog.UserType, err error) {
	base = b.pinType(name)
	resolved.Type, err = b.catalog.ResolveType(name)
	if err != nil {
		return resolved, nil, b.errorAt(name.Location, "%v", err)
	}
	switch {
	case collate != nil:
		resolved.Collation = b.collation(collate)
	case base != nil:
		resolved.Collation = base.Collation
	case resolved.Type.Kind == sqltype.Name:
		resolved.Collation.Locale = "C"
	}
	return resolved, base, nil
}

func (b *builder) addType(name catalog.Name, userType *catalog.UserType) error {
	name = b.newName(name)
	if b.catalog.Types[name] != nil {
		return b.errorAt(0, "type %q already exists", name.Name)
	}
	userType.Name = name
	if !userType.Domain {
		userType.Type.Def.Schema, userType.Type.Def.Name = name.Schema, name.Name
	}
	if row := b.rows[userType]; row != nil {
		row.Schema = name.Schema
	}
	b.catalog.Types[name] = userType
	return nil
}

func definedType(kind sqltype.Kind, def sqltype.Def) *catalog.UserType {
	return &catalog.UserType{Type: sqltype.Type{Kind: kind, Modifier: sqltype.NoModifier, Def: &def}}
}

func (b *builder) createEnum(s *pgquery.CreateEnumStmt) error {
	return b.addType(nameOf(s.TypeName), definedType(sqltype.Enum, sqltype.Def{Labels: sqlparse.Names(s.Vals)}))
}

func (b *builder) createComposite(s *pgquery.CompositeTypeStmt) error {
	name := relationName(s.Typevar)
	row := b.newTable(name, b.statement.Pos)
	for _, node := range s.Coldeflist {
		if err := b.declareColumn(row, node.GetColumnDef()); err != nil {
			return err
		}
	}
	composite := &catalog.UserType{Type: b.catalog.RowType(row)}
	b.rows[composite] = row
	return b.addType(name, composite)
}

// option returns the value of a "name = value" in a definition, or nil.
func option(definition []*pgquery.Node, name string) *pgquery.Node {
	for _, node := range definition {
		if element := node.GetDefElem(); element.GetDefname() == name {
			return element.Arg
		}
	}
	return nil
}

// optionText returns an option that is a string, a bare word or a number.
func optionText(definition []*pgquery.Node, name string) string {
	value := option(definition, name)
	if number := value.GetInteger(); number != nil {
		return fmt.Sprint(number.Ival)
	}
	return cmp.Or(value.GetString_().GetSval(), nameOf(value.GetTypeName().GetNames()).Name)
}

func (b *builder) createCollation(s *pgquery.DefineStmt) {
	name := b.newName(nameOf(s.Defnames))
	if _, exists := b.catalog.Collations[name]; exists || s.Kind != pgquery.ObjectType_OBJECT_COLLATION {
		return
	}
	if from := option(s.Definition, "from"); from != nil {
		parts := slices.Concat(from.GetList().GetItems(), from.GetTypeName().GetNames())
		b.catalog.Collations[name] = b.collation(&pgquery.CollateClause{Collname: parts})
		return
	}
	deterministic := strings.ToLower(optionText(s.Definition, "deterministic"))
	b.catalog.Collations[name] = catalog.Collation{
		Locale:           localeOf(s.Definition),
		Nondeterministic: slices.Contains([]string{"false", "off", "0"}, deterministic),
	}
}

// localeOf names a collation's locale so that the runtime can tell its provider too.
func localeOf(definition []*pgquery.Node) string {
	locale := cmp.Or(optionText(definition, "locale"), optionText(definition, "lc_collate"), "und")
	switch provider := strings.ToLower(optionText(definition, "provider")); {
	case provider == "icu" && option(definition, "rules") != nil:
		return locale + "@rules=custom-x-icu" // by which the runtime refuses to order
	case provider == "icu":
		return locale + "-x-icu"
	case provider == "builtin" && strings.HasPrefix(locale, "C.UTF"):
		return "pg_c_utf8"
	}
	if ctype := optionText(definition, "lc_ctype"); ctype != "" && ctype != locale {
		return locale + ";ctype=" + ctype
	}
	return locale
}
