package emit

import (
	"github.com/pgspecialize/specialize/gen/internal/gocode"
	"github.com/pgspecialize/specialize/gen/internal/plan"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// value is a SQL value in generated code.
type value struct {
	typ sqltype.Type
	// code has no effects. Unless it is simple, it may be read only when not NULL.
	code gocode.Expr
	null gocode.Expr // gocode.False if it cannot be NULL, which then costs no branch
	// scaled is set if code is the int64 coefficient of a numeric.
	scaled *plan.Scaling
}

func notNull(typ sqltype.Type, code gocode.Expr) value {
	return value{typ: typ, code: code, null: gocode.False}
}

func nullOf(typ sqltype.Type) value { return value{typ: typ, code: zeroOf(typ), null: gocode.True} }

func boolean(code, null gocode.Expr) value {
	return value{typ: sqltype.Of(sqltype.Bool), code: code, null: null}
}

// is returns the condition that a boolean is not NULL and has this value.
func (v value) is(want bool) gocode.Expr {
	if want {
		return gocode.And(gocode.Not(v.null), v.code)
	}
	return gocode.And(gocode.Not(v.null), gocode.Not(v.code))
}

// general returns v in its type's own representation.
func (v value) general() value {
	if v.scaled != nil {
		v.code, v.scaled = call("numeric.FromScaled", v.code, gocode.Int(v.scaled.Scale)), nil
	}
	return v
}

func (v value) goType() gocode.Expr {
	if v.scaled != nil {
		return gocode.Name("int64")
	}
	return goType(v.typ)
}

func anyNull(values ...value) gocode.Expr {
	null := gocode.False
	for _, v := range values {
		null = gocode.Or(null, v.null)
	}
	return null
}

// bind makes a value cheap to repeat, and safe to read even when NULL.
func (s *scope) bind(hint string, v value) value {
	v.null = s.b.Bind(hint+" null", v.null)
	switch {
	case v.code.IsSimple():
	case v.null.Is(gocode.False):
		v.code = s.b.Define(hint, v.code)
	default:
		variable := s.b.Var(hint, v.goType())
		s.b.If(gocode.Not(v.null), func(b *gocode.Block) { b.Set(variable, v.code) })
		v.code = variable
	}
	return v
}

// variable declares a value to be assigned in branches. It starts as NULL if it may be.
func (s *scope) variable(hint string, typ sqltype.Type, nullable bool) value {
	v := notNull(typ, s.b.Var(hint, goType(typ)))
	if nullable {
		v.null = s.b.Define(hint+" null", gocode.True)
	}
	return v
}

// assign sets a variable that is still NULL, or is to keep its value if v is.
func (s *scope) assign(variable, v value) {
	if variable.null.Is(gocode.False) {
		s.b.Set(variable.code, v.general().code)
		return
	}
	s.b.If(gocode.Not(v.null), func(b *gocode.Block) {
		b.SetAll([]gocode.Expr{variable.code, variable.null}, v.general().code, gocode.False)
	})
}

func goType(t sqltype.Type) gocode.Expr { return gocode.Runtime(t.GoType()) }

func isString(t sqltype.Type) bool { return t.GoType() == "string" }

func zeroOf(t sqltype.Type) gocode.Expr {
	switch c := t.Class(); {
	case isString(t):
		return gocode.String("")
	case c == sqltype.BoolClass:
		return gocode.False
	case c == sqltype.IntegerClass || c == sqltype.FloatClass:
		return goType(t).Call(gocode.Int(0))
	}
	// In the head of an if, a literal would need parentheses.
	return call("new", goType(t)).Pointer()
}
