package emit

import (
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/gocode"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/plan"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// sortKey is a key and the slot that is compared for it.
type sortKey struct {
	ir.SortKey
	slot *slot
}

func (q *query) sort(b *gocode.Block, n *plan.Sort, consume func(*scope)) {
	q.operators++
	slots, keys := q.sortSlots(n)
	row := q.declareRecord(n.Step+" record", "is a row being sorted.", slots)
	compare, prefix := q.emitCompare(n.Step, row, keys), q.emitPrefix(n.Step, row, keys)
	if n.GroupKeys > 0 || n.Top != nil {
		q.groupedSort(b, n, row, keys, []gocode.Expr{gocode.String(n.Step), compare, prefix}, consume)
		return
	}
	q.gathers++
	operator, part := q.addOperator(n.Step, gocode.Runtime("engine.Sort").Index(row.Type), "*engine.Sorter", func(*gocode.Block) []gocode.Expr {
		return []gocode.Expr{gocode.String(n.Step), compare, prefix}
	})
	if n.ForWindow {
		b.Do(operator.Method("LikeServer"))
	}
	if n.Bound != nil {
		b.Do(operator.Method("Bound", shared.Dot(q.limits[n.Bound]).Method("Bound")))
	}
	q.produce(b, n.Input, func(s *scope) {
		row.write(s, s.sortValues(slots, keys), part.Dot("Add"))
		if n.Bound != nil {
			s.b.Do(part.Method("Trim"))
		}
	})
	each := q.consumer(row, "after "+n.Step, "takes each row in order.", consume)
	if q.delivery.node == n {
		b.Do(operator.Method("Print", running, q.delivery.printer, forEachWorker(b, each, takes(row.param("")))))
	} else {
		b.Do(operator.Method("Each", running, leader().Dot(each)))
	}
}

// sortValues returns what the slots hold for the current row.
func (s *scope) sortValues(slots []*slot, keys []sortKey) []value {
	exprs := exprsOf(slots)
	for _, key := range keys {
		exprs[slices.Index(slots, key.slot)] = key.Expr
	}
	values := s.values(exprs)
	for _, key := range keys {
		if i := slices.Index(slots, key.slot); key.slot.expr == nil {
			values[i] = s.collationKey(values[i], key)
		}
	}
	return values
}

func (q *query) sortSlots(n *plan.Sort) ([]*slot, []sortKey) {
	slots := q.slotsFor(n.Record)
	keys := make([]sortKey, len(n.Keys))
	for i, key := range n.Keys {
		at := slices.IndexFunc(slots, func(s *slot) bool { return s.expr != nil && q.key(s.expr) == q.key(key.Expr) })
		if slices.Contains(n.Collated, i) {
			typ := sqltype.Of(sqltype.Text)
			typ.Array = key.Expr.Type.Array
			if key.Expr.Type.Kind == sqltype.Row {
				typ = key.Expr.Type
			}
			at, slots = len(slots), append(slots, &slot{typ: typ, nullable: q.plan.Nullable(key.Expr), name: nameOf(key.Expr) + " key"})
		} else if key.Collation.Locale != "C" {
			q.guardJSONOrder(key.Expr.Type)
		}
		keys[i] = sortKey{key, slots[at]}
	}
	return slots, keys
}

func (s *scope) collationKey(v value, key sortKey) value {
	return value{typ: key.slot.typ, code: s.sortKeyOf(v, key.Collation), null: v.null}
}

func (q *query) emitCompare(step string, row *record, keys []sortKey) gocode.Expr {
	name := q.typeName("compare " + step)
	signature := returning(takes(row.param("a"), row.param("b")), gocode.Name("int"), gocode.Name("int"))
	q.file.Func(name+" returns the order of two rows, and the key that decides it.", name, signature, func(b *gocode.Block) {
		for i, key := range keys {
			left, right := key.slot.read(gocode.Name("a")), key.slot.read(gocode.Name("b"))
			if key.slot.nullable {
				nulls := []gocode.Expr{left.null, right.null}
				if key.NullsFirst {
					slices.Reverse(nulls)
				}
				b.If(left.null.Op("!=", right.null), func(b *gocode.Block) { b.Return(call("arith.CompareBool", nulls...), gocode.Int(i)) })
			}
			if key.Descending {
				left, right = right, left
			}
			b.If(gocode.Not(left.null), func(b *gocode.Block) {
				order := b.Define(key.slot.name+" order", q.bytewiseOrder(left, right))
				b.If(order.Op("!=", gocode.Int(0)), func(b *gocode.Block) { b.Return(order, gocode.Int(i)) })
			})
		}
		b.Return(gocode.Int(0), gocode.Int(0))
	})
	return gocode.Name(name)
}

func (q *query) emitPrefix(step string, row *record, keys []sortKey) gocode.Expr {
	name := q.typeName(step + " prefix")
	signature := returning(takes(row.param("rec"), field("key", gocode.Name("int"))), gocode.Name("uint64"))
	q.file.Func(name+" reduces a key to an integer in the same order.", name, signature, func(b *gocode.Block) {
		for i, key := range keys {
			wanted := gocode.Or(gocode.Bool(i == len(keys)-1), gocode.Name("key").Op("==", gocode.Int(i)))
			b.If(wanted, key.returnPrefix)
		}
		b.Return(gocode.Int(0))
	})
	return gocode.Name(name)
}

func (key sortKey) returnPrefix(b *gocode.Block) {
	v := key.slot.read(gocode.Name("rec"))
	b.If(v.null, func(b *gocode.Block) {
		if key.NullsFirst {
			b.Return(gocode.Int(0))
		} else {
			b.Return(gocode.Imported("math", "MaxUint64"))
		}
	})
	switch prefix, ok := prefixOf(v); {
	case !ok:
		b.Return(gocode.Int(1))
	case key.Descending:
		b.Return(prefix.Complement())
	default:
		b.Return(prefix)
	}
}

func prefixOf(v value) (gocode.Expr, bool) {
	switch v.typ.Class() {
	case sqltype.IntegerClass:
		return call("engine.IntPrefix", convert(v, "int64")), true
	case sqltype.BoolClass:
		return call("engine.Bit", v.code), true
	case sqltype.FloatClass:
		return call("engine.FloatPrefix", convert(v, "float64")), true
	case sqltype.BytesClass:
		return call("engine.StringPrefix", v.code), true
	case sqltype.NumericClass:
		return call("engine.NumericPrefix", v.code), true
	case sqltype.PaddedClass, sqltype.CodecClass:
	}
	return gocode.Expr{}, false
}

// convert returns v's code as a predeclared Go type.
func convert(v value, to string) gocode.Expr {
	if v.typ.GoType() == to {
		return v.code
	}
	return call(to, v.code)
}
