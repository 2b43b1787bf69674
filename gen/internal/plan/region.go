package plan

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/ir"
)

// relations is a set of a region's relations, with a bit for each.
type relations uint64

const maxRelations = 63

func (s relations) within(other relations) bool { return s&^other == 0 }

func (s relations) count() int { return bits.OnesCount64(uint64(s)) }

func (s relations) single() bool { return s.count() == 1 }

func (s relations) first() int { return bits.TrailingZeros64(uint64(s)) }

// relation is an input of a region.
type relation struct {
	source  ir.Node
	filters []*ir.Expr
	derived []*ir.Expr // those of filters that the query does not have
	node    Node
	name    string

	// A relation whose kind is not InnerJoin is the right side of such a join,
	// to any left side that has what it needs.
	kind  ir.JoinKind
	on    []*ir.Expr
	test  *ir.Expr
	mark  *ir.Column
	needs relations
	// joined is the rows that the join was seen to make, or zero.
	joined float64
}

// region is a tree of joins, flattened so that they can be done in any order.
// Its conditions hold for its result, and so may be tested wherever their columns are.
type region struct {
	*builder
	name       string
	relations  []*relation
	conditions []*ir.Expr
	projects   []*ir.Project // lifted above the joins, outermost first
	owners     map[*ir.Column]relations
	pending    []*relation // right sides whose left sides are being added
	joins      int
}

// joins plans a tree of joins.
func (b *builder) joins(n *ir.Join, conditions []*ir.Expr) Node {
	simplifyJoin(n, conditions)
	if n.Kind == ir.FullJoin {
		return b.filter(b.fullJoin(n), conditions)
	}
	r := &region{builder: b, conditions: slices.Clone(conditions), owners: map[*ir.Column]relations{}}
	r.add(n)
	known := findClasses(r.conditions)
	r.derive(known)
	r.distribute(known)
	for _, rel := range r.relations {
		rel.node, rel.name = b.lower(rel.source, rel.filters, false), b.nameOfRows(rel.source)
		for _, e := range rel.derived {
			b.note(rel.node, "derived", e)
		}
	}
	r.name = b.step("joins")
	for i, rel := range r.relations {
		b.counted(rel.node, r.label(1<<i))
	}
	node := newGraph(r, known).plan()
	for _, project := range slices.Backward(r.projects) {
		node = b.project(node, project.Columns)
	}
	return node
}

// simplifyJoin stops an outer join from making rows that the conditions above it would drop.
func simplifyJoin(n *ir.Join, conditions []*ir.Expr) {
	if n.Kind == ir.FullJoin && rejectsNulls(conditions, visible(n.Right)) {
		n.Kind, n.Left, n.Right = ir.LeftJoin, n.Right, n.Left
	} else if n.Kind == ir.FullJoin && rejectsNulls(conditions, visible(n.Left)) {
		n.Kind = ir.LeftJoin
	}
	if n.Kind == ir.LeftJoin && rejectsNulls(conditions, visible(n.Right)) {
		n.Kind = ir.InnerJoin
	}
}

func (r *region) add(n ir.Node) {
	if _, isJoin := n.(*ir.Join); !isJoin && isVolatile(n) {
		r.addRelation(&relation{source: n})
		return
	}
	switch n := n.(type) {
	case *ir.Filter:
		r.conditions = append(conjuncts(n.Condition), r.conditions...)
		r.add(n.Input)
		return
	case *ir.Sort:
		r.add(n.Input)
		return
	case *ir.Project:
		r.projects, r.conditions = append(r.projects, n), substituteAll(r.conditions, n.Columns)
		for _, rel := range r.pending {
			rel.on, rel.test = substituteAll(rel.on, n.Columns), substitute(rel.test, n.Columns)
		}
		r.add(n.Input)
		return
	case *ir.Join:
		simplifyJoin(n, r.conditions)
		if n.Kind != ir.FullJoin && r.joins < maxRelations-1 {
			r.addJoin(n)
			return
		}
	case *ir.Scan, *ir.WithScan, *ir.OneRow, *ir.Aggregate, *ir.Limit, *ir.Union, *ir.Generate, *ir.Recursive, *ir.Window:
	}
	r.addRelation(&relation{source: n})
}

