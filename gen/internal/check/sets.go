package check

import (
	"cmp"
	"slices"
	"strings"

	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/ir"
)

// A set-returning call stays in its expression, like any other, until grouping
// has been checked. generate then moves it to an operator of its own.

func returnsSet(e *ir.Expr) bool { return e.Op == ir.Call && e.Func.Outputs != nil }

// findSet returns the first set-returning call in some expressions, or nil.
func findSet(exprs ...*ir.Expr) (found *ir.Expr) {
	for _, e := range exprs {
		e.Walk(func(part *ir.Expr) {
			if found == nil && returnsSet(part) {
				found = part
			}
		})
	}
	return found
}

func (c *checker) forbidSets(place string, exprs ...*ir.Expr) {
	if call := findSet(exprs...); call != nil {
		panic(fail(c.pos(call), "set-returning functions are not allowed in %s", place))
	}
}

// checkSets checks that the sets in e, which n stands for, are where one may be.
func (s *scope) checkSets(n *pgquery.Node, e *ir.Expr) *ir.Expr {
	switch {
	case n.GetCaseExpr() != nil:
		s.forbidSets("CASE", e)
	case n.GetCoalesceExpr() != nil:
		s.forbidSets("COALESCE", e)
	case n.GetBoolExpr() != nil && findSet(e) != nil:
		panic(fail(s.pos(findSet(e)), "argument of %s must not return a set", strings.TrimSuffix(n.GetBoolExpr().Boolop.String(), "_EXPR")))
	case !returnsSet(e) || s.clause == functionsInFrom:
	case s.clause == insideAggregate:
		panic(fail(s.pos(e), "aggregate function calls cannot contain set-returning function calls"))
	case s.clause != "" && s.clause != "GROUP BY":
		s.forbidSets(s.clause, e)
	}
	return e
}

// generate extends the rows of input by the sets in some expressions, which then
// read their columns. The calls at each depth of nesting run in step.
func (c *checker) generate(input ir.Node, exprs []**ir.Expr) ir.Node {
	node := &ir.Generate{Input: input}
	for _, slot := range exprs {
		*slot = c.readSets(node, *slot)
	}
	if node.Calls == nil {
		return input
	}
	return c.generate(node, exprs)
}

// readSets adds the innermost set-returning calls of e to node, and returns e as it reads them.
func (c *checker) readSets(node *ir.Generate, e *ir.Expr) *ir.Expr {
	changed := e.Replace(func(part *ir.Expr) *ir.Expr {
		if !returnsSet(part) || findSet(part.Args...) != nil {
			return nil
		}
		i := slices.IndexFunc(node.Calls, func(other ir.SetCall) bool { return c.same(other.Call, part) })
		if i < 0 {
			i, node.Calls = len(node.Calls), append(node.Calls, setCall(part))
		}
		values := mapped(node.Calls[i].Columns, ir.RefTo)
		if len(values) > 1 { // the first is a key, and so is NULL only beside a longer set
			row := &ir.Expr{Op: ir.MakeRow, Type: part.Type, Args: values}
			return c.operation(ir.Case, part.Type, c.isNull(values[0]), ir.NullOf(part.Type), row)
		}
		return values[0]
	})
	c.strengths[changed] = c.strengths[e]
	return c.placed(changed, c.pos(e))
}

func setCall(e *ir.Expr) ir.SetCall {
	call := ir.SetCall{Call: e}
	for _, output := range e.Func.Outputs {
		call.Columns = append(call.Columns, ir.Define(cmp.Or(output.Name, e.Func.Name), &ir.Expr{Type: output.Type, Collation: e.Collation}).Column)
	}
	return call
}

// valuesOf returns the places that hold the values of some fields.
func valuesOf(fields []field) (places []**ir.Expr) {
	for i := range fields {
		places = append(places, &fields[i].value)
	}
	return places
}
