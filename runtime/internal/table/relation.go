package table

import "github.com/pgspecialize/specialize/internal/attach"

// Name is a schema-qualified name, unquoted.
type Name struct{ Schema, Table string }

func (n Name) String() string { return attach.Spell(n.Schema) + "." + n.Table }

// Relation is a table as a source has it.
type Relation struct {
	Name Name
	// Columns leaves out dropped ones. It is nil if the source does not declare
	// types, as a bare COPY file does not.
	Columns []Column
	// Children are partitions or inheritors. One with two parents is the same
	// pointer under both.
	Children []*Relation
	Key      *PartitionKey // set if partitioned; it then has no rows of its own
	Bound    *Bound        // set for a partition, unless it could not be read
	// Elsewhere is set if the source does not hold all its rows, and says where they are.
	Elsewhere error
	// HasSystemColumns need only be set for the table that is looked up.
	HasSystemColumns bool
	// Origin and IsView likewise. The first is the value of specialize_shard; the second says that a server computes the rows.
	Origin string
	IsView bool
}

// Column is a column as a source has it, with domains resolved to base types.
type Column struct {
	Name     string
	Type     string // as codec.Info.Name
	Modifier int32
	Labels   []string // of an enum or an array of one, in order

	NotNull, Generated bool
	Length             int16 // as in Expected, or zero if the source stores no tuples
}

// TypeName returns the type with its modifier.
func (c *Column) TypeName() string { return typeName(c.Type, c.Modifier) }

// Family returns a table and then each of its descendants once, the nearest first.
func Family[T comparable](root T, children func(T) []T) []T {
	family, seen := []T{root}, map[T]bool{root: true}
	for i := 0; i < len(family); i++ {
		for _, child := range children(family[i]) {
			if !seen[child] {
				family, seen[child] = append(family, child), true
			}
		}
	}
	return family
}

// Strategy is a way of partitioning, by PostgreSQL's letter for it.
type Strategy byte

// The strategies.
const (
	ByRange Strategy = 'r'
	ByList  Strategy = 'l'
	ByHash  Strategy = 'h'
)

// PartitionKey says how a table divides its rows.
type PartitionKey struct {
	Strategy Strategy
	// Columns has an empty name for a part that cannot be pruned by: an
	// expression, or a column with its own collation or operator class.
	Columns []string
	// EncodingUnknown says that the server may have hashed text in another encoding than the source's.
	EncodingUnknown bool
}

// Bound says which of its parent's rows a partition holds.
type Bound struct {
	Default            bool
	In                 []BoundValue
	From, To           []BoundValue
	Modulus, Remainder int
}

// BoundValue is one value of a bound.
type BoundValue struct {
	Kind BoundKind
	Text string // of a Literal, in its type's input syntax
}

// BoundKind tells a literal from the keywords that a bound may hold.
type BoundKind uint8

// The kinds of bound value.
const (
	Literal BoundKind = iota
	Null
	MinValue
	MaxValue
)
