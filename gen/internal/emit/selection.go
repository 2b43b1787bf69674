package emit

import (
	"github.com/pgspecialize/specialize/gen/internal/gocode"
	"github.com/pgspecialize/specialize/gen/internal/plan"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// selection is the operator behind an Aggregate's Keys states.
type selection struct{ operator, part gocode.Expr }

// keys collects a group's values for any number of percentiles.
func (a *aggStates) keys(hint string, state *plan.State) *stateCode {
	if a.selection == nil {
		a.operators++
		operator, part := a.addOperator(a.node.Step+" selection", gocode.Runtime("engine.Selection"), "*engine.Selector", func(*gocode.Block) []gocode.Expr { return nil })
		a.selection = &selection{operator, part}
	}
	a.unbounded = true
	name := a.addField(hint, "engine.Values")
	return &stateCode{
		step: func(u *groupUpdate, args []value) {
			u.b.Do(u.group.Dot(name).Method("Add", u.growing(), a.selection.part, keyOf(args[0], state.Scale)))
		},
		merge: func(u *groupUpdate, src gocode.Expr) {
			u.b.Do(u.group.Dot(name).Method("Merge", u.growing(), a.selection.part, src.Dot(name).Address()))
		},
		field: name,
	}
}

// closeSelection comes after the last group has been read.
func (a *aggStates) closeSelection(b *gocode.Block) {
	if a.selection != nil {
		b.Do(a.selection.operator.Method("Close"))
	}
}

func keyOf(v value, scale int) gocode.Expr {
	switch class := v.typ.Class(); {
	case v.scaled != nil && v.scaled.Scale == scale:
		return v.code
	case class == sqltype.NumericClass:
		return call("percentiles.NumericKey", v.general().code, gocode.Int(scale))
	case class == sqltype.FloatClass:
		return call("percentiles.FloatKey", convert(v, "float64"))
	}
	return convert(v, "int64")
}

// fromKey returns the function that undoes keyOf.
func fromKey(t sqltype.Type, scale int) gocode.Expr {
	if t.Class() == sqltype.NumericClass {
		return call("percentiles.Numeric", gocode.Int(scale))
	}
	if t.Class() == sqltype.FloatClass {
		return gocode.Runtime("percentiles.Float").Index(goType(t))
	}
	return gocode.Runtime("percentiles.Integer").Index(goType(t))
}

// selected returns the result of a percentile that has a Selection.
func (a *aggStates) selected(s *scope, group gocode.Expr, c plan.Call) value {
	state := c.States[c.Func.Final.State]
	typ, values := state.Args[0].Type, group.Dot(a.codes[state].field)
	fields := []gocode.Field{field("Selector", a.selection.part), field("Values", values.Address()), field("Value", fromKey(typ, state.Scale))}
	if interpolate := c.Func.Selection.Interpolate; interpolate != "" {
		fields = append(fields, field("Interpolate", gocode.Runtime(interpolate)))
	}
	from := s.b.Define("selected", gocode.Runtime("percentiles.Selected").Index(goType(typ)).TallLiteral(appendFlag(fields, "Descending", c.Func.Selection.Descending)...))
	fraction := s.bind("fraction", s.eval(c.Fraction))
	null := gocode.Or(fraction.null, values.Method("Count").Op("==", gocode.Int(0)))
	if c.Fraction.Type.Array {
		return value{code: from.Method("AtEach", s.env, a.Codec(typ), fraction.code), null: null}
	}
	// One fraction is checked even if there are no values.
	return value{code: s.b.Define("percentile", from.Method("At", fraction.code)), null: null}
}
