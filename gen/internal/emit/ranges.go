package emit

import (
	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/sqltype"
)

// bounded returns what an ordering comparison tests against a fixed bound, or nil.
func bounded(e *ir.Expr) *ir.Expr {
	if e.Op != ir.Less && e.Op != ir.LessEqual && e.Op != ir.Greater && e.Op != ir.GreaterEqual {
		return nil
	}
	if e.Args[0].IsFixed() || !e.Args[1].IsFixed() {
		return nil
	}
	return e.Args[0]
}

// betweenDates rounds a timestamp that bounds a date, so that no row's date
// need be converted. It returns any other comparison as it is.
func betweenDates(e *ir.Expr) *ir.Expr {
	operand := bounded(e)
	if operand == nil || symbolOf(operand) != "datetime.ComparableTimestamp" {
		return e
	}
	bound := castTo(e.Args[1], sqltype.Date)
	if e.Op == ir.Less || e.Op == ir.GreaterEqual {
		bound.Func = builtin.Must("ceiling_date", e.Args[1].Type)
	}
	return &ir.Expr{Op: e.Op, Type: e.Type, Args: []*ir.Expr{operand.Args[0], bound}}
}

// isRange reports whether two conditions bound one column that is compared in
// a single instruction. Each end alone splits the rows far more evenly than
// both do, so one branch on both is easier for the processor to predict.
func (s *scope) isRange(a, b *ir.Expr) bool {
	column, other := bounded(betweenDates(a)), bounded(betweenDates(b))
	if column == nil || other == nil || column.Op != ir.Ref || column.Column.Stored == nil || s.key(column) != s.key(other) {
		return false
	}
	return !s.inline && (classOf(column.Type) == integer || s.tuple != nil && storedScaling(column.Column) != nil)
}
