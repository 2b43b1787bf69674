// Package plan decides how a checked query runs. A plan is plain data that
// holds every choice, so that emitting it decides nothing.
package plan

import (
	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/seen"
)

// Node is a physical operator. Its expressions hold no subquery.
//
// A node is serial if its rows all come from the goroutine that runs it: OneRow,
// a Sort without GroupKeys, Gather, Limit, Recursive, a streaming Aggregate and a serial Rescan, or a Filter, Project,
// Expand, Generate, Window, Union or Materialize that passes on the rows of serial inputs. The rest make rows on workers. The root, and the
// input of a Limit or a streaming Aggregate, must be serial.
//
// Step names an operator that has state or workers. It is unique in its query,
// stable, and reads well as words: "lineitem", "groups", "orders join".
//
//sumtype:decl
type Node interface{ node() }

// Scan reads a table.
type Scan struct {
	Step    string
	Table   *catalog.Table
	Only    bool
	Serial  bool         // one worker reads it, in stored order
	Columns []*ir.Column // all that it reads, in physical order
	Output  []*ir.Column // those that operators above it read

	Filters     []*ir.Expr // in the order to test them
	JoinFilters []JoinFilter
	FirstJoins  int // how many of JoinFilters are tested before Filters
	// Wide leaves all tuples to the generic deformer, since a generated one would be slow to compile, or lack system columns.
	Wide bool
	// Scaled has the heap deformer hold numerics as integers: see Scaling.
	Scaled      bool
	Restriction *Restriction // nil if no partition can be pruned
	// Layouts is what tuning saw of the columns. Only a loop of Bets, this scan's or another's, relies on it.
	Layouts map[*catalog.Column]seen.Layout
	Bets    *Bets // nil if it has no such loop
}

// JoinFilter drops rows, in a scan, that a join above cannot match.
type JoinFilter struct {
	Join *Join
	// Keys are over the scan's columns, one for each key of Join and of its type, or none.
	Keys []*ir.Expr
	Lead *ir.Expr // likewise for the join's Lead, if it has one
}

// Restriction is a condition that every wanted row meets, in a form that can be
// tested against partition bounds.
type Restriction struct {
	// Op is And or Or over Args; IsNull on Column; or In, Less, LessEqual,
	// Greater or GreaterEqual between Column and Values.
	Op     ir.Op
	Args   []*Restriction
	Column string
	// Values read no column, and have one type, as which the bounds can be read.
	Values []*ir.Expr
	Search Search // for In
}

// Search is a way to look for a value in a list.
type Search uint8

// The ways to search.
const (
	Linear Search = iota
	Hashed
)

// OneRow makes one row of no columns.
type OneRow struct{}

// Filter keeps the rows that meet all its conditions, tested in order.
type Filter struct {
	Input      Node
	Conditions []*ir.Expr
}

// Project adds columns, each computed when it is first used.
type Project struct {
	Input   Node
	Columns []ir.Computed
}

// Expand makes several rows of each one: each of Rows gives values to Columns.
// No other column passes through it.
type Expand struct {
	Step    string
	Input   Node
	Columns []*ir.Column
	Rows    [][]*ir.Expr
}

// Union makes the rows of each input in turn.
type Union struct {
	Step    string
	Inputs  []Node
	Columns []*ir.Column
	Sources [][]*ir.Expr
}

// Grouping is where an Aggregate keeps its groups.
type Grouping uint8

// The ways to group.
const (
	Adaptive  Grouping = iota // a hash table, then partitions once it outgrows the cache
	Direct                    // Adaptive behind an array indexed by the keys
	Runs                      // Adaptive behind the group of the row before
	Hash                      // a hash table for as long as memory lasts
	Radix                     // partitions from the first row
	Streaming                 // one group at a time, from input sorted by the keys
)

// Aggregate groups rows. Without keys it makes exactly one.
type Aggregate struct {
	Step     string
	Input    Node
	Keys     []ir.Computed
	Calls    []Call
	Inputs   []*AggregateInput // of the states that the calls need
	Grouping Grouping
	Cells    []Cells // of each key, if Direct
	Groups   int     // how many to size the table for at first; zero starts small
}

