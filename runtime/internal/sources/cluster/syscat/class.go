package syscat

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/internal/rowsecurity"
	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/toast"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
	"github.com/pgspecialize/specialize/runtime/internal/values/stored"
)

// Kind is a kind of relation, by PostgreSQL's letter for it.
type Kind byte

// The kinds of relation that have rows.
const (
	Table            Kind = 'r'
	PartitionedTable Kind = 'p'
	MaterializedView Kind = 'm'
	ForeignTable     Kind = 'f'
	View             Kind = 'v'
	Sequence         Kind = 'S'
	toastTable       Kind = 't'
	compositeType    Kind = 'c'
)

// Class is a relation of any kind. Only those in Catalog.Relations have
// Parents and Children, and only they and composite types have Attributes.
type Class struct {
	OID        uint32
	Name       sqltext.Name
	Kind       Kind
	Attributes []Attribute // in physical order

	Parents  []*Class // in order of inheritance
	Children []*Class // by OID
	Bound    string   // of a partition, as a node tree

	// Pages and Rows are estimates.
	Pages    int32
	Rows     float32
	Unlogged bool
	Access   rowsecurity.Relation

	schema, method, file, tablespace, toast uint32
	surveys                                 toast.Surveys // of a TOAST table
	populated, isUsers                      bool
}

// Populated is false for a materialized view that awaits its first refresh.
func (c *Class) Populated() bool { return c.populated }

// Attribute is a column. Its NotNull may come from a constraint that is not valid.
type Attribute struct {
	heap.Attribute
	Type, Collation    uint32
	Modifier           int32
	Dropped            bool
	Generated, Virtual bool
}

// Relation returns the member of Relations with an OID, or nil.
func (c *Catalog) Relation(oid uint32) *Class {
	if class := c.classes[oid]; class != nil && class.isUsers {
		return class
	}
	return nil
}

// ExtensionTables returns the OIDs of the relations that belong to extensions.
func (c *Catalog) ExtensionTables() map[uint32]bool {
	members := map[uint32]bool{}
	c.each(pgDepend, func(r *row) {
		if r.oid("classid") == pgClass.oid && r.char("deptype") == 'e' {
			members[r.oid("objid")] = true
		}
	})
	return members
}

// RelationName returns the name of any relation.
func (c *Catalog) RelationName(oid uint32) sqltext.Name { return c.mustClass(oid).Name }

func (c *Catalog) mustClass(oid uint32) *Class {
	class := c.classes[oid]
	if class == nil {
		panic(corrupt("%s has no row for relation %d", c.pathOf(pgClass), oid))
	}
	return class
}

const maxAttributes = 1664

func (c *Catalog) readClasses() {
	c.classes = make(map[uint32]*Class, 512)
	c.eachIn(c.fileMap.locate(pgClass.oid), pgClass, func(r *row) {
		class := &Class{
			OID: r.oid("oid"), Name: sqltext.Name{Name: r.text("relname")}, Kind: Kind(r.char("relkind")),
			schema: r.oid("relnamespace"), method: r.oid("relam"), file: r.oid("relfilenode"),
			tablespace: r.oid("reltablespace"), toast: r.oid("reltoastrelid"), populated: r.flag("relispopulated"),
		}
		if c.classes[class.OID] != nil {
			panic(corrupt("relation %d is listed twice", class.OID))
		}
		c.classes[class.OID] = class
		persistence := r.char("relpersistence")
		class.Unlogged = persistence == 'u'
		switch class.Kind {
		case Table, PartitionedTable, MaterializedView, ForeignTable, View, Sequence, compositeType:
			if class.OID < FirstUserOID || persistence == 't' {
				return
			}
			count := r.int2("relnatts")
			if count < 0 || count > maxAttributes {
				panic(corrupt("relation %q has %d columns", class.Name.Name, count))
			}
			class.Attributes = make([]Attribute, count)
			if class.Kind == compositeType {
				return
			}
			class.isUsers = true
			class.Pages, class.Rows, class.Bound = r.int4("relpages"), r.float4("reltuples"), r.text("relpartbound")
			class.Access = readAccess(r)
			c.Relations = append(c.Relations, class)
		}
	})
	slices.SortFunc(c.Relations, byOID)
	c.expectCatalogs()

	c.schemas = map[uint32]string{}
	c.each(pgNamespace, func(r *row) { c.schemas[r.oid("oid")] = r.text("nspname") })
	for _, class := range c.classes {
		class.Name.Schema = c.schemas[class.schema]
	}
}

func byOID(a, b *Class) int { return cmp.Compare(a.OID, b.OID) }

func (c *Catalog) readAttributes() {
	c.each(pgAttribute, func(r *row) {
		oid := r.oid("attrelid")
		if oid < FirstUserOID {
			return
		}
		class, number := c.classes[oid], int(r.int2("attnum"))
		if class == nil || class.Attributes == nil || number < 1 {
			return
		}
		if number > len(class.Attributes) || class.Attributes[number-1].Length != 0 {
			panic(corrupt("%s has an unexpected attribute %d", class.Name, number))
		}
		class.Attributes[number-1] = readAttribute(r)
	})
	for _, class := range slices.Concat(c.Relations, c.Composites()) {
		if i := slices.IndexFunc(class.Attributes, func(a Attribute) bool { return a.Length == 0 }); i >= 0 {
			panic(corrupt("%s has no row for attribute %d of %s", c.pathOf(pgAttribute), i+1, class.Name))
		}
	}
}

func readAttribute(r *row) Attribute {
	a := Attribute{
		Attribute: heap.Attribute{
			Name: r.text("attname"), Length: r.int2("attlen"), NotNull: r.flag("attnotnull"), HasMissing: r.flag("atthasmissing"),
		},
		Type: r.oid("atttypid"), Collation: r.oid("attcollation"), Modifier: r.int4("atttypmod"),
		Dropped: r.flag("attisdropped"), Generated: r.flag("attgenerated"), Virtual: r.char("attgenerated") == 'v',
	}
	power := strings.IndexByte("csid", r.char("attalign"))
	if power < 0 || a.Length <= 0 && a.Length != heap.Varlena {
		panic(corrupt("column %q has an invalid length or alignment", a.Name))
	}
	a.Align = 1 << power
	if a.HasMissing {
		element := r.elements("attmissingval")
		value, size := element, int(a.Length)
		if a.Length == heap.Varlena {
			value, size = stored.Varlena(element)
		}
		if size == 0 || size > len(element) {
			panic(corrupt("column %q has an invalid value for old rows", a.Name))
		}
		a.Missing = strings.Clone(value[:min(size, len(value))])
	}
	return a
}

func (c *Catalog) readInheritance() {
	type link struct {
		child, parent *Class
		position      int32
	}
	var links []link
	c.each(pgInherits, func(r *row) {
		l := link{c.Relation(r.oid("inhrelid")), c.Relation(r.oid("inhparent")), r.int4("inhseqno")}
		if l.child != nil && l.parent != nil && !r.flag("inhdetachpending") {
			links = append(links, l)
		}
	})
	slices.SortFunc(links, func(a, b link) int { return cmp.Or(byOID(a.child, b.child), cmp.Compare(a.position, b.position)) })
	for _, l := range links {
		l.child.Parents, l.parent.Children = append(l.child.Parents, l.parent), append(l.parent.Children, l.child)
	}
}
