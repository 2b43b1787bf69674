package plan

import (
	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/sqltype"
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
// need be converted. It returns nil for anything else.
func betweenDates(e *ir.Expr) *ir.Expr {
	operand := bounded(e)
	if operand == nil || operand.Op != ir.Call || !operand.Func.Has(builtin.DateAsTimestamp) {
		return nil
	}
	bound := castTo(e.Args[1], sqltype.Date)
	if e.Op == ir.Less || e.Op == ir.GreaterEqual {
		bound.Func = builtin.Must("ceiling_date", e.Args[1].Type)
	}
	return &ir.Expr{Op: e.Op, Type: e.Type, Args: []*ir.Expr{operand.Args[0], bound}}
}

// findRanges notes the pairs of conditions that bound one column that is compared
// in a single instruction. Each end alone splits the rows far more evenly than
// both do, so one branch on both is easier for the processor to predict.
func (b *builder) findRanges(conditions []*ir.Expr) {
	for i := 1; i < len(conditions); i++ {
		column, other := bounded(conditions[i-1]), bounded(conditions[i])
		if column != nil && other != nil && column.Op == ir.Ref && column.Column.Stored != nil && column.Key() == other.Key() &&
			(column.Type.Class() == sqltype.IntegerClass || b.scale(column) != nil) {
			b.ranges[[2]*ir.Expr(conditions[i-1:])] = true
		}
	}
}

// IsRange reports whether two conditions are to be tested in one branch.
func (p *Plan) IsRange(a, b *ir.Expr) bool { return p.ranges[[2]*ir.Expr{a, b}] }
