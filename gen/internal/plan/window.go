package plan

import (
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/ir"
)

// Window adds the results of window functions to its input's rows. Each of its
// partitions comes whole and in order, on one goroutine.
type Window struct {
	Step        string
	Input       Node
	Serial      bool
	PartitionBy []*ir.Expr
	// OrderBy tells peers apart. It is empty unless Peers says that something asks for them.
	OrderBy []ir.SortKey
	Peers   bool
	Reach   *Reach // nil if a row must wait for all of its partition

	Calls  []*ir.WindowCall // those that read no frame
	Frames []*Frame
	Carry  []*ir.Column // the input's columns that it, or an operator above, reads
}

// Top says that only the first rows of each of a Sort's groups matter.
type Top struct {
	Count *ir.Expr // an int8 that reads no column
	Ties  bool     // so do those that are equal to the last of them
}

func (*Window) node() {}

func (b *builder) window(n *ir.Window, conditions []*ir.Expr, ordered bool) Node {
	partitionBy, keys := unique(n.PartitionBy), columnSet{}
	for _, key := range partitionBy {
		if key.Op == ir.Ref && interchangeable(key, key) {
			keys.add(key.Column)
		}
	}
	// A condition on these keys drops whole partitions.
	below, above := split(conditions, func(e *ir.Expr) bool { return len(keys) > 0 && keys.covers(e) && !e.IsVolatile() })
	w := &Window{PartitionBy: partitionBy}
	if isKeyless(n) {
		w.Input = b.asItComes(n, ordered)
	} else {
		w.Input = b.sortForWindow(n, partitionBy, below, findTop(n, above))
	}
	w.Step, w.Serial = b.step("window"), isSerial(w.Input)
	for _, call := range n.Calls {
		w.addCall(call, n.OrderBy)
	}
	if w.Peers {
		w.OrderBy = n.OrderBy
	}
	w.Reach = w.findReach()
	return b.filter(b.sized(w, b.rows[w.Input]), above)
}

// showsOrder reports whether the order of rows that are peers may change a call's results.
func showsOrder(call *ir.WindowCall) bool {
	return call.Window != nil || call.Frame.Unit == ir.Rows && call.Frame != ir.Frame{} || dependsOnOrder(call.AggregateCall)
}

func isKeyless(n *ir.Window) bool { return len(n.PartitionBy)+len(n.OrderBy) == 0 }

// asItComes plans the input of a window without keys. Where their order shows, rows come as they would on the server.
func (b *builder) asItComes(n *ir.Window, ordered bool) Node {
	shows := slices.ContainsFunc(n.Calls, showsOrder)
	input := b.lower(n.Input, nil, ordered || shows)
	source := input
	for project, ok := source.(*Project); ok; project, ok = source.(*Project) {
		source = project.Input
	}
	if scan, ok := source.(*Scan); ok && shows {
		scan.Serial = true
	}
	return b.gathered(input)
}

func (b *builder) sortForWindow(n *ir.Window, partitionBy, conditions []*ir.Expr, top *Top) Node {
	keys := append(mapped(partitionBy, func(e *ir.Expr) ir.SortKey { return ir.SortKey{Expr: e, Collation: bytewise} }), n.OrderBy...)
	// The server finds a subquery's rows already sorted, so queries rely on its order to settle ties.
	if inner := topSort(n.Input); inner != nil && (top == nil || !top.Ties) {
		keys = append(keys, inner.Keys...)
	}
	input := b.lower(n.Input, conditions, false)
	if sortedForWindow(input, len(partitionBy), keys) {
		return input
	}
	return b.sized(&Sort{Step: b.step("sort"), Input: input, Keys: keys, GroupKeys: len(partitionBy), Top: top, ForWindow: true}, b.rows[input])
}

// sortedForWindow reports whether a node's rows are in an order already, because of an earlier Window.
func sortedForWindow(n Node, groupKeys int, keys []ir.SortKey) bool {
	if project, ok := n.(*Project); ok {
		keys = slices.Clone(keys)
		for _, slot := range sortSlots(keys) {
			*slot = substitute(*slot, project.Columns)
		}
		return sortedForWindow(project.Input, groupKeys, keys)
	}
	if filter, ok := n.(*Filter); ok {
		return sortedForWindow(filter.Input, groupKeys, keys)
	}
	w, ok := n.(*Window)
	if !ok {
		return false
	}
	sort, ok := w.Input.(*Sort)
	if !ok {
		return sortedForWindow(w.Input, groupKeys, keys)
	}
	return sort.GroupKeys == groupKeys && len(keys) <= len(sort.Keys) && slices.EqualFunc(keys, sort.Keys[:len(keys)], func(a, b ir.SortKey) bool {
		return a.Expr.Key() == b.Expr.Key() && a.Descending == b.Descending && a.NullsFirst == b.NullsFirst && a.Collation == b.Collation
	})
}

