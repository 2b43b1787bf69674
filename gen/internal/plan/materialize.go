package plan

import (
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/ir"
)

// walkTree visits a checked tree and its subqueries, and goes below a node if visit returns true.
func walkTree(n ir.Node, visit func(ir.Node) bool) {
	if !visit(n) {
		return
	}
	for _, slot := range slots(n) {
		(*slot).Walk(func(e *ir.Expr) {
			if e.Query != nil {
				walkTree(e.Query, visit)
			}
		})
	}
	for _, child := range children(n) {
		walkTree(*child, visit)
	}
}

// hasNode reports whether a tree, or one of its subqueries, has a node that passes a test.
func hasNode(root ir.Node, test func(ir.Node) bool) (found bool) {
	walkTree(root, func(n ir.Node) bool {
		found = found || test(n)
		return !found
	})
	return found
}

// readsOuter reports whether a tree reads a column, or the working rows, of a query around it.
func readsOuter(root ir.Node) bool {
	own := map[*ir.With]bool{}
	return outerColumns(root) != nil || hasNode(root, func(n ir.Node) bool {
		if r, ok := n.(*ir.Recursive); ok {
			own[r.Work] = true
		}
		scan, ok := n.(*ir.WithScan)
		return ok && scan.With.IsWork && !own[scan.With]
	})
}

// isCostly reports whether a node does more than read and test rows, which is as cheap as reading stored ones.
func isCostly(n ir.Node) bool {
	_, isUnion := n.(*ir.Union)
	_, isJoin := n.(*ir.Join)
	_, isAggregate := n.(*ir.Aggregate)
	_, isRecursive := n.(*ir.Recursive)
	_, isWindow := n.(*ir.Window)
	return isWindow || isUnion || isRecursive || isJoin || isAggregate || mayVary(n)
}

// mayVary reports whether two runs of a node may give different rows.
func mayVary(n ir.Node) bool {
	_, isLimit := n.(*ir.Limit)
	a, isAggregate := n.(*ir.Aggregate)
	w, isWindow := n.(*ir.Window)
	return isLimit || isVolatile(n) || isWindow && slices.ContainsFunc(w.Calls, showsOrder) || isAggregate && slices.ContainsFunc(a.Calls, dependsOnOrder)
}

// sharedQueries returns the WITH queries to store, each after those that it reads.
func sharedQueries(root ir.Node) (shared []*ir.With, err error) {
	stored := map[*ir.With]bool{}
	for settled := false; !settled; {
		readers := map[*ir.With]int{}
		var visit func(ir.Node) bool
		visit = func(n ir.Node) bool {
			scan, ok := n.(*ir.WithScan)
			if !ok || scan.With.Root == nil || scan.With.NotMaterialized && !hasNode(scan.With.Root, isVolatile) {
				return true
			}
			w := scan.With
			if _, known := stored[w]; !known {
				stored[w] = hasNode(w.Root, isCostly) && !readsOuter(w.Root)
			}
			readers[w]++
			if readers[w] > 1 && !stored[w] && hasNode(w.Root, mayVary) {
				err = w.Pos.Errorf("a WITH query that reads an outer column, has a LIMIT, a window, a volatile function or an order-dependent aggregate, and is read twice is not supported")
			} else if readers[w] == 1 && stored[w] {
				walkTree(w.Root, visit)
				shared = append(shared, w)
			}
			return !stored[w]
		}
		shared, settled = nil, true
		walkTree(root, visit)
		// One that only another stored query reads is read once after all.
		for _, w := range shared {
			if readers[w] == 1 {
				stored[w], settled = false, false
			}
		}
	}
	return shared, err
}

// materialize returns a Materialize of some rows. Its Then is yet to be set.
func (b *builder) materialize(name string, input Node) *Materialize {
	return &Materialize{Step: b.step(name), Input: input}
}

// before has m come before the node that reads it.
func (b *builder) before(m *Materialize, then Node) Node {
	m.Then = then
	return b.sized(m, b.rows[then])
}

// beforeAll has stores, each of which may read those before it, come before a node.
func (b *builder) beforeAll(stores []*Materialize, then Node) Node {
	for _, m := range slices.Backward(stores) {
		then = b.before(m, then)
	}
	return then
}

// store plans a stored query, to be run before the statement or before the round that changes its rows.
func (b *builder) store(w *ir.With, tree ir.Node, ordered bool) {
	m := b.materialize(w.Name, b.lower(tree, b.narrowed[storeKey(w)], ordered))
	b.stores[w] = m
	if r := b.roundOf(m.Input); r != nil {
		r.stores = append(r.stores, m)
	} else {
		b.first = append(b.first, m)
	}
}

func (b *builder) withScan(n *ir.WithScan, ordered bool) (rows Node) {
	if n.With.IsWork {
		rows = b.workScan(n)
	} else {
		if b.stores[n.With] == nil {
			b.store(n.With, n.With.Root, false) // the outer rows of a dependent join
		}
		rows = b.rescan(b.stores[n.With], n.Columns, n.With.Output, ordered)
	}
	b.scanSteps[n] = stepOf(rows)
	return rows
}

// rescan reads stored columns as others. It leaves out those that are nil.
func (b *builder) rescan(m *Materialize, columns, stored []*ir.Column, ordered bool) Node {
	r := &Rescan{Step: b.step(m.Step + " rows"), Source: m, Serial: ordered && isSorted(m.Input)}
	for i, column := range columns {
		if column != nil {
			r.Columns, r.Stored = append(r.Columns, column), append(r.Stored, stored[i])
			b.origins[column] = ir.RefTo(stored[i])
		}
	}
	return b.sized(r, b.rows[m.Input])
}
