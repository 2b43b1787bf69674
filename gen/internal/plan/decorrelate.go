package plan

import (
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
)

// pulled is a subquery taken apart: a tree that reads no outer column, and what
// must be done after joining it to the outer query.
type pulled struct {
	node   ir.Node
	ties   []*ir.Expr    // the conditions that read outer columns
	lifted []ir.Computed // columns that node no longer computes
	// oneRow says that the subquery is an aggregate without GROUP BY, which has a
	// row even if the ties match none. having is the conditions on that row.
	oneRow bool
	having []*ir.Expr
	unique bool // the ties match at most one row
}

func (p pulled) restate(e *ir.Expr) *ir.Expr { return substitute(e, p.lifted) }

// decorrelator pulls the uses of outer columns to the top of one subquery.
type decorrelator struct {
	*unnester
	pos   diag.Pos
	outer columnSet
}

func newDecorrelator(u *unnester, pos diag.Pos, query ir.Node) decorrelator {
	outer, inner := columnSet{}, columnSet{}
	var visit func(ir.Node)
	visit = func(n ir.Node) {
		inner.add(visible(n)...)
		for _, slot := range slots(n) {
			outer.addReads(*slot)
		}
		for _, child := range children(n) {
			visit(*child)
		}
	}
	visit(query)
	for column := range inner {
		delete(outer, column)
	}
	return decorrelator{u, pos, outer}
}

func (d decorrelator) isLocal(e *ir.Expr) bool { return !d.outer.touches(e) }

func (d decorrelator) isCorrelated(n ir.Node) bool {
	return !all(slots(n), func(slot **ir.Expr) bool { return d.isLocal(*slot) }) ||
		slices.ContainsFunc(children(n), func(child *ir.Node) bool { return d.isCorrelated(*child) })
}

func (d decorrelator) pull(n ir.Node) pulled {
	if !d.isCorrelated(n) {
		return pulled{node: n}
	}
	switch n := n.(type) {
	case *ir.Filter:
		return d.filter(d.pull(n.Input), n.Condition)
	case *ir.Project:
		p := d.pull(n.Input)
		p.lifted = append(p.lifted, definitions(mapped(n.Columns, columnOf), mapped(mapped(n.Columns, exprOf), p.restate))...)
		return p
	case *ir.Sort:
		p := d.pull(n.Input)
		if !p.oneRow {
			d.localize(slots(n), p, "ORDER BY")
			n.Input, p.node = p.node, n
		}
		return p
	case *ir.Aggregate:
		return d.aggregate(n)
	case *ir.Limit:
		return d.limit(n)
	case *ir.Join:
		return d.join(n)
	case *ir.Union, *ir.Scan, *ir.WithScan, *ir.OneRow: // of which only the first can be correlated
	}
	d.refuse(d.pos, "a correlated subquery with an outer column inside a set operation or VALUES")
	return pulled{node: n}
}

func (d decorrelator) filter(p pulled, condition *ir.Expr) pulled {
	conditions := conjuncts(p.restate(condition))
	if p.oneRow {
		p.having = append(p.having, conditions...)
		return p
	}
	local, ties := split(conditions, d.isLocal)
	p.node, p.ties = filtered(p.node, local...), append(p.ties, ties...)
	return p
}

// pullRows is pull for the input of an operator that needs all of its rows.
func (d decorrelator) pullRows(n ir.Node) pulled {
	p := d.pull(n)
	if p.oneRow {
		d.refuse(d.pos, "joining or grouping the result of a correlated aggregate inside a subquery")
	}
	return p
}

// local replaces outer values by the inner ones that the ties make them equal.
func (d decorrelator) local(e *ir.Expr, ties []*ir.Expr) *ir.Expr {
	inners := map[string]*ir.Expr{}
	for _, tie := range ties {
		if inner, outer, ok := sides(tie, d.isLocal, d.outer.owns); ok && interchangeable(inner, outer) {
			inners[outer.Key()] = inner
		}
	}
	return e.Replace(func(part *ir.Expr) *ir.Expr { return inners[part.Key()] })
}

// localize restates expressions that must stay inside the subquery.
func (d decorrelator) localize(slots []**ir.Expr, p pulled, where string) {
	for _, slot := range slots {
		if *slot = d.local(p.restate(*slot), p.ties); !d.isLocal(*slot) {
			d.refuse(d.pos, "a correlated subquery with an outer column in "+where)
		}
	}
}

