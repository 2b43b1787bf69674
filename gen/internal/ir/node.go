package ir

import (
	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/diag"
)

// Query is one checked statement.
type Query struct {
	Name   string
	Doc    string // the comments on it
	SQL    string
	Pos    diag.Pos
	One    bool // returns one row, not a sequence
	Params []*Param
	Root   Node
	Output []Output
	Embeds []Embed

	ViewReads []ViewRead
	Warnings  []string // for each run to repeat
}

// ViewRead is a table that a view reads, which the source's row security may forbid.
type ViewRead struct{ View, Table *catalog.Table }

// Output is one column of a query's result.
type Output struct {
	Name   string // as PostgreSQL would label it
	Column *Column
}

// Embed is a run of output columns that sqlc.embed makes one field of a Go row.
type Embed struct {
	Name, Alias  string
	Table        *catalog.Table // nil for a subquery
	First, Count int
}

// Node is a relational operator. Nodes form a tree: a view or WITH query that
// is used twice appears twice, with columns of its own each time.
//
//sumtype:decl
type Node interface{ node() }

// Scan reads a table, and unless Only, its descendants.
type Scan struct {
	Table   *catalog.Table
	Alias   string
	Only    bool
	Columns []*Column // may include some that nothing reads
}

// OneRow is the input of a SELECT without FROM: one row of no columns.
type OneRow struct{}

// Filter keeps the rows for which Condition is true.
type Filter struct {
	Input     Node
	Condition *Expr
}

// Project adds computed columns to those of its input.
type Project struct {
	Input   Node
	Columns []Computed
}

// Computed defines a column by an expression over an operator's input.
type Computed struct {
	Column *Column
	Expr   *Expr
}

// Aggregate groups rows. It produces only its keys, its calls and SetIndex.
// SELECT DISTINCT is an Aggregate without calls.
type Aggregate struct {
	Input Node
	Keys  []Computed
	Calls []*AggregateCall
	// Sets lists grouping sets as indexes into Keys. Nil is one set of them all.
	Sets [][]int
	// SetIndex is the int4 position in Sets of a row's set, if there are Sets.
	SetIndex *Column
}

// AggregateCall is one use of an aggregate function.
type AggregateCall struct {
	Column *Column // the result
	Func   *builtin.Aggregate
	// Args are cast to the overload's types. count(*) has none; a percentile
	// has the value that it orders by, and Fraction, which is the same in all rows of a group.
	Args      []*Expr
	Fraction  *Expr
	Distinct  bool
	Filter    *Expr
	OrderBy   []SortKey
	Collation catalog.Collation
}

// Sort orders rows.
type Sort struct {
	Input Node
	Keys  []SortKey
}

// SortKey is one item of an ORDER BY.
type SortKey struct {
	Expr       *Expr
	Descending bool
	NullsFirst bool
	Collation  catalog.Collation
}

// Limit skips Offset rows and keeps Count. Each is nil or an int8 that reads no column of Input.
type Limit struct {
	Input         Node
	Count, Offset *Expr
	Pos           diag.Pos
}

// JoinKind says which rows a join returns.
type JoinKind uint8

// The kinds of join. Those after FullJoin come only from planning subqueries,
// and return each row of Left at most once.
const (
	InnerJoin JoinKind = iota
	LeftJoin
	RightJoin
	FullJoin
	SemiJoin   // rows that have a match
	AntiJoin   // rows that have none
	SingleJoin // as LeftJoin, but a second match is an error
	MarkJoin   // every row, with the OR of Test over its matches in Mark
)

// Join pairs the rows for which On is true. A nil On pairs them all.
// Right may read the columns of Left, unless the join is a right or full one.
type Join struct {
	Kind        JoinKind
	Left, Right Node
	On          *Expr
	Test        *Expr
	Mark        *Column
	Pos         diag.Pos
}

// Union returns all the rows of all its inputs. VALUES is a Union over OneRow.
type Union struct {
	Inputs  []Node
	Columns []*Column
	Sources [][]*Expr // for each input, the value of each column
}

// Generate makes several rows of each one. Its calls run in step until the last
// has ended, and the columns of those that have are NULL.
type Generate struct {
	Input   Node
	Calls   []SetCall
	Ordinal *Column // if not nil, numbers the rows made of each one
	// Outer and On come only from planning a left join: the rows for which On is
	// true are kept, and an input row of which none is left stays, with NULLs.
	Outer bool
	On    *Expr
}

// SetCall is one use of a set-returning function.
type SetCall struct {
	Call    *Expr
	Columns []*Column // parallel to the function's Outputs
}

// Recursive is a Union of two inputs. The second is run again and again on the
// rows that came last, which it reads as Work, until none does.
type Recursive struct {
	Union
	Work     *With
	Distinct bool // a row that has come before does not come again
}

// With is a WITH query, which the server runs once however often it is read.
type With struct {
	Name string
	Pos  diag.Pos
	// Root and Output are a copy of the query that no reader has. Root is nil if
	// the query is read only once.
	Root            Node
	Output          []*Column
	NotMaterialized bool
	// IsWork marks the working rows of a Recursive. They have no Root, and their readers no Inlined.
	IsWork bool
}

// WithScan reads a WITH query.
type WithScan struct {
	With *With
	// Inlined is the reader's own copy of the query, which produces Columns.
	// Planning keeps either it or the WithScan.
	Inlined Node
	Columns []*Column // parallel to With.Output; planning makes those that nothing reads nil
}

func (*Generate) node()  {}
func (*WithScan) node()  {}
func (*Scan) node()      {}
func (*OneRow) node()    {}
func (*Filter) node()    {}
func (*Project) node()   {}
func (*Aggregate) node() {}
func (*Sort) node()      {}
func (*Limit) node()     {}
func (*Join) node()      {}
func (*Union) node()     {}
