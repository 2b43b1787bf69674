package plan

import (
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/ir"
)

// pull takes apart one operator of a subquery, and those below it.
func (d decorrelator) pull(n ir.Node) pulled {
	if !d.dependsOnOuter(n) {
		return pulled{node: n, order: orderOf(n)}
	}
	switch n := n.(type) {
	case *ir.Filter:
		return d.filter(d.pull(n.Input), n.Condition)
	case *ir.Project:
		return d.project(n)
	case *ir.Sort:
		return d.sort(n)
	case *ir.Generate:
		return d.generate(n)
	case *ir.Window:
		return d.window(n)
	case *ir.Aggregate:
		return d.aggregate(n)
	case *ir.Limit:
		return d.limit(n)
	case *ir.Union:
		return d.union(n)
	case *ir.Join:
		return d.join(n)
	case *ir.Recursive:
		return d.recursive(n)
	case *ir.WithScan:
		return d.workScan(n)
	case *ir.Scan, *ir.OneRow:
	}
	return pulled{node: n}
}

// dependsOnOuter reports whether a tree reads an outer column, or should be evaluated only for the rows that one wants.
func (d decorrelator) dependsOnOuter(n ir.Node) bool {
	if len(d.recursing) > 0 && hasNode(n, d.isWorkScan) {
		return true
	}
	if d.outer == nil {
		return hasNode(n, hasSensitiveSlot)
	}
	return !d.isLocal(asSubquery(n)) || canWait(n)
}

// canWait reports whether the top of a tree has a sensitive expression that can be pulled out of it.
func canWait(n ir.Node) bool {
	_, isFilter := n.(*ir.Filter)
	_, isProject := n.(*ir.Project)
	j, isJoin := n.(*ir.Join)
	if !isFilter && !isProject && (!isJoin || j.Kind != ir.InnerJoin) || hasSubquerySlot(n) || isVolatile(n) {
		return false
	}
	return hasSensitiveSlot(n) || slices.ContainsFunc(children(n), func(child *ir.Node) bool { return canWait(*child) })
}

// orderOf returns the order of a tree's rows, as far as a query can rely on it.
func orderOf(n ir.Node) []ir.SortKey {
	if sort := topSort(n); sort != nil {
		return slices.Clone(sort.Keys)
	}
	for n != nil {
		if g, ok := n.(*ir.Generate); ok && isOneRow(g.Input) {
			return []ir.SortKey{ordinalOf(g)}
		}
		n = orderedInput(n)
	}
	return nil
}

func isOneRow(n ir.Node) bool {
	_, ok := n.(*ir.OneRow)
	return ok
}

func ordinalOf(n *ir.Generate) ir.SortKey {
	if n.Ordinal == nil {
		n.Ordinal = &ir.Column{Name: "ordinal", Type: int8Type}
	}
	return ir.SortKey{Expr: ir.RefTo(n.Ordinal)}
}

func (d decorrelator) filter(p pulled, condition *ir.Expr) pulled {
	nested, plain := split(operands(ir.And, condition), staysPut)
	plain = conjuncts(p.restate(conjunction(plain...)))
	if p.oneRow {
		p.having, plain = append(p.having, plain...), nil
	}
	local, ties := split(plain, d.isLocal)
	// An equality that joins tables must stay one.
	joins := hasNode(p.node, func(n ir.Node) bool { return len(children(n)) > 1 })
	deferred, local := split(local, func(e *ir.Expr) bool {
		return isSensitive(e) && (!joins || e.Op != ir.Equal || slices.ContainsFunc(e.Args, (*ir.Expr).IsFixed))
	})
	p.node, p.ties, p.deferred = filtered(p.node, local...), append(p.ties, ties...), append(p.deferred, deferred...)
	if nested != nil {
		p = d.enclose(p, places(nested))
		p.node = filtered(p.node, nested...)
	}
	return p
}

func (d decorrelator) project(n *ir.Project) pulled {
	p := d.pull(n.Input)
	nested, plain := split(n.Columns, func(c ir.Computed) bool { return staysPut(c.Expr) })
	if nested != nil {
		p = d.enclose(p, computedSlots(nested))
		p.node = &ir.Project{Input: p.node, Columns: nested}
	}
	p.lifted = append(p.lifted, definitions(mapped(plain, columnOf), mapped(mapped(plain, exprOf), p.restate))...)
	return p
}

// sort only notes the order, for an operator above that needs it.
func (d decorrelator) sort(n *ir.Sort) pulled {
	p := d.pull(n.Input)
	for _, slot := range slots(n) {
		*slot = p.restate(*slot)
	}
	if !p.oneRow {
		p.order = slices.Concat(n.Keys, p.order)
	}
	return p
}

