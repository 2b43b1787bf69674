package plan

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// This file aggregates rows before they are joined. The first stage groups by what the
// joins and the second stage need of them, which puts a dimension's key in place of its strings.

// Costs are in probes of a small table.
const (
	lookupCost    = 0.5
	cacheMissCost = 2
	// earlyMargin is how much cheaper two stages must seem, since the count of groups is a guess.
	earlyMargin = 0.8
	// fewRows is too few for a rewrite to pay.
	fewRows = 50000
)

// cut is a place for the first stage.
type cut struct {
	above   []Node // from the Aggregate's input down to the join whose probe side is grouped
	columns []*ir.Column
	calls   []*ir.AggregateCall // over the probe side's columns
	groups  float64
	cost    float64
}

func (c *cut) join() *Join { return c.above[len(c.above)-1].(*Join) }

// groupEarly offers to give an Aggregate a first stage below one of its joins.
func (b *builder) groupEarly(a *Aggregate) Node {
	cuts := b.cuts(a)
	if len(cuts) == 0 {
		return a
	}
	p := &point[*cut]{step: a.Step, aspect: "early", reason: "grouping before a join would save too little"}
	p.offer("none", nil)
	for _, c := range cuts {
		p.offer("before "+c.join().Step, c)
	}
	if best := slices.MinFunc(cuts, func(x, y *cut) int { return cmp.Compare(x.cost, y.cost) }); best.cost < earlyMargin && b.rows[a.Input] > fewRows {
		p.prefer("before "+best.join().Step, "about %s make %.0f groups", count(b.rows[best.join().Probe]), best.groups)
	}
	c := p.choose(b)
	if c == nil {
		return a
	}
	j, h := c.join(), halve(c.calls)
	keys := mapped(c.columns, func(column *ir.Column) ir.Computed { return ir.Define(column.Name, ir.RefTo(column)) })
	shrinks := c.groups / b.rows[j.Probe]
	j.Probe = b.sized(b.groupOnce(fmt.Sprint("early ", a.Step), j.Probe, keys, h.first), c.groups)
	a.Calls = mapped(h.second, func(call *ir.AggregateCall) Call { return Call{AggregateCall: call} })
	renamed := definitions(c.columns, ir.Refs(mapped(keys, columnOf)))
	for _, n := range append(c.above, a) {
		for _, slot := range expressionSlots(n) {
			*slot = substitute(*slot, renamed)
		}
		if n != a {
			b.sized(n, b.rows[n]*shrinks)
		}
	}
	return b.project(a, h.averages)
}

// cuts follows the probe sides below an Aggregate for as long as they have all that its calls read.
func (b *builder) cuts(a *Aggregate) (cuts []*cut) {
	calls := mapped(a.Calls, func(c Call) *ir.AggregateCall { return copyCall(c.AggregateCall) })
	if b.Options.Watching || !all(calls, canHalve) || hasRounds(a.Input) {
		return nil
	}
	args, read := slices.Concat(mapped(calls, callSlots)...), columnSet{}
	read.addReads(mapped(a.Keys, exprOf)...)
	var above []Node
	later := groupingCost(mapped(a.Keys, columnOf), b.rows[a]) // for each row that reaches the cut
	for n := a.Input; !slices.ContainsFunc(append(expressions(n), expressions(a)...), (*ir.Expr).IsVolatile); n = *inputs(n)[0] {
		above = append(above, n)
		if project, ok := n.(*Project); ok {
			read.addReads(mapped(those(project.Columns, func(c ir.Computed) bool { return read[c.Column] }), exprOf)...)
			for _, slot := range args {
				*slot = substitute(*slot, project.Columns)
			}
			continue
		}
		read.addReads(expressions(n)...)
		if _, ok := n.(*Filter); ok {
			continue
		}
		j, ok := n.(*Join)
		if !ok || !j.Kind.returnsProbe() || anySensitive(args) {
			break
		}
		own := setOf(produced(j.Probe))
		// Where the probe side is padded, only a call that skips NULL gives what it would have.
		skipsNull := func(call *ir.AggregateCall) bool {
			return call.Filter == nil && len(call.Args) == 1 && bare(call.Args[0]).Op == ir.Ref
		}
		if !all(args, func(slot **ir.Expr) bool { return own.covers(*slot) }) || j.Kind.padsProbe() && !all(calls, skipsNull) {
			break
		}
		later += b.probeCost(j)
		columns := those(produced(j.Probe), read.has)
		if len(columns) > 0 && all(columns, func(c *ir.Column) bool { return c.Type.Has(sqltype.Identical) }) {
			groups := b.correlatedGroups(columns, b.rows[j.Probe])
			cost := groupingCost(columns, groups)/later + groups/b.rows[j.Probe]
			cuts = append(cuts, &cut{slices.Clone(above), columns, mapped(calls, copyCall), groups, cost})
		}
	}
	return cuts
}

func (b *builder) probeCost(j *Join) float64 {
	if canLookUp(j) && b.isUnique(j.Build, j.Lead.Build) {
		return lookupCost
	}
	return 1 + missCost(b.rows[j.Build])
}

func groupingCost(keys []*ir.Column, groups float64) float64 {
	return 1 + width(keys)/16 + missCost(groups)
}

func missCost(rows float64) float64 {
	if rows > cachedRows {
		return cacheMissCost
	}
	return 0
}

// correlatedGroups is groups for columns that follow one another somewhat: each counts for less than the last.
func (b *builder) correlatedGroups(columns []*ir.Column, rows float64) float64 {
	values := mapped(columns, func(c *ir.Column) float64 { return b.groups([]*ir.Expr{ir.RefTo(c)}, rows) })
	slices.Sort(values)
	groups := 1.0
	for _, n := range values {
		groups = n * math.Sqrt(groups)
	}
	return min(groups, rows)
}
