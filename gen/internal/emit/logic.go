package emit

import (
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/gocode"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/plan"
)

// is returns the Go condition that e is true, or that it is false. Asking one
// of the two needs no three-valued logic.
func (s *scope) is(e *ir.Expr, want bool) gocode.Expr {
	switch {
	case e.Op == ir.Not:
		return s.is(e.Args[0], !want)
	case (e.Op != ir.And && e.Op != ir.Or) || !isPlain(e):
		return s.eval(e).is(want)
	}
	parts := make([]gocode.Expr, len(e.Args))
	for i, arg := range e.Args {
		parts[i] = s.is(arg, want)
	}
	if (e.Op == ir.And) == want {
		return gocode.And(parts...)
	}
	return gocode.Or(parts...)
}

// isPlain reports whether the operands of AND or OR may all be evaluated.
func isPlain(e *ir.Expr) bool { return !slices.ContainsFunc(e.Args[1:], (*ir.Expr).CanFail) }

// verdict is an OR, or with its sense reversed an AND, being worked out in steps.
type verdict struct{ decided, unknown gocode.Expr }

func (s *scope) newVerdict(nullable bool) verdict {
	v := verdict{s.b.Define("decided", gocode.False), gocode.False}
	if nullable {
		v.unknown = s.b.Define("unknown", gocode.False)
	}
	return v
}

// weigh takes one operand into account: the value decisive settles the result.
func (v verdict) weigh(s *scope, operand value, decisive bool) {
	s.b.Set(v.decided, operand.is(decisive))
	if !v.unknown.Is(gocode.False) {
		s.b.If(operand.null, func(b *gocode.Block) { b.Set(v.unknown, gocode.True) })
	}
}

func (v verdict) result(decisive bool) value {
	result := boolean(v.decided, gocode.And(v.unknown, gocode.Not(v.decided)))
	if !decisive {
		result.code = gocode.Not(v.decided)
	}
	return result
}

// connective is AND or OR, which stop at the first operand that decides them.
func (s *scope) connective(e *ir.Expr) value {
	nullable, decisive := s.plan.Nullable(e), e.Op == ir.Or
	if !nullable && isPlain(e) {
		return boolean(s.is(e, true), gocode.False)
	}
	v := s.newVerdict(nullable)
	v.weigh(s, s.eval(e.Args[0]), decisive)
	guarded := s.inline
	for i, arg := range e.Args[1:] {
		guarded = guarded || e.Args[i].IsFixed()
		s.when(gocode.Not(v.decided), func(s *scope) {
			s.inline = guarded
			v.weigh(s, s.eval(arg), decisive)
		})
	}
	return v.result(decisive)
}

func (s *scope) anyElement(e *ir.Expr) value {
	array := s.bind(nameOf(e.Args[0]), s.eval(e.Args[0]))
	v := s.newVerdict(true)
	s.when(gocode.Not(array.null), func(s *scope) {
		s.pinOperands(e.Args[1], e.Column)
		s.eachElement(array, e.Column, func(s *scope) {
			v.weigh(s, s.eval(e.Args[1]), true)
			s.b.If(v.decided, (*gocode.Block).Break)
		})
	})
	result := v.result(true)
	result.null = gocode.Or(array.null, result.null)
	return result
}

func (s *scope) in(e *ir.Expr) value {
	if search := s.plan.SearchFor(e); search != plan.Linear && !s.inline {
		operand := s.eval(e.Args[0]).general()
		set := self.Dot(s.addSet(nameOf(e.Args[0]), e.Args[1:], search))
		found := s.b.Define("found", gocode.And(gocode.Not(operand.null), set.Method("Contains", operand.code)))
		if slices.ContainsFunc(e.Args[1:], s.plan.Nullable) {
			operand.null = gocode.Or(operand.null, gocode.And(set.Method("HasNull"), gocode.Not(found)))
		}
		return boolean(found, operand.null)
	}
	values := s.operands(e.Args)
	operand, matches := s.bind(nameOf(e.Args[0]), values[0]), gocode.False
	for i, item := range values[1:] {
		equal := s.compare(operand, "==", item, e.Collation)
		if literal, ok := paddedLiteral(e.Args[1+i]); ok {
			equal = isPadded(operand, literal)
		}
		matches = gocode.Or(matches, gocode.And(gocode.Not(item.null), equal))
	}
	unknown := anyNull(values[1:]...)
	if unknown.Is(gocode.False) {
		return boolean(matches, operand.null)
	}
	matches = s.b.Define("found", gocode.And(gocode.Not(operand.null), matches))
	return boolean(matches, gocode.Or(operand.null, gocode.And(unknown, gocode.Not(matches))))
}

var searches = map[plan.Search]string{plan.Linear: "engine.LinearSearch", plan.Hashed: "engine.HashedSearch"}

// addSet returns a field that holds a set of values that read no column.
func (q *query) addSet(operand string, items []*ir.Expr, search plan.Search) string {
	typ, key := items[0].Type, searches[search]+(&ir.Expr{Op: ir.In, Args: items}).Key()
	if name, ok := q.sets[key]; ok {
		return name
	}
	name := q.addSharedField(operand+" list", gocode.Runtime("engine.Set").Index(goType(typ)).Pointer(), "")
	q.sets[key] = name
	q.preparations = append(q.preparations, func(s *scope) {
		set := self.Dot(name)
		s.b.Set(set, call("engine.NewSet", q.Codec(typ), gocode.Runtime(searches[search])))
		for _, item := range items {
			v := s.eval(item).general()
			if !v.null.Is(gocode.False) {
				v = s.bind("item", v)
			}
			s.b.Do(set.Method("Add", v.code, v.null))
		}
		s.b.Do(set.Method("Seal"))
	})
	return name
}
