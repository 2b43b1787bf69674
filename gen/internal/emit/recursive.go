package emit

import (
	"github.com/pgspecialize/specialize/gen/internal/gocode"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/plan"
)

// recursion is an emitted Recursive.
type recursion struct {
	storedRows
	// kept has the Release of each join that lasts through its rounds, and
	// lasting the starts, by their place, of those and of their build sides.
	kept    []gocode.Expr
	lasting map[int]bool
}

func (q *query) recursive(b *gocode.Block, n *plan.Recursive, consume func(*scope)) {
	r := &recursion{lasting: map[int]bool{}}
	r.row = q.declareRecord(n.Step+" record", "is a row of a recursive query.", q.slotsFor(ir.Refs(n.Columns)))
	hash, same := gocode.Nil, gocode.Nil
	q.operators++
	if n.Distinct {
		q.operators++
		hash, same = q.emitRowHash(n.Step, r.row), q.emitSameRow(n.Step, r.row)
	}
	var part gocode.Expr
	r.operator, part = q.addOperator(n.Step, gocode.Runtime("engine.Recursion").Index(r.row.Type), "*engine.RowStore", func(*gocode.Block) []gocode.Expr {
		return append([]gocode.Expr{gocode.String(n.Step), hash, same}, r.kept...)
	})
	q.recursions[n] = r
	var passer gocode.Expr
	if n.PassesAtOnce(0) || n.PassesAtOnce(1) {
		passer = q.addWorkerField("pass "+n.Step, takes(r.row.param("")).Type(), r.operator.Dot("Pass"))
	}
	fill := func(i int) gocode.Expr {
		return b.Func(takes(), func(b *gocode.Block) {
			q.produce(b, n.Inputs[i], func(s *scope) {
				added := r.row.write(s, s.values(n.Sources[i]), part.Dot("Add"))
				if n.PassesAtOnce(i) {
					s.b.Do(passer.Call(added))
				}
			})
		})
	}
	first := fill(0)
	from := len(q.starts)
	next := fill(1)
	restart := q.restart(b, from, r.lasting)
	b.Do(r.operator.Method("Run", running, leader().Dot(q.consumer(r.row, "after "+n.Step, "takes each row, round by round.", consume)), first, next, restart))
}

// restart returns a function that starts the latest operators again, or nil if all of them last.
func (q *query) restart(b *gocode.Block, from int, lasting map[int]bool) gocode.Expr {
	if len(q.starts)-from == len(lasting) {
		return gocode.Nil
	}
	return b.Func(takes(), func(b *gocode.Block) {
		for i := from; i < len(q.starts); i++ {
			if !lasting[i] {
				q.starts[i](b)
			}
		}
	})
}

// keep has a join last through the rounds, with the operators from its own start on.
func (q *query) keep(n *plan.Join, operator gocode.Expr, from int) {
	r := q.recursions[n.KeptBy]
	r.kept = append(r.kept, operator.Dot("Release"))
	for i := from; i < len(q.starts); i++ {
		r.lasting[i] = true
	}
}

func (q *query) workScan(b *gocode.Block, n *plan.WorkScan, consume func(*scope)) {
	source := q.recursions[n.Source]
	read := q.consumer(source.row, "read "+n.Step, "takes a row of the last round.", func(s *scope) {
		s.renameEach(n.Columns, [][]*ir.Expr{ir.Refs(n.Source.Columns)}, consume)
	})
	b.Do(source.operator.Method("EachWorking", running, gocode.String(n.Step), forEachWorker(b, read, takes(source.row.param("")))))
}

func (r *record) valuesAt(at gocode.Expr) []value {
	values := make([]value, len(r.slots))
	for i, slot := range r.slots {
		values[i] = slot.read(at)
	}
	return values
}

func (q *query) emitRowHash(step string, row *record) gocode.Expr {
	name := q.typeName("hash " + step)
	q.file.Func("", name, returning(takes(row.param("rec")), gocode.Name("uint64")), func(b *gocode.Block) {
		b.Return((&scope{query: q, b: b}).hash(row.valuesAt(gocode.Name("rec"))))
	})
	return gocode.Name(name)
}

func (q *query) emitSameRow(step string, row *record) gocode.Expr {
	name := q.typeName("same " + step)
	q.file.Func("", name, returning(takes(row.param("a"), row.param("b")), gocode.Name("bool")), func(b *gocode.Block) {
		same, others := gocode.True, row.valuesAt(gocode.Name("b"))
		for i, v := range row.valuesAt(gocode.Name("a")) {
			same = gocode.And(same, q.sameGroup(v, others[i]))
		}
		b.Return(same)
	})
	return gocode.Name(name)
}
