package plan

import (
	"slices"
	"strconv"

	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

var (
	boolType = sqltype.Of(sqltype.Bool)
	int4Type = sqltype.Of(sqltype.Int4)
	int8Type = sqltype.Of(sqltype.Int8)

	numericType = sqltype.Of(sqltype.Numeric)
)

func integer(t sqltype.Type, n int) *ir.Expr {
	return &ir.Expr{Op: ir.Const, Type: t, Text: strconv.Itoa(n)}
}

// conjunction joins the conditions that are not nil. It is nil if there are none.
func conjunction(conditions ...*ir.Expr) *ir.Expr {
	conditions = those(conditions, func(e *ir.Expr) bool { return e != nil })
	if conditions == nil {
		return nil
	}
	return ir.Predicate(ir.And, conditions...)
}

// operands flattens nested uses of And or Or.
func operands(op ir.Op, e *ir.Expr) []*ir.Expr {
	var flat []*ir.Expr
	seen := map[*ir.Expr]bool{nil: true}
	var add func(*ir.Expr)
	add = func(e *ir.Expr) {
		if seen[e] {
			return
		}
		seen[e] = true
		if e.Op != op {
			flat = append(flat, e)
			return
		}
		for _, arg := range e.Args {
			add(arg)
		}
	}
	add(e)
	return flat
}

// substitute replaces columns by their definitions.
func substitute(e *ir.Expr, definitions []ir.Computed) *ir.Expr {
	return e.Replace(func(part *ir.Expr) *ir.Expr {
		if part.Op != ir.Ref {
			return nil
		}
		if i := slices.IndexFunc(definitions, func(c ir.Computed) bool { return c.Column == part.Column }); i >= 0 {
			return definitions[i].Expr
		}
		return nil
	})
}

func substituteAll(exprs []*ir.Expr, definitions []ir.Computed) []*ir.Expr {
	return mapped(exprs, func(e *ir.Expr) *ir.Expr { return substitute(e, definitions) })
}

// unique drops repeats of an expression.
func unique(exprs []*ir.Expr) []*ir.Expr {
	seen := map[string]bool{}
	return those(exprs, func(e *ir.Expr) bool {
		key := e.Key()
		first := !seen[key]
		seen[key] = true
		return first
	})
}

// failsByRow reports whether e may raise an error for some rows and not others.
func failsByRow(e *ir.Expr) bool {
	fails := false
	e.Walk(func(part *ir.Expr) { fails = fails || part.Raises() && !part.IsFixed() })
	return fails
}

// literalCount returns the value of a LIMIT that is a literal, or else -1.
func literalCount(e *ir.Expr) int {
	if e != nil {
		if n, err := strconv.Atoi(bare(e).Text); err == nil {
			return n
		}
	}
	return -1
}
