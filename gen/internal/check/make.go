package check

import (
	"strconv"

	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// This file has the pieces of ir that need no checking.

var (
	unknownType = sqltype.Of(sqltype.Unknown)
	boolType    = sqltype.Of(sqltype.Bool)
	int4Type    = sqltype.Of(sqltype.Int4)
	int8Type    = sqltype.Of(sqltype.Int8)
	textType    = sqltype.Of(sqltype.Text)
)

func isUnknown(e *ir.Expr) bool { return e.Type.Kind == sqltype.Unknown }

func typeOf(e *ir.Expr) sqltype.Type { return e.Type }

// nameOr returns the name of the column that e is, or else fallback.
func nameOr(e *ir.Expr, fallback string) string {
	if e.Op == ir.Ref {
		return e.Column.Name
	}
	return fallback
}

//go:noinline
func constant(t sqltype.Type, text string) *ir.Expr {
	return &ir.Expr{Op: ir.Const, Type: t, Text: text, Collation: typeCollation(t)}
}

func integer(n int) *ir.Expr { return constant(int4Type, strconv.Itoa(n)) }

func not(e *ir.Expr) *ir.Expr {
	if e.Op == ir.Not {
		return e.Args[0]
	}
	return ir.Predicate(ir.Not, e)
}

func notIf(negate bool, e *ir.Expr) *ir.Expr {
	if negate {
		return not(e)
	}
	return e
}

func filtered(input ir.Node, condition *ir.Expr) ir.Node {
	if condition == nil {
		return input
	}
	return &ir.Filter{Input: input, Condition: condition}
}

func projected(input ir.Node, columns []ir.Computed) ir.Node {
	if len(columns) == 0 {
		return input
	}
	return &ir.Project{Input: input, Columns: columns}
}
