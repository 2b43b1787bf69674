package plan

import "github.com/pgspecialize/specialize/gen/internal/ir"

// This file settles how values are held and what operators store, once a plan has its shape.

// roundDateBounds applies betweenDates throughout a plan.
func (b *builder) roundDateBounds() {
	walk(b.Root, func(n Node) {
		for _, slot := range expressionSlots(n) {
			*slot = (*slot).Replace(betweenDates)
		}
		for i, note := range b.notes[n] {
			b.notes[n][i].expr = note.expr.Replace(betweenDates)
		}
	})
}

func (b *builder) represent() {
	walk(b.Root, func(n Node) {
		if project, ok := n.(*Project); ok {
			for _, c := range project.Columns {
				b.definitions[c.Column] = c.Expr
			}
		}
	})
	walk(b.Root, func(n Node) {
		switch n := n.(type) {
		case *Scan:
			b.findRanges(n.Filters)
		case *Filter:
			b.findRanges(n.Conditions)
		case *Aggregate:
			b.assignStates(n)
		case *Window:
			for _, t := range n.totals() {
				b.assignStates(t.Aggregate)
			}
		case *Sort:
			n.Record = ir.Refs(n.Carry)
			for i, key := range n.Keys {
				// Text is compared by a key of its own, so that comparing needs no collator.
				if key.Expr.Type.OrdersByCollation() {
					n.Collated = append(n.Collated, i)
				} else {
					n.Record = append(n.Record, key.Expr)
				}
			}
			n.Record = unique(n.Record)
		case *Join:
			b.findRanges(n.Conditions)
			n.BuildRecord = unique(append(mapped(n.Keys, buildKey), ir.Refs(n.BuildCarry)...))
			for _, e := range n.BuildRecord {
				b.scale(e)
			}
			n.ProbeRecord = unique(append(mapped(n.Keys, probeKey), ir.Refs(n.ProbeCarry)...))
		case *OneRow, *Project, *Expand, *Union, *Limit, *Gather, *Materialize, *Rescan, *Generate, *Recursive, *WorkScan, *Exchange:
		}
		for _, e := range expressions(n) {
			e.Walk(func(part *ir.Expr) { b.scale(part) })
		}
	})
}
