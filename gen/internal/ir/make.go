package ir

import (
	"strconv"

	"github.com/pgspecialize/specialize/internal/sqltype"
)

// RefTo returns an expression that reads a column.
//
//go:noinline
func RefTo(column *Column) *Expr {
	return &Expr{Op: Ref, Type: column.Type, Column: column, Collation: column.Collation}
}

// NullOf returns the NULL of a type.
func NullOf(t sqltype.Type) *Expr { return &Expr{Op: Null, Type: t} }

// Bool returns the constant true or false.
func Bool(b bool) *Expr {
	return &Expr{Op: Const, Type: sqltype.Of(sqltype.Bool), Text: strconv.FormatBool(b)}
}

// Predicate returns a boolean operation. The And or Or of one condition is that condition.
//
//go:noinline
func Predicate(op Op, args ...*Expr) *Expr {
	if len(args) == 1 && (op == And || op == Or) {
		return args[0]
	}
	return &Expr{Op: op, Type: sqltype.Of(sqltype.Bool), Args: args}
}

// Define returns a new column that holds e.
func Define(name string, e *Expr) Computed {
	column := &Column{Name: name, Type: e.Type}
	if e.Type.Collatable() {
		column.Collation = e.Collation
	}
	return Computed{Column: column, Expr: e}
}

// Refs returns an expression for each of the columns.
func Refs(columns []*Column) []*Expr {
	exprs := make([]*Expr, len(columns))
	for i, c := range columns {
		exprs[i] = RefTo(c)
	}
	return exprs
}
