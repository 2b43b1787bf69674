package check

import (
	"cmp"
	"slices"

	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
)

// windowing is what a level gathers for its Windows.
type windowing struct {
	windows []*window
	results map[*ir.Column]diag.Pos // of the calls, with where each was first written
}

// slots returns the places that hold expressions over the level's rows, or if it has them, its groups.
func (w *windowing) slots() (slots []**ir.Expr) {
	for _, window := range w.windows {
		slots = append(slots, window.keySlots()...)
		for _, call := range window.calls {
			slots = append(slots, call.Slots()...)
		}
	}
	return slices.DeleteFunc(slots, func(slot **ir.Expr) bool { return *slot == nil })
}

// forbidWindows rejects the result of a window function in any of exprs.
func (s *scope) forbidWindows(problem string, exprs ...*ir.Expr) {
	for _, e := range exprs {
		for _, column := range e.Columns() {
			if pos, ok := s.windowing.results[column]; ok {
				panic(fail(pos, "%s", problem))
			}
		}
	}
}

// windowCall checks a call with OVER, and returns a reference to its result.
func (s *scope) windowCall(pos diag.Pos, name string, n *pgquery.FuncCall) *ir.Expr {
	args := s.exprs(n.Args)
	call := &ir.WindowCall{AggregateCall: &ir.AggregateCall{Func: builtin.AggregateNamed(name)}, Window: builtin.WindowNamed(name)}
	call.Filter = s.optionalCondition("FILTER", "FILTER", n.AggFilter)
	if call.Window != nil {
		call.Func = nil
	}
	requireWindowSyntax(pos, name, n, call, args)
	s.forbidWindows("window function calls cannot be nested", args...)
	switch {
	case findSet(args...) != nil:
		panic(fail(s.pos(findSet(args...)), "window function calls cannot contain set-returning function calls"))
	case s.clause == insideAggregate:
		panic(fail(pos, "aggregate function calls cannot contain window function calls"))
	case s.clause != "":
		panic(fail(pos, "window functions are not allowed in %s", s.clause))
	}
	var result *ir.Expr
	if call.Window != nil {
		result = s.resolveWindowFunction(pos, call, args)
	} else {
		result = s.resolveAggregate(pos, name, n, call.AggregateCall, args)
	}
	return s.inherit(s.addWindowCall(pos, s.over(n.Over), call), s.placed(result, pos))
}

func requireWindowSyntax(pos diag.Pos, name string, n *pgquery.FuncCall, call *ir.WindowCall, args []*ir.Expr) {
	isAggregate := call.Func != nil
	switch {
	case !isAggregate && call.Window == nil:
		resolveFunction(pos, name, args)
		panic(fail(pos, "OVER specified, but %s is not a window function nor an aggregate function", name))
	case isAggregate && call.Func.Has(builtin.OrderedSet) && n.AggWithinGroup:
		panic(fail(pos, "OVER is not supported for ordered-set aggregate %s", name))
	case !isAggregate && n.AggWithinGroup:
		panic(fail(pos, "window function %s cannot have WITHIN GROUP", name))
	case n.AggDistinct:
		panic(fail(pos, "DISTINCT is not implemented for window functions"))
	case len(n.AggOrder) > 0 && !n.AggWithinGroup:
		panic(fail(pos, "aggregate ORDER BY is not implemented for window functions"))
	case !isAggregate && n.AggFilter != nil:
		panic(fail(pos, "FILTER is not implemented for non-aggregate window functions"))
	}
}

// resolveWindowFunction gives a call its arguments and its column, and returns an expression like its result.
func (c *checker) resolveWindowFunction(pos diag.Pos, call *ir.WindowCall, args []*ir.Expr) *ir.Expr {
	shifts := call.Window.Kind == builtin.FromPartition
	if shifts && len(args) == 3 { // the value and its default need only have a common type
		if common, clash := builtin.CommonType(mapped([]*ir.Expr{args[0], args[2]}, typeOf)); clash < 0 {
			for _, i := range []int{0, 2} {
				args[i] = cmp.Or(c.convert(args[i], common, builtin.Implicit), args[i])
			}
		}
	}
	f := resolveFunction(pos, call.Window.Name, args)
	call.Args = c.arguments(f, args)
	if shifts && len(args) == 1 {
		call.Args = append(call.Args, integer(1))
	}
	result := c.operation(ir.Ref, f.Result, call.Args...)
	call.Column = ir.Define(call.Window.Name, result).Column
	return result
}

