package emit

import (
	"github.com/pgspecialize/specialize/gen/internal/gocode"
	"github.com/pgspecialize/specialize/gen/internal/plan"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// locate returns the group of some keys, by the plan's choice of table.
func (a *aggregation) locate(s *scope, keys []value) gocode.Expr {
	find := a.findCall(s, a.part, keys)
	if len(keys) == 0 {
		s.b.If(a.only.Op("==", gocode.Nil), func(b *gocode.Block) { b.Set(a.only, find) })
		return s.b.Define("group", a.only)
	}
	var cell []gocode.Expr
	get, set := "engine.LastGroup", "engine.SetLast"
	switch a.node.Grouping {
	case plan.Direct:
		get, set, cell = "engine.GroupInCell", "engine.SetCell", []gocode.Expr{a.directCell(s, keys)}
	case plan.Runs:
	case plan.Adaptive, plan.Hash, plan.Radix, plan.Streaming:
		return s.b.Define("group", find)
	}
	args := append([]gocode.Expr{a.part}, cell...)
	group := s.b.Define("group", gocode.Runtime(get).Index(a.group.Type).Call(args...))
	right := group.Op("!=", gocode.Nil)
	for i, stored := range a.keysIn(group) {
		if cell == nil || a.node.Cells[i].Kind == plan.Wrapped {
			right = gocode.And(right, a.sameGroup(stored, keys[i]))
		}
	}
	s.b.If(gocode.Not(right), func(b *gocode.Block) {
		b.Set(group, find)
		b.Do(call(set, append(args, group)...))
	})
	return group
}

// cellsOf returns how many values of a key have a cell, NULL included.
func (a *aggregation) cellsOf(key int) int {
	if a.group.slots[key].nullable {
		return a.node.Cells[key].Count + 1
	}
	return a.node.Cells[key].Count
}

// directCell numbers the combinations of small keys.
func (a *aggregation) directCell(s *scope, keys []value) gocode.Expr {
	var cell gocode.Expr
	for i, key := range keys {
		digit, slot := a.digit(i, key), a.group.slots[i]
		if slot.nullable && !key.null.Is(gocode.False) {
			value := digit
			digit = s.b.Define(slot.name+" cell", call("uint", gocode.Int(a.node.Cells[i].Count)))
			s.b.If(gocode.Not(key.null), func(b *gocode.Block) { b.Set(digit, value) })
		}
		if i == 0 {
			cell = digit
		} else {
			cell = cell.Op("*", gocode.Int(a.cellsOf(i))).Op("+", digit)
		}
	}
	return s.b.Bind("cell", cell)
}

// digit numbers the value of one key, which is not NULL.
func (a *aggregation) digit(i int, key value) gocode.Expr {
	cells := a.node.Cells[i]
	switch count, class := gocode.Int(cells.Count), key.typ.Class(); {
	case cells.Kind == plan.Coded:
		return a.part.Method("Code", gocode.Int(i), key.code, count)
	case cells.Kind == plan.Wrapped:
		return call("uint", key.code).Op("%", count)
	case class == sqltype.BoolClass:
		return call("uint", call("engine.Bit", key.code))
	case class == sqltype.IntegerClass:
		return call("engine.Cell", call("uint", key.code), count)
	}
	return call("engine.CharCell", key.code)
}
