package emit

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/gocode"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// eval returns the value of e. Whatever can fail is emitted at once, so errors
// come in the server's order; the rest waits in the value until it is used.
func (s *scope) eval(e *ir.Expr) value {
	if v, ok := s.lookUp(e); ok {
		return v
	}
	if v, ok := literal(e); ok {
		return v
	}
	if e.Op != ir.Parameter && e.IsFixed() && !s.inline {
		return s.hoist(e)
	}
	s.nameOperands(e)
	v := s.compute(e)
	if v.scaled == nil {
		v.typ = e.Type
	}
	if v.code.IsSimple() {
		s.remember(e, v)
	}
	return v
}

func (s *scope) evalAll(exprs []*ir.Expr) []value {
	values := make([]value, len(exprs))
	for i, e := range exprs {
		values[i] = s.eval(e)
	}
	return values
}

// literal returns a constant that Go can spell.
func literal(e *ir.Expr) (value, bool) {
	switch {
	case e.Op == ir.Null:
		return nullOf(e.Type), true
	case e.Op != ir.Const:
	case e.Type.Is(sqltype.Text, sqltype.Varchar, sqltype.Bpchar) && e.Type.Modifier == sqltype.NoModifier:
		return notNull(e.Type, gocode.String(e.Text)), true
	case e.Type.Is(sqltype.Bool):
		b, err := strconv.ParseBool(e.Text)
		return notNull(e.Type, gocode.Bool(b)), err == nil
	case e.Type.IsInteger():
		// Go would refuse to convert a negative constant to an unsigned type.
		n, err := strconv.ParseInt(e.Text, 10, 8*e.Type.Storage().Length)
		return notNull(e.Type, goType(e.Type).Call(gocode.Int(n))), err == nil && n >= 0
	}
	return value{}, false
}

// hoist has an expression that reads no column computed once for the run.
func (q *query) hoist(e *ir.Expr) value {
	if v, ok := q.constants[q.key(e)]; ok {
		return v
	}
	name := q.addSharedField(cmp.Or(q.roles[e], nameOfConstant(e)), resultType(e), abridged(e.String()))
	hoisted := notNull(e.Type, self.Dot(name))
	if q.plan.Nullable(e) {
		hoisted.null = self.Dot(q.addSharedField(name+" null", gocode.Name("bool"), ""))
	}
	q.constants[q.key(e)] = hoisted
	q.preparations = append(q.preparations, func(s *scope) {
		if e.Op == ir.Const {
			s.b.Set(hoisted.code, s.parse(e))
			return
		}
		v := s.eval(e).general()
		if hoisted.null.Is(gocode.False) {
			s.b.Set(hoisted.code, v.code)
			return
		}
		v = s.bind(name, v)
		s.b.SetAll([]gocode.Expr{hoisted.code, hoisted.null}, v.code, v.null)
	})
	return hoisted
}

func resultType(e *ir.Expr) gocode.Expr {
	if e.Type.Kind == sqltype.Prepared {
		return gocode.Runtime(e.Func.GoResult)
	}
	return goType(e.Type)
}

