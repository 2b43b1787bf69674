package emit

import (
	"fmt"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/gocode"
	"github.com/pgspecialize/specialize/gen/internal/plan"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// stateCode emits one state: how a row changes it, how two are merged, and how it
// is read. Tables, spill files and workers all rely on this one description.
type stateCode struct {
	step  func(u *groupUpdate, args []value)
	merge func(u *groupUpdate, src gocode.Expr)
	read  func(s *scope, group gocode.Expr) value
	field string // of a state that is one field
}

// declare adds a state's fields to the group.
func (a *aggStates) declare(state *plan.State) *stateCode {
	hint := state.Name
	if len(state.Args) > 0 {
		hint += " " + nameOf(state.Args[0])
	}
	switch state.Kind {
	case builtin.RowCount:
		return a.adder(hint, func([]value) gocode.Expr { return gocode.Int(1) })
	case builtin.IntegerSum:
		return a.adder(hint, func(args []value) gocode.Expr { return convert(args[0], "int64") })
	case builtin.NumericSum:
		if state.FixedScale {
			return a.scaledSum(hint, state.Scale)
		}
		return a.freeSum(hint, state)
	case builtin.Accumulator:
		return a.accumulator(hint, state.Go, state, state.Has(builtin.Unbounded))
	case builtin.Fold:
		// Starting from the first value keeps the sign of a lone -0.
		return a.fold(hint, state, func(u *groupUpdate, slot *valueSlot, v value) {
			kept := slot.get(u.group)
			u.whenElse(kept.null,
				func(s *scope) { slot.set(u.in(s), v) },
				func(s *scope) { s.b.Set(kept.code, call(state.Go, kept.code, v.code)) })
		})
	case builtin.Least:
		return a.extreme(hint, state, "<")
	case builtin.Greatest:
		return a.extreme(hint, state, ">")
	case builtin.First:
		return a.fold(hint, state, func(u *groupUpdate, slot *valueSlot, v value) {
			u.when(slot.get(u.group).null, func(u *groupUpdate) { slot.set(u, v) })
		})
	case builtin.Elements:
		return a.elements(hint, a.Codec(state.Args[0].Type))
	case builtin.Appended:
		return a.appended(hint, state)
	case builtin.Rank:
		return a.rank(hint, state)
	case builtin.Ranks:
		return a.ranks(hint, state)
	case builtin.Keys:
		return a.keys(hint, state)
	case builtin.Commonest:
		return a.commonest(hint, state)
	}
	panic(fmt.Sprint("emit: there is no state of kind ", state.Kind))
}

// adder is an int64 that something is added to for each row.
func (a *aggStates) adder(hint string, term func(args []value) gocode.Expr) *stateCode {
	name := a.addField(hint, "int64")
	return &stateCode{
		step:  func(u *groupUpdate, args []value) { u.b.Update(u.group.Dot(name), "+=", term(args)) },
		merge: func(u *groupUpdate, src gocode.Expr) { u.b.Update(u.group.Dot(name), "+=", src.Dot(name)) },
		read:  func(_ *scope, group gocode.Expr) value { return value{code: group.Dot(name), null: gocode.False} },
	}
}

func (a *aggStates) scaledSum(hint string, scale int) *stateCode {
	name, at := a.addField(hint, "accum.Sum"), gocode.Int(scale)
	return &stateCode{
		step: func(u *groupUpdate, args []value) {
			if v, sum := args[0], u.group.Dot(name); v.scaled != nil && v.scaled.Scale == scale {
				u.b.Do(sum.Method("AddScaled", v.code))
			} else {
				u.b.Do(sum.Method("AddAt", u.growing(), v.general().code, at))
			}
		},
		merge: func(u *groupUpdate, src gocode.Expr) {
			u.b.Do(u.group.Dot(name).Method("MergeAt", u.growing(), src.Dot(name).Address(), at))
		},
		read: func(_ *scope, group gocode.Expr) value {
			return value{code: group.Dot(name).Method("ValueAt", at), null: gocode.False}
		},
	}
}

func (a *aggStates) freeSum(hint string, state *plan.State) *stateCode {
	code := a.accumulator(hint, "accum.FreeSum", state, true)
	add := code.step
	code.step = func(u *groupUpdate, args []value) {
		added := gocode.False
		if v := args[0]; v.scaled != nil {
			added = u.group.Dot(code.field).Method("TryScaled", v.code, gocode.Int(v.scaled.Scale))
		}
		u.when(gocode.Not(added), func(u *groupUpdate) { add(u, args) })
	}
	return code
}

func (a *aggStates) accumulator(hint, typ string, state *plan.State, takesBlobs bool) *stateCode {
	name := a.addField(hint, typ)
	invoke := func(u *groupUpdate, method string, args ...gocode.Expr) {
		if takesBlobs {
			args = append([]gocode.Expr{u.growing()}, args...)
		}
		u.b.Do(u.group.Dot(name).Method(method, args...))
	}
	return &stateCode{
		step: func(u *groupUpdate, args []value) {
			codes := make([]gocode.Expr, len(args))
			for i, arg := range args {
				codes[i] = arg.general().code
			}
			invoke(u, "Add", codes...)
		},
		merge: func(u *groupUpdate, src gocode.Expr) { invoke(u, "Merge", src.Dot(name).Address()) },
		read: func(_ *scope, group gocode.Expr) value {
			empty := gocode.And(gocode.Bool(state.Has(builtin.Unbounded)), group.Dot(name).Method("Empty"))
			return value{code: group.Dot(name).Method("Value"), null: empty}
		},
		field: name,
	}
}

// fold keeps one value, into which combine takes each row's and each merged group's.
func (a *aggStates) fold(hint string, state *plan.State, combine func(*groupUpdate, *valueSlot, value)) *stateCode {
	slot := a.newSlot(hint, state.Args[0].Type)
	return &stateCode{
		step: func(u *groupUpdate, args []value) { combine(u, slot, args[0]) },
		merge: func(u *groupUpdate, src gocode.Expr) {
			v := slot.get(src)
			u.when(gocode.Not(v.null), func(u *groupUpdate) { combine(u, slot, notNull(v.typ, v.code)) })
		},
		read: func(_ *scope, group gocode.Expr) value { return slot.get(group) },
	}
}

func (a *aggStates) extreme(hint string, state *plan.State, op string) *stateCode {
	// Of equal values that print differently the server keeps the last, except of char(n).
	if class := state.Args[0].Type.Class(); class == sqltype.FloatClass || class == sqltype.NumericClass || class == sqltype.CodecClass {
		op += "="
	}
	return a.fold(hint, state, func(u *groupUpdate, slot *valueSlot, v value) {
		best := slot.get(u.group)
		u.when(gocode.Or(best.null, u.compare(v, op, best, state.Collation)), func(u *groupUpdate) { slot.set(u, v) })
	})
}

// blob is bytes, to which each row adds those that write appends to a buffer. It is NULL while there are none.
func (a *aggStates) blob(hint string, write func(s *scope, buffer gocode.Expr, args []value) gocode.Expr) *stateCode {
	name := a.addField(hint, blobType)
	add := func(u *groupUpdate, bytes gocode.Expr) {
		u.b.Do(u.growing().Method("Append", u.group.Dot(name).Address(), bytes))
	}
	return &stateCode{
		step: func(u *groupUpdate, args []value) {
			add(u, u.env.Method("Keep", write(u.scope, u.env.Method("Buffer"), args)))
		},
		merge: func(u *groupUpdate, src gocode.Expr) { add(u, src.Dot(name).Method("Get")) },
		read: func(_ *scope, group gocode.Expr) value {
			bytes := group.Dot(name).Method("Get")
			return value{code: bytes, null: bytes.Op("==", gocode.String(""))}
		},
	}
}

func (a *aggStates) elements(hint string, element gocode.Expr) *stateCode {
	code := a.blob(hint, func(_ *scope, buffer gocode.Expr, args []value) gocode.Expr {
		return call("array.AppendPacked", element, buffer, args[0].general().code, args[0].null)
	})
	packed := code.read
	code.read = func(s *scope, group gocode.Expr) value {
		v := packed(s, group)
		v.code = call("array.FromPacked", s.env, element, v.code)
		return v
	}
	return code
}

func (a *aggStates) appended(hint string, state *plan.State) *stateCode {
	return a.blob(hint, func(s *scope, buffer gocode.Expr, args []value) gocode.Expr {
		codes := []gocode.Expr{s.env, buffer}
		for i, arg := range args {
			codes = append(codes, s.Codec(state.Args[i].Type), arg.general().code, arg.null)
		}
		return call(state.Go, codes...)
	})
}
