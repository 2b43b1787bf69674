package plan

import (
	"cmp"
	"maps"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/seen"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// This file puts what a run has seen in the place of estimates.

// DataChoice says how much of Options.Seen a plan goes by.
const DataChoice = "query.data"

// Counted is the value of DataChoice that takes only the counts of rows.
const Counted = "rows"

// inOrder is the least correlation at which a column is taken to follow the stored order.
const inOrder = 0.95

func (b *builder) chooseData() {
	all := b.Options.Seen
	if all == nil {
		return
	}
	shapes := *all
	shapes.Rows = nil
	p := point[seen.Data]{aspect: "data", reason: "what tuning saw has not been shown to help"}
	p.offer("estimated", seen.Data{})
	p.offer("seen", *all)
	p.offer(Counted, seen.Data{Rows: all.Rows})
	p.offer("shapes", shapes)
	b.seen = p.choose(b)
}

// counted gives a node the rows that were seen under a label, or has them counted.
func (b *builder) counted(n Node, label string) {
	if rows, ok := b.seen.Rows[label]; ok {
		b.sized(n, float64(rows))
	}
	for project, ok := n.(*Project); ok; project, ok = n.(*Project) { // which may yet be dropped
		n = project.Input
	}
	if b.Options.Watching && b.watches[n] == "" {
		b.watches[n] = label
	}
}

// Watch returns the label under which a node's rows are to be observed, and the columns too. It is empty if they are not.
func (p *Plan) Watch(n Node) (label string, columns []*ir.Column) {
	if scan, ok := n.(*Scan); ok && !scan.Wide {
		columns = those(scan.Output, func(c *ir.Column) bool { return c.Type.Class() == sqltype.IntegerClass || isText(c.Type) })
	}
	return p.watches[n], columns
}

// IsCounted reports whether all that the plan watches has been counted.
func (p *Plan) IsCounted(data *seen.Data) bool {
	return all(slices.Collect(maps.Values(p.watches)), func(label string) bool { _, ok := data.Rows[label]; return ok })
}

func isText(t sqltype.Type) bool { return t.Is(sqltype.Text, sqltype.Varchar, sqltype.Bpchar) }

// valuesOf returns how the stored column that e copies is spread, as seen or else by its statistics. Distinct is zero if that is unknown.
func (b *builder) valuesOf(e *ir.Expr) seen.Values {
	column, scan := b.source(e)
	if scan == nil || column.Type.Plain() != e.Type.Plain() && (!column.Type.IsInteger() || !e.Type.IsInteger()) {
		return seen.Values{}
	}
	if values, ok := b.seen.Values[seen.Key(scan.Step, column.Name)]; ok {
		return values
	}
	d := b.distribution(e)
	if d == nil {
		return seen.Values{}
	}
	const widest = 1 << 40
	values := seen.Values{Distinct: int64(b.distinct(e))}
	if low, high := d.extent(); e.Type.Is(sqltype.Int2, sqltype.Int4, sqltype.Int8, sqltype.Date) && high-low < widest {
		values.Span = 1 << bits.Len64(uint64(high-low))
	}
	if math.Abs(d.Correlation) >= inOrder {
		values.Run = d.rows / b.distinct(e)
	}
	return values
}

const nameSeparator = " + "

// label names a set of relations, in whatever order it is joined.
func (r *region) label(s relations) string {
	var names []string
	for ; s != 0; s &= s - 1 {
		names = append(names, r.relations[s.first()].name)
	}
	return r.name + ": " + strings.Join(names, nameSeparator)
}

// seenSets returns the rows of the sets of several relations that have been counted.
func (g *graph) seenSets() map[relations]float64 {
	sets := map[relations]float64{}
	for label, rows := range g.seen.Rows {
		var s relations
		for name := range strings.SplitSeq(strings.TrimPrefix(label, g.name+": "), nameSeparator) {
			if i := slices.IndexFunc(g.relations, func(rel *relation) bool { return rel.name == name }); i >= 0 {
				s |= 1 << i
			}
		}
		if s != 0 && !s.single() && g.label(s) == label {
			sets[s] = max(float64(rows), 1)
		}
	}
	return sets
}

// learn takes the sets that were counted as they were. Where one was not as estimated,
// the cause is taken to be its last join, and so to hold for all sets that have that.
func (g *graph) learn() {
	g.counts = g.seenSets()
	sets := slices.SortedFunc(maps.Keys(g.counts), func(x, y relations) int { return cmp.Or(x.count()-y.count(), cmp.Compare(x, y)) })
	for i, s := range sets {
		var before relations
		for _, part := range sets[:i] {
			if part.within(s) && (part.count() > before.count() || part.count() == before.count() && g.counts[part] > g.counts[before]) {
				before = part
			}
		}
		cause := s &^ before
		for rest := before; rest != 0; rest &= rest - 1 {
			if one := rest & -rest; g.linked(one, s&^before) || g.special(s&^before) != nil && one.within(g.special(s&^before).needs) {
				cause |= one
			}
		}
		g.factors = append(g.factors, factorOf{cause, g.counts[s] / g.estimate(s)})
	}
	maps.Copy(g.sizes, g.counts)
}
