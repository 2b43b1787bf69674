package plan

import (
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// conjuncts splits a condition at its ANDs, and takes out of each OR what all
// its arms require.
func conjuncts(condition *ir.Expr) (parts []*ir.Expr) {
	for _, e := range operands(ir.And, condition) {
		if e.Op == ir.Or {
			parts = append(parts, factor(e)...)
		} else if e.Op != ir.Const || e.Text != "true" {
			parts = append(parts, e)
		}
	}
	return parts
}

func arms(or *ir.Expr) [][]*ir.Expr {
	return mapped(operands(ir.Or, or), func(arm *ir.Expr) []*ir.Expr { return operands(ir.And, arm) })
}

func factor(or *ir.Expr) []*ir.Expr {
	alternatives := mapped(arms(or), unique)
	uses := map[string]int{}
	for _, e := range slices.Concat(alternatives...) {
		uses[e.Key()]++
	}
	isCommon := func(e *ir.Expr) bool { return uses[e.Key()] == len(alternatives) && !failsByRow(e) }
	common := those(alternatives[0], isCommon)
	if common == nil {
		return []*ir.Expr{or}
	}
	rest := mapped(alternatives, func(arm []*ir.Expr) *ir.Expr { return conjunction(slices.DeleteFunc(arm, isCommon)...) })
	if slices.Contains(rest, nil) {
		return common
	}
	return append(common, ir.Predicate(ir.Or, rest...))
}

// impliedBy returns what an OR requires of some columns alone, or nil.
func impliedBy(or *ir.Expr, columns columnSet) *ir.Expr {
	parts := mapped(arms(or), func(arm []*ir.Expr) *ir.Expr {
		return conjunction(those(arm, func(e *ir.Expr) bool { return columns.covers(e) && !e.IsFixed() && !failsByRow(e) })...)
	})
	if slices.Contains(parts, nil) {
		return nil
	}
	return ir.Predicate(ir.Or, unique(parts)...)
}

// padding reasons about rows in which an outer join made some columns NULL.
type padding struct {
	columns columnSet
	known   map[*ir.Expr]bool
}

// rejectsNulls reports whether the conditions drop every row in which all the columns are NULL.
func rejectsNulls(conditions []*ir.Expr, columns []*ir.Column) bool {
	p := padding{setOf(columns), map[*ir.Expr]bool{}}
	return slices.ContainsFunc(conditions, func(e *ir.Expr) bool {
		return all(arms(e), func(arm []*ir.Expr) bool { return slices.ContainsFunc(arm, p.neverTrue) })
	})
}

func (p padding) neverTrue(e *ir.Expr) bool {
	return p.isNull(e) || e.Op == ir.Not && e.Args[0].Op == ir.IsNull && p.isNull(e.Args[0].Args[0])
}

func (p padding) isNull(e *ir.Expr) bool {
	result, ok := p.known[e]
	if ok {
		return result
	}
	switch e.Op {
	case ir.Ref:
		result = p.columns[e.Column]
	case ir.Call:
		result = slices.ContainsFunc(e.StrictArgs(), p.isNull)
	case ir.Fit, ir.ViaText, ir.Not, ir.Equal, ir.NotEqual, ir.Less, ir.LessEqual, ir.Greater, ir.GreaterEqual:
		result = slices.ContainsFunc(e.Args, p.isNull)
	case ir.In:
		result = p.isNull(e.Args[0])
	case ir.And, ir.Or, ir.Coalesce:
		result = all(e.Args, p.isNull)
	case ir.Const, ir.Null, ir.Parameter, ir.NotDistinct, ir.IsNull, ir.Case, ir.Greatest, ir.Least, ir.Pinned,
		ir.MakeArray, ir.MakeRow, ir.AnyElement, ir.MapArray, ir.Exists, ir.Scalar, ir.AnyRow:
	}
	p.known[e] = result
	return result
}

// widens reports whether e converts its argument so as to keep both its value and its order.
func widens(e *ir.Expr) bool {
	if e.Op != ir.Call || len(e.Args) != 1 {
		return false
	}
	from, to := e.Args[0].Type, e.Type
	switch {
	case e.Func.Has(builtin.DateAsTimestamp):
		return true
	case e.Func.Go == "":
		return from.Is(sqltype.Text, sqltype.Varchar) && to.Is(sqltype.Text, sqltype.Varchar)
	}
	return e.Func.IsCast && from.Is(sqltype.Int2, sqltype.Int4) && to.Is(sqltype.Int4, sqltype.Int8)
}

// bare returns e without the conversions that only widen it.
func bare(e *ir.Expr) *ir.Expr {
	for widens(e) {
		e = e.Args[0]
	}
	return e
}

// interchangeable reports whether b may stand for a wherever they are equal.
// It may not for numeric, say, where 1.0 equals 1.00 but prints differently.
func interchangeable(a, b *ir.Expr) bool {
	return a.Type == b.Type && a.Type.Has(sqltype.Identical)
}

// sides returns the operands of an equality such that they pass the two tests.
func sides(e *ir.Expr, first, second func(*ir.Expr) bool) (a, b *ir.Expr, ok bool) {
	if e.Op != ir.Equal && e.Op != ir.NotDistinct {
		return nil, nil, false
	}
	a, b = e.Args[0], e.Args[1]
	if first(a) && second(b) {
		return a, b, true
	}
	return b, a, first(b) && second(a)
}

// owns reports whether e reads columns, and only those of s.
func (s columnSet) owns(e *ir.Expr) bool { return !e.IsFixed() && s.covers(e) }
