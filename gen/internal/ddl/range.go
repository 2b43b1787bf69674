package ddl

import (
	"slices"

	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// createRange defines a range and its multirange. They are opaque unless the subtype's codec alone gives their order and form.
func (b *builder) createRange(s *pgquery.CreateRangeStmt) error {
	name, written := b.newName(nameOf(s.TypeName)), option(s.Params, "subtype").GetTypeName()
	if written == nil {
		return b.errorAt(0, `type attribute "subtype" is required`)
	}
	var collate *pgquery.CollateClause
	if collation := option(s.Params, "collation"); collation != nil {
		collate = &pgquery.CollateClause{Collname: collation.GetTypeName().GetNames()}
	}
	subtype, base, err := b.resolveType(written, collate)
	if err != nil {
		return err
	}
	multirangeName := sqltype.MultirangeName(name)
	if own := option(s.Params, "multirange_type_name").GetTypeName(); own != nil {
		multirangeName = b.newName(nameOf(own.Names))
	}
	t := sqltype.RangeOf(name, multirangeName, subtype.Type)
	single, multi := &catalog.UserType{Type: t}, &catalog.UserType{Type: t.Partner()}
	if !ordersBytewise(subtype) || option(s.Params, "subtype_opclass") != nil || option(s.Params, "canonical") != nil {
		def := sqltype.Def{Storage: t.Storage()}
		single, multi = definedType(sqltype.Opaque, def), definedType(sqltype.Opaque, def)
	}
	b.bases[single], b.bases[multi] = base, single
	if err := b.addType(name, single); err != nil {
		return err
	}
	if b.catalog.Types[multirangeName] != nil { // which versions before 14, without multiranges, allow
		return nil
	}
	return b.addType(multirangeName, multi)
}

func ordersBytewise(subtype catalog.UserType) bool {
	if subtype.Type.Collatable() {
		return slices.Contains([]string{"C", "POSIX"}, subtype.Collation.Locale)
	}
	return !subtype.Type.OrdersByCollation() && !subtype.Type.Holds(sqltype.JSONB) && !subtype.Type.Holds(sqltype.JSON)
}
