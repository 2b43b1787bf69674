package emit

import (
	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/gocode"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/plan"
)

// operands evaluates the arguments of a numeric operation. Beside a scaled one,
// a constant is scaled too.
func (s *scope) operands(exprs []*ir.Expr) []value {
	values := make([]value, len(exprs))
	isConstant := func(e *ir.Expr) bool {
		return s.plan.Scaling(e) != nil && s.plan.Scaling(e).Constant != nil && !s.plan.Nullable(e)
	}
	scaled := false
	for i, e := range exprs {
		if !isConstant(e) {
			values[i] = s.eval(e)
			scaled = scaled || values[i].scaled != nil
		}
	}
	for i, e := range exprs {
		if scaling := s.plan.Scaling(e); isConstant(e) && scaled {
			values[i] = value{e.Type, gocode.Int(*scaling.Constant), gocode.False, scaling}
		} else if isConstant(e) {
			values[i] = s.eval(e)
		}
	}
	return values
}

// times returns the coefficient of a scaled value, multiplied by a power of ten.
func (v value) times(factor int64) gocode.Expr {
	switch {
	case factor == 1:
		return v.code
	case v.code.Is(gocode.Int(1)):
		return gocode.Int(factor)
	}
	return v.code.Op("*", gocode.Int(factor))
}

// scaledCall returns the result of a numeric operation as a scaled value, if the plan has it so.
func (s *scope) scaledCall(e *ir.Expr, args []value) (result value, ok bool) {
	result = value{typ: e.Type, null: anyNull(args...), scaled: s.plan.Scaling(e)}
	switch {
	case result.scaled == nil || s.tuple == nil || !s.tuple.scan.Scaled:
		return result, false
	case e.Func.Has(builtin.FromInteger):
		result.code = call("int64", args[0].code)
	case args[0].scaled == nil || args[1].scaled == nil:
		return result, false
	case !e.Func.Has(builtin.Multiplies):
		result.code = s.term(args[0], result.scaled.Operands[0]).Op(e.Func.Name, s.term(args[1], result.scaled.Operands[1]))
	case !result.scaled.Checked:
		result.code = args[0].code.Op("*", args[1].code)
	default:
		left, right := s.bind(nameOf(e.Args[0]), args[0]), s.bind(nameOf(e.Args[1]), args[1])
		results := s.b.DefineAll([]string{"product", "fits"}, call("numeric.MulScaled", left.code, right.code))
		s.tuple.leaveIf(s.b, gocode.Not(results[1]))
		result.code = results[0]
	}
	return result, true
}

// term readies a scaled value to be added or subtracted.
func (s *scope) term(v value, how plan.Operand) gocode.Expr {
	v.code = v.times(how.Factor)
	if how.Limit > 0 {
		v = s.bind("term", v)
		s.tuple.leaveIf(s.b, gocode.Not(call("numeric.Small", v.code, gocode.Int(how.Limit))))
	}
	return v.code
}
