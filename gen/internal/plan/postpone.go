package plan

import (
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/ir"
)

// postponeSubqueries has the rows that a Limit drops reach no correlated subquery
// that its order does not need, as on the server. It returns nil if there is none.
func postponeSubqueries(n *ir.Limit) ir.Node {
	input, late := takeUnneeded(n.Input, columnSet{})
	if !slices.ContainsFunc(slices.Concat(late...), func(c ir.Computed) bool { return isCorrelated(c.Expr) }) {
		return nil
	}
	var node ir.Node = &ir.Limit{Input: input, Count: n.Count, Offset: n.Offset, Pos: n.Pos}
	for _, columns := range late {
		node = &ir.Project{Input: node, Columns: columns}
	}
	return node
}

// takeUnneeded copies the Sorts and Projects at the top of a tree, less the columns
// that no Sort needs. It returns those too, innermost first.
func takeUnneeded(n ir.Node, needed columnSet) (ir.Node, [][]ir.Computed) {
	if sort, ok := n.(*ir.Sort); ok {
		for _, key := range sort.Keys {
			needed.add(readsOf(key.Expr)...)
		}
		input, late := takeUnneeded(sort.Input, needed)
		return &ir.Sort{Input: input, Keys: sort.Keys}, late
	}
	project, ok := n.(*ir.Project)
	if !ok {
		return n, nil
	}
	early, rest := split(project.Columns, func(c ir.Computed) bool { return needed[c.Column] })
	for _, c := range early {
		needed.add(readsOf(c.Expr)...)
	}
	input, late := takeUnneeded(project.Input, needed)
	return &ir.Project{Input: input, Columns: early}, append(late, rest)
}

func isCorrelated(e *ir.Expr) (found bool) {
	e.Walk(func(part *ir.Expr) { found = found || part.Query != nil && outerColumns(part.Query) != nil })
	return found
}
