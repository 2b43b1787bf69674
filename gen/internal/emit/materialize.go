package emit

import (
	"github.com/pgspecialize/specialize/gen/internal/gocode"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/plan"
)

// storedRows is an emitted Materialize.
type storedRows struct {
	operator gocode.Expr
	row      *record
}

func (q *query) materialize(b *gocode.Block, n *plan.Materialize, consume func(*scope)) {
	if n.Shared() != nil {
		q.produce(b, n.Then, consume)
		return
	}
	q.operators++
	row := q.declareRecord(n.Step+" record", "is a row that is kept to be read again.", q.slotsFor(ir.Refs(n.Columns)))
	operator, part := q.addOperator(n.Step, gocode.Runtime("engine.Materialize").Index(row.Type), "*engine.RowStore", func(*gocode.Block) []gocode.Expr {
		return nil
	})
	q.stored[n] = storedRows{operator, row}
	b.Do(operator.Method("Run", b.Func(takes(), func(b *gocode.Block) {
		q.produce(b, n.Input, func(s *scope) { row.write(s, s.values(exprsOf(row.slots)), part.Dot("Add")) })
	}), b.Func(takes(), func(b *gocode.Block) { q.produce(b, n.Then, consume) })))
}

func (q *query) rescan(b *gocode.Block, n *plan.Rescan, consume func(*scope)) {
	rename := func(s *scope) {
		for i, v := range s.evalAll(ir.Refs(n.Stored)) {
			s.remember(ir.RefTo(n.Columns[i]), v)
		}
		s.filterForJoins(n.JoinFilters)
		consume(s)
	}
	if x := n.Source.Shared(); x != nil {
		q.receive(b, x, n.Step, n.Serial, rename)
		return
	}
	source := q.stored[n.Source]
	read := q.consumer(source.row, "read "+n.Step, "takes a row that was kept.", rename)
	if n.Serial {
		b.Do(source.operator.Method("InOrder", running, leader().Dot(read)))
	} else {
		b.Do(source.operator.Method("Each", running, gocode.String(n.Step), forEachWorker(b, read, takes(source.row.param("")))))
	}
}
