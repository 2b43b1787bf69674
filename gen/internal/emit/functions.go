package emit

import (
	"strings"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/gocode"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/plan"
	"github.com/pgspecialize/specialize/gen/internal/sqltype"
)

var numericType = sqltype.Of(sqltype.Numeric)

// describe is the only place that knows what each aggregate function means.
func (all *states) describe(c plan.Call) final {
	f := feed{filter: c.Filter, args: c.Args, distinct: c.Distinct}
	switch c.Name {
	case "count":
		return all.count(f)
	case "sum":
		return all.sum(f)
	case "avg":
		return all.average(f)
	case "min", "bool_and":
		return all.extreme("min", f, "<", c)
	case "max", "bool_or":
		return all.extreme("max", f, ">", c)
	case "any_value":
		return all.fold("any", f, func(u *update, h *holder, v value) {
			u.when(h.get(u.group).null, func(u *update) { h.set(u, v) })
		})
	case "string_agg":
		return all.stringAgg(f)
	case "array_agg":
		return all.arrayAgg(f)
	case "percentile_cont", "percentile_disc":
		return all.percentile(f, c)
	}
	return all.variance(f, strings.HasSuffix(c.Name, "_samp"), strings.HasPrefix(c.Name, "stddev"))
}

func (all *states) count(f feed) final {
	if len(f.args) > 0 && !f.distinct && !all.plan.Nullable(f.args[0]) && (f.counted || !f.args[0].CanFail()) {
		f.args = nil // every row counts
	}
	return all.adder("count", f, func([]value) gocode.Expr { return gocode.Int(1) })
}

// adder is an int64 that something is added to for each row.
func (all *states) adder(kind string, f feed, term func(args []value) gocode.Expr) final {
	return all.state(kind, f, func(hint string) *state {
		name := all.addField(hint, "int64")
		return &state{
			step:  func(u *update, args []value) { u.b.Update(u.group.Dot(name), "+=", term(args)) },
			merge: func(u *update, src gocode.Expr) { u.b.Update(u.group.Dot(name), "+=", src.Dot(name)) },
			final: func(_ *scope, group gocode.Expr) value { return notNull(sqltype.Of(sqltype.Int8), group.Dot(name)) },
		}
	}).final
}

// seen is count for a feed whose argument other states evaluate.
func (all *states) seen(f feed) final {
	f.counted = true
	return all.count(f)
}

// atLeast makes a result NULL for groups of fewer rows.
func atLeast(rows int, count final, result func(s *scope, group, n gocode.Expr) gocode.Expr) final {
	return func(s *scope, group gocode.Expr) value {
		n := count(s, group).code
		return value{code: result(s, group, n), null: n.Op("<", gocode.Int(rows))}
	}
}

func (all *states) sum(f feed) final {
	var total final
	switch t := f.args[0].Type; t.Kind {
	case sqltype.Int2, sqltype.Int4, sqltype.Int8, sqltype.Numeric:
		total = all.exactSum(f)
	default:
		add := map[sqltype.Kind]string{
			sqltype.Float4: "arith.AddFloat4", sqltype.Float8: "arith.AddFloat8", sqltype.Money: "money.Add", sqltype.Interval: "datetime.AddInterval",
		}[t.Kind]
		all.rounds = all.rounds || classOf(t) == float
		// Starting from the first value keeps the sign of a lone -0.
		return all.fold("sum", f, func(u *update, h *holder, v value) {
			sum := h.get(u.group)
			u.b.IfElse(sum.null,
				func(b *gocode.Block) { h.set(&update{u.nested(b), u.group, u.blobs, u.grew}, v) },
				func(b *gocode.Block) { b.Set(sum.code, call(add, sum.code, v.code)) })
		})
	}
	return atLeast(1, all.seen(f), func(s *scope, group, _ gocode.Expr) gocode.Expr { return total(s, group).code })
}

// exactSum adds integers or numerics. It is zero for no rows.
func (all *states) exactSum(f feed) final {
	arg := f.args[0]
	if arg.Type.Is(sqltype.Int2, sqltype.Int4) {
		return all.adder("sum", f, func(args []value) gocode.Expr { return convert(args[0], "int64") })
	}
	return all.state("sum", f, func(hint string) *state {
		if arg.Type.Is(sqltype.Int8) {
			return all.accumulator(hint, "accum.IntSum", 1, false)
		}
		scale, fixed := all.staticScale(arg)
		if !fixed {
			return all.accumulator(hint, "accum.FreeSum", 1, true)
		}
		name, at := all.addField(hint, "accum.Sum"), gocode.Int(scale)
		return &state{
			step: func(u *update, args []value) {
				if v, sum := args[0], u.group.Dot(name); v.scaled != nil && v.scaled.scale == scale {
					u.b.Do(sum.Method("AddScaled", v.code))
				} else {
					u.b.Do(sum.Method("AddAt", u.growing(), v.general().code, at))
				}
			},
			merge: func(u *update, src gocode.Expr) {
				u.b.Do(u.group.Dot(name).Method("MergeAt", u.growing(), src.Dot(name).Address(), at))
			},
			final: func(_ *scope, group gocode.Expr) value {
				return notNull(numericType, group.Dot(name).Method("ValueAt", at))
			},
		}
	}).final
}