func (d decorrelator) generate(n *ir.Generate) pulled {
	single := isOneRow(n.Input) || atMostOneRow(n.Input)
	p := d.enclose(d.pull(n.Input), slots(n))
	if single || p.order != nil {
		p.order = append(p.order, ordinalOf(n))
	}
	n.Input, p.node, p.unique = p.node, n, false
	return p
}

func (d decorrelator) aggregate(n *ir.Aggregate) pulled {
	input := d.pull(n.Input)
	for _, call := range those(n.Calls, followsInput) {
		call.OrderBy = slices.Clone(input.order)
	}
	var having *ir.Expr
	if slices.ContainsFunc(n.Sets, isEmpty) {
		input, having = d.padForEmptySets(n, input)
	} else {
		input = d.separate(input, slots(n))
	}
	oneRow := len(n.Keys) == 0 && n.Sets == nil
	n.Input = input.node
	p := d.rekey(pulled{ties: input.ties, copies: input.copies, oneRow: oneRow}, func(e *ir.Expr) *ir.Expr {
		n.Sets = mapped(n.Sets, func(set []int) []int { return append(slices.Clone(set), len(n.Keys)) })
		n.Keys = append(n.Keys, ir.Define(nameOf(e), e))
		return ir.RefTo(n.Keys[len(n.Keys)-1].Column)
	})
	for _, call := range n.Calls {
		if result := call.Column; oneRow && call.Func.Has(builtin.CountsRows) {
			call.Column = copyOf(result)
			p.lifted = append(p.lifted, ir.Computed{Column: result, Expr: orZero(call.Column)})
		}
	}
	p.node = filtered(n, having)
	return p
}

func isEmpty(set []int) bool { return len(set) == 0 }

// padForEmptySets gives an outer value without rows one that no call counts, since
// an empty grouping set has a group even so. having drops its groups in the other sets.
func (d decorrelator) padForEmptySets(n *ir.Aggregate, p pulled) (padded pulled, having *ir.Expr) {
	p = d.bindFor(p, slots(n))
	rows, found := withFound(p.node)
	for i, key := range n.Keys {
		n.Keys[i].Expr = onlyIf(found, key.Expr)
	}
	count := &ir.AggregateCall{Column: &ir.Column{Name: "rows", Type: int8Type}, Func: builtin.Count}
	n.Calls = append(n.Calls, count)
	for _, call := range n.Calls {
		call.Filter = conjunction(isTrue(found), call.Filter)
	}
	kept := []*ir.Expr{ir.Predicate(ir.Greater, ir.RefTo(count.Column), integer(int8Type, 0))}
	for i, set := range n.Sets {
		if isEmpty(set) {
			kept = append(kept, hasTag(ir.RefTo(n.SetIndex), i))
		}
	}
	return d.asRows(pulled{node: rows, copies: p.copies, oneRow: true}), ir.Predicate(ir.Or, kept...)
}

// withFound adds a column that is true, and so NULL only where an outer join made up the row.
func withFound(n ir.Node) (ir.Node, *ir.Expr) {
	found := ir.Define("found", ir.Bool(true))
	return &ir.Project{Input: n, Columns: []ir.Computed{found}}, ir.RefTo(found.Column)
}

func (d decorrelator) limit(n *ir.Limit) pulled {
	p := d.pull(n.Input)
	if p.oneRow && n.Offset == nil && literalCount(n.Count) >= 1 {
		return p
	}
	p.order = slices.Clone(p.order)
	p = d.separate(p, append(sortSlots(p.order), slots(n)...))
	p.unique = p.unique || literalCount(n.Count) == 1
	if d.partition(p) != nil {
		return d.limitEach(n, p)
	}
	n.Input, p.node = p.node, n
	if p.order != nil {
		n.Input = &ir.Sort{Input: n.Input, Keys: slices.Clone(p.order)}
	}
	return p
}

// maxInlineRows is the longest VALUES list that becomes a CASE.
const maxInlineRows = 50

func (d decorrelator) union(n *ir.Union) pulled {
	branch := &ir.Column{Name: "branch", Type: int4Type}
	p := pulled{node: n, order: []ir.SortKey{{Expr: ir.RefTo(branch)}}}
	if len(n.Inputs) <= maxInlineRows && all(n.Inputs, isOneRow) && !hasSubquerySlot(n) && !isVolatile(n) {
		p.lifted = byBranch(n, ir.RefTo(branch))
		n.Columns, n.Sources = nil, make([][]*ir.Expr, len(n.Inputs))
	} else {
		var orders [][]ir.SortKey
		p.copies, orders = d.bindInputs(n)
		p.order = append(p.order, passOrders(n, orders)...)
	}
	n.Columns = append(n.Columns, branch)
	for i := range n.Sources {
		n.Sources[i] = append(n.Sources[i], integer(int4Type, i))
	}
	return p
}

