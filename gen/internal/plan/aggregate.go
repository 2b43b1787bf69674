package plan

import (
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/ir"
)

// aggregate reduces grouping sets, DISTINCT and ORDER BY to plain Aggregates.
func (b *builder) aggregate(n *ir.Aggregate, conditions []*ir.Expr) Node {
	common := columnSet{} // the keys that every set has
	for i, key := range n.Keys {
		if all(n.Sets, func(set []int) bool { return slices.Contains(set, i) }) {
			common.add(key.Column)
		}
	}
	below, above := split(conditions, func(e *ir.Expr) bool { return len(common) > 0 && common.covers(e) })
	for _, call := range n.Calls {
		simplifyCall(call)
	}
	input := b.lower(n.Input, substituteAll(below, n.Keys), slices.ContainsFunc(n.Calls, followsInput))
	if n.Sets != nil {
		return b.filter(b.fromFinest(input, n), above)
	}
	keys, implied := b.essentialKeys(input, n.Keys)
	return b.filter(b.project(b.group(input, keys, n.Calls), implied), above)
}

// dependsOnOrder reports whether the order of a call's input can change its result.
func dependsOnOrder(call *ir.AggregateCall) bool {
	return slices.ContainsFunc(call.Func.States(), func(s *builtin.State) bool {
		return s.Has(builtin.Ordered|builtin.Rounds) || s.Kind == builtin.First && len(call.OrderBy) > 0
	})
}

func isPlain(call *ir.AggregateCall) bool { return !call.Distinct && len(call.OrderBy) == 0 }

// followsInput reports whether a call takes its order from a subquery's ORDER BY.
func followsInput(call *ir.AggregateCall) bool { return isPlain(call) && dependsOnOrder(call) }

// simplifyCall drops a DISTINCT or ORDER BY that cannot change the result.
func simplifyCall(call *ir.AggregateCall) {
	selectPercentile(call)
	if !dependsOnOrder(call) {
		call.OrderBy = nil
	}
	if call.Func.Has(builtin.IgnoresDuplicates) {
		call.Distinct = false
	}
}

func (b *builder) group(input Node, keys []ir.Computed, calls []*ir.AggregateCall) Node {
	sorted := isSorted(input)
	needsSort := func(c *ir.AggregateCall) bool {
		return dependsOnOrder(c) && (sorted || !isPlain(c)) || c.Distinct && len(c.Args) > 1
	}
	switch {
	case slices.ContainsFunc(calls, needsSort):
		return b.groupSorted(input, keys, calls)
	case !all(calls, isPlain):
		return b.groupTwice(input, keys, calls)
	}
	return b.groupEarly(b.groupOnce("groups", input, keys, calls))
}

func (b *builder) groupOnce(step string, input Node, keys []ir.Computed, calls []*ir.AggregateCall) *Aggregate {
	if len(keys) == 0 {
		step = "totals"
	}
	a := &Aggregate{Step: b.step(step), Input: input, Keys: keys}
	a.Calls = mapped(calls, func(c *ir.AggregateCall) Call { return Call{AggregateCall: c} })
	b.trace(keys)
	b.sized(a, b.groups(mapped(keys, exprOf), b.rows[input]))
	b.counted(a, a.Step)
	return a
}

