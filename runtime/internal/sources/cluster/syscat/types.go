package syscat

import (
	"cmp"
	"slices"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/sources/schema"
)

type storedType struct {
	name                 sqltext.Name
	kind                 byte
	element, array, base uint32
	baseModifier         int32
	labels               []string
}

const (
	domainKind = 'd'
	enumKind   = 'e'
)

// Type is a type with its domains resolved.
type Type struct {
	sqltype.Type
	Domain bool // whether a domain led to it
}

// Type resolves a type and its modifier.
func (c *Catalog) Type(oid uint32, modifier int32) Type {
	t := Type{Type: sqltype.Type{Modifier: modifier}}
	for range len(c.types) { // a longer chain is a cycle
		stored := c.types[oid]
		if stored == nil {
			break
		}
		element := c.types[stored.element]
		switch {
		case stored.kind == domainKind:
			oid, t.Domain = stored.base, true
			if t.Modifier < 0 {
				t.Modifier = stored.baseModifier
			}
		case !t.Array && element != nil && element.array == oid:
			oid, t.Array = stored.element, true
		default:
			base := stored.plain()
			t.Kind, t.Def = base.Kind, base.Def
			return t
		}
	}
	panic(corrupt("%s has no usable row for type %d", c.fileMap.path(pgType.oid), oid))
}

func (s *storedType) plain() sqltype.Type {
	if s.kind == enumKind {
		return sqltype.EnumOf(s.name, s.labels)
	}
	return sqltype.Named(s.name)
}

// Column describes an attribute, as far as that needs no other catalog.
func (c *Catalog) Column(a *Attribute) schema.Column {
	column := schema.Column{Name: a.Name, Length: a.Length, Align: a.Align, Dropped: a.Dropped, Generated: a.Generated, Virtual: a.Virtual}
	if !a.Dropped {
		column.Type = c.Type(a.Type, a.Modifier).Type
	}
	return column
}

// Enums returns the enumerated types, in any order.
func (c *Catalog) Enums() (enums []*sqltype.Def) {
	for _, stored := range c.types {
		if stored.kind == enumKind {
			enums = append(enums, stored.plain().Def)
		}
	}
	return enums
}

func (c *Catalog) readTypes() {
	c.types = make(map[uint32]*storedType, 768)
	c.each(pgType, func(r *row) {
		c.types[r.oid("oid")] = &storedType{
			name: c.qualify(r.oid("typnamespace"), r.text("typname")), kind: r.char("typtype"),
			element: r.oid("typelem"), array: r.oid("typarray"), base: r.oid("typbasetype"), baseModifier: r.int4("typtypmod"),
		}
	})
}

func (c *Catalog) readEnums() {
	type label struct {
		enum  *storedType
		order float32
		text  string
	}
	var labels []label
	c.EnumLabels = map[uint32]string{}
	c.each(pgEnum, func(r *row) {
		l := label{c.types[r.oid("enumtypid")], r.float4("enumsortorder"), r.text("enumlabel")}
		if l.enum == nil {
			panic(corrupt("enum label %q has no type", l.text))
		}
		labels, c.EnumLabels[r.oid("oid")] = append(labels, l), l.text
	})
	slices.SortFunc(labels, func(a, b label) int { return cmp.Compare(a.order, b.order) })
	for _, l := range labels {
		l.enum.labels = append(l.enum.labels, l.text)
	}
}
