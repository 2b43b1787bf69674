package plan

import (
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/ir"
)

// graph says how a region's relations are connected, and how many rows any set of them makes.
type graph struct {
	*region
	known *classes
	links []*link
	// factors scale the rows of every set that has their relations.
	factors []factorOf
	sizes   map[relations]float64
	counts  map[relations]float64 // the sizes that were seen
}

// link is values that are equal, any two of which can be a join's key.
type link struct {
	class   *class // nil for a lone equality that can fail or that matches NULLs
	members []member
	values  float64 // how many there are to match on
}

type member struct {
	expr  *ir.Expr
	reads relations
}

type factorOf struct {
	relations relations
	factor    float64
}

// within returns a member that a set of relations can compute, or nil. A link
// has about one member for each table, so that an index would gain nothing.
func (l *link) within(s relations) *ir.Expr {
	for _, m := range l.members {
		if m.reads.within(s) {
			return m.expr
		}
	}
	return nil
}

func newGraph(r *region, known *classes) *graph {
	g := &graph{region: r, known: known, sizes: map[relations]float64{}}
	for _, class := range known.list {
		g.addLink(class, class.members)
	}
	for _, e := range r.conditions {
		_, _, isEquality := sides(e, g.readsAny, g.readsAny)
		switch {
		case g.classOf(e) != nil:
		case isEquality:
			g.addLink(nil, e.Args)
		default:
			g.factors = append(g.factors, factorOf{r.reads(e), g.residualShare(e)})
		}
	}
	for i, rel := range r.relations {
		g.factors = append(g.factors, factorOf{1 << i, g.growth(rel)})
		g.correlate(i)
	}
	g.learn()
	return g
}

func (g *graph) readsAny(e *ir.Expr) bool { return g.reads(e) != 0 }

// classOf returns the class that has both operands of an equality, or nil.
func (g *graph) classOf(e *ir.Expr) *class {
	if e.Op == ir.Equal && g.known.equal(e.Args[0], e.Args[1]) {
		return g.known.of(e.Args[0])
	}
	return nil
}

func (g *graph) addLink(c *class, exprs []*ir.Expr) {
	l := &link{class: c, values: 1, members: mapped(exprs, func(e *ir.Expr) member { return member{e, g.reads(e)} })}
	if c == nil || c.constant == nil {
		l.values = g.matchable(exprs...)
	}
	if len(exprs) > 1 {
		g.links = append(g.links, l)
	}
}

// residualShare is a condition's selectivity once what was derived from it has been tested.
func (g *graph) residualShare(e *ir.Expr) float64 {
	share := g.selectivity(e)
	for _, rel := range g.relations {
		if implied := impliedBy(e, setOf(visible(rel.source))); implied != nil && rel.kind == ir.InnerJoin {
			share /= g.selectivity(implied)
		}
	}
	return min(share, 1)
}

// growth is what adding a relation multiplies a set's rows by, before any link.
func (g *graph) growth(rel *relation) float64 {
	if rel.kind == ir.InnerJoin {
		return g.rows[rel.node]
	}
	own := setOf(visible(rel.source))
	keys, rest := joinKeys(rel.on, func(e *ir.Expr) bool { return !e.IsFixed() && !own.touches(e) }, own.owns)
	matches := g.rows[rel.node] / g.keyValues(keys) * g.selectivity(rest...)
	switch rel.kind {
	case ir.LeftJoin:
		return max(matches, 1)
	case ir.SemiJoin:
		return min(matches, 0.9)
	case ir.AntiJoin:
		return 1 - min(matches, keepsOther)
	case ir.InnerJoin, ir.RightJoin, ir.FullJoin, ir.SingleJoin, ir.MarkJoin:
	}
	return 1
}

// correlate makes up for counting the columns of one key as independent links.
func (g *graph) correlate(i int) {
	for j := range g.relations {
		var columns []*ir.Column
		var table *Scan
		values := 1.0
		for _, l := range g.links {
			if own := l.within(1 << i); own != nil && j != i && l.within(1<<j) != nil {
				if column, scan := g.source(own); scan != nil && !hasKey(scan.Table, column) {
					columns, table, values = append(columns, column), scan, values*l.values
				}
			}
		}
		pair := relations(1<<i | 1<<j)
		if len(columns) > 1 && hasKey(table.Table, columns...) && !slices.ContainsFunc(g.factors, func(f factorOf) bool { return f.relations == pair && f.factor > 1 }) {
			g.factors = append(g.factors, factorOf{pair, max(values/tableRows(table.Table, table.Only), 1)})
		}
	}
}

// size returns the rows of a set, in whatever order it is joined.
func (g *graph) size(s relations) float64 {
	if _, ok := g.sizes[s]; !ok {
		g.sizes[s] = g.estimate(s)
	}
	return g.sizes[s]
}

func (g *graph) estimate(s relations) float64 {
	rows := 1.0
	for _, f := range g.factors {
		if f.relations.within(s) {
			rows = min(rows*f.factor, 1e300)
		}
	}
	for _, l := range g.links {
		var seen relations
		for _, m := range l.members {
			if m.reads.within(s) && !m.reads.within(seen) {
				if seen != 0 {
					rows /= l.values
				}
				seen |= m.reads
			}
		}
	}
	return min(max(rows, 1), maxRows)
}

func (g *graph) linked(left, right relations) bool {
	return slices.ContainsFunc(g.links, func(l *link) bool { return l.within(left) != nil && l.within(right) != nil })
}

// between returns the conditions to test on joining two sets, and those that
// it derives for classes that the query does not equate across them.
func (g *graph) between(left, right relations) (written, derived []*ir.Expr) {
	written = those(g.conditions, func(e *ir.Expr) bool {
		s := g.reads(e)
		return s.within(left|right) && !s.within(left) && (!s.within(right) || g.special(right) != nil)
	})
	for _, l := range g.links {
		a, b := l.within(left), l.within(right)
		if l.class == nil || a == nil || b == nil || g.special(right) != nil {
			continue
		}
		own := those(written, func(e *ir.Expr) bool { return g.classOf(e) == l.class })
		if own == nil {
			derived = append(derived, l.class.equality.WithArgs(a, b))
		} else if g.equalOnEachSide(l) {
			written = those(written, func(e *ir.Expr) bool { return !slices.Contains(own[1:], e) })
		}
	}
	return written, derived
}

// equalOnEachSide reports whether a link's members only ever meet in inner
// joins. Those in any one set are then equal already, and one key joins them all.
func (g *graph) equalOnEachSide(l *link) bool {
	var seen relations
	return all(l.members, func(m member) bool {
		alone := m.reads.single() && !m.reads.within(seen) && g.special(m.reads) == nil
		seen |= m.reads
		return alone
	})
}

// special returns the relation that s is, if it is the right side of a join that is not inner.
func (g *graph) special(s relations) *relation {
	if rel := g.relations[s.first()]; s.single() && rel.kind != ir.InnerJoin {
		return rel
	}
	return nil
}
