package table

import (
	"context"

	"github.com/pgspecialize/specialize/internal/sqltype"
)

// Kind says where the rows of a listed table are.
type Kind uint8

// The kinds of table.
const (
	Ordinary     Kind = iota // a partition, an inheritor or a parent of inheritors too
	Partitioned              // its rows are those of its partitions
	Undivided                // partitioned, in a source that cannot tell the partitions' rows apart, and so lists none
	Materialized             // a materialized view, which a dump neither lists nor holds
	Foreign
)

// Listed is a table as Source.Tables describes it, for readers that have no generated code.
type Listed struct {
	Name     Name
	Kind     Kind
	Columns  []ListedColumn // without dropped ones
	Children []Name         // partitions or inheritors
	// OfExtension is set for a table that CREATE EXTENSION makes, and that a dump therefore does not declare.
	OfExtension bool
	Size        int64 // an estimate in the units of Query.Progress, or zero
}

// ListedColumn is a column of a Listed, with domains resolved to base types.
type ListedColumn struct {
	Name      string
	Type      sqltype.Type
	Generated bool
	Absent    bool // it is generated, and the source holds no values for it
}

// Ordered is a Snapshot whose tables are best read in the order that it has them.
type Ordered interface {
	// Order gives up setting tables aside. It returns nil if any order is as good.
	Order(ctx context.Context, tables []Name) (*Order, error)
}

// Order is one pass through a source.
type Order struct {
	// Next moves to the next table that has data, wanted or not, which may then be scanned without
	// its descendants. It returns io.EOF at the end of a source that is whole.
	Next func() (Name, error)
	// Size is the bytes to be read for the wanted tables, or -1.
	Size int64
}
