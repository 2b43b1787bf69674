package plan

import (
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
)

// unnest turns every subquery in a tree into a join, and right joins into left ones.
func unnest(root ir.Node) (ir.Node, error) {
	u := &unnester{}
	if root = u.node(root); u.err != nil {
		return nil, u.err
	}
	return root, nil
}

// unnester keeps the first refusal and carries on, with a tree that is then of no use.
type unnester struct{ err *diag.Error }

func (u *unnester) refuse(pos diag.Pos, construct string) {
	if u.err == nil {
		u.err = pos.Errorf("%s is not supported", construct)
	}
}

func hasSubquery(e *ir.Expr) bool {
	found := false
	e.Walk(func(part *ir.Expr) { found = found || part.Query != nil })
	return found
}

func filtered(input ir.Node, conditions ...*ir.Expr) ir.Node {
	if condition := conjunction(conditions...); condition != nil {
		return &ir.Filter{Input: input, Condition: condition}
	}
	return input
}

func (u *unnester) node(n ir.Node) ir.Node {
	for _, child := range children(n) {
		*child = u.node(*child)
	}
	switch n := n.(type) {
	case *ir.Filter:
		return u.filter(n.Input, n.Condition)
	case *ir.Join:
		if n.Kind == ir.RightJoin {
			n.Kind, n.Left, n.Right = ir.LeftJoin, n.Right, n.Left
		}
		if on := n.On; n.Kind == ir.InnerJoin && hasSubquery(on) {
			n.On = nil
			return u.filter(n, on)
		}
		u.site(&n.Right, &n.Left).rewriteAll(slots(n))
	case *ir.Union:
		for i := range n.Inputs {
			u.site(&n.Inputs[i]).rewriteAll(places(n.Sources[i]))
		}
	case *ir.Scan, *ir.WithScan, *ir.OneRow, *ir.Project, *ir.Aggregate, *ir.Sort, *ir.Limit:
		u.site(children(n)...).rewriteAll(slots(n))
	}
	return n
}

// filter makes a semi or anti join of a subquery that is a whole condition.
func (u *unnester) filter(input ir.Node, condition *ir.Expr) ir.Node {
	nested, plain := split(operands(ir.And, condition), hasSubquery)
	input = filtered(input, plain...)
	s := u.site(&input)
	uses := map[*ir.Expr]int{}
	for _, e := range nested {
		s.findGuards(e, nil)
		e.Walk(func(part *ir.Expr) { uses[part]++ })
	}
	for _, e := range nested {
		switch {
		case (e.Op == ir.Exists || e.Op == ir.AnyRow) && uses[e] == 1:
			e = s.join(e, ir.SemiJoin)
		case e.Op == ir.Not && e.Args[0].Op == ir.Exists && uses[e.Args[0]] == 1:
			e = s.join(e.Args[0], ir.AntiJoin)
		default:
			e = s.rewrite(e)
		}
		input = filtered(input, e)
	}
	return input
}

// site is an operator whose subqueries are being joined to its inputs.
type site struct {
	*unnester
	inputs []*ir.Node
	values map[*ir.Expr]*ir.Expr // of the subqueries that are joined
	guards map[*ir.Expr]*ir.Expr // when each expression is evaluated; nil is always
}

func (u *unnester) site(inputs ...*ir.Node) *site {
	return &site{u, inputs, map[*ir.Expr]*ir.Expr{}, map[*ir.Expr]*ir.Expr{}}
}

func (s *site) rewriteAll(slots []**ir.Expr) {
	slots = those(slots, func(slot **ir.Expr) bool { return hasSubquery(*slot) })
	for _, slot := range slots {
		s.findGuards(*slot, nil)
	}
	for _, slot := range slots {
		*slot = s.rewrite(*slot)
	}
}

// findGuards notes what must hold for each expression to be evaluated, since a
// subquery that is not reached may return any number of rows.
func (s *site) findGuards(e, guard *ir.Expr) {
	if earlier, seen := s.guards[e]; seen {
		if earlier == nil || earlier == guard {
			return
		}
		guard = nil
	}
	s.guards[e] = guard
	for i, arg := range e.Args {
		switch {
		case e.Op == ir.Case && i%2 == 1:
			s.findGuards(arg, conjunction(guard, e.Args[i-1]))
			guard = conjunction(guard, ir.Predicate(ir.Not, isTrue(e.Args[i-1])))
		case e.Op == ir.Coalesce:
			s.findGuards(arg, guard)
			guard = conjunction(guard, ir.Predicate(ir.IsNull, arg))
		case e.Op == ir.Or || e.Op == ir.And:
			s.findGuards(arg, guard)
			guard = conjunction(guard, ir.Predicate(ir.Not, ir.Predicate(ir.NotDistinct, arg, ir.Bool(e.Op == ir.Or))))
		default:
			s.findGuards(arg, guard)
		}
	}
}

