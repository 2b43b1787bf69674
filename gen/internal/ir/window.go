package ir

import "github.com/pgspecialize/specialize/gen/internal/builtin"

// Window adds the results of window functions to the columns of its input.
type Window struct {
	Input       Node
	PartitionBy []*Expr
	OrderBy     []SortKey
	Calls       []*WindowCall
}

// WindowCall is one use of a function over a window. It is never DISTINCT or ordered.
type WindowCall struct {
	*AggregateCall
	Window *builtin.Window // set, and Func is not, unless it is an aggregate
	Frame  Frame
}

// Frame is the rows that a call sees from the current one. The zero Frame is the whole partition.
type Frame struct {
	Unit       FrameUnit
	Start, End FrameEdge
	Exclusion  Exclusion
}

// FrameUnit is what a frame's offsets measure.
type FrameUnit uint8

// The units. In the last two, the current row stands for all its peers.
const (
	Rows FrameUnit = iota
	Range
	Groups
)

// FrameEdge is one end of a frame.
type FrameEdge struct {
	Kind EdgeKind
	// Offset is the same for all of a partition. It is an int8, unless the unit is Range.
	Offset *Expr
}

// EdgeKind says where a FrameEdge lies.
type EdgeKind uint8

// The kinds of edge.
const (
	Unbounded EdgeKind = iota
	Preceding
	CurrentRow
	Following
)

// Exclusion is a frame's EXCLUDE clause.
type Exclusion uint8

// The exclusions.
const (
	ExcludeNothing Exclusion = iota
	ExcludeCurrent
	ExcludeGroup
	ExcludeTies
)

// Slots returns the places that hold the call's expressions. Some hold nil.
func (c *WindowCall) Slots() []**Expr {
	slots := []**Expr{&c.Filter, &c.Frame.Start.Offset, &c.Frame.End.Offset}
	for i := range c.Args {
		slots = append(slots, &c.Args[i])
	}
	return slots
}

func (*Window) node() {}

func (u FrameUnit) String() string {
	return [...]string{Rows: "ROWS", Range: "RANGE", Groups: "GROUPS"}[u]
}
