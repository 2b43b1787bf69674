package check

import (
	"slices"
	"strings"

	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// callArguments checks what stands between a call's parentheses.
func (s *scope) callArguments(name string, n *pgquery.FuncCall) (builtin.Call, []*ir.Expr) {
	call := builtin.Call{Name: name, Variadic: n.FuncVariadic}
	args := mapped(n.Args, func(arg *pgquery.Node) *ir.Expr {
		named := arg.GetNamedArgExpr()
		switch {
		case named == nil && call.Names != nil:
			panic(fail(s.locate(arg), "positional argument cannot follow named argument"))
		case named == nil:
			return s.expr(arg)
		case slices.Contains(call.Names, named.Name):
			panic(fail(s.locate(arg), `argument name "%s" used more than once`, named.Name))
		}
		call.Names = append(call.Names, named.Name)
		return s.expr(named.Arg)
	})
	call.Args = mapped(args, typeOf)
	return call, args
}

// spell writes a call as the server's messages do.
func spell(call builtin.Call) string {
	args := mapped(call.Args, sqltype.Type.String)
	for i, name := range call.Names {
		arg := &args[len(args)-len(call.Names)+i]
		*arg = name + " => " + *arg
	}
	return call.Name + "(" + strings.Join(args, ", ") + ")"
}

// arguments makes those that f takes from those of its call, with text for those it takes prepared.
func (c *checker) arguments(f *builtin.Func, args []*ir.Expr) []*ir.Expr {
	passed := make([]*ir.Expr, len(f.Args))
	for i, t := range f.Args {
		t = builtin.Unprepared(t)
		switch p := f.Params[i]; {
		case p.From == builtin.Defaulted && p.Default == "NULL":
			passed[i] = ir.NullOf(t)
		case p.From == builtin.Defaulted:
			passed[i] = constant(t, p.Default)
		case p.Gathers:
			passed[i] = c.operation(ir.MakeArray, t, mapped(args[p.From:], func(e *ir.Expr) *ir.Expr { return c.coerce(e, t.Element()) })...)
		case p.Spreads:
			passed[i] = c.spread(c.pos(args[p.From]), p, args[p.From])
		case p.Form != "":
			passed[i] = c.callNamed(c.pos(args[p.From]), p.Form, c.settle(args[p.From]))
		default:
			passed[i] = c.coerce(args[p.From], t)
		}
	}
	return passed
}

// spread gives each element of a VARIADIC array the form that a function takes.
func (c *checker) spread(pos diag.Pos, p builtin.Param, array *ir.Expr) *ir.Expr {
	if !array.Type.Array {
		panic(fail(pos, "VARIADIC argument must be an array"))
	}
	texts := c.mapArray(array, func(element *ir.Expr) *ir.Expr { return c.callNamed(pos, p.Form, element) })
	if p.TakesNull {
		return c.operation(ir.Coalesce, texts.Type, texts, constant(texts.Type, "{}"))
	}
	return texts
}
