package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/gen/internal/ir"
)

// This file has the choices that leave the shape of a plan alone.

const (
	maxLinearSearch    = 8
	maxDeformedColumns = 100
	// cachedRows is about how many build rows stay in a core's cache.
	cachedRows = 20000
	// maxPromoted bounds the filter orders that are offered.
	maxPromoted = 4
)

func (b *builder) chooseAlgorithms() {
	step, usesArena := "", false
	walk(b.Root, func(n Node) {
		step = cmp.Or(stepOf(n), step)
		switch n := n.(type) {
		case *Scan:
			b.chooseForScan(n)
		case *Aggregate:
			b.chooseTable(n)
			usesArena = usesArena || len(n.Keys) > 0
		case *Join:
			usesArena = true
			if len(n.Keys) > 0 && !hasRounds(n.Probe) { // a batch would hold rows past the end of their round
				reason := "the build side has about " + count(b.rows[n.Build])
				n.Batched = either(n.Step, "probe", "batched", "fused", b.rows[n.Build] > cachedRows, reason).choose(b)
			}
		case *Sort, *Materialize, *Recursive, *Window:
			usesArena = true
		case *Gather:
			p := point[int]{n.Step, "publish", []alternative[int]{{"1/2", 1}, {"1/4", 2}, {"1/16", 4}, {"1/64", 6}}, "1/4", "a quarter of the ring keeps both ends busy"}
			n.PublishShift = p.choose(b)
		case *Rescan:
			b.orderJoinFilters(n.JoinFilters)
		case *OneRow, *Filter, *Project, *Expand, *Union, *Limit, *Generate, *WorkScan, *Exchange:
		}
		b.chooseSearches(step, expressions(n))
	})
	b.placeBets(b.Root, nil)
	if usesArena {
		sizes := []alternative[int]{{"auto", 0}, {"16kB", 16 << 10}, {"64kB", 64 << 10}}
		p := point[int]{aspect: "block", alternatives: sizes, reason: "follows the memory budget"}
		b.BlockSize = p.choose(b)
	}
}

func (b *builder) chooseForScan(s *Scan) {
	s.Filters = b.filterOrders(s).choose(b)
	b.orderJoinFilters(s.JoinFilters)
	b.chooseFirstTest(s)
	s.Wide = len(s.Columns) > maxDeformedColumns || slices.ContainsFunc(s.Fields(), isSystem)
	if !s.Wide {
		b.findLayouts(s)
	}
	s.Scaled = true
	if s.scaledColumns() != nil {
		s.Scaled = either(s.Step, "numerics", "scaled", "general", true, "values of a declared scale mostly fit an integer").choose(b)
	}
	n := 0
	s.Restriction.walk(func(r *Restriction) {
		if r.Op == ir.In && len(r.Values) > 1 {
			n++
			r.Search = searches(s.Step, numbered("bounds", n), r.Values).choose(b)
		}
	})
}

func numbered(name string, n int) string {
	if n == 1 {
		return name
	}
	return fmt.Sprint(name, n)
}

// filterOrders offers orders for a scan's filters, named by written positions.
// In none does a condition that can fail pass one that was written before it.
func (b *builder) filterOrders(s *Scan) *point[[]*ir.Expr] {
	p := &point[[]*ir.Expr]{step: s.Step, aspect: "filters", reason: "cheap and selective first, and last what can fail"}
	offer := func(order []*ir.Expr) {
		p.offer(strings.Join(mapped(order, func(e *ir.Expr) string { return fmt.Sprint(slices.Index(s.Filters, e) + 1) }), ","), order)
	}
	safe, rest := split(s.Filters, func(e *ir.Expr) bool { return !failsByRow(e) })
	// A condition on parameters alone may guard a constant part of a later one.
	guards, safe := split(safe, (*ir.Expr).IsFixed)
	slices.SortStableFunc(safe, func(x, y *ir.Expr) int { return cmp.Compare(b.rank(x), b.rank(y)) })
	offer(slices.Concat(guards, safe, rest))
	for i, first := range safe[:min(len(safe), maxPromoted)] {
		offer(slices.Concat(guards, []*ir.Expr{first}, safe[:i], safe[i+1:], rest))
	}
	if len(rest) == 0 {
		offer(s.Filters)
	}
	return p
}

func (b *builder) chooseSearches(step string, exprs []*ir.Expr) {
	n := 0
	for _, e := range exprs {
		e.Walk(func(in *ir.Expr) {
			if in.Op != ir.In || len(in.Args) < 3 || !all(in.Args[1:], (*ir.Expr).IsFixed) {
				return
			}
			if _, done := b.searches[in.Key()]; done {
				return
			}
			for n++; slices.ContainsFunc(b.Choices, func(c *Choice) bool { return c.Name == choicePrefix(step)+"."+numbered("in", n) }); {
				n++
			}
			b.searches[in.Key()] = searches(step, numbered("in", n), in.Args[1:]).choose(b)
		})
	}
}

func searches(step, aspect string, values []*ir.Expr) *point[Search] {
	p := &point[Search]{step: step, aspect: aspect, alternatives: []alternative[Search]{{"linear", Linear}, {"hashed", Hashed}}}
	name := "hashed"
	if len(values) <= maxLinearSearch {
		name = "linear"
	}
	p.prefer(name, "the list has %d values", len(values))
	return p
}

// SearchFor returns how to search the list of an In. It is Linear if any item reads a column.
func (p *Plan) SearchFor(in *ir.Expr) Search { return p.searches[in.Key()] }
