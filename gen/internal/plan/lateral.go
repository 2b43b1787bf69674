package plan

import (
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/ir"
)

// lateral unnests an inner or left join whose right side reads the left.
func (u *unnester) lateral(n *ir.Join) ir.Node {
	if n.Kind == ir.InnerJoin {
		early, late := split(operands(ir.And, n.On), func(e *ir.Expr) bool { return !staysPut(e) && setOf(visible(n.Left)).covers(e) })
		n.Left, n.On = sink(n.Left, early), conjunction(late...)
	}
	n.Left = u.node(n.Left)
	if other := avoidProduct(n); other != nil {
		return u.node(other)
	}
	if inline := pipelined(n); inline != nil {
		return u.node(inline)
	}
	if n.Kind == ir.InnerJoin {
		sub := u.decorrelate(&outerRows{place: &n.Left}, nil, n.Right)
		j := &ir.Join{Kind: ir.InnerJoin, Left: n.Left, Right: sub.node, On: conjunction(sub.ties...)}
		if sub.oneRow {
			j.Kind = ir.LeftJoin
		}
		return u.subqueriesOf(&ir.Filter{Input: &ir.Project{Input: filtered(j, sub.having...), Columns: sub.lifted}, Condition: n.On})
	}
	sub := u.decorrelate(&outerRows{place: &n.Left}, nil, filtered(n.Right, n.On))
	n.Right, n.On = sub.node, conjunction(sub.ties...)
	found := conjunction(sub.having...)
	if !sub.oneRow {
		n.Right, found = withFound(n.Right)
	}
	for i, c := range sub.lifted {
		if sub.oneRow || !isNullWithout(sub.node, c.Expr) {
			sub.lifted[i].Expr = onlyIf(found, c.Expr)
		}
	}
	return &ir.Project{Input: n, Columns: sub.lifted}
}

// fullJoinByValues unnests a full join whose condition has a subquery on pairs of rows. A left
// join finds the values of the right side that each left row matches, and those are then the key.
func (u *unnester) fullJoinByValues(n *ir.Join) ir.Node {
	n.Right = u.node(n.Right)
	d := newDomain(&outerRows{place: &n.Right}, nil, those(readsOf(n.On), setOf(visible(n.Right)).has))
	values, copies := d.read()
	values, found := withFound(values)
	n.Left = u.node(&ir.Join{Kind: ir.LeftJoin, Left: n.Left, Right: values, On: substituteDeeply(n.On, d.values(copies))})
	n.On = conjunction(append(sameKeys(copies, d.keys), found)...)
	return n
}

// isNullWithout reports whether e is quietly NULL where an outer join has made up the row of n.
func isNullWithout(n ir.Node, e *ir.Expr) bool {
	return padding{setOf(visible(n)), map[*ir.Expr]bool{}}.isNull(e) && !e.CanFail()
}

// avoidProduct joins the right side to the one part of a cross join that it reads, or returns nil.
func avoidProduct(n *ir.Join) ir.Node {
	product, ok := n.Left.(*ir.Join)
	if !ok || product.Kind != ir.InnerJoin || product.On != nil {
		return nil
	}
	reads, on := outerColumns(n.Right), n.On
	if n.Kind != ir.InnerJoin {
		reads, on = append(reads, readsOf(n.On)...), nil
	}
	for i, side := range children(product) {
		if other := *children(product)[1-i]; !slices.ContainsFunc(reads, setOf(visible(other)).has) {
			n.Left, *side, product.On = *side, n, on
			if on != nil {
				n.On = nil
			}
			return product
		}
	}
	return nil
}

