package plan

import (
	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/ir"
)

// maxReach is as far as a window may reach and still stream.
const maxReach = 1 << 20

// Reach is how many rows a Window reads before and after the current one, besides
// its peers. A row can go on as soon as those have come.
type Reach struct{ Behind, Ahead int }

// findReach returns nil if there is no bound.
func (w *Window) findReach() *Reach {
	r := &Reach{}
	if !all(w.Calls, r.takeCall) || !all(w.Frames, r.takeFrame) {
		return nil
	}
	return r
}

// take extends the reach to a row at an offset, and reports whether it could.
func (r *Reach) take(offset *ir.Expr, ahead bool) bool {
	rows := literalCount(offset)
	if ahead {
		r.Ahead = max(r.Ahead, rows)
	} else {
		r.Behind = max(r.Behind, rows)
	}
	return rows >= 0 && rows <= maxReach
}

func (r *Reach) takeCall(call *ir.WindowCall) bool {
	if call.Window.Kind == builtin.FromPartition {
		return r.take(call.Args[1], call.Window.Name == "lead")
	}
	return !call.Window.Whole
}

func (r *Reach) takeFrame(f *Frame) bool {
	takeEdge := func(edge ir.FrameEdge) bool {
		return edge.Kind == ir.CurrentRow || edge.Offset != nil && f.Unit == ir.Rows && r.take(edge.Offset, edge.Kind == ir.Following)
	}
	if f.Start.Kind == ir.Unbounded { // running totals read each row once
		return f.Calls == nil && f.Exclusion == ir.ExcludeNothing && takeEdge(f.End)
	}
	return f.Unit == ir.Rows && takeEdge(f.Start) && takeEdge(f.End)
}