func (b *builder) groupingSets(input Node, n *ir.Aggregate) Node {
	x := newExpansion(len(n.Sets))
	var keys []ir.Computed
	for i, key := range n.Keys {
		inSet := func(set int) bool { return slices.Contains(n.Sets[set], i) }
		keys = append(keys, ir.Computed{Column: key.Column, Expr: x.add(key.Column.Name, key.Expr, inSet)})
	}
	set := x.tag("set")
	keys = append(keys, ir.Computed{Column: n.SetIndex, Expr: set})
	var isRow *ir.Expr
	if slices.ContainsFunc(n.Sets, func(set []int) bool { return len(set) == 0 }) {
		isRow = x.add("is_row", ir.Bool(true), everyRow)
	}
	shared := x.class(everyRow)
	for _, call := range n.Calls {
		shared.redirect(call, isRow)
	}
	expanded := b.expand("sets", input, x)
	if isRow == nil {
		return b.group(expanded, keys, n.Calls)
	}

	// An empty set has a group even without input, so it gets a row that no call counts.
	columns := mapped(x.columns, func(c *ir.Column) ir.Computed { return ir.Define(c.Name, ir.RefTo(c)) })
	u := &Union{Step: b.step("seeds"), Inputs: []Node{expanded}, Columns: mapped(columns, columnOf), Sources: [][]*ir.Expr{mapped(columns, exprOf)}}
	for i := range n.Sets {
		if len(n.Sets[i]) == 0 {
			seed := mapped(x.columns, func(c *ir.Column) *ir.Expr { return ir.NullOf(c.Type) })
			seed[slices.Index(x.columns, set.Column)], seed[slices.Index(x.columns, isRow.Column)] = integer(int4Type, i), ir.Bool(false)
			u.Inputs, u.Sources = append(u.Inputs, b.sized(&OneRow{}, 1)), append(u.Sources, seed)
		}
	}
	renamed := mapped(columns, func(c ir.Computed) ir.Computed { return ir.Computed{Column: c.Expr.Column, Expr: ir.RefTo(c.Column)} })
	for _, slot := range slots(&ir.Aggregate{Keys: keys, Calls: n.Calls}) {
		*slot = substitute(*slot, renamed)
	}
	return b.group(b.sized(u, b.rows[expanded]), keys, n.Calls)
}

// classify sorts calls into lists that share a key, in order of first use.
func classify(calls []*ir.AggregateCall, key func(*ir.AggregateCall) string) (classes [][]*ir.AggregateCall) {
	index := map[string]int{}
	for _, call := range calls {
		k := key(call)
		if _, ok := index[k]; !ok {
			index[k], classes = len(classes), append(classes, nil)
		}
		classes[index[k]] = append(classes[index[k]], call)
	}
	return classes
}

// groupTwice computes DISTINCT calls by grouping first on their arguments too.
// All of them skip NULL, which so stands for a row that is not theirs.
func (b *builder) groupTwice(input Node, keys []ir.Computed, calls []*ir.AggregateCall) Node {
	plain, distinct := split(calls, isPlain)
	classes := classify(distinct, func(c *ir.AggregateCall) string { return onlyIf(c.Filter, c.Args[0]).Key() })
	first := min(len(plain), 1)
	x := newExpansion(first + len(classes))
	var inner []ir.Computed
	innerKey := func(name string, e *ir.Expr) *ir.Expr {
		inner = append(inner, ir.Define(name, e))
		return ir.RefTo(inner[len(inner)-1].Column)
	}
	keys = mapped(x.keys(keys), func(key ir.Computed) ir.Computed {
		return ir.Computed{Column: key.Column, Expr: innerKey(key.Column.Name, key.Expr)}
	})
	for i, class := range classes {
		arg := class[0].Args[0]
		value := innerKey(nameOf(arg), x.add(nameOf(arg), onlyIf(class[0].Filter, arg), onlyRow(first+i)))
		for _, call := range class {
			call.Args, call.Filter, call.Distinct = []*ir.Expr{value}, nil, false
		}
	}
	var counts []ir.Computed
	if len(plain) > 0 {
		tag, own := x.tag("tag"), x.class(onlyRow(0))
		isFirst := hasTag(innerKey("tag", tag), 0)
		for _, call := range plain {
			own.redirect(call, hasTag(tag, 0))
			result := call.Column
			call.Column = new(*result)
			pick := &ir.AggregateCall{Column: result, Func: builtin.AnyValue, Args: []*ir.Expr{ir.RefTo(call.Column)}, Filter: isFirst}
			if call.Func.Has(builtin.CountsRows) {
				pick.Column = new(*result)
				counts = append(counts, ir.Computed{Column: result, Expr: orZero(pick.Column)})
			}
			distinct = append(distinct, pick)
		}
	}
	values := b.groupOnce("distinct", b.expand("arguments", input, x), inner, plain)
	return b.project(b.groupOnce("groups", values, keys, distinct), counts)
}

// orZero reads a count that may be missing.
func orZero(count *ir.Column) *ir.Expr {
	return &ir.Expr{Op: ir.Coalesce, Type: int8Type, Args: []*ir.Expr{ir.RefTo(count), integer(int8Type, 0)}}
}
