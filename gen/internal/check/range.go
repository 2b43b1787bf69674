package check

import (
	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// rangeConstructor checks a call such as int4range(1, 5), and returns nil if n names no type of range.
func (s *scope) rangeConstructor(pos diag.Pos, n *pgquery.FuncCall) *ir.Expr {
	t, _ := s.cat.ResolveType(&pgquery.TypeName{Names: n.Funcname})
	if !t.Is(sqltype.Range, sqltype.Multirange) || n.Over != nil {
		return nil
	}
	requireScalarCall(pos, t.Def.Name, n)
	call, args := s.callArguments(t.Def.Name, n)
	require := func(e *ir.Expr) *ir.Expr {
		if e == nil || call.Names != nil {
			panic(fail(pos, "function %s does not exist", spell(call)))
		}
		return e
	}
	f := builtin.Constructor(t)
	switch {
	case len(args) == 1 && !call.Variadic:
		return require(s.convert(args[0], t, builtin.Explicit))
	case t.Is(sqltype.Multirange) && !call.Variadic:
		ranges := mapped(args, func(e *ir.Expr) *ir.Expr { return require(s.convert(e, t.Partner(), builtin.Implicit)) })
		args = []*ir.Expr{s.operation(ir.MakeArray, f.Args[0], ranges...)}
	case len(args) == 2:
		args = append(args, constant(textType, "[)"))
	}
	if len(args) != len(f.Args) {
		require(nil)
	}
	for i, arg := range args {
		args[i] = require(s.convert(arg, f.Args[i], builtin.Implicit))
	}
	return s.call(pos, f, args...)
}

// containment completes a test of whether a range holds an element. The server reduces a
// constant range to its bounds, so one that is empty or has none answers even for a NULL.
func (c *checker) containment(pos diag.Pos, test *ir.Expr, elementFirst bool) *ir.Expr {
	if test.Op != ir.Call || len(test.Args) != 2 {
		return test
	}
	within, element := test.Args[0], test.Args[1]
	if elementFirst {
		within, element = element, within
	}
	if !within.Type.Is(sqltype.Range) || element.Type.Is(sqltype.Range, sqltype.Multirange) || !within.IsConstant() || element.IsConstant() {
		return test
	}
	unbounded := ir.Predicate(ir.And, c.callNamed(pos, "lower_inf", within), c.callNamed(pos, "upper_inf", within))
	return ir.Predicate(ir.And, ir.Predicate(ir.Or, test, unbounded), not(c.callNamed(pos, "isempty", within)))
}
