package plan

import (
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/ir"
)

// This file cuts a plan into stages for a fleet. It works up from the scans, and
// adds an Exchange wherever an operator needs rows together that may be in different tasks.

// placement says where the rows of a node are made.
type placement struct {
	spread bool // over many tasks
	// keys, if there are any, chose each row's task by their hash. Each lists expressions that are equal.
	keys [][]*ir.Expr
}

var onOneTask, anywhere = placement{}, placement{spread: true}

// among returns, for each of the placement's keys, a position in exprs that holds it. It returns nil unless all are there.
func (p placement) among(exprs []*ir.Expr) (positions []int) {
	for _, equals := range p.keys {
		i := slices.IndexFunc(exprs, func(e *ir.Expr) bool { return isListed(equals, e) })
		if i < 0 {
			return nil
		}
		positions = append(positions, i)
	}
	return positions
}

func isListed(exprs []*ir.Expr, e *ir.Expr) bool {
	return slices.ContainsFunc(exprs, func(other *ir.Expr) bool { return other.Key() == e.Key() })
}

// renamed adds the columns that copy a key.
func (p placement) renamed(columns []ir.Computed) placement {
	p.keys = mapped(p.keys, func(equals []*ir.Expr) []*ir.Expr {
		copies := those(columns, func(c ir.Computed) bool { return isListed(equals, c.Expr) })
		return slices.Concat(equals, ir.Refs(mapped(copies, columnOf)))
	})
	return p
}

func hashedBy(keys []*ir.Expr) placement {
	return placement{true, mapped(keys, func(e *ir.Expr) []*ir.Expr { return []*ir.Expr{e} })}
}

// distributor adds the exchanges.
type distributor struct {
	*builder
	// inRound is set below a Recursive, whose rounds must all be in one task.
	inRound bool
}

func (b *builder) distribute() {
	place := &b.Root
	for m, ok := (*place).(*Materialize); ok; m, ok = m.Then.(*Materialize) {
		place = &m.Then
	}
	if gather, ok := (*place).(*Gather); ok { // the exchange does its work
		*place = gather.Input
	}
	d := distributor{builder: b}
	d.share(&b.Root, "result").Serial = true
	b.dropDistantFilters()
	markOptional(b.Root, false)
}

func markOptional(n Node, optional bool) {
	if x, ok := n.(*Exchange); ok {
		x.Optional = optional
	} else if limit, ok := n.(*Limit); ok && limit.Count != nil && literalCount(limit.Count) <= 0 {
		optional = true
	}
	j, isJoin := n.(*Join)
	for _, input := range inputs(n) {
		markOptional(*input, optional || isJoin && input == &j.Build && !j.Kind.keepsBuildRows())
	}
}

// exchange ends a stage at a place.
func (d distributor) exchange(place *Node, from placement, name string, route Route) *Exchange {
	x := &Exchange{Step: d.step(name), Input: *place, Route: route, Spread: from.spread, Serial: isSerial(*place)}
	*place = d.sized(x, d.rows[x.Input])
	return x
}

// share ends a stage whose readers may be anywhere. The rows of a single task stay together and in order.
func (d distributor) share(place *Node, name string) *Exchange {
	if from := d.place(place); from.spread {
		return d.exchange(place, from, name, ToAny)
	}
	return d.exchange(place, onOneTask, name, ToOne)
}

func (d distributor) collect(place *Node, from placement, step string) placement {
	if from.spread {
		d.exchange(place, from, step+" input", ToOne)
	}
	return onOneTask
}

// bringTogether puts rows with equal keys in one task.
func (d distributor) bringTogether(place *Node, from placement, step string, keys []*ir.Expr) placement {
	switch {
	case !from.spread || from.among(keys) != nil:
		return from
	case len(keys) == 0 || slices.ContainsFunc(keys, (*ir.Expr).IsVolatile):
		return d.collect(place, from, step)
	}
	d.exchange(place, from, step+" input", ByKeys).Keys = keys
	return hashedBy(keys)
}

