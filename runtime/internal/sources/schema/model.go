// Package schema is what any source says of its tables. From that it derives both
// the relations that a scan is checked against and the DDL that the generator reads.
package schema

import (
	"github.com/pgspecialize/specialize/internal/facts"
	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/internal/statistics"
	"github.com/pgspecialize/specialize/runtime/internal/table"
)

// Database is all that a source says about itself. Schemas and collations are
// declared for whatever uses them; columns have the base types of their domains.
type Database struct {
	Enums      []*sqltype.Def
	Composites []Composite
	Ranges     []Range
	Domains    []Domain
	Tables     []*Table
	Sequences  []sqltext.Name
	Functions  []Function
	Views      []View // each after those it reads; the other lists may be in any order

	// Collations are those that only expressions and views name.
	Collations []Collation
	// SearchPath is the setting's text, or empty if it is not known.
	SearchPath string
	Facts      *facts.Database // if they are wanted
	// Detail is how much of its columns' Statistics the DDL tells.
	Detail statistics.Detail
}

// Collation is a collation other than the database's default.
type Collation struct {
	Name             sqltext.Name
	Provider         byte // as in pg_collation: 'c', 'i' or 'b'
	Locale           string
	Ctype            string // LC_CTYPE, which matters only under libc
	Rules            string
	Nondeterministic bool
}

// Table is a table of any kind, or a materialized view.
type Table struct {
	Name       sqltext.Name
	Columns    []Column // in physical order
	PrimaryKey []string
	Rows       float64 // an estimate; none unless positive

	Parents  []sqltext.Name // in order of inheritance
	Children []*Table
	// Unreadable is why the table's columns are not known, if they are not.
	Unreadable error
	// Elsewhere is why its rows are not all in the source, if they are not.
	Elsewhere error

	Key      *table.PartitionKey
	KeySQL   string       // such as RANGE (day)
	Bound    *table.Bound // nil for a partition that is never pruned
	BoundSQL string       // such as FOR VALUES IN (1) or DEFAULT; empty unless a partition
}

// Measure gives statistics to the column that they name, if there is one.
func (t *Table) Measure(measured *statistics.Column) {
	for i := range t.Columns {
		if c := &t.Columns[i]; c.Name == measured.Name && !c.Dropped {
			c.Statistics = measured
		}
	}
}

// Column is one attribute of a table.
type Column struct {
	Name       string
	Type       sqltype.Type
	Domain     string     // in SQL, if Type is its base; only a composite type is declared with it
	Collation  *Collation // nil for the database's default
	NotNull    bool       // only if validated
	Generated  bool
	Expression string // of a generated column, in SQL
	Virtual    bool
	Statistics *statistics.Column

	// Length is -1 for a varlena. If it is zero, the table's layout is left out.
	Length  int16
	Align   uint8 // in bytes
	Dropped bool  // only Length and Align matter then
}

// View is a stored query.
type View struct {
	Name    sqltext.Name
	Columns []string // optional names for the query's columns
	Query   string   // SQL, without a semicolon
}

// Unsupported returns an expression that stands for a construct that cannot be
// written out. The generator refuses, by that name, any query that needs it.
func Unsupported(construct string) string {
	return "specialize_unsupported(" + sqltext.Literal(construct) + ")"
}

// UnsupportedColumn is Unsupported for an item of a select list on which the number of rows does not depend.
func UnsupportedColumn(construct string) string {
	return "specialize_unsupported_column(" + sqltext.Literal(construct) + ")"
}