// pipelined puts the operators of a right side that reads no table over the left
// side, so that there is nothing to join. It returns nil for any other.
func pipelined(n *ir.Join) ir.Node {
	var chain []ir.Node
	for at := n.Right; !isOneRow(at); at = *children(at)[0] {
		switch at.(type) {
		case *ir.Project, *ir.Filter, *ir.Generate:
			if isVolatile(at) && outerColumns(at) == nil { // a WITH query, for one, is evaluated once
				return nil
			}
			chain = append(chain, at)
		case *ir.Scan, *ir.WithScan, *ir.OneRow, *ir.Aggregate, *ir.Sort, *ir.Limit, *ir.Join, *ir.Union, *ir.Recursive, *ir.Window:
			return nil
		}
	}
	if chain == nil {
		return nil
	}
	last := chain[len(chain)-1]
	if n.Kind == ir.InnerJoin {
		*children(last)[0] = n.Left
		return filtered(n.Right, n.On)
	}
	g, ok := last.(*ir.Generate)
	above := chain[:len(chain)-1]
	if !ok || n.On.HasQuery() || slices.ContainsFunc(above, func(n ir.Node) bool {
		_, generates := n.(*ir.Generate)
		return generates || hasSubquerySlot(n) || isVolatile(n)
	}) {
		return nil
	}
	return outerGenerate(n, g, above)
}

// outerGenerate has g do a left join's work, and that of the Projects and Filters above it.
func outerGenerate(n *ir.Join, g *ir.Generate, above []ir.Node) ir.Node {
	var columns []ir.Computed
	for _, at := range slices.Backward(above) {
		if project, ok := at.(*ir.Project); ok {
			columns = append(columns, definitions(mapped(project.Columns, columnOf), substituteAll(mapped(project.Columns, exprOf), columns))...)
		} else {
			g.On = conjunction(g.On, substitute(*slots(at)[0], columns))
		}
	}
	g.On = conjunction(g.On, substitute(n.On, columns))
	for i, c := range columns {
		if !isNullWithout(g, c.Expr) {
			columns[i].Expr = onlyIf(ir.Predicate(ir.Not, ir.Predicate(ir.IsNull, ordinalOf(g).Expr)), c.Expr)
		}
	}
	g.Input, g.Outer = n.Left, true
	return &ir.Project{Input: g, Columns: columns}
}

// staysPut reports whether an expression must be evaluated where it was written.
func staysPut(e *ir.Expr) bool { return e.HasQuery() || e.IsVolatile() }

// isDependent reports whether a node evaluates a subquery for each row of an input.
func isDependent(n ir.Node) bool {
	j, isJoin := n.(*ir.Join)
	return hasSubquerySlot(n) || isJoin && isLateral(j)
}

// sink tests conditions as far down a tree as it can, so that the rows that they drop reach no subquery.
func sink(n ir.Node, conditions []*ir.Expr) ir.Node {
	// into passes an input the conditions that it can test, once some definitions are put in.
	into := func(input *ir.Node, defined []ir.Computed) {
		has := setOf(visible(*input))
		var below []*ir.Expr
		below, conditions = split(conditions, func(e *ir.Expr) bool {
			e = substitute(e, defined)
			return !staysPut(e) && has.covers(e)
		})
		*input = sink(*input, substituteAll(below, defined))
	}
	if conditions == nil {
		return n
	}
	switch n := n.(type) {
	case *ir.Filter:
		n.Condition = conjunction(append([]*ir.Expr{n.Condition}, conditions...)...)
		return n
	case *ir.Project:
		into(&n.Input, n.Columns)
	case *ir.Sort, *ir.Generate:
		into(children(n)[0], nil)
	case *ir.Aggregate:
		if n.Sets == nil && len(n.Keys) > 0 {
			into(&n.Input, n.Keys)
		}
	case *ir.Join:
		leftFirst(n)
		if n.Kind != ir.FullJoin {
			into(&n.Left, nil)
		}
		if n.Kind == ir.InnerJoin {
			into(&n.Right, nil)
			var on []*ir.Expr
			conditions, on = split(conditions, staysPut)
			n.On = conjunction(append([]*ir.Expr{n.On}, on...)...)
		}
	case *ir.Scan, *ir.WithScan, *ir.OneRow, *ir.Limit, *ir.Union, *ir.Recursive, *ir.Window:
	}
	return filtered(n, conditions...)
}