func (s *scope) compute(e *ir.Expr) value {
	switch e.Op {
	case ir.Ref:
		return s.bind(e.Column.Name, s.eval(s.definition(e.Column)))
	case ir.Parameter:
		return s.params[e.Param]
	case ir.Const:
		return s.finish(e, s.parse(e), gocode.False)
	case ir.Call:
		return s.call(e)
	case ir.Fit:
		v := s.eval(e.Args[0]).general()
		return s.finish(e, s.Codec(e.Type).Method("Fit", s.env, v.code, s.Modifier(e.Type), gocode.Bool(e.Explicit)), v.null)
	case ir.ViaText:
		v := s.eval(e.Args[0]).general()
		if v.typ.Category() != sqltype.StringCategory {
			v.code = s.Codec(v.typ).Method("Text", s.env, v.code)
		}
		if !e.Type.Is(sqltype.Text) {
			v.code = s.Codec(e.Type).Method("Parse", s.env, v.code, s.Modifier(e.Type))
		}
		return s.finish(e, v.code, v.null)
	case ir.Case, ir.Coalesce:
		result := s.variable(nameOf(e), e.Type, s.plan.Nullable(e))
		s.choose(result, e.Op, e.Args)
		return result
	case ir.Pinned:
		return s.pinned(e)
	case ir.Greatest, ir.Least:
		return s.extreme(e)
	case ir.MakeRow:
		return s.makeRow(e)
	case ir.MakeArray, ir.MapArray:
		return s.buildArray(e)
	case ir.Null:
		return nullOf(e.Type)
	case ir.Not:
		v := s.eval(e.Args[0])
		return boolean(gocode.Not(v.code), v.null)
	case ir.IsNull:
		return boolean(s.eval(e.Args[0]).null, gocode.False)
	case ir.NotDistinct:
		values := s.evalAll(e.Args)
		return boolean(s.sameGroup(values[0], values[1]), gocode.False)
	case ir.Equal, ir.NotEqual, ir.Less, ir.LessEqual, ir.Greater, ir.GreaterEqual:
		values := s.operands(e.Args)
		if literal, ok := paddedLiteral(e.Args[1]); ok && (e.Op == ir.Equal || e.Op == ir.NotEqual) {
			operand := s.bind(nameOf(e.Args[0]), values[0])
			return boolean(map[ir.Op]gocode.Expr{ir.Equal: isPadded(operand, literal), ir.NotEqual: gocode.Not(isPadded(operand, literal))}[e.Op], operand.null)
		}
		return boolean(s.compare(values[0], comparisons[e.Op], values[1], e.Collation), anyNull(values...))
	case ir.And, ir.Or:
		return s.connective(e)
	case ir.In:
		return s.in(e)
	case ir.AnyElement:
		return s.anyElement(e)
	case ir.Exists, ir.Scalar, ir.AnyRow: // planning makes joins of these
	}
	panic(fmt.Sprintf("the plan holds an expression that cannot be emitted: %s", e))
}

func (s *scope) parse(literal *ir.Expr) gocode.Expr {
	return s.Codec(literal.Type).Method("Parse", s.env, gocode.String(literal.Text), s.Modifier(literal.Type))
}

func (q *query) definition(c *ir.Column) *ir.Expr {
	definition := q.plan.Definition(c)
	if definition == nil {
		panic(fmt.Sprintf("the plan reads column %q where no operator produces it", c.Name))
	}
	return definition
}

// finish evaluates code now, unless an argument was NULL.
func (s *scope) finish(e *ir.Expr, code, null gocode.Expr) value {
	v := notNull(e.Type, code)
	if null.Is(gocode.False) {
		v.code = s.b.Bind(nameOf(e), code)
		return v
	}
	v.null, v.code = s.b.Bind(nameOf(e)+" null", null), s.b.Var(nameOf(e), resultType(e))
	s.b.If(gocode.Not(v.null), func(b *gocode.Block) { b.Set(v.code, code) })
	return v
}

func (s *scope) call(e *ir.Expr) value {
	if e.Func.Has(builtin.Adds | builtin.Subtracts | builtin.Multiplies) {
		return s.apply(e, s.operands(e.Args))
	}
	return s.apply(e, s.evalArguments(e))
}

