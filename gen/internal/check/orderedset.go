package check

import (
	"slices"

	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// withinGroup is a call with WITHIN GROUP. Its direct arguments, those before that, have one value for each group.
type withinGroup struct {
	scope  *scope
	start  diag.Pos
	name   string
	owner  *scope
	direct []*ir.Expr
	order  []ir.SortKey
	filter *ir.Expr
}

func (s *scope) withinGroup(pos diag.Pos, name string, n *pgquery.FuncCall) *ir.Expr {
	w := &withinGroup{scope: s, start: pos, name: name}
	reads, correlated := s.reads, len(s.correlated)
	w.direct = mapped(n.Args, func(arg *pgquery.Node) *ir.Expr { return s.in(insideAggregate, arg) })
	readsLevel := s.reads > reads
	if len(s.correlated) > correlated {
		panic(refuse(pos, "a correlated subquery in a direct argument of %s", name))
	}
	w.owner = s.levelOf(pos, "aggregate functions", func() {
		w.order = mapped(n.AggOrder, func(item *pgquery.Node) ir.SortKey {
			return s.sortKey(item.GetSortBy(), s.settle(s.in(insideAggregate, item.GetSortBy().Node)))
		})
		w.filter = s.optionalCondition("FILTER", "FILTER", n.AggFilter)
	})
	switch {
	case w.owner != s && readsLevel:
		panic(fail(pos, "outer-level aggregate cannot contain a lower-level variable in its direct arguments"))
	case w.owner != s && slices.ContainsFunc(w.direct, s.readsRow):
		panic(refuse(pos, "a column in a direct argument of an outer query's %s", name))
	}
	w.owner.grouping.direct = append(w.owner.grouping.direct, w.direct...)
	if standing := hypotheticals[name]; standing != nil {
		return s.placed(standing(w.compared()), pos)
	}
	return w.orderedSet()
}

func (w *withinGroup) keys() []*ir.Expr {
	return mapped(w.order, func(key ir.SortKey) *ir.Expr { return key.Expr })
}

// orderedSet checks a percentile or a mode.
func (w *withinGroup) orderedSet() *ir.Expr {
	args := slices.Concat(w.direct, w.keys())
	f := resolveFunction(w.start, w.name, args)
	switch {
	case !f.Aggregate.Has(builtin.OrderedSet):
		panic(fail(w.start, "%s is not an ordered-set aggregate, so it cannot have WITHIN GROUP", w.name))
	case len(w.order) != 1:
		panic(functionError(w.start, builtin.Call{Name: w.name, Args: mapped(args, typeOf)}, builtin.ErrNoMatch))
	}
	args = w.scope.arguments(f, args)
	call := &ir.AggregateCall{Func: f.Aggregate, Args: args[len(w.direct):], OrderBy: w.order, Filter: w.filter}
	if len(w.direct) > 0 {
		call.Fraction = args[0]
	}
	call.OrderBy[0].Expr = call.Args[0]
	return w.add(call, f.Result)
}

func (w *withinGroup) add(call *ir.AggregateCall, t sqltype.Type) *ir.Expr {
	result := w.scope.defineResult(w.start, w.name, call, t)
	return w.scope.inherit(w.owner.addCall(call), w.scope.placed(result, w.start))
}

// checkDirect checks that a direct argument is the same in all of a group's rows, and so can be computed from any.
func (r regrouper) checkDirect(e *ir.Expr) {
	if i := r.scope.keyIndex(e); i >= 0 && e.Op != ir.Const {
		if slices.ContainsFunc(r.node.Sets, func(set []int) bool { return !slices.Contains(set, i) }) {
			panic(refuse(r.scope.pos(e), "a direct argument of an aggregate that reads a key which some grouping sets lack"))
		}
		return
	}
	if e.Op == ir.Ref {
		r.rewrite(e, false)
	}
	for _, arg := range e.Args {
		r.checkDirect(arg)
	}
}

// standing compares a group's rows with the hypothetical row of the direct arguments. Counting those needs no sort.
type standing struct {
	*withinGroup
	before, notAfter *ir.Expr
}

var hypotheticals = map[string]func(standing) *ir.Expr{
	"rank":       func(h standing) *ir.Expr { return h.withRow(h.count(builtin.Count, h.before)) },
	"dense_rank": func(h standing) *ir.Expr { return h.withRow(h.count(builtin.CountPeerGroups, h.before)) },
	"percent_rank": func(h standing) *ir.Expr {
		return h.share(h.count(builtin.Count, h.before), h.scope.operation(ir.Greatest, int8Type, h.count(builtin.Count, nil), constant(int8Type, "1")))
	},
	"cume_dist": func(h standing) *ir.Expr {
		return h.share(h.withRow(h.count(builtin.Count, h.notAfter)), h.withRow(h.count(builtin.Count, nil)))
	},
}

func (w *withinGroup) compared() standing {
	switch {
	case len(w.direct) != len(w.order):
		types := mapped(slices.Concat(w.direct, w.keys()), typeOf)
		panic(fail(w.start, "function %s does not exist: it takes one argument for each ordering column", spell(builtin.Call{Name: w.name, Args: types})))
	case slices.ContainsFunc(slices.Concat(w.direct, w.keys(), []*ir.Expr{w.filter}), (*ir.Expr).IsVolatile):
		panic(refuse(w.start, "a volatile argument of %s WITHIN GROUP", w.name))
	}
	var arms []*ir.Expr // the first key that differs decides
	for i, key := range w.order {
		pair, _ := w.scope.unify("WITHIN GROUP", []*ir.Expr{key.Expr, w.direct[i]})
		row, hypothetical, name := pair[0], pair[1], "<"
		w.order[i].Expr = row
		if key.Descending {
			name = ">"
		}
		isFirst := ir.Predicate(ir.IsNull, hypothetical) // when just one is NULL
		if key.NullsFirst {
			isFirst = not(isFirst)
		}
		arms = append(arms, not(w.scope.compare(w.start, ir.NotDistinct, "=", row, hypothetical)),
			ir.Predicate(ir.Coalesce, w.scope.compare(w.start, comparisons[name], name, row, hypothetical), isFirst))
	}
	orIfEqual := func(result bool) *ir.Expr {
		return ir.Predicate(ir.Case, append(slices.Clip(arms), ir.Bool(result))...)
	}
	return standing{w, orIfEqual(false), orIfEqual(true)}
}

func (h standing) count(f *builtin.Aggregate, condition *ir.Expr) *ir.Expr {
	call := &ir.AggregateCall{Func: f, Filter: h.filter}
	if condition != nil && h.filter != nil {
		call.Filter = ir.Predicate(ir.Case, h.filter, condition, ir.Bool(false))
	} else if condition != nil {
		call.Filter = condition
	}
	if f == builtin.CountPeerGroups {
		call.Args, call.Distinct = h.keys(), true
	}
	return h.add(call, int8Type)
}

func (h standing) withRow(count *ir.Expr) *ir.Expr {
	return h.scope.operator(h.start, "+", count, constant(int8Type, "1"))
}

func (h standing) share(part, whole *ir.Expr) *ir.Expr {
	float8 := sqltype.Of(sqltype.Float8)
	return h.scope.operator(h.start, "/", h.scope.coerce(part, float8), h.scope.coerce(whole, float8))
}
