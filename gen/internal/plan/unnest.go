package plan

import (
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
)

// unnest turns every subquery and lateral join in a tree into ordinary joins, and right joins into left ones.
func unnest(root ir.Node) (ir.Node, error) {
	u := &unnester{}
	root = u.node(root)
	if u.err != nil {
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

func filtered(input ir.Node, conditions ...*ir.Expr) ir.Node {
	if condition := conjunction(conditions...); condition != nil {
		return &ir.Filter{Input: input, Condition: condition}
	}
	return input
}

func hasSubquerySlot(n ir.Node) bool {
	return slices.ContainsFunc(slots(n), func(slot **ir.Expr) bool { return (*slot).HasQuery() })
}

func leftFirst(n *ir.Join) {
	if n.Kind == ir.RightJoin {
		n.Kind, n.Left, n.Right = ir.LeftJoin, n.Right, n.Left
	}
}

// node unnests a tree that reads no outer column. A subquery is taken apart
// before those inside it, so that this holds for them too.
func (u *unnester) node(n ir.Node) ir.Node {
	if f, ok := n.(*ir.Filter); ok && hasNode(f.Input, isDependent) {
		n = sink(f.Input, operands(ir.And, f.Condition))
	}
	if j, ok := n.(*ir.Join); ok {
		leftFirst(j)
		if isLateral(j) || j.Kind == ir.LeftJoin && needsPairs(j) {
			return u.lateral(j)
		}
		if j.Kind == ir.FullJoin && needsPairs(j) {
			return u.fullJoinByValues(j)
		}
		if j.Kind == ir.InnerJoin && hasNode(j, isDependent) {
			late, early := split(operands(ir.And, j.On), staysPut)
			j.On = conjunction(late...)
			sink(j, early)
		}
	}
	for _, child := range children(n) {
		*child = u.node(*child)
	}
	return u.subqueriesOf(n)
}

// needsPairs reports whether a subquery in a join's condition must wait for the pairs of rows.
func needsPairs(j *ir.Join) (found bool) {
	j.On.Walk(func(e *ir.Expr) {
		found = found || e.Query != nil && (readsInput(e, j.Left) && readsInput(e, j.Right) || outerColumns(e.Query) != nil && isSensitive(e))
	})
	return found
}

func readsInput(e *ir.Expr, input ir.Node) bool {
	return slices.ContainsFunc(readsOf(e), setOf(visible(input)).has)
}

// subqueriesOf joins a node's own subqueries to its inputs.
func (u *unnester) subqueriesOf(n ir.Node) ir.Node {
	switch n := n.(type) {
	case *ir.Filter:
		return u.filter(n.Input, n.Condition)
	case *ir.Join:
		if on := n.On; n.Kind == ir.InnerJoin && on.HasQuery() {
			n.On = nil
			return u.filter(n, on)
		}
		u.outerJoin(n)
	case *ir.Union:
		for i := range n.Inputs {
			u.site(&n.Inputs[i]).rewriteAll(places(n.Sources[i]), nil)
		}
	case *ir.Recursive:
		u.subqueriesOf(&n.Union)
	case *ir.Limit:
		if !all(slots(n), func(slot **ir.Expr) bool { return (*slot).IsConstant() }) {
			return u.varyingLimit(n)
		}
	case *ir.Project, *ir.Aggregate, *ir.Sort, *ir.Generate, *ir.Window:
		u.site(children(n)[0]).rewriteAll(slots(n), argumentFilters(n))
	case *ir.Scan, *ir.WithScan, *ir.OneRow:
	}
	return n
}

// outerJoin joins each subquery in an outer join's condition to the side that it reads.
func (u *unnester) outerJoin(n *ir.Join) {
	left, right := u.site(&n.Left), u.site(&n.Right)
	n.On = n.On.Replace(func(e *ir.Expr) *ir.Expr {
		switch {
		case e.Query == nil:
			return nil
		case !readsInput(e, n.Left):
			return right.rewrite(e)
		}
		return left.rewrite(e)
	})
}

// filter makes a semi or anti join of a subquery that is a whole condition.
func (u *unnester) filter(input ir.Node, condition *ir.Expr) ir.Node {
	nested, plain := split(operands(ir.And, condition), (*ir.Expr).HasQuery)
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
		input, s.rows.stored = filtered(input, e), nil
	}
	return input
}

// site is an operator whose subqueries are being joined to its input.
type site struct {
	*unnester
	rows   *outerRows
	values map[*ir.Expr]*ir.Expr // of the subqueries that are joined
	guards map[*ir.Expr]*ir.Expr // when each expression is evaluated; nil is always
}

func (u *unnester) site(input *ir.Node) *site {
	return &site{u, &outerRows{place: input}, map[*ir.Expr]*ir.Expr{}, map[*ir.Expr]*ir.Expr{}}
}

// argumentFilters returns the FILTER, if any, that a row must pass for the arguments of each aggregate to be evaluated.
func argumentFilters(n ir.Node) map[**ir.Expr]*ir.Expr {
	filters := map[**ir.Expr]*ir.Expr{}
	if a, ok := n.(*ir.Aggregate); ok {
		for _, call := range a.Calls {
			for _, slot := range append(places(call.Args), sortSlots(call.OrderBy)...) {
				filters[slot] = call.Filter
			}
		}
	}
	return filters
}

func (s *site) rewriteAll(slots []**ir.Expr, guards map[**ir.Expr]*ir.Expr) {
	slots = those(slots, func(slot **ir.Expr) bool { return (*slot).HasQuery() })
	for _, slot := range slots {
		s.findGuards(*slot, guards[slot])
	}
	for _, slot := range slots {
		*slot = s.rewrite(*slot)
	}
}

// findGuards notes what must hold for each expression to be evaluated, since a
// subquery that is not reached must raise no error.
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

// join joins a subquery to the input. It returns the subquery's value, or for a
// semi or anti join the condition that is left to test.
func (s *site) join(e *ir.Expr, kind ir.JoinKind) *ir.Expr {
	var value, guard *ir.Expr
	query := e.Query
	switch {
	case e.Op == ir.Exists:
		query = withoutLimit(query)
	case e.Args != nil:
		value = s.rewrite(e.Args[0])
	default:
		value = ir.RefTo(e.Column)
	}
	if isSensitive(e) {
		guard = s.rewrite(s.guards[e])
	}
	input := s.rows.place
	var order []ir.SortKey
	if sort := topSort(*input); sort != nil {
		order = slices.Clone(sort.Keys)
	}
	sub := s.decorrelate(s.rows, guard, query)
	j := &ir.Join{Kind: kind, Left: *input, Right: sub.node, On: conjunction(sub.ties...), Pos: e.Pos}
	// A join loses the order of a subquery in FROM, which is then sorted again.
	*input = j
	if order != nil {
		*input = &ir.Sort{Input: j, Keys: order}
	}
	value = sub.restate(value)
	if sub.oneRow {
		j.Kind = ir.LeftJoin
		return valueOfOneRow(kind, conjunction(sub.having...), value)
	}
	// The rows that no tie matches must raise no error, unless only this comparison can be a key.
	if e.Op == ir.AnyRow && slices.ContainsFunc(sub.lifted, func(c ir.Computed) bool { return isSensitive(c.Expr) }) && slices.ContainsFunc(sub.ties, isEquality) {
		value = onlyIf(j.On, value)
	}
	if e.Op == ir.Exists && j.On == nil {
		j.Right = &ir.Limit{Input: j.Right, Count: integer(int8Type, 1)}
	}
	switch kind {
	case ir.SingleJoin:
		if sub.unique {
			j.Kind = ir.LeftJoin
		} else if !atMostOneRow(j.Right) {
			j.On = conjunction(j.On, guard)
		}
		if !isNullWithout(j.Right, value) {
			var found *ir.Expr
			j.Right, found = withFound(j.Right)
			value = onlyIf(found, value)
		}
	case ir.MarkJoin:
		j.Test, j.Mark = guarded(value, guard, setOf(visible(j.Left))), &ir.Column{Name: "matched", Type: boolType}
		value = ir.RefTo(j.Mark)
	case ir.SemiJoin, ir.AntiJoin, ir.InnerJoin, ir.LeftJoin, ir.RightJoin, ir.FullJoin:
		j.On, value = conjunction(j.On, value), nil
	}
	return value
}

func isEquality(e *ir.Expr) bool { return e.Op == ir.Equal || e.Op == ir.NotDistinct }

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
	case *ir.Filter, *ir.Project, *ir.Sort, *ir.Window:
		return atMostOneRow(*children(n)[0])
	case *ir.Scan, *ir.WithScan, *ir.OneRow, *ir.Join, *ir.Union, *ir.Generate, *ir.Recursive:
	}
	return false
}

// orderedInput returns the input whose order a node's rows keep, or nil.
func orderedInput(n ir.Node) ir.Node {
	switch n := n.(type) {
	case *ir.Filter, *ir.Project, *ir.Limit, *ir.Generate:
		return *children(n)[0]
	case *ir.Window:
		if isKeyless(n) {
			return n.Input
		}
	case *ir.Scan, *ir.WithScan, *ir.OneRow, *ir.Aggregate, *ir.Join, *ir.Union, *ir.Sort, *ir.Recursive:
	}
	return nil
}

// topSort returns the Sort that gives a node's rows their order, or nil.
func topSort(n ir.Node) *ir.Sort {
	for ; n != nil; n = orderedInput(n) {
		if sort, ok := n.(*ir.Sort); ok {
			return sort
		}
	}
	return nil
}
