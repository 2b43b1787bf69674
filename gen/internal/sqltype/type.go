// Package sqltype is the generator's model of SQL types.
package sqltype

// Kind is a base type, without modifier, array dimension or domain.
type Kind uint8

// The kinds. Those from Bool to JSONB have a row in the table of built-in types.
const (
	Unknown Kind = iota // a literal or parameter that its context has yet to type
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
	Enum     // defined by Type.Def
	Opaque   // any other column type: stepped over, and refused where a query uses it
	Prepared // text compiled for a function, such as a pattern; never stored or returned
)

// NoModifier is the modifier of a type written without one.
const NoModifier = -1

// Type is a resolved SQL type. A domain is its base type. Types compare with ==.
type Type struct {
	Kind     Kind
	Array    bool
	Modifier int32 // PostgreSQL's typmod; an array's applies to its elements
	Def      *Def  // for Enum, Opaque and Prepared
}

// Def defines a type that Kind alone does not. There is one for each such type.
type Def struct {
	Schema, Name string
	Labels       []string // of an Enum, in order
	Storage      Storage  // of an Opaque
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
func (t Type) Collatable() bool { return t.Element().Is(Text, Varchar, Bpchar, Name) }

// Storage returns how values of t lie in a heap tuple.
func (t Type) Storage() Storage {
	var storage Storage
	switch t.Kind {
	case Enum:
		storage = Storage{4, 4}
	case Opaque:
		storage = t.Def.Storage
	default:
		storage = builtins[t.Kind].storage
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
	case t.Def != nil:
		return t.Def.Name
	}
	return builtins[t.Kind].display
}

// NumericScale returns the precision and scale of a numeric that declares them.
func (t Type) NumericScale() (precision, scale int, ok bool) {
	if !t.Is(Numeric) || t.Modifier < 4 {
		return 0, 0, false
	}
	bits := int(t.Modifier - 4)
	return bits >> 16 & 0xffff, (bits&0x7ff ^ 1024) - 1024, true
}

// MaxCharacters returns the length that a varchar or char declares.
func (t Type) MaxCharacters() (length int, ok bool) {
	return int(t.Modifier - 4), t.Is(Varchar, Bpchar) && t.Modifier >= 4
}