// place adds the exchanges at and below a node.
func (d distributor) place(at *Node) placement {
	switch n := (*at).(type) {
	case *Scan:
		return placement{spread: !n.Serial}
	case *OneRow, *WorkScan:
		return onOneTask
	case *Project:
		return d.place(&n.Input).renamed(n.Columns)
	case *Aggregate:
		return d.placeAggregate(n).renamed(n.Keys)
	case *Sort:
		return d.placeSort(n)
	case *Gather:
		return d.collect(&n.Input, d.place(&n.Input), n.Step)
	case *Limit:
		return d.placeLimit(n)
	case *Join:
		return d.placeJoin(n)
	case *Union:
		return d.placeUnion(n)
	case *Recursive:
		d.inRound = true
		for _, input := range inputs(n) {
			d.collect(input, d.place(input), n.Step)
		}
		return onOneTask
	case *Materialize:
		if n.inRound = d.inRound; n.inRound {
			d.collect(&n.Input, d.place(&n.Input), n.Step)
			return d.collect(&n.Then, d.place(&n.Then), n.Step)
		}
		d.share(&n.Input, n.Step+" input")
		return d.place(&n.Then)
	case *Rescan:
		return placement{spread: n.Source.Shared() != nil && n.Source.Shared().Spread}
	case *Window:
		if n.Serial { // otherwise its Sort brings its partitions together
			return d.collect(&n.Input, d.place(&n.Input), n.Step)
		}
	case *Filter, *Expand, *Generate, *Exchange:
	}
	return d.place(inputs(*at)[0])
}

func (d distributor) placeAggregate(a *Aggregate) placement {
	keys := mapped(a.Keys, exprOf)
	if sort, ok := a.Input.(*Sort); ok && a.Grouping == Streaming && sort.Top == nil {
		return d.bringTogether(&sort.Input, d.place(&sort.Input), a.Step, keys)
	}
	from := d.place(&a.Input)
	switch {
	case !from.spread || from.among(keys) != nil:
		return from
	case a.Grouping == Streaming || slices.ContainsFunc(a.Calls, keepsValuesApart):
		return d.bringTogether(&a.Input, from, a.Step, keys)
	}
	partial := d.exchange(&a.Input, from, "partial "+a.Step, ByKeys)
	partial.Groups = a
	d.sized(partial, min(d.rows[partial], d.rows[a]))
	if len(keys) == 0 {
		partial.Route = ToOne
		return onOneTask
	}
	return hashedBy(ir.Refs(mapped(a.Keys, columnOf)))
}

// keepsValuesApart reports whether a call's state may lie outside its group, and so cannot be sent.
func keepsValuesApart(call Call) bool {
	return slices.ContainsFunc(call.Func.States(), func(s *builtin.State) bool { return s.Kind == builtin.Keys })
}

func sortExpr(key ir.SortKey) *ir.Expr { return key.Expr }

func (d distributor) placeSort(s *Sort) placement {
	from, keys := d.place(&s.Input), mapped(s.Keys, sortExpr)
	if from.spread && s.Bound != nil && !slices.ContainsFunc(keys, (*ir.Expr).IsVolatile) {
		partial := &Sort{Step: d.step("partial " + s.Step), Input: s.Input, Keys: slices.Clone(s.Keys)}
		partial.Bound = d.partialLimit(s.Bound, d.sized(partial, d.rows[s]))
		s.Input = partial.Bound
		return d.collect(&s.Input, from, s.Step)
	}
	return d.bringTogether(&s.Input, from, s.Step, keys[:s.GroupKeys])
}

func (d distributor) placeLimit(l *Limit) placement {
	input := l.Input
	for project, ok := input.(*Project); ok; project, ok = input.(*Project) {
		input = project.Input
	}
	gather, ok := input.(*Gather)
	if !ok || l.Count == nil {
		return d.collect(&l.Input, d.place(&l.Input), l.Step)
	}
	from := d.place(&gather.Input)
	if from.spread {
		gather.Input = d.partialLimit(l, d.gathered(gather.Input))
	}
	return d.collect(&gather.Input, from, l.Step)
}

// partialLimit keeps the rows of a task that could be among those of a Limit.
func (d distributor) partialLimit(l *Limit, input Node) *Limit {
	partial := &Limit{Step: d.step("partial " + l.Step), Input: input, Count: l.Count, Offset: l.Offset, Partial: true}
	d.sized(partial, d.rows[l])
	return partial
}

// placeUnion leaves spread inputs in one stage, each of whose tasks has rows for only some.
func (d distributor) placeUnion(u *Union) placement {
	serial, from := isSerial(u), mapped(inputs(u), d.place)
	stays := d.inRound || serial || hasRounds(u) || !slices.ContainsFunc(from, func(p placement) bool { return p.spread })
	for i, input := range inputs(u) {
		if stays {
			d.collect(input, from[i], u.Step)
		} else if !from[i].spread {
			d.exchange(input, from[i], u.Step+" input", ToAny)
		}
	}
	return placement{spread: !stays}
}
