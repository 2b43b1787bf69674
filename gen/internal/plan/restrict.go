package plan

import (
	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/ir"
)

var mirrored = map[ir.Op]ir.Op{
	ir.Equal: ir.Equal, ir.Less: ir.Greater, ir.LessEqual: ir.GreaterEqual, ir.Greater: ir.Less, ir.GreaterEqual: ir.LessEqual,
}

// maxRestrictionDepth bounds the work on shared expressions, which can stand for huge ones.
const maxRestrictionDepth = 6

// restrict finds what a scan's filters say about its partition keys.
func (b *builder) restrict(s *Scan) {
	if s.Only || s.Table.Partitioning == nil {
		return
	}
	keys := partitionKeys{}
	keys.add(s.Table)
	s.Restriction = keys.restriction(ir.Predicate(ir.And, s.Filters...), maxRestrictionDepth)
}

// partitionKeys names the columns that a table is partitioned by, at any level.
type partitionKeys map[string]bool

func (k partitionKeys) add(table *catalog.Table) {
	if table.Partitioning == nil {
		return
	}
	for _, column := range table.Partitioning.Columns {
		if column != nil {
			k[column.Name] = true
		}
	}
	for _, child := range table.Children {
		k.add(child)
	}
}

// restriction returns what follows from a condition, or nil if nothing does.
func (k partitionKeys) restriction(e *ir.Expr, depth int) *Restriction {
	switch op, compares := mirrored[e.Op]; {
	case depth == 0:
	case e.Op == ir.And || e.Op == ir.Or:
		args := mapped(operands(e.Op, e), func(arg *ir.Expr) *Restriction { return k.restriction(arg, depth-1) })
		known := those(args, func(r *Restriction) bool { return r != nil })
		if len(known) == 0 || e.Op == ir.Or && len(known) < len(args) {
			return nil
		} else if len(known) == 1 {
			return known[0]
		}
		return &Restriction{Op: e.Op, Args: known}
	case e.Op == ir.Ref:
		return k.test(ir.In, e, ir.Bool(true))
	case e.Op == ir.Not && e.Args[0].Op == ir.Ref:
		return k.test(ir.In, e.Args[0], ir.Bool(false))
	case compares && e.Args[0].IsFixed():
		return k.test(op, e.Args[1], e.Args[0])
	case compares || e.Op == ir.In || e.Op == ir.IsNull:
		return k.test(e.Op, e.Args[0], e.Args[1:]...)
	}
	return nil
}

func (k partitionKeys) test(op ir.Op, operand *ir.Expr, values ...*ir.Expr) *Restriction {
	key := bare(operand)
	if key.Op != ir.Ref || !k[key.Column.Stored.Name] || !all(values, (*ir.Expr).IsFixed) {
		return nil
	}
	if op == ir.Equal {
		op = ir.In
	}
	if op != ir.In && op != ir.IsNull && key.Type.Collatable() || key.Type.Array {
		return nil // a scan does not know which collation orders the bounds
	}
	return &Restriction{Op: op, Column: key.Column.Stored.Name, Values: values}
}
