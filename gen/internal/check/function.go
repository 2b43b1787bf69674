package check

import (
	"errors"
	"slices"
	"strings"

	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/sqlparse"
	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/internal/suggest"
)

func (s *scope) funcCall(n *pgquery.FuncCall) *ir.Expr {
	pos, names := s.at(n.Location), sqlparse.Names(n.Funcname)
	last := names[len(names)-1]
	switch {
	case strings.HasPrefix(last, "specialize_unsupported") && len(n.Args) == 1:
		panic(refuse(pos, "%s", n.Args[0].GetAConst().GetSval().GetSval()))
	case len(names) == 2 && names[0] == "sqlc":
		requireScalarCall(pos, last, n)
		return s.sqlcMacro(pos, last, n.Args)
	}
	if e := s.rangeConstructor(pos, n); e != nil {
		return e
	}
	name := systemName(pos, "function", names)
	switch {
	case n.Over != nil:
		return s.windowCall(pos, name, n)
	case n.AggWithinGroup && (builtin.AggregateNamed(name) != nil || hypotheticals[name] != nil):
		return s.withinGroup(pos, name, n)
	case builtin.AggregateNamed(name) != nil:
		return s.aggregate(pos, name, n)
	case builtin.WindowNamed(name) != nil:
		panic(fail(pos, "window function %s requires an OVER clause", name))
	case name == "overlaps":
		requireScalarCall(pos, name, n)
		return s.overlaps(pos, s.exprs(n.Args))
	}
	call, args := s.callArguments(name, n)
	var e *ir.Expr
	switch name {
	case "pg_input_is_valid":
		e = s.validInput(pos, resolveCall(pos, call), args)
	case "pg_typeof":
		resolveCall(pos, call)
		e = s.typeOfArgument(pos, n.Args[0], args[0])
	default:
		e = s.function(pos, call, args)
	}
	requireScalarCall(pos, name, n)
	return e
}

// requireScalarCall rejects the syntax that only an aggregate may have.
func requireScalarCall(pos diag.Pos, name string, n *pgquery.FuncCall) {
	var syntax string
	switch {
	case n.AggStar:
		syntax = name + "(*)"
	case n.AggDistinct:
		syntax = "DISTINCT"
	case n.AggWithinGroup:
		syntax = "WITHIN GROUP"
	case len(n.AggOrder) > 0:
		syntax = "ORDER BY"
	case n.AggFilter != nil:
		syntax = "FILTER"
	default:
		return
	}
	panic(fail(pos, "%s specified, but %s is not an aggregate function", syntax, name))
}

func (c *checker) function(pos diag.Pos, call builtin.Call, args []*ir.Expr) *ir.Expr {
	name, positional := call.Name, call.Names == nil
	if e := c.arrayFunction(pos, call, args); e != nil {
		return e
	}
	if e := c.hstoreCall(pos, name, args); e != nil && positional {
		return e
	}
	if positional {
		if cast := c.functionCast(name, args); cast != nil {
			return cast
		}
	}
	if !builtin.Exists(name) || builtin.IsOperator(name) {
		panic(functionError(pos, call, builtin.ErrNoMatch))
	}
	if builtin.Populates(name) {
		return c.populate(pos, call, args)
	}
	f := resolveCall(pos, call)
	if f.Go == "" && strings.HasPrefix(name, "quote_") { // of any value but text
		return c.callNamed(pos, name, c.coerce(args[0], textType))
	}
	return c.call(pos, f, args...)
}

// functionCast returns the cast that a call such as date(x) stands for, or nil.
func (c *checker) functionCast(name string, args []*ir.Expr) *ir.Expr {
	t, isType := sqltype.Builtin(name)
	if !isType || t.Is(sqltype.Varchar, sqltype.Bpchar) || len(args) != 1 {
		return nil
	}
	if isUnknown(args[0]) && args[0].Op == ir.Parameter && !t.Collatable() {
		return nil // the server types it by the overloads
	}
	return c.convert(args[0], t, builtin.Explicit)
}

func (c *checker) callNamed(pos diag.Pos, name string, args ...*ir.Expr) *ir.Expr {
	return c.call(pos, resolveFunction(pos, name, args), args...)
}

func resolveFunction(pos diag.Pos, name string, args []*ir.Expr) *builtin.Func {
	return resolveCall(pos, builtin.Call{Name: name, Args: mapped(args, typeOf)})
}

func resolveCall(pos diag.Pos, call builtin.Call) *builtin.Func {
	f, err := builtin.ResolveCall(call)
	if err != nil {
		panic(functionError(pos, call, err))
	}
	return f
}

func functionError(pos diag.Pos, call builtin.Call, err error) bailout {
	name, spelling := call.Name, spell(call)
	switch {
	case errors.Is(err, builtin.ErrAmbiguous):
		return fail(pos, "function %s is not unique", spelling)
	case !errors.Is(err, builtin.ErrNoMatch):
		return fail(pos, "%v", err)
	}
	hint := suggest.Hint(name, builtin.Names())
	if builtin.Exists(name) {
		hint = ": there is " + strings.Join(builtin.Signatures(name), "; ")
	}
	return fail(pos, "function %s does not exist or is not supported%s", spelling, hint)
}

// call casts the arguments of a resolved function, and applies it.
func (c *checker) call(pos diag.Pos, f *builtin.Func, args ...*ir.Expr) *ir.Expr {
	if f.IsCaseless() {
		f, args = c.caseless(pos, f, args)
	}
	args = c.arguments(f, args)
	e := c.operation(ir.Call, f.Result, slices.Clone(args)...)
	e.Func = f
	if len(f.Outputs) > 1 {
		e.Type = c.cat.Record(mapped(f.Outputs, func(o builtin.Output) sqltype.Field { return sqltype.Field{Name: o.Name, Type: o.Type} }))
	}
	if consultsCollation(f) {
		if collation := c.collationFor(pos, args...); f.Has(builtin.UsesCollator) {
			e.Collation = collation
		}
	}
	for i, t := range f.Args {
		if t.Kind == sqltype.Prepared {
			e.Args[i] = c.prepare(pos, t, args[i], args)
		}
	}
	return e
}

// consultsCollation reports whether PostgreSQL's function might. Those that
// only match one text against another give other answers under a nondeterministic one.
func consultsCollation(f *builtin.Func) bool {
	texts := slices.DeleteFunc(slices.Clone(f.Args), func(t sqltype.Type) bool { return !builtin.Unprepared(t).Collatable() })
	return f.Has(builtin.UsesCollator) || len(texts) > 1 && f.Name != "||" && f.Params[len(f.Params)-1].Form == ""
}

// prepare compiles one of a call's arguments.
func (c *checker) prepare(pos diag.Pos, t sqltype.Type, text *ir.Expr, siblings []*ir.Expr) *ir.Expr {
	if text.Op == ir.Const {
		if err := builtin.CheckPrepared(t, text.Text); err != nil {
			panic(fail(c.pos(text), "%v", err))
		}
	}
	e := &ir.Expr{Op: ir.Call, Type: t, Func: builtin.Prepare(t, text.IsFixed()), Args: []*ir.Expr{text}}
	if e.Func.Has(builtin.UsesCollator) {
		e.Collation = c.collationFor(pos, siblings...)
	}
	return e
}
