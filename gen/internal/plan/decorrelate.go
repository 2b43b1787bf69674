package plan

import (
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/ir"
)

// This file and pull.go make an ordinary join of a dependent one, after Neumann
// and Kemper, "Unnesting Arbitrary Queries". Whatever reads an outer column is
// pulled up towards the join. An operator that it cannot pass gets the outer
// values from the inner ones that equal them or, failing that, from a join with
// their domain, and then keeps the rows of each outer value apart.

// pulled is a subquery taken apart: a tree that reads no outer column, and what
// is left to do with its rows for one outer row. Only the tree holds subqueries.
type pulled struct {
	node ir.Node
	ties []*ir.Expr // the conditions that read outer columns
	// deferred is the other conditions that no row may meet unless it has passed the ties.
	deferred []*ir.Expr
	lifted   []ir.Computed // columns that node no longer computes
	order    []ir.SortKey
	// copies holds the domain's keys, once node has been joined to it.
	copies []*ir.Expr
	// oneRow says that the subquery is an aggregate without GROUP BY, which has a
	// row even if the ties match none. having is the conditions on that row.
	oneRow bool
	having []*ir.Expr
	unique bool // an outer row matches at most one row
}

func (p pulled) restate(e *ir.Expr) *ir.Expr { return substituteDeeply(e, p.lifted) }

// decorrelator takes one subquery apart.
type decorrelator struct {
	*domain
	isOuter columnSet
	u       *unnester
	// recursing holds the working rows of the recursive queries that have copies of the keys.
	recursing map[*ir.With]bool
}

// decorrelate returns a subquery ready to be joined, on its ties, to the rows that meet guard.
func (u *unnester) decorrelate(rows *outerRows, guard *ir.Expr, query ir.Node) pulled {
	outer := outerColumns(query)
	if outer == nil && (guard == nil || !hasNode(query, hasSensitiveSlot)) {
		return pulled{node: u.node(query)}
	}
	if outer != nil && hasNode(query, isVolatile) {
		outer = append(outer, rows.number())
	}
	d := decorrelator{newDomain(rows, guard, outer), setOf(outer), u, map[*ir.With]bool{}}
	p := d.pull(query)
	if !p.oneRow && (p.copies != nil || outer == nil && p.deferred != nil) {
		p = d.bind(p)
	}
	p.ties = append(p.ties, sameKeys(p.copies, d.keys)...)
	p.ties = mapped(p.conditions(guard), func(e *ir.Expr) *ir.Expr { return guarded(e, guard, d.isOuter) })
	p.node = u.node(p.node)
	return p
}

// conditions returns the ties, and then the deferred conditions in a form that
// no later pass can test before them. reached is any further one that they wait for.
func (p pulled) conditions(reached *ir.Expr) []*ir.Expr {
	first := conjunction(append([]*ir.Expr{reached}, p.ties...)...)
	return slices.Concat(p.ties, mapped(p.deferred, func(e *ir.Expr) *ir.Expr { return onlyIf(first, e) }))
}

// guarded keeps a join's condition from failing for an outer row that does not
// meet guard. An equality stays one, so that it can be a key.
func guarded(e, guard *ir.Expr, outer columnSet) *ir.Expr {
	switch {
	case guard == nil || !isSensitive(e) || !outer.touches(e):
		return e
	case e.Op == ir.And || e.Op == ir.Equal:
		return e.WithArgs(mapped(e.Args, func(arg *ir.Expr) *ir.Expr { return guarded(arg, guard, outer) })...)
	}
	return onlyIf(guard, e)
}

func (d decorrelator) isLocal(e *ir.Expr) bool {
	return !slices.ContainsFunc(readsOf(e), d.isOuter.has)
}

// asRows makes an aggregate without GROUP BY have its row for every outer value.
func (d decorrelator) asRows(p pulled) pulled {
	if !p.oneRow {
		return p
	}
	values, copies := d.read()
	on := append(substituteAll(p.ties, d.values(copies)), sameKeys(p.copies, copies)...)
	node := &ir.Join{Kind: ir.LeftJoin, Left: values, Right: p.node, On: conjunction(on...)}
	return pulled{node: node, ties: p.having, lifted: p.lifted, copies: copies, unique: true}
}

