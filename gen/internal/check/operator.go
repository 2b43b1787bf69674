package check

import (
	"errors"
	"slices"

	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/sqlparse"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

func (s *scope) operatorExpr(n *pgquery.A_Expr) *ir.Expr {
	if e := s.declaredOperator(n); e != nil {
		return e
	}
	pos := s.at(n.Location)
	name := systemName(pos, "operator", sqlparse.Names(n.Name))
	switch n.Kind {
	case pgquery.A_Expr_Kind_AEXPR_OP_ANY, pgquery.A_Expr_Kind_AEXPR_OP_ALL:
		return s.quantified(pos, name, s.expr(n.Lexpr), s.expr(n.Rexpr), n.Kind == pgquery.A_Expr_Kind_AEXPR_OP_ALL)
	case pgquery.A_Expr_Kind_AEXPR_DISTINCT, pgquery.A_Expr_Kind_AEXPR_NOT_DISTINCT:
		return notIf(n.Kind == pgquery.A_Expr_Kind_AEXPR_DISTINCT, s.notDistinct(pos, n.Lexpr, n.Rexpr))
	case pgquery.A_Expr_Kind_AEXPR_NULLIF:
		return s.nullIf(pos, s.expr(n.Lexpr), s.expr(n.Rexpr))
	case pgquery.A_Expr_Kind_AEXPR_IN:
		if slice := sliceItem(n.Rexpr.GetList().Items); slice != nil {
			return s.quantified(pos, name, s.expr(n.Lexpr), s.expr(slice), name == "<>")
		}
		return s.inList(pos, name, n.Lexpr, n.Rexpr.GetList().Items)
	case pgquery.A_Expr_Kind_AEXPR_BETWEEN, pgquery.A_Expr_Kind_AEXPR_NOT_BETWEEN,
		pgquery.A_Expr_Kind_AEXPR_BETWEEN_SYM, pgquery.A_Expr_Kind_AEXPR_NOT_BETWEEN_SYM:
		return s.between(pos, n)
	}
	if n.Lexpr == nil {
		return s.operator(pos, name, s.expr(n.Rexpr))
	}
	if isRow(n.Lexpr) && n.Rexpr.GetSubLink().GetSubLinkType() == pgquery.SubLinkType_EXPR_SUBLINK {
		return s.compareWithQuery(ir.Scalar, name, n.Lexpr, n.Rexpr.GetSubLink())
	}
	e := s.binary(pos, name, s.operand(n.Lexpr), s.operand(n.Rexpr))
	if name == "@>" || name == "<@" {
		return s.containment(pos, e, name == "<@")
	}
	return e
}

// systemName returns the name of a function or operator, which must be one of PostgreSQL's own.
func systemName(pos diag.Pos, kind string, names []string) string {
	name := names[len(names)-1]
	if len(names) > 2 || len(names) == 2 && names[0] != "pg_catalog" {
		panic(refuse(pos, "user-defined %s %s.%s", kind, names[len(names)-2], name))
	}
	return name
}

// operator applies a prefix or binary operator.
func (c *checker) operator(pos diag.Pos, name string, args ...*ir.Expr) *ir.Expr {
	if op, ok := comparisons[name]; ok && len(args) == 2 {
		return c.compare(pos, op, name, args[0], args[1])
	}
	if name == "||" && slices.ContainsFunc(args, isArray) {
		args = c.compatible(args)
		return c.callCompatible(pos, resolveOperator(pos, name, mapped(args, typeOf)), args)
	}
	f := resolveOperator(pos, name, mapped(args, typeOf))
	if name == "||" && f.Go == "" { // text with any scalar
		return c.operator(pos, name, c.coerce(args[0], textType), c.coerce(args[1], textType))
	}
	return c.call(pos, f, args...)
}

func resolveOperator(pos diag.Pos, name string, types []sqltype.Type) *builtin.Func {
	f, err := builtin.Resolve(name, types...)
	if err != nil {
		panic(operatorError(pos, name, types, err))
	}
	return f
}

func operatorError(pos diag.Pos, name string, types []sqltype.Type, err error) bailout {
	spelling := name + " " + types[len(types)-1].String()
	if len(types) == 2 {
		spelling = types[0].String() + " " + spelling
	}
	switch _, isComparison := comparisons[name]; {
	case errors.Is(err, builtin.ErrAmbiguous):
		return fail(pos, "operator is not unique: %s", spelling)
	case !errors.Is(err, builtin.ErrNoMatch):
		return fail(pos, "%v", err)
	case isComparison:
		return fail(pos, "operator does not exist: %s", spelling)
	}
	return fail(pos, "operator does not exist: %s, or is not supported", spelling)
}

func (s *scope) between(pos diag.Pos, n *pgquery.A_Expr) *ir.Expr {
	value, bounds := s.operand(n.Lexpr), mapped(n.Rexpr.GetList().Items, s.operand)
	above, below, both, either := ">=", "<=", ir.And, ir.Or
	if n.Kind == pgquery.A_Expr_Kind_AEXPR_NOT_BETWEEN || n.Kind == pgquery.A_Expr_Kind_AEXPR_NOT_BETWEEN_SYM {
		above, below, both, either = "<", ">", ir.Or, ir.And
	}
	test := func(low, high operand) *ir.Expr {
		return ir.Predicate(both, s.binary(pos, above, value, low), s.binary(pos, below, value, high))
	}
	if n.Kind == pgquery.A_Expr_Kind_AEXPR_BETWEEN_SYM || n.Kind == pgquery.A_Expr_Kind_AEXPR_NOT_BETWEEN_SYM {
		return ir.Predicate(either, test(bounds[0], bounds[1]), test(bounds[1], bounds[0]))
	}
	return test(bounds[0], bounds[1])
}

func (s *scope) notDistinct(pos diag.Pos, left, right *pgquery.Node) *ir.Expr {
	test := func(a, b *ir.Expr) *ir.Expr { return s.compare(pos, ir.NotDistinct, "=", a, b) }
	switch {
	case isRow(left) && isRow(right):
		return conjunction(pairwise(pos, s.row(left), s.row(right), test))
	case right.GetAConst().GetIsnull():
		return s.isNull(s.expr(left))
	case left.GetAConst().GetIsnull():
		return s.isNull(s.expr(right))
	}
	return test(s.expr(left), s.expr(right))
}

// nullIf has the type that = gives its first operand.
func (c *checker) nullIf(pos diag.Pos, value, other *ir.Expr) *ir.Expr {
	if isComposite(value) {
		other = c.comparableRow(pos, other, value.Type)
	}
	types := comparisonTypes(pos, "=", value.Type, other.Type)
	value, other = c.coerce(value, types[0]), c.coerce(other, types[1])
	args := []*ir.Expr{c.operator(pos, "=", value, other), ir.NullOf(value.Type), value}
	return c.derive(&ir.Expr{Op: ir.Case, Type: value.Type, Args: args}, value, other)
}

// inList checks IN, whose operator is =, and NOT IN, whose operator is <>.
// The items that read no column are compared in their common type, if they have one.
func (s *scope) inList(pos diag.Pos, name string, left *pgquery.Node, items []*pgquery.Node) *ir.Expr {
	join := ir.Or
	if name == "<>" {
		join = ir.And
	}
	if isRow(left) {
		row := s.operand(left)
		return ir.Predicate(join, mapped(items, func(item *pgquery.Node) *ir.Expr { return s.binary(pos, name, row, s.operand(item)) })...)
	}
	value := s.expr(left)
	var all, fixed, varying, tests []*ir.Expr
	for _, item := range items {
		reads := s.reads
		e := s.expr(item)
		all = append(all, e)
		if s.reads == reads {
			fixed = append(fixed, e)
		} else {
			varying = append(varying, e)
		}
	}
	if common, ok := builtin.Unify(mapped(append([]*ir.Expr{value}, fixed...), typeOf)); ok && len(fixed) > 1 && !common.Array && !common.IsAnonymous() {
		fixed = mapped(fixed, func(e *ir.Expr) *ir.Expr { return s.coerce(e, common) })
		tests, all = append(tests, notIf(name == "<>", s.compare(pos, ir.In, name, value, fixed...))), varying
	}
	for _, e := range all {
		tests = append(tests, s.operator(pos, name, value, e))
	}
	return ir.Predicate(join, tests...)
}

// quantified checks "value op ANY (array)", or ALL, which holds if no element fails.
func (c *checker) quantified(pos diag.Pos, name string, value, array *ir.Expr, all bool) *ir.Expr {
	if isUnknown(array) {
		array = c.typed(array, rightOperandType(pos, name, value.Type).ArrayOf())
	}
	if !array.Type.Array {
		panic(fail(pos, "op ANY/ALL (array) requires array on right side"))
	}
	if array.Op == ir.MakeArray && len(array.Args) > 0 && (name == "=" && !all || name == "<>" && all) {
		return notIf(all, c.compare(pos, ir.In, name, value, array.Args...))
	}
	test := func(element *ir.Expr) *ir.Expr {
		e := c.operator(pos, name, value, element)
		if e.Type != boolType {
			panic(fail(pos, "op ANY/ALL (array) requires operator to yield boolean"))
		}
		return notIf(all, e)
	}
	if array.Op == ir.MakeArray && len(array.Args) > 0 { // so that each pattern of LIKE ANY is compiled once
		return notIf(all, ir.Predicate(ir.Or, mapped(array.Args, test)...))
	}
	element := c.element(array)
	e := ir.Predicate(ir.AnyElement, array, test(element))
	e.Column = element.Column
	return notIf(all, e)
}

// rightOperandType returns what an operator takes an unknown right operand for.
func rightOperandType(pos diag.Pos, name string, left sqltype.Type) sqltype.Type {
	var t sqltype.Type
	if _, ok := comparisons[name]; ok {
		t = comparisonTypes(pos, name, left, unknownType)[1]
	} else {
		t = resolveOperator(pos, name, []sqltype.Type{left, unknownType}).Args[1]
	}
	if t.Array {
		panic(fail(pos, "could not find array type for data type %s", t))
	}
	return builtin.Unprepared(t)
}
