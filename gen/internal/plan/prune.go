package plan

import (
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/ir"
)

// prune returns a copy of a tree without the columns that nothing reads, which
// must not be evaluated. Later passes change the copy in place. It inlines all
// WITH queries but the shared ones, and returns copies of those that are read.
func prune(root ir.Node, output []*ir.Column, shared []*ir.With) (ir.Node, []*ir.With) {
	p := pruner{setOf(output), map[*ir.Expr]*ir.Expr{}, shared, map[*ir.With]*ir.With{}}
	root = p.node(root)
	var read []*ir.With
	for _, w := range slices.Backward(shared) {
		if copied := p.copies[w]; copied != nil {
			copied.Root, read = p.node(w.Root), slices.Insert(read, 0, copied)
		}
	}
	return root, read
}

// pruner works from the root down, so it sees every reader of a column before its source.
type pruner struct {
	read       columnSet
	subqueries map[*ir.Expr]*ir.Expr
	shared     []*ir.With
	copies     map[*ir.With]*ir.With
}

func (p pruner) node(original ir.Node) ir.Node {
	n := p.trimmed(original)
	for _, slot := range slots(n) {
		*slot = p.expr(*slot)
	}
	for _, child := range slices.Backward(children(n)) { // a lateral right side reads the left
		*child = p.node(*child)
	}
	return n
}

func (p pruner) expr(e *ir.Expr) *ir.Expr {
	p.read.addReads(e)
	return e.Replace(func(part *ir.Expr) *ir.Expr {
		if part.Query != nil && p.subqueries[part] == nil {
			subquery := *part
			p.read.add(part.Column)
			subquery.Args, subquery.Query = mapped(part.Args, p.expr), p.node(part.Query)
			p.subqueries[part] = &subquery
		}
		return p.subqueries[part]
	})
}

// trimmed copies one node, with only the columns that are read.
func (p pruner) trimmed(n ir.Node) ir.Node {
	switch n := n.(type) {
	case *ir.Scan:
		return &ir.Scan{Table: n.Table, Alias: n.Alias, Only: n.Only, Columns: those(n.Columns, p.read.has)}
	case *ir.Filter:
		return new(*n)
	case *ir.Project:
		if columns := those(n.Columns, func(c ir.Computed) bool { return p.read[c.Column] }); columns != nil {
			return &ir.Project{Input: n.Input, Columns: columns}
		}
		return p.trimmed(n.Input)
	case *ir.Aggregate:
		a := *n
		a.Keys, a.Calls = slices.Clone(n.Keys), mapped(those(n.Calls, func(c *ir.AggregateCall) bool { return p.read[c.Column] }), copyCall)
		return &a
	case *ir.Sort:
		return &ir.Sort{Input: n.Input, Keys: slices.Clone(n.Keys)}
	case *ir.Window:
		if calls := those(n.Calls, func(c *ir.WindowCall) bool { return p.read[c.Column] }); calls != nil {
			return copyWindow(n, calls)
		}
		return p.trimmed(n.Input)
	case *ir.Limit:
		if moved := postponeSubqueries(n); moved != nil {
			return p.trimmed(moved)
		}
		return new(*n)
	case *ir.Join:
		return withPlainJoin(new(*n))
	case *ir.Union:
		columns, sources := p.read.keepColumns(n.Columns, n.Sources)
		return &ir.Union{Inputs: slices.Clone(n.Inputs), Columns: columns, Sources: sources}
	case *ir.Recursive:
		r := *n
		r.Inputs, r.Columns, r.Sources = slices.Clone(n.Inputs), slices.Clone(n.Columns), mapped(n.Sources, slices.Clone)
		return &r
	case *ir.Generate:
		g := *n
		g.Calls = mapped(n.Calls, func(c ir.SetCall) ir.SetCall { return ir.SetCall{Call: c.Call, Columns: slices.Clone(c.Columns)} })
		return &g
	case *ir.WithScan:
		return p.withScan(n)
	case *ir.OneRow:
	}
	return n
}

func (p pruner) withScan(n *ir.WithScan) ir.Node {
	if n.With.IsWork {
		return &ir.WithScan{With: n.With, Columns: slices.Clone(n.Columns)}
	}
	if !slices.Contains(p.shared, n.With) {
		return p.trimmed(n.Inlined)
	}
	if p.copies[n.With] == nil {
		p.copies[n.With] = new(*n.With)
	}
	scan := &ir.WithScan{With: p.copies[n.With], Columns: make([]*ir.Column, len(n.Columns))}
	for i, column := range n.Columns {
		if p.read[column] {
			scan.Columns[i] = column
			p.read.add(n.With.Output[i])
		}
	}
	return scan
}

// keepColumns narrows a table of values to the columns in s.
func (s columnSet) keepColumns(columns []*ir.Column, rows [][]*ir.Expr) ([]*ir.Column, [][]*ir.Expr) {
	return those(columns, s.has), mapped(rows, func(row []*ir.Expr) (kept []*ir.Expr) {
		for i, value := range row {
			if s[columns[i]] {
				kept = append(kept, value)
			}
		}
		return kept
	})
}
