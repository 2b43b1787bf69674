// Package catalog is the schema that queries are checked against.
package catalog

import (
	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// Table is a table, a partitioned table, a materialized view or a view.
type Table struct {
	Schema, Name string
	Source       *Catalog // nil unless it is an attached source's
	Pos          diag.Pos
	Columns      []*Column // in physical order, dropped ones included; none for a view

	Parents, Children     []*Table // by partitioning or inheritance
	Partitioning          *Partitioning
	Bound                 *Syntax // of a partition: a PartitionBoundSpec
	View                  *View
	Unique                [][]*Column // primary key first, if HasPrimaryKey
	HasPrimaryKey         bool
	Materialized, Foreign bool // as far as the DDL tells

	// Rows is the source's estimate of this table's own rows, or zero.
	Rows float64
	// Unusable says why no query may read the table, if none may.
	Unusable string
}

// Column is one attribute of a table.
type Column struct {
	Name      string
	Type      sqltype.Type
	Storage   sqltype.Storage
	Collation Collation
	NotNull   bool
	Dropped   bool
	Generated *Syntax   // the expression of a generated column
	System    bool      // such as ctid
	Domain    *UserType // if it is declared with one, or with an array of one
	Virtual   bool      // generated, and not stored

	Statistics *Statistics // nil if the source has none
}

// ShardColumn is the system column that names a row's source. It is in no table's Columns.
const ShardColumn = "specialize_shard"

// ShardHashColumn is a hash of that, which costs less to carry. Queries cannot name it.
const ShardHashColumn = ShardColumn + "::hash"

// IsShard reports whether c is one of those, and not a user's column of that name.
func (c *Column) IsShard() bool {
	return c.System && (c.Name == ShardColumn || c.Name == ShardHashColumn)
}

// Collation is the order of some text. The zero value is the database's default.
type Collation struct {
	Locale           string // such as "C", "en_US.UTF-8" or "de-DE-x-icu"
	Nondeterministic bool
}

// Partitioning is the key of a partitioned table.
type Partitioning struct {
	Strategy pgquery.PartitionStrategy
	Columns  []*Column // nil for an expression, or a part with its own collation or operator class
}

// View is a stored query.
type View struct {
	Query   Syntax   // a SelectStmt
	Aliases []string // names for its first columns
}

// Syntax is a parse tree that is checked only if a query uses it.
type Syntax struct {
	Node   *pgquery.Node
	Origin diag.Pos // what the tree's locations count from
}