// addWindowCall returns the result of call, or of an earlier one that is the same.
func (s *scope) addWindowCall(pos diag.Pos, w *window, call *ir.WindowCall) *ir.Column {
	call.Frame = w.frame
	for _, other := range w.calls {
		if other.Func == call.Func && other.Window == call.Window && slices.EqualFunc(other.Args, call.Args, s.same) && s.same(other.Filter, call.Filter) {
			return other.Column
		}
	}
	if s.windowing.results == nil {
		s.windowing.results = map[*ir.Column]diag.Pos{}
	}
	w.calls, s.windowing.results[call.Column] = append(w.calls, call), pos
	return call.Column
}

// windowed puts the level's Windows over input. leading is the query's own sort keys.
func (s *scope) windowed(input ir.Node, leading []ir.SortKey) ir.Node {
	used := slices.DeleteFunc(slices.Clone(s.windowing.windows), func(w *window) bool { return len(w.calls) == 0 })
	s.orderWindows(used, mapped(leading, sortedBy))
	var keys []ir.Computed // each is computed once, however many windows sort by it
	for _, w := range used {
		for _, slot := range w.keySlots() {
			if set := findSet(*slot); set != nil {
				panic(refuse(s.pos(set), "a set-returning function in a window's definition"))
			}
			if (*slot).Op == ir.Ref {
				continue
			}
			i := slices.IndexFunc(keys, func(key ir.Computed) bool { return s.same(key.Expr, *slot) })
			if i < 0 {
				i, keys = len(keys), append(keys, ir.Define("key", *slot))
			}
			*slot = ir.RefTo(keys[i].Column)
		}
	}
	input = projected(input, keys)
	var node *ir.Window
	for i, w := range used {
		if i == 0 || !s.sortAlike(w, used[i-1]) {
			node = &ir.Window{Input: input, PartitionBy: w.partition, OrderBy: w.order}
			input = node
		}
		node.Calls = append(node.Calls, w.calls...)
	}
	return input
}

// orderWindows arranges windows as the server does, which shows wherever one leaves
// rows in no order. One whose keys extend another's comes just before it, so they
// can share a sort, and those with the keys that were written first come last.
func (s *scope) orderWindows(windows []*window, leading []*ir.Expr) {
	written := slices.Concat(leading, mapped(s.grouping.keys, func(key ir.Computed) *ir.Expr { return ir.RefTo(key.Column) }))
	for _, w := range s.windowing.windows {
		written = slices.Concat(written, mapped(w.order, sortedBy), w.partition)
	}
	places := func(w *window) (places []int) {
		flag := map[bool]int{true: 1}
		for _, key := range append(mapped(w.partition, func(e *ir.Expr) ir.SortKey { return ir.SortKey{Expr: e} }), w.order...) {
			place := slices.IndexFunc(written, func(e *ir.Expr) bool { return s.same(e, key.Expr) })
			places = append(places, place, flag[key.Descending], flag[key.NullsFirst])
		}
		return places
	}
	slices.SortStableFunc(windows, func(a, b *window) int { return slices.Compare(places(b), places(a)) })
}

func sortedBy(key ir.SortKey) *ir.Expr { return key.Expr }

// overWindow adds a call that the checker makes up to a Window, and returns its result.
func overWindow(w *ir.Window, name string, args ...*ir.Expr) *ir.Expr {
	f := builtin.Must(name, mapped(args, typeOf)...)
	call := &ir.AggregateCall{Column: &ir.Column{Name: name, Type: f.Result}, Func: f.Aggregate, Args: args}
	w.Calls = append(w.Calls, &ir.WindowCall{AggregateCall: call, Window: builtin.WindowNamed(name)})
	return ir.RefTo(call.Column)
}
