// Package ddltext renders a source's catalog as the DDL that the generator reads.
package ddltext

// Catalog is the schema of PostgreSQL's own types and collations.
const Catalog = "pg_catalog"

// Name is a schema-qualified name, unquoted.
type Name struct{ Schema, Name string }

// Database is all that a source says about itself. Schemas and collations are
// declared for whatever uses them; domains are given as their base types.
type Database struct {
	Enums  []Enum
	Tables []Table
	Views  []View // each after those it reads; the other lists may be in any order

	// Collations are those that only expressions and views name.
	Collations []Collation
}

// Enum is an enumerated type.
type Enum struct {
	Name   Name
	Labels []string // in order
}

// Collation is a collation other than the database's default.
type Collation struct {
	Name             Name
	Provider         byte // as in pg_collation: 'c', 'i' or 'b'
	Locale           string
	Ctype            string // LC_CTYPE, which matters only under libc
	Rules            string
	Nondeterministic bool
}

// Type is a type as pg_type names it.
type Type struct {
	Name     Name  // of the element, for an array
	Modifier int32 // negative for none
	Array    bool
}

// Table is a table of any kind, or a materialized view.
type Table struct {
	Name       Name
	Columns    []Column // in physical order
	PrimaryKey []string
	Rows       float64 // an estimate; none unless positive

	PartitionBy string // SQL, such as RANGE (day)
	Parents     []Name // in order of inheritance
	Bound       string // SQL, such as FOR VALUES IN (1) or DEFAULT; empty unless a partition
}

// Column is one attribute of a table.
type Column struct {
	Name      string
	Type      Type
	Collation *Collation // nil for the database's default
	NotNull   bool       // only if validated
	Generated string     // an SQL expression
	Virtual   bool

	// Length is -1 for a varlena. If it is zero, the table's layout is left out.
	Length  int16
	Align   uint8 // in bytes
	Dropped bool  // only Length and Align matter then
}

// View is a stored query.
type View struct {
	Name    Name
	Columns []string // optional names for the query's columns
	Query   string   // SQL, without a semicolon
}