func (s *scope) apply(e *ir.Expr, values []value) value {
	f := e.Func
	if f.Has(builtin.Orders) && f.Result.OrdersByCollation() {
		values[0].code = s.sortKeyOf(values[0], e.Collation)
	}
	if f.Go == "" && len(values) == 1 {
		return values[0]
	}
	if v, ok := s.scaledCall(e, values); ok {
		return v
	}
	args, null := s.arguments(e, values)
	code := call(f.Go, args...)
	switch {
	case f.Has(builtin.MayBeNull):
		result := s.variable(nameOf(e), e.Type, true)
		s.b.If(gocode.Not(null), func(b *gocode.Block) { b.SetAll([]gocode.Expr{result.code, result.null}, code) })
		return result
	case f.Has(builtin.NeverFails) && e.Type.Kind != sqltype.Prepared:
		return value{typ: e.Type, code: code, null: null}
	}
	return s.finish(e, code, null)
}

// choose assigns the first arm of a CASE or COALESCE that applies, and evaluates no later one.
func (s *scope) choose(result value, op ir.Op, args []*ir.Expr) {
	switch {
	case len(args) == 1:
		s.assign(result, s.eval(args[0]))
	case op == ir.Case:
		s.whenElse(s.is(args[0], true),
			func(s *scope) { s.assign(result, s.guardedBy(args[0]).eval(args[1])) },
			func(s *scope) { s.guardedBy(args[0]).choose(result, op, args[2:]) })
	default:
		v := s.eval(args[0])
		s.whenElse(v.null,
			func(s *scope) { s.guardedBy(args[0]).choose(result, op, args[1:]) },
			func(s *scope) {
				v.null = gocode.False
				s.assign(result, v)
			})
	}
}

// guardedBy keeps constants in place under a constant guard. The server drops
// such a branch before it folds them, so their errors must not be raised early.
func (s *scope) guardedBy(guard *ir.Expr) *scope {
	s.inline = s.inline || guard.IsFixed()
	return s
}

// extreme is GREATEST or LEAST, which ignore NULLs and keep the first of equals.
func (s *scope) extreme(e *ir.Expr) value {
	op := map[ir.Op]string{ir.Greatest: ">", ir.Least: "<"}[e.Op]
	best := s.variable("best", e.Type, true)
	for _, arg := range e.Args {
		v := s.bind(nameOf(arg), s.eval(arg).general())
		s.when(gocode.And(gocode.Not(v.null), gocode.Or(best.null, s.compare(v, op, best, e.Collation))), func(s *scope) {
			s.assign(best, notNull(v.typ, v.code))
		})
	}
	return best
}

func (s *scope) buildArray(e *ir.Expr) value {
	newBuilder := call("array.NewBuilder", s.env, s.Codec(e.Type.Element()))
	add := func(s *scope, builder gocode.Expr, element *ir.Expr) {
		v := s.bind("element", s.eval(element).general())
		s.b.Do(builder.Method("Add", v.code, v.null))
	}
	if e.Op == ir.MakeArray {
		builder := s.b.Define("builder", newBuilder)
		for _, element := range e.Args {
			add(s, builder, element)
		}
		return s.finish(e, builder.Method("Finish"), gocode.False)
	}
	source := s.bind(nameOf(e.Args[0]), s.eval(e.Args[0]))
	result := value{typ: e.Type, code: s.b.Var("mapped", goType(e.Type)), null: source.null}
	s.when(gocode.Not(source.null), func(s *scope) {
		builder := s.b.Define("builder", newBuilder)
		s.eachElement(source, e.Column, func(s *scope) { add(s, builder, e.Args[1]) })
		s.b.Set(result.code, builder.Method("FinishLike", source.code))
	})
	return result
}

// eachElement loops over an array that is not NULL, with column as its element.
func (s *scope) eachElement(array value, column *ir.Column, body func(*scope)) {
	elements := s.b.Define("elements", call("array.Elements", s.Codec(array.typ.Element()), array.code))
	s.b.While(elements.Method("Next"), func(b *gocode.Block) {
		inner := s.nested(b)
		element := b.DefineAll([]string{"element", "element null"}, elements.Method("Value"))
		inner.remember(ir.RefTo(column), value{typ: column.Type, code: element[0], null: element[1]})
		body(inner)
	})
}