// findTop looks for a condition that keeps only the first rows of each partition, in a window that needs no others.
func findTop(n *ir.Window, conditions []*ir.Expr) *Top {
	if !all(n.Calls, func(call *ir.WindowCall) bool { return call.Window != nil && call.Window.Ranks }) {
		return nil
	}
	for _, e := range conditions {
		for _, call := range n.Calls {
			if count := upperBound(e, call.Column); count != nil {
				return &Top{Count: count, Ties: call.Window.Peers}
			}
		}
	}
	return nil
}

// upperBound returns a fixed value that a column cannot exceed if a condition holds, or nil.
func upperBound(condition *ir.Expr, column *ir.Column) *ir.Expr {
	for side, ops := range [][]ir.Op{{ir.Equal, ir.Less, ir.LessEqual}, {ir.Equal, ir.Greater, ir.GreaterEqual}} {
		if !slices.Contains(ops, condition.Op) {
			continue
		}
		if own, other := condition.Args[side], condition.Args[1-side]; own.Op == ir.Ref && own.Column == column && other.IsFixed() {
			return other
		}
	}
	return nil
}

// functions returns the calls that are not aggregates.
func (w *Window) functions() []*ir.WindowCall {
	return slices.Concat(w.Calls, slices.Concat(mapped(w.Frames, func(f *Frame) []*ir.WindowCall { return f.Calls })...))
}

func (w *Window) totals() []*Totals {
	return slices.Concat(mapped(w.Frames, func(f *Frame) []*Totals { return f.Totals })...)
}

func (w *Window) results() []*ir.Column {
	columns := mapped(w.functions(), windowResult)
	for _, t := range w.totals() {
		columns = append(columns, produced(t.Aggregate)...)
	}
	return columns
}

func windowResult(call *ir.WindowCall) *ir.Column { return call.Column }

func (w *Window) slots() []**ir.Expr {
	slots := slices.Concat(places(w.PartitionBy), sortSlots(w.OrderBy))
	for _, call := range w.functions() {
		slots = append(slots, places(call.Args)...)
	}
	for _, f := range w.Frames {
		slots = append(slots, &f.Start.Offset, &f.End.Offset, &f.Passes[0], &f.Passes[1])
	}
	for _, t := range w.totals() {
		slots = append(slots, expressionSlots(t.Aggregate)...)
	}
	return slots
}

func (p *Plan) findNullableResults(w *Window) {
	for _, call := range w.functions() {
		mayMiss := call.Window.Kind == builtin.FromFrame || call.Window.Kind == builtin.FromPartition && len(call.Args) < 3
		p.nullable[call.Column] = mayMiss || slices.ContainsFunc(call.Args, p.Nullable)
	}
	for _, f := range w.Frames {
		for _, t := range f.Totals {
			for _, call := range t.Aggregate.Calls {
				p.nullable[call.Column] = p.nullableCall(call, f.holdsCurrent())
			}
		}
	}
}

// windowSlots is slots for a Window of the checked query.
func windowSlots(n *ir.Window) []**ir.Expr {
	return slices.Concat(places(n.PartitionBy), sortSlots(n.OrderBy), slices.Concat(mapped(n.Calls, (*ir.WindowCall).Slots)...))
}

// copyWindow returns a copy of a Window that has only some of its calls.
func copyWindow(n *ir.Window, calls []*ir.WindowCall) *ir.Window {
	calls = mapped(calls, func(call *ir.WindowCall) *ir.WindowCall {
		return &ir.WindowCall{AggregateCall: copyCall(call.AggregateCall), Window: call.Window, Frame: call.Frame}
	})
	return &ir.Window{Input: n.Input, PartitionBy: slices.Clone(n.PartitionBy), OrderBy: slices.Clone(n.OrderBy), Calls: calls}
}

// window gives each outer value partitions of its own.
func (d decorrelator) window(n *ir.Window) pulled {
	p := d.pull(n.Input)
	p.order = slices.Clone(p.order)
	p = d.separate(p, append(sortSlots(p.order), slots(n)...))
	n.Input, p.node = p.node, n
	if p.order != nil {
		n.Input = &ir.Sort{Input: n.Input, Keys: slices.Clone(p.order)}
	}
	// The server's rows come out in the window's order.
	own := mapped(n.PartitionBy, func(e *ir.Expr) ir.SortKey { return ir.SortKey{Expr: e, Collation: e.Collation} })
	p.order = slices.Concat(own, n.OrderBy, p.order)
	n.PartitionBy = append(d.partition(p), n.PartitionBy...)
	return p
}

// piped may give a serial Window at the top of a plan a goroutine of its own, beside the one that takes its rows.
func (b *builder) piped(root Node) Node {
	top := root
	for project, ok := top.(*Project); ok; project, ok = top.(*Project) {
		top = project.Input
	}
	w, ok := top.(*Window)
	if !ok || !either(w.Step, "output", "piped", "direct", b.rows[w] > cachedRows, "it has about "+count(b.rows[w])).choose(b) {
		return root
	}
	return b.sized(&Gather{Step: b.step("gather"), Input: root}, b.rows[root])
}
