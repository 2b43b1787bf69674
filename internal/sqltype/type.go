// Package sqltype is the one table of SQL types, for the compiler and the runtime.
package sqltype

import (
	"slices"

	"github.com/pgspecialize/specialize/internal/sqltext"
)

// Kind is a base type, without modifier, array dimension or domain.
type Kind uint8

// The kinds. Those from Bool on are built-in types, each with a row in the table.
const (
	Unknown    Kind = iota // a literal or parameter that its context has yet to type
	Enum                   // defined by Type.Def
	Opaque                 // any other column type, whose values pass through as a source's text
	Prepared               // text compiled for a function, such as a pattern; never stored or returned
	Row                    // a composite type or an anonymous record, defined by Type.Def
	Range                  // likewise
	Multirange             // likewise

	Bool
	Int2
	Int4
	Int8
	Float4
	Float8
	Numeric
	Money
	OID
	Text
	Varchar
	Bpchar
	Name
	Bytea
	Date
	Time
	TimeTZ
	Timestamp
	TimestampTZ
	Interval
	UUID
	Inet
	CIDR
	JSON
	JSONB
	JSONPath

	Char
	Bit
	Varbit
	MACAddr
	MACAddr8
	XML
	TSVector
	TSQuery

	Point
	Line
	Lseg
	Box
	Path
	Polygon
	Circle

	TID
	XID
	CID
	XID8
	LSN
	Snapshot
	TxidSnapshot
	Int2Vector
	OIDVector
	Refcursor

	ACLItem
	Regclass
	Regcollation
	Regconfig
	Regdictionary
	Regnamespace
	Regoper
	Regoperator
	Regproc
	Regprocedure
	Regrole
	Regtype
	TableOID // tableoid::regclass, which has both an OID to order by and a name to print

	Citext
	Hstore
	Ltree
	Lquery
	Ltxtquery
	Vector
	Halfvec
	Sparsevec
	Geometry
	Geography
)

// NoModifier is the modifier of a type written without one.
const NoModifier = -1

// Type is a resolved SQL type. A domain is its base type. Types compare with ==.
type Type struct {
	Kind     Kind
	Array    bool
	Modifier int32 // PostgreSQL's typmod; an array's applies to its elements
	Def      *Def  // for the kinds before Bool, except Unknown
}

// Def defines a type that Kind alone does not. There is one for each such type.
type Def struct {
	Schema, Name string
	Labels       []string // of an Enum, in order
	Storage      Storage  // of an Opaque
	Fields       []Field  // of a Row, without dropped ones
	Subtype      Type     // of a Range or Multirange
	Successor    string   // of a discrete Range: the function under runtime/v1 that gives a bound's next value
	Source       string   // the attached source that defines it, unless the main one has the same
	partner      *Def
}

// Storage is how values lie in a heap tuple.
type Storage struct {
	Length int // bytes, or Varlena
	Align  int // bytes
}

// Varlena is the Length of values that carry their own.
const Varlena = -1

// Of returns the plain type of a built-in kind.
func Of(kind Kind) Type { return Type{Kind: kind, Modifier: NoModifier} }

// Is reports whether t is a scalar of one of the kinds.
func (t Type) Is(kinds ...Kind) bool {
	for _, kind := range kinds {
		if t.Kind == kind && !t.Array {
			return true
		}
	}
	return false
}

// Plain returns t without its modifier.
func (t Type) Plain() Type {
	t.Modifier = NoModifier
	return t
}

// Element returns the type of an array's elements.
func (t Type) Element() Type {
	t.Array = false
	return t
}

// ArrayOf returns the type of arrays of t.
func (t Type) ArrayOf() Type {
	t.Array = true
	return t
}

// Collatable reports whether values of t order by a collation.
func (t Type) Collatable() bool { return t.Element().Category() == StringCategory }

// arrays describes every array type.
var arrays = Description{Category: ArrayCategory, Go: "string"}

func (t Type) describe() *Description {
	if t.Array {
		return &arrays
	}
	return t.Kind.Describe()
}

// Category returns the group that t is resolved within.
func (t Type) Category() Category { return t.describe().Category }

// Class returns how values of t are held and compared.
func (t Type) Class() Class { return t.describe().Class }

// Has reports whether t has a trait.
func (t Type) Has(trait Traits) bool { return t.describe().Traits&trait != 0 }

// AnyPartHas reports whether t, its elements or its fields have a trait.
func (t Type) AnyPartHas(trait Traits) bool {
	return t.Element().Has(trait) || slices.ContainsFunc(t.parts(), func(part Field) bool { return part.Type.AnyPartHas(trait) })
}

// Delimiter returns what separates the elements in the text of an array of t.
func (t Type) Delimiter() byte {
	if t.Kind == Box {
		return ';'
	}
	if t.Kind == Geometry || t.Kind == Geography {
		return ':'
	}
	return ','
}

// GoType names the type that generated code holds t in, relative to runtime/v1.
func (t Type) GoType() string { return t.describe().Go }

// IsInteger reports whether t is smallint, integer or bigint.
func (t Type) IsInteger() bool { return t.Is(Int2, Int4, Int8) }

// HasKeys reports whether an index on a column of type t can choose the blocks that a scan reads.
func (t Type) HasKeys() bool { return t.IsInteger() || t.Is(Date, Timestamp, TimestampTZ, UUID) }

// Storage returns how values of t lie in a heap tuple.
func (t Type) Storage() Storage {
	storage := t.Kind.Describe().Storage
	if t.Kind == Opaque {
		storage = t.Def.Storage
	}
	if t.Kind == Range || t.Kind == Multirange {
		storage.Align = max(storage.Align, t.Def.Subtype.Storage().Align)
	}
	if t.Array {
		return Storage{Varlena, max(storage.Align, 4)}
	}
	return storage
}

// String returns the name that PostgreSQL's messages use, without the modifier.
func (t Type) String() string {
	switch {
	case t.Array:
		return t.Element().String() + "[]"
	case t.Def != nil && t.Def.Source != "":
		return t.Def.Source + "." + t.Def.Name
	case t.Def != nil:
		return t.Def.Name
	}
	return t.Kind.Describe().Display
}

// CodecName returns the name that codec.Info has: pg_type's, with its schema unless it is built in.
func (t Type) CodecName() string {
	switch {
	case t.Array:
		return t.Element().CodecName() + "[]"
	case t.Def == nil:
		return t.Kind.Describe().Name
	case t.Def.Schema == sqltext.Catalog || t.IsAnonymous():
		return t.Def.Name
	}
	return t.Def.Schema + "." + t.Def.Name
}

// Labels returns those of an enum, or of an array of one. For a row or a range
// it spells the parts, so that equal labels always mean an equal definition.
func (t Type) Labels() []string {
	if t.Kind != Enum {
		return t.partLabels()
	}
	return t.Def.Labels
}

// Named returns the type that has a name in pg_type, taking it to be no enum.
func Named(name sqltext.Name) Type {
	if t, ok := Builtin(name.Name); ok && t.Has(Extension) != (name.Schema == sqltext.Catalog) {
		return t
	}
	return Type{Kind: Opaque, Modifier: NoModifier, Def: &Def{Schema: name.Schema, Name: name.Name}}
}

// EnumOf returns a new enum type.
func EnumOf(name sqltext.Name, labels []string) Type {
	return Type{Kind: Enum, Modifier: NoModifier, Def: &Def{Schema: name.Schema, Name: name.Name, Labels: labels}}
}
