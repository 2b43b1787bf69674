package syscat

import (
	"cmp"
	"slices"

	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/sources/schema"
)

// Type resolves a type and its modifier.
func (c *Catalog) Type(oid uint32, modifier int32) schema.Resolved {
	t, ok := c.types.Resolve(oid, modifier)
	if !ok {
		panic(corrupt("%s has no usable row for type %d", c.pathOf(pgType), oid))
	}
	return t
}

// BaseType returns the type that a domain comes down to, and any other type as it is.
func (c *Catalog) BaseType(oid uint32) uint32 {
	for steps := 0; c.types[oid] != nil && c.types[oid].Kind == schema.DomainKind && steps < len(c.types); steps++ {
		oid = c.types[oid].Base
	}
	return oid
}

// Column describes an attribute, as far as that needs no other catalog.
func (c *Catalog) Column(a *Attribute) schema.Column {
	column := schema.Column{Name: a.Name, Length: a.Length, Align: a.Align, Dropped: a.Dropped, Generated: a.Generated, Virtual: a.Virtual}
	if !a.Dropped {
		resolved := c.Type(a.Type, a.Modifier)
		column.Type, column.Domain = resolved.Type, resolved.Domain
	}
	return column
}

// Enums returns the enumerated types, in any order.
func (c *Catalog) Enums() (enums []*sqltype.Def) {
	for _, stored := range c.types {
		if stored.Kind == schema.EnumKind {
			enums = append(enums, sqltype.EnumOf(stored.Name, stored.Labels).Def)
		}
	}
	return enums
}

func (c *Catalog) readTypes() {
	c.types, c.rowClasses = make(schema.Types, 768), map[uint32]*Class{}
	hasRanges := false
	c.each(pgType, func(r *row) {
		oid := r.oid("oid")
		c.types[oid] = &schema.StoredType{
			Name: c.qualify(r.oid("typnamespace"), r.text("typname")), Kind: schema.TypeKind(r.char("typtype")),
			Element: r.oid("typelem"), Array: r.oid("typarray"), Base: r.oid("typbasetype"), BaseModifier: r.int4("typtypmod"),
		}
		if class := c.classes[r.oid("typrelid")]; class != nil && class.Attributes != nil {
			c.describeRow(oid, class)
		}
		hasRanges = hasRanges || oid >= FirstUserOID && c.types[oid].Kind == schema.RangeKind
	})
	if hasRanges {
		c.readRanges()
	}
}

func (c *Catalog) readEnums() {
	type label struct {
		enum  *schema.StoredType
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
		l.enum.Labels = append(l.enum.Labels, l.text)
	}
}
