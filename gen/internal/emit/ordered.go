package emit

import (
	"github.com/pgspecialize/specialize/gen/internal/gocode"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/plan"
	"github.com/pgspecialize/specialize/gen/internal/sqltype"
)

// The aggregates whose result depends on the order of their rows.

func (all *states) stringAgg(f feed) final {
	if delimiter := f.args[1]; all.plan.Nullable(delimiter) {
		empty := &ir.Expr{Op: ir.Const, Type: delimiter.Type.Plain()}
		f.args = []*ir.Expr{f.args[0], {Op: ir.Coalesce, Type: empty.Type, Args: []*ir.Expr{delimiter, empty}}}
	}
	name := all.state("joined", f, func(hint string) *state { return all.accumulator(hint, "accum.Joined", 2, true) }).field
	return func(_ *scope, group gocode.Expr) value {
		return value{code: group.Dot(name).Method("Value"), null: group.Dot(name).Method("Empty")}
	}
}

func (all *states) arrayAgg(f feed) final {
	f.withNulls = true
	element := all.Codec(f.args[0].Type)
	return all.state("packed", f, func(hint string) *state {
		name := all.addField(hint, "engine.Blob")
		add := func(u *update, packed gocode.Expr) {
			u.b.Do(u.growing().Method("Append", u.group.Dot(name).Address(), packed))
		}
		return &state{
			step: func(u *update, args []value) {
				add(u, u.env.Method("Keep", call("array.AppendPacked", element, u.env.Method("Buffer"), args[0].general().code, args[0].null)))
			},
			merge: func(u *update, src gocode.Expr) { add(u, src.Dot(name).Method("Get")) },
			final: func(s *scope, group gocode.Expr) value {
				packed := group.Dot(name).Method("Get")
				return value{code: call("array.FromPacked", s.env, element, packed), null: packed.Op("==", gocode.String(""))}
			},
		}
	}).final
}

// percentile sees its values in order, after their count is known, and keeps
// the one or two at the wanted rank. It is never merged.
func (all *states) percentile(f feed, c plan.Call) final {
	typ, continuous := f.args[0].Type, c.Name == "percentile_cont"
	ranks := func(s *scope, group gocode.Expr) []gocode.Expr {
		args := []gocode.Expr{s.bind("fraction", s.eval(c.Fraction)).code, all.finals[c.Total](s, group).code}
		if continuous {
			return s.b.DefineAll([]string{"lower", "upper", "weight"}, call("accum.ContRank", args...))
		}
		return []gocode.Expr{s.b.Define("rank", call("accum.DiscRank", args...))}
	}
	return all.state(c.Name+" "+c.Fraction.String(), f, func(hint string) *state {
		seen, kept := all.addField("seen", "int64"), []*holder{all.newHolder(hint, typ)}
		if continuous {
			kept = append(kept, all.newHolder(hint+" upper", typ))
		}
		return &state{
			step: func(u *update, args []value) {
				for i, rank := range ranks(u.scope, u.group)[:len(kept)] {
					u.when(u.group.Dot(seen).Op("==", rank), func(u *update) { kept[i].set(u, args[0]) })
				}
				u.b.Update(u.group.Dot(seen), "+=", gocode.Int(1))
			},
			merge: func(*update, gocode.Expr) {},
			final: func(s *scope, group gocode.Expr) value {
				v, rank := kept[0].get(group), ranks(s, group)
				v.null = gocode.Or(v.null, s.eval(c.Fraction).null)
				if !continuous {
					return v
				}
				lerp := map[sqltype.Kind]string{sqltype.Float8: "accum.Lerp", sqltype.Interval: "datetime.LerpInterval"}[typ.Kind]
				result := s.bind("percentile", v)
				result.code = s.b.Define("percentile", result.code)
				s.b.If(gocode.And(gocode.Not(result.null), rank[0].Op("!=", rank[1])), func(b *gocode.Block) {
					b.Set(result.code, call(lerp, result.code, kept[1].get(group).code, rank[2]))
				})
				return result
			},
		}
	}).final
}
