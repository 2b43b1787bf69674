package plan

import (
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// This file spares joins that only ask whether a match exists from trying every pair.

// extremesOnly reduces the right side of such a join, if one inequality is all
// that ties the sides, to its least and greatest value: if any row matches, one of those does.
func (b *builder) extremesOnly(right side, rel *relation) (side, *relation) {
	conditions := slices.Concat(rel.on, operands(ir.And, rel.test))
	if rel.kind != ir.SemiJoin && rel.kind != ir.AntiJoin && rel.kind != ir.MarkJoin || len(conditions) != 1 {
		return right, rel
	}
	e, negated := conditions[0], conditions[0].Op == ir.Not
	if negated {
		e = e.Args[0]
	}
	if e.Op < ir.Equal || e.Op > ir.GreaterEqual || e.Op == ir.Equal && !negated || e.Op == ir.NotEqual && negated {
		return right, rel
	}
	own := setOf(produced(right.node))
	at := slices.IndexFunc(e.Args, own.owns)
	if at < 0 || own.touches(e.Args[1-at]) || failsByRow(e.Args[at]) {
		return right, rel
	}
	value, collation := e.Args[at], e.Collation
	if e.Op == ir.Equal || e.Op == ir.NotEqual {
		collation = bytewise
	}
	var calls []*ir.AggregateCall
	var tests []*ir.Expr
	for _, name := range []string{"min", "max"} {
		call := &ir.AggregateCall{Column: ir.Define(name, value).Column, Func: builtin.AggregateNamed(name), Args: []*ir.Expr{value}, Collation: collation}
		args := slices.Clone(e.Args)
		args[at] = ir.RefTo(call.Column)
		test := e.WithArgs(args...)
		if negated {
			test = ir.Predicate(ir.Not, test)
		}
		calls, tests = append(calls, call), append(tests, test)
	}
	// NULLs make a group of their own, since a test tells them from no rows.
	keys := []ir.Computed{ir.Define("is_null", ir.Predicate(ir.IsNull, value))}
	reduced := *rel
	if either := ir.Predicate(ir.Or, tests...); rel.test != nil {
		reduced.test = either
	} else {
		reduced.on = []*ir.Expr{either}
	}
	return side{b.groupOnce("extremes", right.node, keys, calls), right.name, 0}, &reduced
}

// rowIn plans an IN of several values, or a correlated one, of which some may be
// NULL. One hash join finds the rows that are equal. A row that is not, yet might
// be, has a NULL on one side: only those are tried against the whole other side.
// It returns nil for any other join.
func (b *builder) rowIn(left, right side, rel *relation) Node {
	tests, matches := splitNullable(left.node, right.node, operands(ir.And, rel.test))
	on := slices.Concat(rel.on, matches)
	ownLeft, ownRight := setOf(produced(left.node)), setOf(produced(right.node))
	keys, others := joinKeys(tests, ownLeft.owns, ownRight.owns)
	if len(keys) == 0 || len(keys)+len(on) < 2 || others != nil || b.roundOf(left.node) != nil {
		return nil
	}
	read := columnSet{}
	read.addReads(slices.Concat(on, tests)...)
	columns := those(produced(right.node), read.has)
	stored, input := columns, right.node
	if all(columns, func(c *ir.Column) bool { return c.Type.Has(sqltype.Identical) || onlyCompared(c, on, keys) }) {
		distinct := mapped(columns, func(c *ir.Column) ir.Computed { return ir.Define(c.Name, ir.RefTo(c)) })
		stored, input = mapped(distinct, columnOf), b.groupOnce("distinct", input, distinct, nil)
	}
	m, node := b.materialize(right.name+" values", input), left.node

	// mark joins the left rows that are wanted to the right rows that pass a filter.
	mark := func(name string, wanted, filter *ir.Expr, conditions ...*ir.Expr) *ir.Expr {
		copies := mapped(columns, func(c *ir.Column) *ir.Column { return &ir.Column{Name: c.Name, Type: c.Type, Collation: c.Collation} })
		renamed := definitions(columns, ir.Refs(copies))
		rows := b.rescan(m, copies, stored, false)
		rows = b.filter(rows, substituteAll(conjuncts(filter), renamed))
		join := &relation{kind: ir.MarkJoin, on: substituteAll(slices.Concat(on, conditions), renamed), mark: &ir.Column{Name: name, Type: boolType}}
		if wanted != nil { // as a key, it keeps the other rows from the chain
			always := ir.Define("wanted", ir.Bool(true))
			rows = b.project(rows, []ir.Computed{always})
			join.on = append(join.on, ir.Predicate(ir.Equal, wanted, ir.RefTo(always.Column)))
		}
		node = b.sized(b.hashJoin(side{node, left.name, 0}, side{rows, right.name, 0}, join), b.rows[node])
		return ir.RefTo(join.mark)
	}
	anyNull := func(side func(JoinKey) *ir.Expr) *ir.Expr {
		return ir.Predicate(ir.Or, mapped(keys, func(k JoinKey) *ir.Expr { return ir.Predicate(ir.IsNull, side(k)) })...)
	}
	notFalse := mapped(tests, func(e *ir.Expr) *ir.Expr { return ir.Predicate(ir.Coalesce, e, ir.Bool(true)) })
	equal := mark("equal", nil, nil, tests...)
	unequal := ir.Predicate(ir.Not, equal)
	rightNull := mark("right_null", unequal, anyNull(buildKey), notFalse...)
	leftNull := mark("left_null", conjunction(unequal, ir.Predicate(ir.Not, rightNull), anyNull(probeKey)), nil, notFalse...)
	unknown := ir.Predicate(ir.Or, rightNull, leftNull)
	result := &ir.Expr{Op: ir.Case, Type: boolType, Args: []*ir.Expr{unknown, ir.NullOf(boolType), equal}}
	return b.before(m, b.project(node, []ir.Computed{{Column: rel.mark, Expr: result}}))
}

// onlyCompared reports whether a column is read only as a key, so that equal values of it are as good as one.
func onlyCompared(c *ir.Column, on []*ir.Expr, keys []JoinKey) bool {
	reads := setOf([]*ir.Column{c}).touches
	return !slices.ContainsFunc(on, reads) && all(keys, func(k JoinKey) bool { return k.Build.Op == ir.Ref || !reads(k.Build) })
}
