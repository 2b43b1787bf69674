package check

import (
	"errors"
	"maps"
	"slices"
	"strings"

	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/sqlparse"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// This file resolves calls of the functions and operators that DDL declared.

// overloads returns the users' functions that a call may mean.
func (c *checker) overloads(n *pgquery.FuncCall) [][]*catalog.Function {
	schema, name := catalog.SplitName(sqlparse.Names(n.GetFuncname()))
	if n == nil || schema == "" && (builtin.AggregateNamed(name) != nil || builtin.WindowNamed(name) != nil) {
		return nil
	}
	return c.cat.Visible(c.cat.Functions, schema, name)
}

// anyCall checks a call of one of PostgreSQL's functions or of a user's.
func (s *scope) anyCall(n *pgquery.FuncCall) (e *ir.Expr) {
	if s.overloads(n) == nil {
		e = s.funcCall(n)
	} else {
		e = s.declaredCall(s.at(n.Location), n)
	}
	if e.Op == ir.Call && e.Func.Has(builtin.Volatile) {
		s.volatileCalls++
	}
	return e
}

// declaredCall checks a call whose name is that of some user's function.
func (s *scope) declaredCall(pos diag.Pos, n *pgquery.FuncCall) *ir.Expr {
	call, args := s.callArguments(lastName(n.Funcname), n)
	if r := s.resolveDeclared(pos, n, call, args); r != nil {
		return s.inline(r)
	}
	return s.function(pos, call, args)
}

// resolveDeclared returns nil if the call means one of PostgreSQL's own functions.
func (s *scope) resolveDeclared(pos diag.Pos, n *pgquery.FuncCall, call builtin.Call, args []*ir.Expr) *routine {
	withOwn := len(n.Funcname) == 1 && builtin.Exists(call.Name)
	r, err := s.choose(pos, s.overloads(n), call, args, withOwn)
	switch {
	case errors.Is(err, builtin.ErrNoMatch) && !withOwn:
		panic(fail(pos, "function %s does not exist: there is %s", spell(call), strings.Join(mapped(slices.Concat(s.overloads(n)...), signature), "; ")))
	case errors.Is(err, builtin.ErrAmbiguous):
		panic(functionError(pos, call, err))
	case n.Over != nil:
		panic(fail(pos, "OVER specified, but %s is not a window function nor an aggregate function", call.Name))
	}
	requireScalarCall(pos, call.Name, n)
	return r
}

// declaredOperator checks an operator whose name is that of some user's, and returns nil for any other.
func (s *scope) declaredOperator(n *pgquery.A_Expr) *ir.Expr {
	schema, name := catalog.SplitName(sqlparse.Names(n.Name))
	overloads := s.cat.Visible(s.cat.Operators, schema, name)
	if overloads == nil || n.Kind != pgquery.A_Expr_Kind_AEXPR_OP || isRow(n.Lexpr) {
		return nil
	}
	pos, args := s.at(n.Location), s.exprs(slices.DeleteFunc([]*pgquery.Node{n.Lexpr, n.Rexpr}, func(n *pgquery.Node) bool { return n == nil }))
	call := builtin.Call{Name: name, Args: mapped(args, typeOf)}
	r, err := s.choose(pos, overloads, call, args, schema == "")
	switch {
	case r != nil:
		return s.inline(r)
	case schema != "" || errors.Is(err, builtin.ErrAmbiguous):
		panic(operatorError(pos, name, call.Args, err))
	}
	return s.operator(pos, name, args...)
}

func (s *scope) choose(pos diag.Pos, overloads [][]*catalog.Function, call builtin.Call, args []*ir.Expr, withOwn bool) (*routine, error) {
	var declared []builtin.Declared
	for rank, list := range overloads {
		for _, f := range list {
			declared = append(declared, builtin.Declared{Rank: rank + 1, Params: mapped(f.Inputs, func(p catalog.Parameter) builtin.DeclaredParam {
				return builtin.DeclaredParam{Name: p.Name, Pseudo: p.Pseudo, Type: p.Type, Variadic: p.Variadic, Optional: p.Default != nil}
			})})
		}
	}
	choice, err := builtin.Choose(call, declared, withOwn)
	if choice == nil {
		return nil, err
	}
	r := &routine{Function: slices.Concat(overloads...)[choice.Index], choice: choice, caller: s, pos: pos}
	r.requireInlinable()
	for place, p := range r.Inputs {
		var passed []*ir.Expr
		for i, arg := range args {
			if choice.Places[i] == place {
				passed = append(passed, arg)
			}
		}
		r.args = append(r.args, r.pass(p, passed, p.Variadic && !call.Variadic))
	}
	return r, nil
}

// harmlessSettings begin the names of those that a function may set without changing what it returns.
var harmlessSettings = []string{"search_path", "work_mem", "enable_", "jit", "max_parallel_", "parallel_", "random_page_cost",
	"join_collapse_limit", "from_collapse_limit", "plan_cache_mode", "statement_timeout", "lock_timeout", "client_min_messages"}

func (r *routine) requireInlinable() {
	if r.Unusable != "" {
		panic(r.refusal(r.Unusable))
	}
	for _, name := range slices.Sorted(maps.Keys(r.Settings)) {
		if !slices.ContainsFunc(harmlessSettings, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
			panic(r.refusal("it sets " + name))
		}
	}
}

func (r *routine) refusal(reason string) bailout {
	return fail(r.pos, "function %s is not supported: %s", signature(r.Function), reason)
}

func signature(f *catalog.Function) string {
	return f.Name.Name + "(" + strings.Join(mapped(f.Inputs, func(p catalog.Parameter) string {
		if p.Pseudo != "" {
			return p.Pseudo
		}
		return p.Type.String()
	}), ", ") + ")"
}

// pass makes the value of one parameter from the arguments that the call has for it.
func (r *routine) pass(p catalog.Parameter, args []*ir.Expr, gathers bool) *ir.Expr {
	s, t := r.caller, r.typeOf(p)
	var value *ir.Expr
	switch {
	case args == nil:
		r.within(func() {
			value = s.cast(r.pos, s.detached(p.Default.Origin).in("DEFAULT expressions", p.Default.Node), t, builtin.Assignment)
		})
	case gathers:
		value = s.operation(ir.MakeArray, t, mapped(args, func(e *ir.Expr) *ir.Expr { return s.coerce(e, t.Element()) })...)
	default:
		value = s.coerce(args[0], t)
	}
	return r.constrained(value, p)
}

// typeOf returns the type that a parameter has in this call.
func (r *routine) typeOf(p catalog.Parameter) sqltype.Type {
	t, known := p.Type, !p.Type.Holds(sqltype.Opaque)
	if p.Pseudo != "" {
		t, known = r.choice.Bind(p.Pseudo)
	}
	switch {
	case known:
		return t
	case p.Pseudo == "":
		panic(r.refusal("it uses the type " + t.String()))
	case strings.HasPrefix(p.Pseudo, "any") && t == (sqltype.Type{}):
		panic(fail(r.pos, "%v", builtin.ErrPolymorphic))
	}
	panic(r.refusal("it uses the type " + p.Pseudo))
}

// constrained checks a value against the domain that it is declared with, if any.
func (r *routine) constrained(value *ir.Expr, p catalog.Parameter) *ir.Expr {
	return r.caller.constrainAs(r.pos, value, p.Domain)
}
