package syscat

import (
	"slices"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/runtime/internal/sources/schema"
)

var (
	pgRange = definition{oid: 3541, columns: `rngtypid oid, rngsubtype oid, rngmultitypid oid, rngcollation oid,
		rngsubopc oid, rngcanonical oid`}

	pgDomainCheck = definition{oid: pgConstraint.oid, toasts: true, columns: `_oid oid, conname name, _connamespace oid,
		contype char, _condeferrable bool, _condeferred bool, _conenforced bool 18-, _convalidated bool, _conrelid oid,
		contypid oid, _conindid oid, _conparentid oid, _confrelid oid, _confupdtype char, _confdeltype char,
		_confmatchtype char, _conislocal bool, _coninhcount int4 14-15, _coninhcount int2 16-, _connoinherit bool,
		_conperiod bool 18-, _conkey array, _confkey array, _conpfeqop array, _conppeqop array, _conffeqop array,
		_confdelsetcols array 15-, _conexclop array, conbin text`}
)

// Range is a user's range type.
type Range struct {
	OID, Collation, Canonical uint32
	class                     uint32
}

// Domain is a user's domain.
type Domain struct {
	schema.Domain  // without its collation and checks
	OID, Collation uint32
}

func (c *Catalog) readRanges() {
	c.each(pgRange, func(r *row) {
		oid, multirange := r.oid("rngtypid"), r.oid("rngmultitypid")
		if oid < FirstUserOID {
			return
		}
		for _, stored := range []*schema.StoredType{c.types[oid], c.types[multirange]} {
			if stored == nil {
				panic(corrupt("range %d has no type", oid))
			}
			stored.Subtype, stored.Range, stored.Multirange = r.oid("rngsubtype"), oid, multirange
		}
		c.Ranges = append(c.Ranges, Range{oid, r.oid("rngcollation"), r.oid("rngcanonical"), r.oid("rngsubopc")})
	})
}

// RangeClass returns the operator class of a range's subtype, or nil for the default.
func (c *Catalog) RangeClass(of Range) (name *sqltext.Name) {
	c.each(pgOpclass, func(r *row) {
		if r.oid("oid") == of.class && !r.flag("opcdefault") {
			name = new(c.qualify(r.oid("opcnamespace"), r.text("opcname")))
		}
	})
	return name
}

// Domains returns the users' domains, in any order.
func (c *Catalog) Domains() (domains []Domain) {
	c.each(pgType, func(r *row) {
		if oid := r.oid("oid"); oid >= FirstUserOID && schema.TypeKind(r.char("typtype")) == schema.DomainKind {
			stored := c.types[oid]
			domain := schema.Domain{Name: stored.Name, Base: c.Type(stored.Base, stored.BaseModifier), NotNull: r.flag("typnotnull")}
			domains = append(domains, Domain{domain, oid, r.oid("typcollation")})
		}
	})
	return domains
}

// DomainChecks returns each domain's constraints, with node trees for their expressions.
func (c *Catalog) DomainChecks() map[uint32][]schema.Check {
	checks := map[uint32][]schema.Check{}
	c.each(pgDomainCheck, func(r *row) {
		if domain := r.oid("contypid"); domain >= FirstUserOID && r.char("contype") == 'c' {
			checks[domain] = append(checks[domain], schema.Check{Name: r.text("conname"), Expression: r.text("conbin")})
		}
	})
	return checks
}

// Composites returns the composite types that are no table's, by OID.
func (c *Catalog) Composites() (composites []*Class) {
	for _, class := range c.classes {
		if class.Kind == compositeType && class.Attributes != nil {
			composites = append(composites, class)
		}
	}
	slices.SortFunc(composites, byOID)
	return composites
}

// RowClass returns the user's relation or composite type whose rows have a type, or nil.
func (c *Catalog) RowClass(typeOID uint32) *Class { return c.rowClasses[typeOID] }

// describeRow gives a row type the fields of its class.
func (c *Catalog) describeRow(oid uint32, class *Class) {
	fields := make([]schema.StoredField, 0, len(class.Attributes))
	for i := range class.Attributes {
		if a := &class.Attributes[i]; !a.Dropped {
			fields = append(fields, schema.StoredField{Name: a.Name, Type: a.Type, Modifier: a.Modifier})
		}
	}
	c.types[oid].Fields, c.rowClasses[oid] = fields, class
}
