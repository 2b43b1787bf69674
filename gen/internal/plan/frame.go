package plan

import (
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/ir"
)

// Frame is one frame of a Window, and the calls that read it.
type Frame struct {
	ir.Frame
	// Passes says, for a start and an end that are at an offset in a RANGE, whether
	// that edge lies beyond another row, in which Key has the value Other.
	Passes [2]*ir.Expr
	Key    *ir.Expr
	Other  *ir.Column

	Calls  []*ir.WindowCall // those that are not aggregates
	Totals []*Totals
}

// Totals is aggregates over a Frame. Only Calls and Inputs are set in Aggregate.
type Totals struct {
	Aggregate *Aggregate
	// Merges has a frame's states put together from those of its parts, at a constant cost
	// for each row. Otherwise they step through the frame again whenever it loses a row.
	Merges bool
}

func (w *Window) addCall(call *ir.WindowCall, order []ir.SortKey) {
	if call.Window != nil && call.Window.Kind != builtin.FromFrame {
		w.Calls, w.Peers = append(w.Calls, call), w.Peers || call.Window.Peers
		return
	}
	f := w.frame(call.Frame, order)
	if call.Window != nil {
		f.Calls = append(f.Calls, call)
		return
	}
	// Merging would round a float's sum otherwise than the server, and would keep a long state many times over.
	merges := !dependsOnOrder(call.AggregateCall) && (f.Start.Kind != ir.Unbounded || f.Exclusion != ir.ExcludeNothing)
	i := slices.IndexFunc(f.Totals, func(t *Totals) bool { return t.Merges == merges })
	if i < 0 {
		i, f.Totals = len(f.Totals), append(f.Totals, &Totals{&Aggregate{}, merges})
	}
	f.Totals[i].Aggregate.Calls = append(f.Totals[i].Aggregate.Calls, Call{AggregateCall: call.AggregateCall})
}

// frame returns the window's Frame of a shape, which it adds if it is new.
func (w *Window) frame(shape ir.Frame, order []ir.SortKey) *Frame {
	edges := []*ir.FrameEdge{&shape.Start, &shape.End}
	for _, edge := range edges {
		if shape.Unit == ir.Range && len(order) == 0 { // every row is a peer
			edge.Kind = ir.Unbounded
		}
		w.Peers = w.Peers || shape.Unit == ir.Range && edge.Kind == ir.CurrentRow
	}
	w.Peers = w.Peers || shape.Unit == ir.Groups || shape.Exclusion == ir.ExcludeGroup || shape.Exclusion == ir.ExcludeTies
	sameEdge := func(a, b ir.FrameEdge) bool { return a.Kind == b.Kind && a.Offset.Key() == b.Offset.Key() }
	for _, f := range w.Frames {
		if f.Unit == shape.Unit && f.Exclusion == shape.Exclusion && sameEdge(f.Start, shape.Start) && sameEdge(f.End, shape.End) {
			return f
		}
	}
	f := &Frame{Frame: shape}
	for i, edge := range edges {
		if shape.Unit == ir.Range && edge.Offset != nil {
			f.Passes[i] = f.passes(*edge, i == 1, order[0])
		}
	}
	w.Frames = append(w.Frames, f)
	return f
}

func (f *Frame) passes(edge ir.FrameEdge, isEnd bool, key ir.SortKey) *ir.Expr {
	if f.Other == nil {
		f.Key, f.Other = key.Expr, ir.Define("other", key.Expr).Column
	}
	other := ir.RefTo(f.Other)
	args := []*ir.Expr{other, key.Expr, edge.Offset, ir.Bool(edge.Kind == ir.Preceding != key.Descending), ir.Bool(isEnd != key.Descending)}
	inRange := builtin.Must("in_range", key.Expr.Type, key.Expr.Type, edge.Offset.Type, boolType, boolType)
	within := &ir.Expr{Op: ir.Call, Type: boolType, Func: inRange, Args: args}
	// No offset leads from a NULL to a value, or back.
	early, late := ir.Predicate(ir.IsNull, other), ir.Predicate(ir.IsNull, key.Expr)
	if !key.NullsFirst {
		early, late = late, early
	}
	if isEnd {
		return ir.Predicate(ir.Or, early, within)
	}
	return ir.Predicate(ir.Or, ir.Predicate(ir.And, early, ir.Predicate(ir.Not, late)), ir.Predicate(ir.Not, within))
}

// holdsCurrent reports whether the frame surely has the current row, and so is never empty.
func (f *Frame) holdsCurrent() bool {
	return f.Start.Kind != ir.Following && f.End.Kind != ir.Preceding && f.Other == nil &&
		(f.Exclusion == ir.ExcludeNothing || f.Exclusion == ir.ExcludeTies)
}
