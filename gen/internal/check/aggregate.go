package check

import (
	"cmp"
	"slices"

	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// insideAggregate is the clause while an aggregate's arguments are checked.
const insideAggregate = "aggregate arguments"

// aggregate adds a call to the level's Aggregate, and returns a reference to its result.
func (s *scope) aggregate(pos diag.Pos, name string, n *pgquery.FuncCall) *ir.Expr {
	call := &ir.AggregateCall{Func: builtin.AggregateNamed(name), Distinct: n.AggDistinct}
	var args []*ir.Expr
	owner := s.levelOf(pos, "aggregate functions", func() {
		args = mapped(n.Args, func(arg *pgquery.Node) *ir.Expr { return s.in(insideAggregate, arg) })
		for _, item := range n.AggOrder {
			call.OrderBy = append(call.OrderBy, s.sortKey(item.GetSortBy(), s.settle(s.in(insideAggregate, item.GetSortBy().Node))))
		}
		call.Filter = s.optionalCondition("FILTER", "FILTER", n.AggFilter)
	})
	result := s.resolveAggregate(pos, name, n, call, args)
	return s.inherit(owner.addCall(call), s.placed(result, pos))
}

// resolveAggregate gives a call its arguments and its column, and returns an expression like its result.
func (s *scope) resolveAggregate(pos diag.Pos, name string, n *pgquery.FuncCall, call *ir.AggregateCall, args []*ir.Expr) *ir.Expr {
	if name == builtin.Count.Name {
		args = mapped(args, s.settle)
	}
	f := resolveFunction(pos, name, args)
	call.Func, call.Args = f.Aggregate, s.arguments(f, args)
	switch {
	case call.Func.Has(builtin.OrderedSet):
		panic(fail(pos, "WITHIN GROUP is required for ordered-set aggregate %s", name))
	case n.AggWithinGroup:
		panic(fail(pos, "%s is not an ordered-set aggregate, so it cannot have WITHIN GROUP", name))
	case len(args) == 0 && !n.AggStar:
		panic(fail(pos, "%s(*) must be used to call a parameterless aggregate function", name))
	}
	return s.defineResult(pos, name, call, f.Result)
}

// defineResult gives a resolved call its column, and returns an expression like its result.
func (s *scope) defineResult(pos diag.Pos, name string, call *ir.AggregateCall, t sqltype.Type) *ir.Expr {
	s.compareArguments(pos, call)
	if !s.declaring && call.Func.Has(builtin.PicksInput) {
		t = call.Args[0].Type // one of the inputs, so it obeys their modifier
	}
	result := s.operation(ir.Ref, t, call.Args...)
	call.Column = ir.Define(name, result).Column
	return result
}

// levelOf checks the arguments of an aggregate or GROUPING, and that it may stand here. It
// returns the level that it belongs to: the innermost one whose columns it reads, or else s.
func (s *scope) levelOf(pos diag.Pos, kind string, checkArguments func()) *scope {
	type counts struct{ reads, pending, uses int }
	before := map[*scope]counts{}
	for level := s; level != nil; level = level.parent {
		before[level] = counts{level.reads, len(level.pending), level.grouping.uses}
	}
	checkArguments()
	owner := s
	for owner != nil && owner.reads == before[owner].reads {
		owner = owner.parent
	}
	owner = cmp.Or(owner, s)
	owner.pending = owner.pending[:before[owner].pending] // they read its input, and not its groups
	switch {
	case owner.clause == insideAggregate || owner.grouping.uses > before[owner].uses:
		panic(fail(pos, "aggregate function calls cannot be nested"))
	case owner.clause != "":
		panic(fail(pos, "%s are not allowed in %s", kind, owner.clause))
	}
	owner.grouping.uses++
	return owner
}

// compareArguments checks what a call needs in order to compare its inputs.
func (c *checker) compareArguments(pos diag.Pos, call *ir.AggregateCall) {
	if call.Distinct || call.Func.Has(builtin.OrderedSet|builtin.PicksInput) {
		for _, arg := range call.Args {
			requireOrder(pos, "an equality operator", arg.Type)
		}
		call.Collation = c.collationFor(pos, call.Args...)
	}
	for _, key := range call.OrderBy {
		if call.Distinct && !slices.ContainsFunc(call.Args, func(arg *ir.Expr) bool { return c.same(arg, key.Expr) || c.relabels(arg, key.Expr) }) {
			panic(fail(c.pos(key.Expr), "in an aggregate with DISTINCT, ORDER BY expressions must appear in argument list"))
		}
	}
}

// relabels reports whether cast is an implicit cast of e, such as varchar to text.
func (c *checker) relabels(cast, e *ir.Expr) bool {
	return cast.Op == ir.Call && cast.Func.IsCast && cast.Type != e.Type && c.same(cast.Args[0], e)
}

// addCall returns the result of call, or of an earlier one that is the same.
func (s *scope) addCall(call *ir.AggregateCall) *ir.Column {
	shareable := !slices.ContainsFunc(append([]*ir.Expr{call.Filter, call.Fraction}, call.Args...), (*ir.Expr).IsVolatile)
	for _, other := range s.grouping.calls {
		if shareable && other.Func == call.Func && other.Distinct == call.Distinct && slices.EqualFunc(other.Args, call.Args, s.same) &&
			s.same(other.Filter, call.Filter) && s.same(other.Fraction, call.Fraction) && slices.EqualFunc(other.OrderBy, call.OrderBy, s.sameKey) {
			return other.Column
		}
	}
	s.grouping.calls = append(s.grouping.calls, call)
	return call.Column
}

// readsRow reports whether e reads a column or has a subquery.
func (c *checker) readsRow(e *ir.Expr) bool {
	visited := map[*ir.Expr]bool{}
	var visit func(e *ir.Expr) bool
	visit = func(e *ir.Expr) bool {
		if visited[e] {
			return false
		}
		visited[e] = true
		return e.Op == ir.Ref && !c.identities.elements[e.Column] || e.Query != nil || slices.ContainsFunc(e.Args, visit)
	}
	return visit(e)
}
