package schema

import (
	"slices"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// Types is pg_type by OID, as a cluster or a server has it.
type Types map[uint32]*StoredType

// StoredType is a row of pg_type, with what other catalogs add to it.
type StoredType struct {
	Name                 sqltext.Name
	Kind                 TypeKind
	Element, Array, Base uint32
	BaseModifier         int32
	Labels               []string

	// Fields are those of a user's composite type or relation, without dropped ones.
	Fields []StoredField
	// These are for a user's range and its multirange.
	Subtype, Range, Multirange uint32
}

// StoredField is an attribute of a StoredType.
type StoredField struct {
	Name     string
	Type     uint32
	Modifier int32
}

// TypeKind is a kind of type, by PostgreSQL's letter for it.
type TypeKind byte

// The kinds of type that users define in SQL.
const (
	CompositeKind  TypeKind = 'c'
	DomainKind     TypeKind = 'd'
	EnumKind       TypeKind = 'e'
	MultirangeKind TypeKind = 'm'
	RangeKind      TypeKind = 'r'
)

// Resolved is a type with its domains resolved.
type Resolved struct {
	sqltype.Type
	Domain string // in SQL, if the type is a domain or an array of one
}

// Spelling returns the type as a cast names it.
func (r Resolved) Spelling() string {
	if r.Domain != "" {
		return r.Domain
	}
	return r.SQL()
}

// Resolve returns a type with its modifier, and false if a row is missing or the type is a part of itself.
func (types Types) Resolve(oid uint32, modifier int32) (Resolved, bool) {
	return types.resolve(oid, modifier, nil)
}

func (types Types) resolve(oid uint32, modifier int32, within []uint32) (t Resolved, ok bool) {
	for t.Modifier = modifier; types[oid] != nil && !slices.Contains(within, oid); {
		stored, element := types[oid], types[types[oid].Element]
		within = append(within, oid)
		switch {
		case stored.Kind == DomainKind:
			if t.Domain == "" {
				t.Domain = sqltype.Type{Kind: sqltype.Opaque, Array: t.Array, Def: sqltype.Named(stored.Name).Def}.SQL()
			}
			oid = stored.Base
			if t.Modifier < 0 {
				t.Modifier = stored.BaseModifier
			}
		case !t.Array && element != nil && element.Array == oid:
			oid, t.Array = stored.Element, true
		default:
			base, ok := types.define(stored, within)
			t.Kind, t.Def = base.Kind, base.Def
			if t.Kind.IgnoresModifiers() {
				t.Modifier = sqltype.NoModifier
			}
			return t, ok
		}
	}
	return t, false
}

func (types Types) define(stored *StoredType, within []uint32) (_ sqltype.Type, ok bool) {
	switch {
	case stored.Kind == EnumKind:
		return sqltype.EnumOf(stored.Name, stored.Labels), true
	case stored.Fields != nil:
		fields := make([]sqltype.Field, len(stored.Fields))
		for i, f := range stored.Fields {
			t, ok := types.resolve(f.Type, f.Modifier, within)
			if !ok {
				return sqltype.Type{}, false
			}
			fields[i] = sqltype.Field{Name: f.Name, Type: t.Type}
		}
		return sqltype.RowOf(stored.Name, fields), true
	case types[stored.Range] != nil:
		multirange := sqltype.MultirangeName(stored.Name) // before version 14 there is none
		if types[stored.Multirange] != nil {
			multirange = types[stored.Multirange].Name
		}
		subtype, ok := types.resolve(stored.Subtype, sqltype.NoModifier, within)
		t := sqltype.RangeOf(types[stored.Range].Name, multirange, subtype.Type)
		if stored.Kind == MultirangeKind {
			t = t.Partner()
		}
		return t, ok
	}
	return sqltype.Named(stored.Name), true
}
