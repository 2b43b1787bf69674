package emit

import (
	"github.com/pgspecialize/specialize/gen/internal/gocode"
	"github.com/pgspecialize/specialize/gen/internal/plan"
)

// The states in this file see a group's values in order, and are never merged.

func neverMerged(*groupUpdate, gocode.Expr) {}

// fraction returns a percentile's fraction or fractions, which are zero or empty if NULL.
func (a *aggStates) fraction(s *scope, state *plan.State, group gocode.Expr) value {
	if state.GroupFraction != nil {
		return a.codes[state.GroupFraction].read(s, group)
	}
	return s.bind("fraction", s.eval(state.Fraction))
}

// rank starts once the count of its values is known, and keeps the one or two at the wanted place.
func (a *aggStates) rank(hint string, state *plan.State) *stateCode {
	continuous := state.Go != ""
	ranks := func(s *scope, group gocode.Expr) []gocode.Expr {
		args := []gocode.Expr{a.fraction(s, state, group).code, a.codes[state.Total].read(s, group).code}
		if continuous {
			return s.b.DefineAll([]string{"lower", "upper", "weight"}, call("accum.ContRank", args...))
		}
		return []gocode.Expr{s.b.Define("rank", call("accum.DiscRank", args...))}
	}
	position, kept := a.addField(hint+" position", "int64"), []*valueSlot{a.newSlot(hint, state.Args[0].Type)}
	if continuous {
		kept = append(kept, a.newSlot(hint+" upper", state.Args[0].Type))
	}
	return &stateCode{
		step: func(u *groupUpdate, args []value) {
			for i, rank := range ranks(u.scope, u.group)[:len(kept)] {
				u.when(u.group.Dot(position).Op("==", rank), func(u *groupUpdate) { kept[i].set(u, args[0]) })
			}
			u.b.Update(u.group.Dot(position), "+=", gocode.Int(1))
		},
		merge: neverMerged,
		read: func(s *scope, group gocode.Expr) value {
			v, rank := kept[0].get(group), ranks(s, group)
			v.null = gocode.Or(v.null, a.fraction(s, state, group).null)
			if !continuous {
				return v
			}
			result := s.bind("percentile", v)
			result.code = s.b.Define("percentile", result.code)
			s.b.If(gocode.And(gocode.Not(result.null), rank[0].Op("!=", rank[1])), func(b *gocode.Block) {
				b.Set(result.code, call(state.Go, result.code, kept[1].get(group).code, rank[2]))
			})
			return result
		},
	}
}

// ranks is rank for an array of fractions.
func (a *aggStates) ranks(hint string, state *plan.State) *stateCode {
	element, interpolate := a.Codec(state.Args[0].Type), gocode.Nil
	if state.Go != "" {
		interpolate = gocode.Runtime(state.Go)
	}
	position, next, kept := a.addField(hint+" position", "int64"), a.addField(hint+" next", "int64"), a.elements(hint, element)
	total := func(s *scope, group gocode.Expr) gocode.Expr { return a.codes[state.Total].read(s, group).code }
	return &stateCode{
		step: func(u *groupUpdate, args []value) {
			u.when(u.group.Dot(position).Op("==", u.group.Dot(next)), func(u *groupUpdate) {
				kept.step(u, args)
				fractions := a.fraction(u.scope, state, u.group).code
				u.b.Set(u.group.Dot(next), call("percentiles.Next", fractions, total(u.scope, u.group), u.group.Dot(position), gocode.Bool(state.Go != "")))
			})
			u.b.Update(u.group.Dot(position), "+=", gocode.Int(1))
		},
		merge: neverMerged,
		read: func(s *scope, group gocode.Expr) value {
			fractions, values := a.fraction(s, state, group), kept.read(s, group)
			return value{
				code: call("percentiles.Finish", s.env, element, fractions.code, total(s, group), values.code, interpolate),
				null: gocode.Or(values.null, fractions.null),
			}
		},
	}
}

// commonest keeps the value of the current run of equal ones, and that of the first longest run.
func (a *aggStates) commonest(hint string, state *plan.State) *stateCode {
	current, best := a.newSlot(hint+" current", state.Args[0].Type), a.newSlot(hint, state.Args[0].Type)
	length, longest := a.addField(hint+" run", "int64"), a.addField(hint+" longest", "int64")
	return &stateCode{
		step: func(u *groupUpdate, args []value) {
			u.when(gocode.Not(u.sameGroup(current.get(u.group), args[0])), func(u *groupUpdate) {
				current.set(u, args[0])
				u.b.Set(u.group.Dot(length), gocode.Int(0))
			})
			u.b.Update(u.group.Dot(length), "+=", gocode.Int(1))
			u.when(u.group.Dot(length).Op(">", u.group.Dot(longest)), func(u *groupUpdate) {
				best.set(u, notNull(state.Args[0].Type, current.get(u.group).code))
				u.b.Set(u.group.Dot(longest), u.group.Dot(length))
			})
		},
		merge: neverMerged,
		read:  func(_ *scope, group gocode.Expr) value { return best.get(group) },
	}
}