// bindInputs joins each input to the domain, and returns the union's new copies of the keys, and each input's order.
func (d decorrelator) bindInputs(n *ir.Union) (keys []*ir.Expr, orders [][]ir.SortKey) {
	for i, input := range n.Inputs {
		rows := d.pull(input)
		orders = append(orders, slices.Clone(rows.order))
		rows = d.bindFor(rows, append(places(n.Sources[i]), sortSlots(orders[i])...))
		n.Inputs[i], n.Sources[i] = rows.node, append(n.Sources[i], rows.copies...)
	}
	copies := d.newCopies()
	n.Columns = append(n.Columns, copies...)
	return ir.Refs(copies), orders
}

// passOrders gives a union a column for each key of each input's order, which is NULL in the other inputs.
func passOrders(n *ir.Union, orders [][]ir.SortKey) (keys []ir.SortKey) {
	for i, order := range orders {
		for _, key := range order {
			for j := range n.Sources {
				n.Sources[j] = append(n.Sources[j], ir.NullOf(key.Expr.Type))
			}
			column := ir.Define(nameOf(key.Expr), key.Expr).Column
			n.Sources[i][len(n.Columns)], key.Expr = key.Expr, ir.RefTo(column)
			n.Columns, keys = append(n.Columns, column), append(keys, key)
		}
	}
	return keys
}

// byBranch defines the columns of a VALUES list by the number of the row.
func byBranch(n *ir.Union, branch *ir.Expr) (columns []ir.Computed) {
	for i, column := range n.Columns {
		e := &ir.Expr{Op: ir.Case, Type: column.Type, Collation: column.Collation}
		for row, values := range n.Sources {
			if row < len(n.Sources)-1 {
				e.Args = append(e.Args, hasTag(branch, row))
			}
			e.Args = append(e.Args, values[i])
		}
		columns = append(columns, ir.Computed{Column: column, Expr: e})
	}
	return columns
}

func (d decorrelator) join(n *ir.Join) pulled {
	leftFirst(n)
	if n.Kind == ir.FullJoin {
		return d.fullJoin(n)
	}
	on, lateral, p := n.On, isLateral(n), d.asRows(d.pull(n.Left))
	p.order, p.unique = nil, false
	if n.Kind == ir.InnerJoin && !lateral {
		return d.filter(crossed(p, d.asRows(d.pull(n.Right))), on)
	}
	// The right side now reads the left for the outer values, and is taken apart in its turn.
	if n.Kind == ir.InnerJoin {
		n.On = nil
	} else {
		on = nil
	}
	if len(d.recursing) > 0 && hasNode(n.Right, d.isWorkScan) {
		d.u.refuse(n.Pos, "a correlated recursive query that reads itself in a lateral subquery")
	}
	if right := asSubquery(n.Right); lateral || !d.isLocal(right) {
		p = d.enclose(p, []**ir.Expr{&n.On, &right})
	} else {
		p = d.enclose(p, slots(n))
	}
	n.Left, p.node = p.node, n
	return d.filter(p, on)
}

// crossed pairs the rows of two parts of a subquery.
func crossed(a, b pulled) pulled {
	j := &ir.Join{Kind: ir.InnerJoin, Left: a.node, Right: b.node}
	if a.copies == nil {
		a.copies = b.copies
	} else {
		j.On = conjunction(sameKeys(b.copies, a.copies)...)
	}
	a.node, a.ties, a.deferred, a.lifted = j, slices.Concat(a.ties, b.ties), slices.Concat(a.deferred, b.deferred), slices.Concat(a.lifted, b.lifted)
	return a
}

func (d decorrelator) fullJoin(n *ir.Join) pulled {
	var copies [2][]*ir.Expr
	for i, side := range children(n) {
		p := d.bind(d.pull(*side))
		lifted := definitions(mapped(p.lifted, columnOf), substituteAll(mapped(p.lifted, exprOf), d.values(p.copies)))
		*side, copies[i] = &ir.Project{Input: p.node, Columns: lifted}, p.copies
	}
	n.On = conjunction(append(sameKeys(copies[0], copies[1]), substituteDeeply(n.On, d.values(copies[0])))...)
	var merged []ir.Computed
	for i, key := range copies[0] {
		merged = append(merged, ir.Define(nameOf(key), &ir.Expr{Op: ir.Coalesce, Type: key.Type, Args: []*ir.Expr{key, copies[1][i]}, Collation: key.Collation}))
	}
	return pulled{node: &ir.Project{Input: n, Columns: merged}, copies: ir.Refs(mapped(merged, columnOf))}
}
