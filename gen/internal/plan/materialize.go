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

// readsOuter reports whether a tree reads a column of a query around it.
func readsOuter(root ir.Node) bool {
	own := columnSet{}
	walkTree(root, func(n ir.Node) bool {
		own.add(visible(n)...)
		return true
	})
	return hasNode(root, func(n ir.Node) bool {
		return !all(slots(n), func(slot **ir.Expr) bool { return own.covers(*slot) })
	})
}

// isCostly reports whether a node does more than read and test rows, which is as cheap as reading stored ones.
func isCostly(n ir.Node) bool {
	_, isUnion := n.(*ir.Union)
	_, isJoin := n.(*ir.Join)
	_, isAggregate := n.(*ir.Aggregate)
	return isUnion || isJoin || isAggregate || mayVary(n)
}

// mayVary reports whether two runs of a node may give different rows.
func mayVary(n ir.Node) bool {
	_, isLimit := n.(*ir.Limit)
	a, isAggregate := n.(*ir.Aggregate)
	return isLimit || isVolatile(n) || isAggregate && slices.ContainsFunc(a.Calls, dependsOnOrder)
}

// sharedQueries returns the WITH queries to store, each after those that it reads.
func sharedQueries(root ir.Node) (shared []*ir.With, err error) {
	stored := map[*ir.With]bool{}
	for settled := false; !settled; {
		readers := map[*ir.With]int{}
		var visit func(ir.Node) bool
		visit = func(n ir.Node) bool {
			scan, ok := n.(*ir.WithScan)
			if !ok || scan.With.Root == nil {
				return true
			}
			w := scan.With
			if _, known := stored[w]; !known {
				stored[w] = hasNode(w.Root, isCostly) && !readsOuter(w.Root)
			}
			readers[w]++
			if readers[w] > 1 && !stored[w] && hasNode(w.Root, mayVary) {
				err = w.Pos.Errorf("a WITH query that reads an outer column, has a LIMIT, a volatile function or an order-dependent aggregate, and is read twice is not supported")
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