// accumulator is a type of package accum with the methods Merge, Value and Add,
// which takes arity arguments.
func (all *states) accumulator(hint, typ string, arity int, grows bool) *state {
	name := all.addField(hint, typ)
	invoke := func(u *update, method string, args ...gocode.Expr) {
		if grows {
			args = append([]gocode.Expr{u.growing()}, args...)
		}
		u.b.Do(u.group.Dot(name).Method(method, args...))
	}
	return &state{
		step: func(u *update, args []value) {
			codes := make([]gocode.Expr, arity)
			for i := range codes {
				codes[i] = args[i].general().code
			}
			invoke(u, "Add", codes...)
		},
		merge: func(u *update, src gocode.Expr) { invoke(u, "Merge", src.Dot(name).Address()) },
		final: func(_ *scope, group gocode.Expr) value { return notNull(numericType, group.Dot(name).Method("Value")) },
		field: name,
	}
}

func asNumeric(v value) gocode.Expr {
	if v.typ.Is(sqltype.Numeric) {
		return v.code
	}
	return call("numeric.FromInt", v.code)
}

func castTo(e *ir.Expr, kind sqltype.Kind) *ir.Expr {
	if e.Type.Is(kind) {
		return e
	}
	return &ir.Expr{Op: ir.Call, Type: sqltype.Of(kind), Args: []*ir.Expr{e}, Func: builtin.MustCast(e.Type.Plain(), sqltype.Of(kind))}
}

// moments returns the field that a float's avg and variance share, and its count.
func (all *states) moments(f feed) (name string, count final) {
	all.rounds = true
	f.args = []*ir.Expr{castTo(f.args[0], sqltype.Float8)}
	name = all.state("moments", f, func(hint string) *state { return all.accumulator(hint, "accum.Moments", 1, false) }).field
	return name, func(_ *scope, group gocode.Expr) value { return value{code: group.Dot(name).Method("Count")} }
}

func (all *states) average(f feed) final {
	switch t := f.args[0].Type; {
	case classOf(t) == float:
		name, count := all.moments(f)
		return atLeast(1, count, func(_ *scope, group, _ gocode.Expr) gocode.Expr { return group.Dot(name).Method("Mean") })
	case t.Is(sqltype.Interval):
		sum := all.sum(f)
		return atLeast(1, all.seen(f), func(s *scope, group, n gocode.Expr) gocode.Expr {
			return call("datetime.AvgInterval", sum(s, group).code, n)
		})
	}
	sum := all.exactSum(f)
	return atLeast(1, all.seen(f), func(s *scope, group, n gocode.Expr) gocode.Expr {
		return call("numeric.Div", asNumeric(sum(s, group)), call("numeric.FromInt", n))
	})
}

func (all *states) variance(f feed, sample, root bool) final {
	least := 1
	if sample {
		least = 2
	}
	if classOf(f.args[0].Type) == float {
		name, count := all.moments(f)
		return atLeast(least, count, func(_ *scope, group, _ gocode.Expr) gocode.Expr {
			return group.Dot(name).Method("Variance", gocode.Bool(sample), gocode.Bool(root))
		})
	}
	// The squares are a second argument of the one feed, so DISTINCT sees the values themselves.
	x := castTo(f.args[0], sqltype.Numeric)
	square := &ir.Expr{Op: ir.Call, Type: numericType, Args: []*ir.Expr{x, x}, Func: builtin.Must("*", numericType, numericType)}
	sum, count := all.exactSum(f), all.seen(f)
	f.args = []*ir.Expr{square, f.args[0]}
	squares := all.exactSum(f)
	return atLeast(least, count, func(s *scope, group, n gocode.Expr) gocode.Expr {
		return call("numeric.Variance", n, asNumeric(sum(s, group)), squares(s, group).code, gocode.Bool(sample), gocode.Bool(root))
	})
}

// fold keeps one value, into which combine takes each row's and each merged group's.
func (all *states) fold(kind string, f feed, combine func(u *update, h *holder, v value)) final {
	return all.state(kind, f, func(hint string) *state {
		h := all.newHolder(hint, f.args[0].Type)
		return &state{
			step: func(u *update, args []value) { combine(u, h, args[0]) },
			merge: func(u *update, src gocode.Expr) {
				v := h.get(src)
				u.when(gocode.Not(v.null), func(u *update) { combine(u, h, notNull(v.typ, v.code)) })
			},
			final: func(_ *scope, group gocode.Expr) value { return h.get(group) },
		}
	}).final
}

func (all *states) extreme(kind string, f feed, op string, c plan.Call) final {
	// Of equal values that print differently the server keeps the last, except of char(n).
	if class := classOf(f.args[0].Type); class == float || class == decimal || class == byCodec {
		op += "="
	}
	return all.fold(kind+" "+c.Collation.Locale, f, func(u *update, h *holder, v value) {
		best := h.get(u.group)
		u.when(gocode.Or(best.null, u.compare(v, op, best, c.Collation)), func(u *update) { h.set(u, v) })
	})
}
