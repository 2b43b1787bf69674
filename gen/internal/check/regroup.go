package check

import (
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/ir"
)

// regrouper rewrites expressions over a level's input to read its Aggregate's output.
type regrouper struct {
	scope *scope
	node  *ir.Aggregate
	done  map[*ir.Expr]*ir.Expr
}

// group puts the level's Aggregate, if it needs one, and HAVING over input.
func (s *scope) group(input ir.Node, list *selectList, having *ir.Expr) ir.Node {
	if s.grouping.sets == nil && s.grouping.uses == 0 && having == nil {
		return input
	}
	r := regrouper{s, &ir.Aggregate{Input: input, Keys: s.grouping.keys}, map[*ir.Expr]*ir.Expr{}}
	if len(s.grouping.sets) > 1 {
		r.node.Sets, r.node.SetIndex = s.grouping.sets, &ir.Column{Name: "set", Type: int4Type}
	}
	for i, f := range list.fields {
		if f.refusal == nil { // otherwise it is for whatever reads it to fail
			list.fields[i].value = r.rewrite(f.value, false)
		}
	}
	for _, slot := range s.windowing.slots() {
		*slot = r.rewrite(*slot, false)
	}
	if having != nil {
		s.forbidWindows("window functions are not allowed in HAVING", having)
		s.forbidSets("HAVING", having)
		having = r.rewrite(having, false)
	}
	each(s.grouping.direct, r.checkDirect)
	var keys []**ir.Expr
	for i := range r.node.Keys {
		s.forbidWindows("window functions are not allowed in GROUP BY", r.node.Keys[i].Expr)
		keys = append(keys, &r.node.Keys[i].Expr)
	}
	r.node.Input = s.generate(input, keys)
	r.node.Calls = s.grouping.calls
	return filtered(r.node, having)
}

func (r regrouper) rewrite(e *ir.Expr, inSubquery bool) *ir.Expr {
	if r.done[e] == nil {
		r.done[e] = r.replace(e, inSubquery)
	}
	return r.done[e]
}

func (r regrouper) replace(e *ir.Expr, inSubquery bool) *ir.Expr {
	if i := r.scope.keyIndex(e); i >= 0 && r.readsKey(e) {
		return r.scope.inherit(r.node.Keys[i].Column, e)
	}
	if args, ok := r.scope.grouping.masks[e.Column]; ok {
		return r.mask(args)
	}
	if from, ok := r.scope.sources[e.Column]; ok && e.Op == ir.Ref {
		return r.determined(e, from, inSubquery)
	}
	// A subquery's references are its own, and so can be changed in place.
	for _, use := range r.scope.correlated[e.Query] {
		*use = *r.rewrite(use, true)
	}
	args := mapped(e.Args, func(arg *ir.Expr) *ir.Expr { return r.rewrite(arg, inSubquery) })
	if slices.Equal(args, e.Args) {
		return e
	}
	changed := new(*e)
	changed.Args, r.scope.strengths[changed] = args, r.scope.strengths[e]
	return r.scope.placed(changed, r.scope.pos(e))
}

// readsKey reports whether an expression that equals a key should read it.
// Grouping sets turn keys to NULL, which must reach only what the user wrote
// and not the parts of a rewriting. Without them, a constant stays one.
func (r regrouper) readsKey(e *ir.Expr) bool {
	if r.node.Sets == nil {
		return e.Op != ir.Const
	}
	_, written := r.scope.positions[e]
	return written
}

// determined reads a column that is no key, which is allowed if its table's primary key is grouped.
func (r regrouper) determined(e *ir.Expr, from source, inSubquery bool) *ir.Expr {
	ungrouped := func(column *ir.Column) bool {
		key := r.scope.keyIndex(ir.RefTo(column))
		return key < 0 || slices.ContainsFunc(r.scope.grouping.sets, func(set []int) bool { return !slices.Contains(set, key) })
	}
	switch {
	case len(from.primaryKey) > 0 && !slices.ContainsFunc(from.primaryKey, ungrouped):
		call := &ir.AggregateCall{Column: ir.Define(e.Column.Name, e).Column, Func: builtin.AnyValue, Args: []*ir.Expr{ir.RefTo(e.Column)}}
		value := r.scope.inherit(r.scope.addCall(call), e)
		if scan := r.scope.keyScans[from.primaryKey[0]]; scan != nil {
			return r.scope.ofOneShard(value, &scanned{r.scope, scan, from.primaryKey})
		}
		return value
	case inSubquery:
		panic(fail(r.scope.pos(e), `subquery uses ungrouped column "%s" from outer query`, from.label))
	}
	panic(fail(r.scope.pos(e), `column "%s" must appear in the GROUP BY clause or be used in an aggregate function`, from.label))
}

// mask computes GROUPING(): a bit for each argument that the row's set leaves out.
func (r regrouper) mask(args []*ir.Expr) *ir.Expr {
	keys := mapped(args, r.scope.keyIndex)
	if i := slices.Index(keys, -1); i >= 0 {
		panic(fail(r.scope.pos(args[i]), "arguments to GROUPING must be grouping expressions of the associated query level"))
	}
	if r.node.Sets == nil {
		return integer(0)
	}
	var arms []*ir.Expr
	for i, set := range r.node.Sets {
		bits := 0
		for _, key := range keys {
			bits <<= 1
			if !slices.Contains(set, key) {
				bits++
			}
		}
		if i < len(r.node.Sets)-1 {
			arms = append(arms, ir.Predicate(ir.Equal, ir.RefTo(r.node.SetIndex), integer(i)))
		}
		arms = append(arms, integer(bits))
	}
	return r.scope.operation(ir.Case, int4Type, arms...)
}
