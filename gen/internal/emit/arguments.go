package emit

import (
	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/gocode"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// arguments returns what a call's runtime function takes, and the condition under which it is not called.
func (s *scope) arguments(e *ir.Expr, values []value) (args []gocode.Expr, null gocode.Expr) {
	f, null := e.Func, gocode.False
	if f.Has(builtin.UsesEnv) {
		args = append(args, s.env)
	}
	if f.Has(builtin.UsesCollator) {
		args = append(args, s.collator(e.Collation))
	}
	if f.Has(builtin.UsesElement) {
		args = append(args, s.Codec(f.Element))
	}
	if f.Has(builtin.UsesRange) {
		args = append(args, s.rangeType(f.Element))
	}
	for i, v := range values {
		v = v.general()
		if f.IsStrictIn(i) {
			null = gocode.Or(null, v.null)
		} else if !v.null.Is(gocode.False) {
			v = s.bind(nameOf(e.Args[i]), v)
		}
		switch {
		case f.Params != nil && f.Params[i].Spreads:
			args = append(args, call("array.Arguments", v.code).Spread())
		case f.IsStrictIn(i):
			args = append(args, v.code)
		case f.Params[i].Form != "":
			args = append(args, argument(v))
		default:
			args = append(args, v.code, v.null)
		}
	}
	return args, null
}

func argument(v value) gocode.Expr {
	fields := []gocode.Field{{Name: "Text", Value: v.code}}
	if !v.null.Is(gocode.False) {
		fields = append(fields, gocode.Field{Name: "Null", Value: v.null})
	}
	return gocode.Runtime("eval.Argument").Literal(fields...)
}

// evalArguments compiles a row's pattern only if the call is made: beside a NULL, the server never sees its mistakes.
func (s *scope) evalArguments(e *ir.Expr) []value {
	compiles := func(arg *ir.Expr) bool {
		return arg.Op == ir.Call && arg.Type.Kind == sqltype.Prepared && !arg.IsFixed()
	}
	values, null := make([]value, len(e.Args)), gocode.False
	for i, arg := range e.Args {
		if compiles(arg) {
			arg = arg.Args[0]
		}
		values[i] = s.eval(arg)
		if e.Func.IsStrictIn(i) {
			null = gocode.Or(null, values[i].null)
		}
	}
	for i, arg := range e.Args {
		if !compiles(arg) {
			continue
		}
		if e.Func.IsStrictIn(i) {
			values[i].null = null
		}
		values[i] = s.apply(arg, []value{values[i]})
	}
	return values
}