// bind joins p to the domain, unless that is done, and tests all its conditions there.
func (d decorrelator) bind(p pulled) pulled {
	p = d.asRows(p)
	if p.copies == nil {
		var values ir.Node
		values, p.copies = d.read()
		if _, alone := p.node.(*ir.OneRow); !alone {
			values = &ir.Join{Kind: ir.InnerJoin, Left: values, Right: p.node}
		}
		p.node = values
	}
	var joined *ir.Expr
	if p.ties == nil {
		joined = sameKeys(p.copies, p.copies)[0]
	}
	p.node = filtered(p.node, substituteAll(p.conditions(joined), d.values(p.copies))...)
	p.ties, p.deferred = nil, nil
	return p
}

// bindFor is bind, and has some expressions read the domain.
func (d decorrelator) bindFor(p pulled, places []**ir.Expr) pulled {
	p = d.bind(p)
	for _, slot := range places {
		*slot = substituteDeeply(p.restate(*slot), d.values(p.copies))
	}
	return p
}

// byEquals replaces outer values by the inner ones that the ties make them equal.
func (d decorrelator) byEquals(e *ir.Expr, ties []*ir.Expr) *ir.Expr {
	inners := map[string]*ir.Expr{}
	for _, tie := range ties {
		if inner, outer, ok := sides(tie, d.isLocal, d.isOuter.owns); ok && interchangeable(inner, outer) {
			inners[outer.Key()] = inner
		}
	}
	return replaceDeeply(e, func(part *ir.Expr) *ir.Expr { return inners[part.Key()] })
}

// enclose readies p for an operator that evaluates some expressions inside the
// subquery. It does without the domain if they can be had, and it cannot show
// that they are evaluated for rows that no outer row wants.
func (d decorrelator) enclose(p pulled, places []**ir.Expr) pulled {
	p = d.asRows(p)
	for _, slot := range places {
		*slot = d.byEquals(p.restate(*slot), p.ties)
	}
	if p.copies != nil || p.deferred != nil || anySensitive(places) || !all(places, func(slot **ir.Expr) bool { return d.isLocal(*slot) }) {
		return d.bindFor(p, places)
	}
	return p
}

// separate is enclose for an operator that must keep the rows of each outer value
// apart. Each tie that is left reads only outer columns, or equates its first operand with them.
func (d decorrelator) separate(p pulled, places []**ir.Expr) pulled {
	p = d.enclose(p, places)
	if p.copies != nil {
		return p
	}
	var ties, local []*ir.Expr
	for _, tie := range p.ties {
		if inner, outer, ok := sides(tie, d.isLocal, d.isOuter.owns); ok && !inner.IsFixed() {
			ties = append(ties, tie.WithArgs(inner, outer))
		} else if d.isOuter.covers(tie) {
			ties = append(ties, tie)
		} else if restated := d.byEquals(tie, p.ties); d.isLocal(restated) && !isSensitive(restated) {
			local = append(local, restated)
		} else {
			return d.bind(p)
		}
	}
	p.node, p.ties = filtered(p.node, local...), ties
	return p
}

// rekey passes each value that separates p's rows through a function.
func (d decorrelator) rekey(p pulled, through func(*ir.Expr) *ir.Expr) pulled {
	p.copies = mapped(p.copies, through)
	p.ties = mapped(p.ties, func(tie *ir.Expr) *ir.Expr {
		if d.isOuter.covers(tie) {
			return tie
		}
		return tie.WithArgs(through(tie.Args[0]), tie.Args[1])
	})
	return p
}

// partition returns the values that separate p's rows.
func (d decorrelator) partition(p pulled) (keys []*ir.Expr) {
	d.rekey(p, func(e *ir.Expr) *ir.Expr {
		keys = append(keys, e)
		return e
	})
	return keys
}
