package check

import (
	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// caselessOperators has the operator on text that does the work of each of citext's.
var caselessOperators = map[string]string{
	"~": "~*", "~*": "~*", "!~": "!~*", "!~*": "!~*", "~~": "~~*", "~~*": "~~*", "!~~": "!~~*", "!~~*": "!~~*",
}

// caseless restates a call of one of citext's functions as a call on text.
func (c *checker) caseless(pos diag.Pos, f *builtin.Func, args []*ir.Expr) (*builtin.Func, []*ir.Expr) {
	name, text := f.Name, func(s string) *ir.Expr { return constant(textType, s) }
	args = mapped(c.arguments(f, args), func(e *ir.Expr) *ir.Expr {
		if e.Type.Is(sqltype.Citext) && e.Op == ir.Const {
			return c.placed(text(e.Text), c.pos(e))
		} else if e.Type.Is(sqltype.Citext) {
			return c.coerce(e, textType)
		}
		return e
	})
	call := func(name string, args ...*ir.Expr) *ir.Expr { return c.callNamed(pos, name, args...) }
	quoted := func(e *ir.Expr) *ir.Expr {
		return call("regexp_replace", e, text(`([^a-zA-Z_0-9])`), text(`\\\1`), text("g"))
	}
	switch {
	case caselessOperators[name] != "":
		name = caselessOperators[name]
	case name == "strpos" || builtin.IsOperator(name):
		args = []*ir.Expr{call("lower", args[0]), call("lower", args[1])}
	case name == "replace":
		name, args = "regexp_replace", []*ir.Expr{args[0], quoted(args[1]), args[2], text("gi")}
	case name == "split_part":
		name, args = "subscript", []*ir.Expr{call("regexp_split_to_array", args[0], quoted(args[1]), text("i")), args[2]}
	case name == "translate":
		args = []*ir.Expr{call(name, args[0], call("lower", args[1]), args[2]), call("upper", args[1]), args[2]}
	case len(args) == 2 || name == "regexp_replace" && len(args) == 3:
		args = append(args, text("i"))
	default: // the last of the flags i and c wins, and here c is to win wherever it is
		flags := &args[len(args)-1]
		kept := c.operator(pos, ">", call("strpos", *flags, text("c")), integer(0))
		*flags = c.operation(ir.Case, textType, kept, *flags, c.operator(pos, "||", *flags, text("i")))
	}
	return resolveFunction(pos, name, args), args
}

// hstoreCall returns a call of one of hstore's functions that resolution alone would not find, or nil.
func (c *checker) hstoreCall(pos diag.Pos, name string, args []*ir.Expr) *ir.Expr {
	switch {
	case name == "hstore" && len(args) == 1 && args[0].Type.Is(sqltype.Row):
		return c.hstoreOfRow(pos, args[0])
	case name == "slice" && len(args) == 2: // arrays have a hidden function of this name
		return c.callNamed(pos, name, args...)
	}
	return nil
}

// hstoreOfRow is hstore(record).
func (c *checker) hstoreOfRow(pos diag.Pos, row *ir.Expr) *ir.Expr {
	var items []*ir.Expr
	for _, f := range row.Type.Def.Fields {
		items = append(items, constant(textType, f.Name), c.callNamed(pos, "printed", c.selectField(pos, row, f.Name)))
	}
	return c.callNamed(pos, "hstore", c.operation(ir.MakeArray, textType.ArrayOf(), items...))
}

// hstoreSubscript checks h[key].
func (s *scope) hstoreSubscript(pos diag.Pos, h *ir.Expr, subscripts []*pgquery.A_Indices) *ir.Expr {
	if len(subscripts) != 1 || subscripts[0].IsSlice {
		panic(fail(pos, "hstore allows only one subscript"))
	}
	return s.operator(pos, "->", h, s.convert(s.expr(subscripts[0].Uidx), textType, builtin.Assignment))
}