func isTrue(e *ir.Expr) *ir.Expr {
	if e == nil {
		return ir.Bool(true)
	}
	return ir.Predicate(ir.Coalesce, e, ir.Bool(false))
}

func (s *site) rewrite(e *ir.Expr) *ir.Expr {
	return e.Replace(func(part *ir.Expr) *ir.Expr {
		if part.Query != nil && s.values[part] == nil {
			kind := ir.MarkJoin
			if part.Op == ir.Scalar {
				kind = ir.SingleJoin
			}
			s.values[part] = s.join(part, kind)
		}
		return s.values[part]
	})
}

// join joins a subquery to an input. It returns the subquery's value, or for a
// semi or anti join the condition that is left to test.
func (s *site) join(e *ir.Expr, kind ir.JoinKind) *ir.Expr {
	var value *ir.Expr
	query := s.node(e.Query)
	switch e.Op { //nolint:exhaustive // e is one of the three kinds of subquery
	case ir.Scalar:
		value = ir.RefTo(e.Column)
	case ir.AnyRow:
		value = s.rewrite(e.Args[0])
	default:
		query = withoutLimit(query)
	}
	sub := newDecorrelator(s.unnester, e.Pos, query).pull(query)
	value = sub.restate(value)
	j := &ir.Join{Kind: kind, Right: sub.node, On: conjunction(sub.ties...), Pos: e.Pos}
	if sub.oneRow {
		j.Kind = ir.LeftJoin
		s.attach(j)
		return valueOfOneRow(kind, conjunction(sub.having...), value)
	}
	if e.Op == ir.Exists && j.On == nil {
		j.Right = &ir.Limit{Input: j.Right, Count: integer(int8Type, 1)}
	}
	switch kind {
	case ir.SingleJoin:
		if sub.unique {
			j.Kind = ir.LeftJoin
		} else if len(s.inputs) == 1 && !atMostOneRow(j.Right) {
			j.On = conjunction(j.On, s.rewrite(s.guards[e]))
		}
		if p := (padding{setOf(visible(j.Right)), map[*ir.Expr]bool{}}); !p.isNull(value) || value.CanFail() {
			found := ir.Define("found", ir.Bool(true))
			j.Right, value = &ir.Project{Input: j.Right, Columns: []ir.Computed{found}}, onlyIf(ir.RefTo(found.Column), value)
		}
	case ir.MarkJoin:
		j.Test, j.Mark = value, &ir.Column{Name: "matched", Type: boolType}
		value = ir.RefTo(j.Mark)
	case ir.SemiJoin, ir.AntiJoin, ir.InnerJoin, ir.LeftJoin, ir.RightJoin, ir.FullJoin:
		j.On, value = conjunction(j.On, value), nil
	}
	s.attach(j)
	return value
}

// valueOfOneRow is the value of a subquery whose one row, if it passes HAVING, is at hand.
func valueOfOneRow(kind ir.JoinKind, having, value *ir.Expr) *ir.Expr {
	switch kind {
	case ir.SingleJoin:
		return onlyIf(having, value)
	case ir.AntiJoin:
		return ir.Predicate(ir.Not, isTrue(having))
	case ir.SemiJoin:
		return conjunction(having, value)
	case ir.MarkJoin, ir.InnerJoin, ir.LeftJoin, ir.RightJoin, ir.FullJoin:
	}
	return conjunction(isTrue(having), value)
}

// attach puts j over the input that it reads, or if it reads none, over the first.
func (s *site) attach(j *ir.Join) {
	place := s.inputs[0]
	if len(s.inputs) > 1 {
		reads := func(input *ir.Node) bool {
			return slices.ContainsFunc([]*ir.Expr{j.On, j.Test}, setOf(visible(*input)).touches)
		}
		if reads(s.inputs[1]) {
			if reads(place) {
				s.refuse(j.Pos, "a subquery that reads both sides of the outer join whose condition it is in")
			}
			place = s.inputs[1]
		}
	}
	j.Left, *place = *place, j
	// A join loses the order of a subquery in FROM, which is then sorted again.
	if sort := topSort(j.Left); sort != nil {
		*place = &ir.Sort{Input: j, Keys: slices.Clone(sort.Keys)}
	}
}

// withoutLimit drops a LIMIT that cannot change whether there is a row.
func withoutLimit(n ir.Node) ir.Node {
	if limit, ok := n.(*ir.Limit); ok && limit.Offset == nil && literalCount(limit.Count) >= 1 {
		return limit.Input
	}
	return n
}

func atMostOneRow(n ir.Node) bool {
	switch n := n.(type) {
	case *ir.Aggregate:
		return len(n.Keys) == 0 && n.Sets == nil
	case *ir.Limit:
		return literalCount(n.Count) == 1
	case *ir.Filter, *ir.Project, *ir.Sort:
		return atMostOneRow(*children(n)[0])
	case *ir.Scan, *ir.WithScan, *ir.OneRow, *ir.Join, *ir.Union:
	}
	return false
}