func (d decorrelator) join(n *ir.Join) pulled {
	p := d.pullRows(n.Left)
	if n.Kind == ir.InnerJoin {
		right := d.pullRows(n.Right)
		joined := &ir.Join{Left: p.node, Right: right.node}
		return d.filter(pulled{node: joined, ties: append(p.ties, right.ties...), lifted: append(p.lifted, right.lifted...)}, n.On)
	}
	const where = "an outer join or a nested subquery"
	if d.isCorrelated(n.Right) || n.Kind == ir.FullJoin && len(p.ties)+len(p.lifted) > 0 {
		d.refuse(d.pos, "a correlated subquery with an outer column in "+where)
	}
	d.localize(slots(n), p, where)
	n.Left, p.node, p.unique = p.node, n, false
	return p
}

// groupByTies has an Aggregate over p.node make separate groups for each outer
// row, and returns the ties as they read its keys.
func (d decorrelator) groupByTies(a *ir.Aggregate, p pulled, construct string) (ties []*ir.Expr) {
	var local []*ir.Expr
	for _, tie := range p.ties {
		if inner, outer, ok := sides(tie, d.isLocal, d.outer.owns); ok && !inner.IsFixed() {
			key := ir.Define(nameOf(inner), inner)
			a.Keys, ties = append(a.Keys, key), append(ties, tie.WithArgs(ir.RefTo(key.Column), outer))
		} else if d.outer.covers(tie) {
			ties = append(ties, tie)
		} else if tie = d.local(tie, p.ties); d.isLocal(tie) {
			local = append(local, tie)
		} else {
			d.refuse(d.pos, "a subquery with "+construct+" that is tied to the outer query by anything but equalities")
		}
	}
	a.Input = filtered(p.node, local...)
	return ties
}

func (d decorrelator) aggregate(n *ir.Aggregate) pulled {
	if n.Sets != nil {
		d.refuse(d.pos, "a correlated subquery with grouping sets")
	}
	input := d.pullRows(n.Input)
	d.localize(slots(n), input, "an aggregate or GROUP BY")
	p := pulled{node: n, oneRow: len(n.Keys) == 0}
	p.ties = d.groupByTies(n, input, "an aggregate or DISTINCT")
	for _, call := range n.Calls {
		if result := call.Column; p.oneRow && call.Func.Has(builtin.CountsRows) {
			call.Column = new(*result)
			p.lifted = append(p.lifted, ir.Computed{Column: result, Expr: orZero(call.Column)})
		}
	}
	return p
}

// limit turns LIMIT 1 into the first row of each outer row's group.
func (d decorrelator) limit(n *ir.Limit) pulled {
	input := d.pull(n.Input)
	if n.Offset != nil || literalCount(n.Count) != 1 {
		d.refuse(d.pos, "a correlated subquery with OFFSET or a LIMIT other than 1")
	}
	if input.oneRow {
		return input
	}
	// Even a constant order has every column taken from the same row.
	order := []ir.SortKey{{Expr: ir.Bool(true)}}
	if sort := topSort(input.node); sort != nil {
		order = sort.Keys
	}
	a := &ir.Aggregate{}
	p := pulled{node: a, ties: d.groupByTies(a, input, "LIMIT"), unique: true}
	if len(a.Keys) == 0 { // no rows must make no group
		a.Keys = []ir.Computed{ir.Define("found", ir.Bool(true))}
	}
	first := func(name string, e *ir.Expr) *ir.Expr {
		call := &ir.AggregateCall{Column: ir.Define(name, e).Column, Func: builtin.AnyValue, Args: []*ir.Expr{e}, OrderBy: slices.Clone(order)}
		a.Calls = append(a.Calls, call)
		return ir.RefTo(call.Column)
	}
	for _, column := range visible(input.node) {
		e := ir.RefTo(column) // any_value skips NULL, so ask whether the first is one
		value := onlyIf(first("present", ir.Predicate(ir.Not, ir.Predicate(ir.IsNull, e))), first(column.Name, e))
		p.lifted = append(p.lifted, ir.Computed{Column: column, Expr: value})
	}
	p.lifted = append(p.lifted, definitions(mapped(input.lifted, columnOf), mapped(mapped(input.lifted, exprOf), p.restate))...)
	return p
}

// topSort returns the Sort that gives a node's rows their order, or nil.
func topSort(n ir.Node) *ir.Sort {
	switch n := n.(type) {
	case *ir.Sort:
		return n
	case *ir.Filter, *ir.Project, *ir.Limit:
		return topSort(*children(n)[0])
	case *ir.Scan, *ir.WithScan, *ir.OneRow, *ir.Aggregate, *ir.Join, *ir.Union:
	}
	return nil
}
