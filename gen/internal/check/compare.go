package check

import (
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

var comparisons = map[string]ir.Op{
	"=": ir.Equal, "<>": ir.NotEqual, "<": ir.Less, "<=": ir.LessEqual, ">": ir.Greater, ">=": ir.GreaterEqual,
}

func comparisonTypes(pos diag.Pos, name string, left, right sqltype.Type) []sqltype.Type {
	types, err := builtin.Comparison(left, right)
	if err != nil {
		panic(operatorError(pos, name, []sqltype.Type{left, right}, err))
	}
	return types
}

// compare tests left against values that all have one type. PostgreSQL's
// operators take mixed types, so after resolving one, both sides are widened.
func (c *checker) compare(pos diag.Pos, op ir.Op, name string, left *ir.Expr, values ...*ir.Expr) *ir.Expr {
	if isComposite(left) {
		values = mapped(values, func(e *ir.Expr) *ir.Expr { return c.comparableRow(pos, e, left.Type) })
	} else if isComposite(values[0]) {
		left = c.comparableRow(pos, left, values[0].Type)
	}
	types := comparisonTypes(pos, name, left.Type, values[0].Type)
	args := []*ir.Expr{c.coerce(left, types[0])}
	for _, value := range values {
		args = append(args, c.coerce(value, types[1]))
	}
	common, _ := builtin.CommonType(types)
	if types[0].IsInteger() && !slices.ContainsFunc(args[1:], func(e *ir.Expr) bool { return retypeInteger(e, types[0]) == nil }) {
		common = types[0] // narrowing the constants leaves a column bare
	} else if common.Is(sqltype.Name) && types[0] != types[1] {
		common = textType
	}
	e := ir.Predicate(op, mapped(args, func(arg *ir.Expr) *ir.Expr { return c.widen(pos, arg, common) })...)
	requireOrder(pos, equality, common)
	if name != "=" && name != "<>" {
		requireOrder(pos, "a comparison function", common)
	}
	e.Collation = c.collationFor(pos, args...)
	return e
}

// widen casts an operand for comparing. A point in time that its new type
// cannot hold must still compare, where a plain cast would fail.
func (c *checker) widen(pos diag.Pos, e *ir.Expr, to sqltype.Type) *ir.Expr {
	if e.Type.Plain() != to && to.Is(sqltype.Timestamp, sqltype.TimestampTZ) {
		return c.callNamed(pos, "comparable_"+to.Kind.Describe().Name, e)
	}
	return c.coerce(e, to)
}

// comparable checks that values of e can be sorted or grouped, and returns the collation to use.
func (c *checker) comparable(pos diag.Pos, need string, e *ir.Expr) catalog.Collation {
	requireOrder(pos, need, e.Type)
	return c.collationFor(pos, e)
}

func pairwise(pos diag.Pos, left, right []*ir.Expr, test func(a, b *ir.Expr) *ir.Expr) []*ir.Expr {
	if len(left) != len(right) {
		panic(fail(pos, "unequal number of entries in row expressions"))
	}
	tests := make([]*ir.Expr, len(left))
	for i := range left {
		tests[i] = test(left[i], right[i])
	}
	return tests
}

// compareRows compares rows field by field. The first fields that differ decide an ordering.
func (c *checker) compareRows(pos diag.Pos, name string, left, right []*ir.Expr) *ir.Expr {
	tests := pairwise(pos, left, right, func(a, b *ir.Expr) *ir.Expr {
		test := c.operator(pos, name, a, b)
		if test.Type != boolType {
			panic(fail(pos, "row comparison operator must yield type boolean, not type %s", test.Type))
		}
		return test
	})
	switch _, isComparison := comparisons[name]; {
	case len(tests) == 0:
		panic(fail(pos, "cannot compare rows of zero length"))
	case name == "=" || len(tests) == 1:
		return ir.Predicate(ir.And, tests...)
	case name == "<>":
		return ir.Predicate(ir.Or, tests...)
	case !isComparison:
		panic(fail(pos, "could not determine interpretation of row comparison operator %s", name))
	}
	var arms []*ir.Expr
	for i, test := range tests[:len(tests)-1] {
		equal := ir.Predicate(ir.Coalesce, c.operator(pos, "=", left[i], right[i]), ir.Bool(false))
		arms = append(arms, not(equal), test)
	}
	return ir.Predicate(ir.Case, append(arms, tests[len(tests)-1])...)
}