// Call is an aggregate call whose OrderBy has been dealt with.
//
// any_value keeps the first value that is not NULL. Distinct is allowed only
// when streaming with equal arguments together, and a percentile that has no Selection only when
// streaming with its values in order, after every row that Total counts.
type Call struct {
	*ir.AggregateCall
	Total *ir.AggregateCall // of a percentile: a count of its values, among the same Calls
	// GroupFraction takes the place of a Fraction that is not fixed. Like Total, it sees all its rows first.
	GroupFraction *ir.AggregateCall
	States        map[*builtin.State]*State
}

// Sort orders rows.
type Sort struct {
	Step  string
	Input Node
	Keys  []ir.SortKey
	Carry []*ir.Column // those that operators above it read
	// Record is what it stores of a row, and Collated the keys whose collation keys it stores too.
	Record   []*ir.Expr
	Collated []int
	Bound    *Limit // set if only Projects lie between it and this Limit
	// GroupKeys is how many of the first keys need only bring equal rows together. If
	// there are any, each group comes whole and in order, but on any worker.
	GroupKeys int
	Top       *Top
	ForWindow bool // the order of its ties may show in values
}

// Limit is LIMIT and OFFSET.
type Limit struct {
	Step          string
	Input         Node
	Count, Offset *ir.Expr
	Partial       bool // it keeps the rows before the offset too, for a Limit in a later stage
}

// Gather brings its input's rows from the workers to one goroutine.
type Gather struct {
	Step  string
	Input Node
	Carry []*ir.Column
	// PublishShift has each ring publish after 1/2^PublishShift of its size.
	PublishShift int
}

// Materialize stores the rows of Input, and then makes those of Then, in which Rescans read them.
type Materialize struct {
	Step        string
	Input, Then Node
	Columns     []*ir.Column // those of Input that it stores
	inRound     bool         // of a plan for a fleet: it is part of a recursion
}

// Rescan reads the rows that a Materialize has stored.
type Rescan struct {
	Step    string
	Source  *Materialize
	Columns []*ir.Column
	Stored  []*ir.Column // parallel to Columns: which of the source's each one is
	Serial  bool         // the rows keep the order in which they were stored

	JoinFilters []JoinFilter
}

// JoinKind says which rows a Join returns.
type JoinKind uint8

// The kinds of join.
const (
	Inner      JoinKind = iota
	ProbeOuter          // and each probe row without a match, with NULLs
	BuildOuter          // and each build row without a match, with NULLs
	FullOuter
	ProbeSemi // each probe row that has a match
	ProbeAnti // each probe row that has none
	BuildSemi // each build row that has a match
	BuildAnti // each build row that has none
	Single    // ProbeOuter, but a second match is the scalar subquery's error
	Mark      // each probe row, with the OR of Test over its matches in Join.Mark
	// MarkIn is Mark for IN with one key and no other condition: Join.Mark is
	// whether the key is among the build side's, with IN's rules for NULL.
	MarkIn
)

// Join is a hash join, or without keys a nested loop.
type Join struct {
	Step         string
	Kind         JoinKind
	Probe, Build Node
	Keys         []JoinKey
	Lead         *JoinKey   // an integer among Keys, to index the build side by if its values are dense
	Conditions   []*ir.Expr // further conditions for a match
	Test         *ir.Expr   // of Mark; nil is true
	Mark         *ir.Column

	// ProbeCarry and BuildCarry are the columns of each side that Conditions,
	// Test or operators above read. Output is those that operators above read, Mark included.
	ProbeCarry, BuildCarry, Output []*ir.Column
	// BuildRecord is what the table stores of a row, and ProbeRecord what a deferred row does.
	BuildRecord, ProbeRecord []*ir.Expr
	// KeptBy is set if the table is built once for all the rounds of a recursion.
	KeptBy *Recursive
	// Filtered is whether a JoinFilter refers to this join.
	Filtered bool
	// Batched gathers probe rows and prefetches their buckets before probing.
	Batched bool
}

// JoinKey is an equality between the sides, whose operands have one base type.
type JoinKey struct {
	Probe, Build *ir.Expr
	NullsEqual   bool
}

func (*Materialize) node() {}
func (*Rescan) node()      {}
func (*Scan) node()        {}
func (*OneRow) node()      {}
func (*Filter) node()      {}
func (*Project) node()     {}
func (*Expand) node()      {}
func (*Union) node()       {}
func (*Aggregate) node()   {}
func (*Sort) node()        {}
func (*Limit) node()       {}
func (*Gather) node()      {}
func (*Join) node()        {}
