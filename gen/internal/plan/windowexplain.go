package plan

import (
	"fmt"

	"github.com/pgspecialize/specialize/gen/internal/ir"
)

func (x *explainer) window(w *Window) (title string, details []string) {
	if len(w.PartitionBy) > 0 {
		details = append(details, "for each "+list(w.PartitionBy, x.expr))
	}
	function := func(call *ir.WindowCall) string { return call.Window.Name + "(" + list(call.Args, x.expr) + ")" }
	details = append(details, mapped(w.Calls, function)...)
	for _, f := range w.Frames {
		over := fmt.Sprintf(" over %s from %s to %s%s", f.Unit, x.edge(f.Start, "the start"), x.edge(f.End, "the end"), exclusionNames[f.Exclusion])
		if len(f.Calls) > 0 {
			details = append(details, list(f.Calls, function)+over)
		}
		for _, t := range f.Totals {
			method := ", row by row"
			if t.Merges {
				method = ", merged from parts"
			}
			details = append(details, list(t.Aggregate.Calls, x.call)+over+method)
		}
	}
	title = fmt.Sprintf("Window %q", w.Step)
	if w.Reach != nil {
		title += ", streaming"
	}
	return title, append(details, stores(mapped(w.Carry, x.column))...)
}

var exclusionNames = map[ir.Exclusion]string{
	ir.ExcludeCurrent: " without the current row", ir.ExcludeGroup: " without the current row and its peers", ir.ExcludeTies: " without its peers",
}

func (x *explainer) edge(edge ir.FrameEdge, unbounded string) string {
	switch edge.Kind {
	case ir.Preceding:
		return x.expr(edge.Offset) + " before"
	case ir.CurrentRow:
		return "the current row"
	case ir.Following:
		return x.expr(edge.Offset) + " after"
	case ir.Unbounded:
	}
	return unbounded
}

// grouping describes what a Sort under a Window does beyond sorting.
func (x *explainer) grouping(n *Sort) (text string) {
	if n.GroupKeys > 0 {
		text = ", a bucket at a time"
	}
	if n.Top != nil {
		text += ", keeping the first " + x.expr(n.Top.Count)
		if n.Top.Ties {
			text += " with ties"
		}
	}
	return text
}
