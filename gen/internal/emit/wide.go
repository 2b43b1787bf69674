package emit

import (
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/gocode"
	"github.com/pgspecialize/specialize/gen/internal/ir"
)

// A wide row's values wait in a struct, and not in variables, so that the code for
// it can be split into small functions.

func isWide(values int) bool { return values > gocode.MaxUnbatched }

// each emits code for each of n items, which may not leave its block.
func (s *scope) each(n int, item func(s *scope, i int)) {
	s.b.Each(n, func(b *gocode.Block, i int) {
		inner := s
		if b != s.b {
			inner = s.nested(b)
			inner.tuple, inner.skip = nil, nil
		}
		item(inner, i)
	})
}

// addWideRow gives each worker a struct with a field for each slot, and returns the values in it.
func (q *query) addWideRow(hint string, slots []*slot) []value {
	name := q.typeName(hint)
	row := q.file.Struct(name+" holds the values of a wide row.", name)
	addSlots(row, slots, goType)
	at := q.addWorkerField(hint, row.Type, gocode.Expr{})
	fields := make([]value, len(slots))
	for i, slot := range slots {
		fields[i] = slot.in(at)
	}
	return fields
}

// store sets a field of a wide row.
func (s *scope) store(field, v value) {
	v = s.bind("field", v.general())
	if field.null.Is(gocode.False) {
		s.b.Set(field.code, v.code)
	} else {
		s.b.SetAll([]gocode.Expr{field.code, field.null}, v.code, v.null)
	}
}

// stage evaluates those of a wide row's expressions that are not at hand into a struct.
func (s *scope) stage(exprs []*ir.Expr) {
	if !isWide(len(exprs)) {
		return
	}
	exprs = slices.DeleteFunc(slices.Clone(exprs), func(e *ir.Expr) bool { return e == nil || s.isAtHand(e) })
	slots := s.slotsFor(exprs)
	if !isWide(len(slots)) {
		return
	}
	fields := s.addWideRow("wide row", slots)
	s.each(len(slots), func(s *scope, i int) { s.store(fields[i], s.eval(slots[i].expr)) })
	for i, slot := range slots {
		s.remember(slot.expr, fields[i])
	}
}

// isAtHand reports whether e, or the column that it only renames, needs no code.
func (s *scope) isAtHand(e *ir.Expr) bool {
	for outer := s; outer != nil; outer = outer.parent {
		if v, ok := outer.known[s.key(e)]; ok {
			return v.code.IsSimple()
		}
	}
	return e.Op == ir.Ref && s.plan.Definition(e.Column) != nil && s.isAtHand(s.plan.Definition(e.Column))
}

func cloneSlots(slots []*slot) []*slot {
	clones := make([]*slot, len(slots))
	for i, slot := range slots {
		clones[i] = new(*slot)
	}
	return clones
}
