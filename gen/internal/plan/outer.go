package plan

import (
	"math"
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// This file finds and changes what a checked tree reads, in its subqueries too.

// outerColumns returns the columns that a tree reads and does not produce, in order of first use.
func outerColumns(root ir.Node) (columns []*ir.Column) {
	known := columnSet{}
	walkTree(root, func(n ir.Node) bool {
		for _, place := range ownColumns(n) {
			known.add(*place)
		}
		return true
	})
	walkTree(root, func(n ir.Node) bool {
		for _, slot := range slots(n) {
			for _, column := range (*slot).Columns() {
				if !known[column] {
					known[column], columns = true, append(columns, column)
				}
			}
		}
		return true
	})
	return columns
}

// readsOf returns the columns that e reads, and those that its subqueries read from outside.
func readsOf(e *ir.Expr) []*ir.Column {
	if !e.HasQuery() {
		return e.Columns()
	}
	return outerColumns(&ir.Filter{Input: &ir.OneRow{}, Condition: e})
}

// isLateral reports whether the right side of a join reads the left.
func isLateral(j *ir.Join) bool {
	outer := outerColumns(j.Right)
	return outer != nil && slices.ContainsFunc(outer, setOf(visible(j.Left)).has)
}

// asSubquery lets a tree go where an expression is inspected or changed.
func asSubquery(n ir.Node) *ir.Expr { return &ir.Expr{Op: ir.Exists, Type: boolType, Query: n} }

// replaceDeeply is Expr.Replace that also changes e's subqueries, in place.
func replaceDeeply(e *ir.Expr, with func(*ir.Expr) *ir.Expr) *ir.Expr {
	holder := &ir.Filter{Input: &ir.OneRow{}, Condition: e}
	walkTree(holder, func(n ir.Node) bool {
		for _, slot := range slots(n) {
			*slot = (*slot).Replace(with)
		}
		return true
	})
	return holder.Condition
}

// substituteDeeply is substitute that also changes e's subqueries, in place.
func substituteDeeply(e *ir.Expr, definitions []ir.Computed) *ir.Expr {
	return replaceDeeply(e, func(part *ir.Expr) *ir.Expr {
		if part.Op != ir.Ref {
			return nil
		}
		return substitute(part, definitions)
	})
}

func copyOf(c *ir.Column) *ir.Column { return new(*c) }

// rename has a tree produce new columns in place of some that it does, and returns them.
func rename(root ir.Node, columns []*ir.Column) []*ir.Column {
	copies := mapped(columns, copyOf)
	walkTree(root, func(n ir.Node) bool {
		for _, place := range ownColumns(n) {
			if i := slices.Index(columns, *place); i >= 0 {
				*place = copies[i]
			}
		}
		return true
	})
	substituteDeeply(asSubquery(root), definitions(columns, ir.Refs(copies)))
	return copies
}

// onlyHugeValuesFail lists functions that raise an error only near the size limits, or for a bad fixed pattern.
var onlyHugeValuesFail = []string{"lower", "upper", "||", "->", "->>", "~~", "!~~", "~~*", "!~~*", "~", "!~", "~*", "!~*"}

// isSensitive reports whether it shows for which rows e is evaluated: it may
// raise an error for some of them, or is volatile.
func isSensitive(e *ir.Expr) (found bool) {
	e.Walk(func(part *ir.Expr) {
		switch {
		case part.Query != nil:
			found = found || part.Op == ir.Scalar && !atMostOneRow(part.Query) || hasNode(part.Query, hasSensitiveSlot)
		case part.Op == ir.Call && part.Func.Has(builtin.Volatile):
			found = true
		case !part.Raises() || part.IsConstant():
		case part.Op == ir.Call && part.Func.Has(builtin.Adds|builtin.Subtracts|builtin.Multiplies):
		case part.Op == ir.Call && part.Func.Name == "/" && part.Type.Is(sqltype.Numeric) && math.Abs(position(part.Args[1], maxEstimateDepth)) >= 1 && literalIn(part.Args[1]) != nil:
		case part.Op == ir.Call && slices.Contains(onlyHugeValuesFail, part.Func.Name) && all(part.Args[1:], (*ir.Expr).IsFixed):
		default:
			found = true
		}
	})
	return found
}

func anySensitive(places []**ir.Expr) bool {
	return slices.ContainsFunc(places, func(slot **ir.Expr) bool { return isSensitive(*slot) })
}

func hasSensitiveSlot(n ir.Node) bool { return anySensitive(slots(n)) }