func (r *region) addJoin(n *ir.Join) {
	r.joins++
	if n.Kind == ir.InnerJoin {
		r.conditions = append(conjuncts(n.On), r.conditions...)
		r.add(n.Left)
		r.add(n.Right)
		return
	}
	rel := &relation{source: n.Right, kind: n.Kind, on: conjuncts(n.On), test: n.Test, mark: n.Mark}
	before := r.everything()
	r.pending = append(r.pending, rel)
	r.add(n.Left)
	r.pending = r.pending[:len(r.pending)-1]
	rel.needs = r.reads(rel.test) | r.reads(rel.on...)
	if n.Kind == ir.SingleJoin && !atMostOneRow(n.Right) { // a row that other joins drop must raise no error
		rel.needs = r.everything() &^ before
	}
	r.addRelation(rel)
}

func (r *region) everything() relations { return 1<<len(r.relations) - 1 }

func (r *region) addRelation(rel *relation) {
	for _, column := range append(visible(rel.source), rel.mark) {
		r.owners[column] = 1 << len(r.relations)
	}
	r.relations = append(r.relations, rel)
}

// reads returns the relations whose columns the expressions read.
func (r *region) reads(exprs ...*ir.Expr) (s relations) {
	for _, e := range exprs {
		for _, column := range e.Columns() {
			s |= r.owners[column]
		}
	}
	return s
}

// home returns the relation that can test a condition before any join, or nil.
func (r *region) home(e *ir.Expr) *relation {
	s := max(r.reads(e), 1)
	if rel := r.relations[s.first()]; s.single() && rel.kind == ir.InnerJoin {
		return rel
	}
	return nil
}

// derive gives single relations the conditions that follow from those on several.
func (r *region) derive(known *classes) {
	pinned := map[string]bool{}
	for _, e := range r.conditions {
		if member, _, ok := sides(e, func(*ir.Expr) bool { return true }, (*ir.Expr).IsFixed); ok && e.Op == ir.Equal {
			pinned[member.Key()] = true
		}
	}
	for _, class := range known.list {
		for _, member := range class.members {
			if rel := r.home(member); rel != nil && class.constant != nil && !pinned[member.Key()] && !pinned[bare(member).Key()] {
				rel.derived = append(rel.derived, class.equality.WithArgs(member, class.constant))
			}
		}
	}
	for _, e := range r.conditions {
		if e.Op != ir.Or || r.home(e) != nil {
			continue
		}
		for _, rel := range r.relations {
			if implied := impliedBy(e, setOf(visible(rel.source))); implied != nil && rel.kind == ir.InnerJoin {
				rel.derived = append(rel.derived, implied)
			}
		}
	}
}

// distribute moves each condition on one relation to it.
func (r *region) distribute(known *classes) {
	r.conditions = those(r.conditions, func(e *ir.Expr) bool {
		home := r.home(e)
		for _, rel := range r.relations {
			if rel == home || e.IsFixed() {
				rel.filters = append(rel.filters, e)
			}
		}
		return home == nil
	})
	for _, rel := range r.relations {
		if rel.kind != ir.InnerJoin {
			own := setOf(visible(rel.source))
			alone, on := split(rel.on, func(e *ir.Expr) bool { return own.covers(e) && !e.IsVolatile() })
			rel.filters, rel.on = append(rel.filters, alone...), on
			// A constant crosses into the right side of a join, and never out of it.
			for _, e := range rel.on {
				right, left, ok := sides(e, own.owns, func(e *ir.Expr) bool { return !own.touches(e) && known.constant(e) != nil })
				if ok && !failsByRow(e) {
					rel.derived = append(rel.derived, e.WithArgs(right, known.constant(left)))
				}
			}
		}
		rel.filters = append(rel.filters, rel.derived...)
	}
}

// nameOfRows names a tree after its first table.
func (b *builder) nameOfRows(n ir.Node) string {
	for len(children(n)) > 0 && b.scanSteps[n] == "" {
		n = *children(n)[0]
	}
	return cmp.Or(b.scanSteps[n], "values")
}
