package check

import (
	"slices"

	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// window is what WINDOW or OVER defines, and the calls that use it.
type window struct {
	name      string
	partition []*ir.Expr
	order     []ir.SortKey
	frame     ir.Frame
	framed    bool // it has a frame clause
	calls     []*ir.WindowCall
}

func (w *window) keySlots() (slots []**ir.Expr) {
	for i := range w.partition {
		slots = append(slots, &w.partition[i])
	}
	for i := range w.order {
		slots = append(slots, &w.order[i].Expr)
	}
	return slots
}

func (c *checker) sameKey(a, b ir.SortKey) bool {
	return c.same(a.Expr, b.Expr) && a.Descending == b.Descending && a.NullsFirst == b.NullsFirst
}

func (c *checker) sortAlike(a, b *window) bool {
	return slices.EqualFunc(a.partition, b.partition, c.same) && slices.EqualFunc(a.order, b.order, c.sameKey)
}

func (c *checker) sameFrame(a, b ir.Frame) bool {
	sameEdge := func(a, b ir.FrameEdge) bool { return a.Kind == b.Kind && c.same(a.Offset, b.Offset) }
	return a.Unit == b.Unit && a.Exclusion == b.Exclusion && sameEdge(a.Start, b.Start) && sameEdge(a.End, b.End)
}

// declareWindows checks the WINDOW clause.
func (s *scope) declareWindows(clause []*pgquery.Node) {
	for _, item := range clause {
		n := item.GetWindowDef()
		if slices.ContainsFunc(s.windowing.windows, func(w *window) bool { return w.name == n.Name }) {
			panic(fail(s.at(n.Location), `window "%s" is already defined`, n.Name))
		}
		w := s.defineWindow(n)
		w.name, s.windowing.windows = n.Name, append(s.windowing.windows, w)
	}
}

// over returns the window of a call.
func (s *scope) over(n *pgquery.WindowDef) *window {
	if n.Name != "" {
		return s.windowNamed(s.at(n.Location), n.Name)
	}
	w := s.defineWindow(n)
	for _, other := range s.windowing.windows {
		if s.sortAlike(w, other) && s.sameFrame(w.frame, other.frame) {
			return other
		}
	}
	s.windowing.windows = append(s.windowing.windows, w)
	return w
}

func (s *scope) windowNamed(pos diag.Pos, name string) *window {
	i := slices.IndexFunc(s.windowing.windows, func(w *window) bool { return w.name == name })
	if i < 0 {
		panic(fail(pos, `window "%s" does not exist`, name))
	}
	return s.windowing.windows[i]
}

func (s *scope) defineWindow(n *pgquery.WindowDef) *window {
	pos, w := s.at(n.Location), &window{framed: n.FrameOptions&frameWritten != 0}
	for _, item := range n.OrderClause {
		by := item.GetSortBy()
		key := s.sortKey(by, s.settle(s.expr(by.Node)))
		if !slices.ContainsFunc(w.order, func(other ir.SortKey) bool { return s.same(key.Expr, other.Expr) }) {
			w.order = append(w.order, key)
		}
	}
	for _, item := range n.PartitionClause {
		key := s.settle(s.expr(item))
		s.comparable(s.locate(item), "an equality operator", key)
		w.partition = append(w.partition, key)
	}
	if n.Refname != "" {
		w.extend(pos, s.windowNamed(pos, n.Refname))
	}
	w.frame = s.frame(pos, n, w.order)
	s.forbidWindows("window functions are not allowed in window definitions", slices.Concat(w.partition, mapped(w.order, sortedBy))...)
	return w
}

// extend gives w the keys of the window that it names.
func (w *window) extend(pos diag.Pos, base *window) {
	switch {
	case len(w.partition) > 0:
		panic(fail(pos, `cannot override PARTITION BY clause of window "%s"`, base.name))
	case len(w.order) > 0 && len(base.order) > 0:
		panic(fail(pos, `cannot override ORDER BY clause of window "%s"`, base.name))
	case base.framed:
		panic(fail(pos, `cannot copy window "%s" because it has a frame clause`, base.name))
	}
	w.partition, w.order = slices.Clone(base.partition), append(w.order, base.order...)
}

// The parser's frame options. Each bit for the start has that for the end above it.
const (
	frameWritten        = 0x00001
	frameRows           = 0x00004
	frameGroups         = 0x00008
	frameStartCurrent   = 0x00200
	frameStartPreceding = 0x00800
	frameStartFollowing = 0x02000
	frameExcludeCurrent = 0x08000
	frameExcludeGroup   = 0x10000
	frameExcludeTies    = 0x20000
)

var (
	edgeKinds  = map[int32]ir.EdgeKind{frameStartCurrent: ir.CurrentRow, frameStartPreceding: ir.Preceding, frameStartFollowing: ir.Following}
	exclusions = map[int32]ir.Exclusion{frameExcludeCurrent: ir.ExcludeCurrent, frameExcludeGroup: ir.ExcludeGroup, frameExcludeTies: ir.ExcludeTies}
)

func (s *scope) frame(pos diag.Pos, n *pgquery.WindowDef, order []ir.SortKey) ir.Frame {
	f := ir.Frame{Unit: ir.Range, Exclusion: exclusions[n.FrameOptions&(frameExcludeCurrent|frameExcludeGroup|frameExcludeTies)]}
	switch {
	case n.FrameOptions&frameRows != 0:
		f.Unit = ir.Rows
	case n.FrameOptions&frameGroups != 0:
		f.Unit = ir.Groups
		if len(order) == 0 {
			panic(fail(pos, "GROUPS mode requires an ORDER BY clause"))
		}
	case (n.StartOffset != nil || n.EndOffset != nil) && len(order) != 1:
		panic(fail(pos, "RANGE with offset PRECEDING/FOLLOWING requires exactly one ORDER BY column"))
	}
	edge := func(options int32, offset *pgquery.Node) ir.FrameEdge {
		e := ir.FrameEdge{Kind: edgeKinds[options&(frameStartCurrent|frameStartPreceding|frameStartFollowing)]}
		if offset != nil {
			e.Offset = s.frameOffset(f.Unit, offset, order)
		}
		return e
	}
	f.Start, f.End = edge(n.FrameOptions, n.StartOffset), edge(n.FrameOptions>>1, n.EndOffset)
	return f
}

func (s *scope) frameOffset(unit ir.FrameUnit, n *pgquery.Node, order []ir.SortKey) *ir.Expr {
	reads := s.reads
	e := s.in("window "+unit.String(), n)
	if unit == ir.Range {
		e = s.rangeOffset(order[0].Expr.Type, e)
	} else {
		e = s.argument(unit.String(), e, int8Type)
	}
	if s.reads > reads {
		panic(fail(s.pos(e), "argument of %s must not contain variables", unit))
	}
	if e.IsVolatile() {
		panic(refuse(s.pos(e), "a volatile frame offset"))
	}
	return e
}

// rangeOffset casts an offset to a type that can be added to a key's: its own, or else the key's, or else the only one.
func (c *checker) rangeOffset(key sqltype.Type, e *ir.Expr) *ir.Expr {
	const problem = "RANGE with offset PRECEDING/FOLLOWING is not supported for column type"
	types := builtin.RangeOffsets(key)
	if len(types) == 0 {
		if key.Is(sqltype.Varchar) {
			key = textType
		}
		panic(fail(c.pos(e), "%s %s", problem, key.Plain()))
	}
	t := types[0]
	if slices.Contains(types, e.Type.Plain()) {
		t = e.Type.Plain()
	} else if slices.Contains(types, key.Plain()) {
		t = key.Plain()
	}
	offset := c.convert(e, t, builtin.Implicit)
	if offset == nil {
		panic(fail(c.pos(e), "%s %s and offset type %s", problem, key.Plain(), e.Type.Plain()))
	}
	return offset
}
