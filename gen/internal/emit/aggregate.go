package emit

import (
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/gocode"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/plan"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

var groupsParam = field("groups", gocode.Runtime("*engine.Groups"))

// aggregation emits where groups live. What their states mean is up to aggStates.
type aggregation struct {
	*query
	node   *plan.Aggregate
	group  *record
	keys   []*ir.Expr
	states *aggStates

	find, hashName, mergeName string
	operator, part            gocode.Expr

	only   gocode.Expr // the worker's one group, if there are no keys
	sought []value     // where the worker puts the key to find, if it is too wide for parameters
}

func (q *query) newAggregation(n *plan.Aggregate) *aggregation {
	q.operators++
	a := &aggregation{query: q, node: n}
	var slots []*slot
	for _, key := range n.Keys {
		a.keys = append(a.keys, key.Expr)
		slots = append(slots, &slot{expr: ir.RefTo(key.Column), typ: key.Column.Type, nullable: q.plan.Nullable(key.Expr), name: key.Column.Name})
	}
	a.group = q.declareRecord(n.Step+" entry", "is one group: its key and its states. The zero states are those of no rows.", slots)
	if isWide(len(slots)) {
		a.sought = q.addWideRow(n.Step+" key", cloneSlots(slots))
	}
	a.states = newAggStates(q, a.group.Struct, n)
	a.find = q.member("find " + n.Step)
	a.hashName, a.mergeName = q.typeName("hash "+n.Step), q.member("merge "+n.Step)
	a.operator, a.part = q.addOperator(n.Step, gocode.Runtime("engine.Aggregate").Index(a.group.Type), "*engine.Groups", func(b *gocode.Block) []gocode.Expr {
		return []gocode.Expr{a.config(), gocode.Name(a.hashName), forEachWorker(b, a.mergeName, takes(field("", groupsParam.Value), field("", a.group.Type.Pointer().Slice())))}
	})
	if len(a.keys) == 0 {
		a.only = q.addWorkerField(n.Step+" entry", a.group.Type.Pointer(), gocode.Expr{})
	}
	return a
}

func (q *query) aggregate(b *gocode.Block, n *plan.Aggregate, consume func(*scope)) {
	a := q.newAggregation(n)
	defer a.states.closeSelection(b)
	input := func(b *gocode.Block) {
		if len(a.keys) == 0 {
			b.Comment("Without GROUP BY there is a group even if there are no rows.")
			b.Do(leader().Method(a.find, a.operator.Method("Part", running.Method("NewWorker", gocode.Int(0)))))
		}
		if x, ok := n.Input.(*plan.Exchange); ok && x.Groups != nil {
			b.Do(a.operator.Method("Receive", running, gocode.Int(q.plan.StageOf(x))))
		} else {
			q.produce(b, n.Input, a.step)
		}
	}
	finish := func() string {
		a.emitMethods()
		return q.consumer(a.group, "finish "+n.Step, "takes a group that has seen all its rows.", func(s *scope) {
			a.states.provide(s, gocode.Name("rec"))
			consume(s)
		})
	}
	if n.Grouping == plan.Streaming {
		run := b.Func(takes(), input)
		b.Do(a.operator.Method("Stream", running, leader().Dot(finish()), run))
		return
	}
	input(b)
	b.Do(a.operator.Method("Each", running, forEachWorker(b, finish(), takes(a.group.param("")))))
}

// emitMethods emits what the operator calls back.
func (a *aggregation) emitMethods() {
	a.emitFind()
	a.emitHash(a.hashName)
	a.emitMerge(a.mergeName, a.hashName)
}

func (a *aggregation) config() gocode.Expr {
	fields := []gocode.Field{field("Step", gocode.String(a.node.Step))}
	if len(a.keys) > 0 {
		switch a.node.Grouping {
		case plan.Hash:
			fields = append(fields, field("Strategy", gocode.Runtime("engine.HashOnly")))
		case plan.Radix:
			fields = append(fields, field("Strategy", gocode.Runtime("engine.RadixOnly")))
		case plan.Direct:
			cells := 1
			for i := range a.keys {
				cells *= a.cellsOf(i)
			}
			fields = append(fields, field("Cells", gocode.Int(cells)))
		case plan.Adaptive, plan.Runs, plan.Streaming:
		}
		fields = appendFlag(fields, "Bets", a.node.Grouping == plan.Runs || slices.ContainsFunc(a.node.Cells, func(c plan.Cells) bool { return c.Kind != plan.ByType }))
		if a.node.Groups > 0 {
			fields = append(fields, field("Groups", gocode.Int(a.node.Groups)))
		}
	}
	fields = appendFlag(fields, "Small", len(a.keys) == 0 && !a.states.unbounded)
	return gocode.Runtime("engine.Grouping").Literal(appendFlag(fields, "OrderMatters", a.states.rounds)...)
}

// step emits the code that folds the current row into its group.
func (a *aggregation) step(s *scope) {
	s.deform(append(a.states.inputs(), a.keys...)...)
	keys := s.boundValues(a.keys)
	update := a.states.evaluate(s)
	grew := update(s, a.locate(s, keys), a.part.Dot("Blobs").Address())
	if grew && len(keys) > 0 {
		s.b.Do(a.part.Method("Settle"))
	}
}

func (a *aggregation) findCall(s *scope, groups gocode.Expr, keys []value) gocode.Expr {
	if a.sought != nil {
		s.each(len(keys), func(s *scope, i int) { s.store(a.sought[i], keys[i]) })
		return self.Method(a.find, groups)
	}
	args := []gocode.Expr{groups}
	for i, key := range keys {
		args = append(args, key.code)
		if a.group.slots[i].nullable {
			args = append(args, key.null)
		}
	}
	return self.Method(a.find, args...)
}

func (a *aggregation) keysIn(group gocode.Expr) []value {
	keys := make([]value, len(a.keys))
	for i, slot := range a.group.slots {
		keys[i] = slot.read(group)
	}
	return keys
}

func (a *aggregation) hasKeys(b *gocode.Block, group gocode.Expr, keys []value) gocode.Expr {
	same := make([]gocode.Expr, len(keys))
	for i, stored := range a.keysIn(group) {
		same[i] = a.sameGroup(stored, keys[i])
	}
	return b.All(same)
}

// emitFind emits the one probe loop, which scans and merges share.
func (a *aggregation) emitFind() {
	groups, signature := gocode.Name("groups"), returning(takes(groupsParam), a.group.Type.Pointer())
	names := a.file.Names.Inner()
	names.Reserve("p", "groups")
	keys := a.sought
	for _, slot := range a.group.slots[len(keys):] {
		param := func(hint string, typ sqltype.Type) gocode.Expr {
			name := names.Unique(hint)
			signature.Params = append(signature.Params, field(name, goType(typ)))
			return gocode.Name(name)
		}
		key := notNull(slot.typ, param(slot.name, slot.typ))
		if slot.nullable {
			key.null = param(slot.null, sqltype.Of(sqltype.Bool))
		}
		keys = append(keys, key)
	}
	a.workerMethod(a.find+" returns the entry to add a key's row to, which may be a new one.", a.find, signature, func(s *scope) {
		hash := s.b.Bind("hash", s.hash(keys))
		at := s.b.Define("at", groups.Method("Start", hash))
		s.b.While(gocode.True, func(b *gocode.Block) {
			found := b.DefineAll([]string{"found", "next"}, groups.Method("Next", at, hash))
			s.nested(b).when(found[0].Op("==", gocode.Nil), func(s *scope) {
				s.b.Return(a.group.write(s, append([]value(nil), keys...), groups.Dot("Insert"), found[1], hash))
			})
			group := b.Define("group", a.group.Type.Pointer().Call(found[0]))
			b.If(a.hasKeys(b, group, keys), func(b *gocode.Block) { b.Return(group) })
			b.Set(at, found[1])
		})
	})
}

func (a *aggregation) emitHash(name string) {
	a.file.Func("", name, returning(takes(a.group.param("group")), gocode.Name("uint64")), func(b *gocode.Block) {
		b.Return((&scope{query: a.query, b: b}).hash(a.keysIn(gocode.Name("group"))))
	})
}

func (a *aggregation) emitMerge(name, hash string) {
	groups, sources := gocode.Name("groups"), gocode.Name("sources")
	doc := name + " adds groups from another worker, a partition or a spill file."
	a.workerMethod(doc, name, takes(groupsParam, field("sources", a.group.Type.Pointer().Slice())), func(s *scope) {
		// Other keys cost more to hash twice than the overlapped cache misses save.
		if len(a.keys) > 0 && !slices.ContainsFunc(a.group.slots, isVariable) {
			s.b.Range("src", sources, func(b *gocode.Block, src gocode.Expr) {
				b.Do(groups.Method("Preload", gocode.Name(hash).Call(src)))
			})
		}
		s.b.Range("src", sources, func(b *gocode.Block, src gocode.Expr) {
			group := b.Define("group", a.findCall(s.nested(b), groups, a.keysIn(src)))
			if grew := a.states.merge(s.nested(b), group, src, groups.Dot("Blobs").Address()); grew && len(a.keys) > 0 {
				b.Do(groups.Method("Settle"))
			}
		})
	})
}
