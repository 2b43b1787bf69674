package emit

import (
	"github.com/pgspecialize/specialize/gen/internal/gocode"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/plan"
)

// groupedSort emits a Sort that has GroupKeys or a Top.
func (q *query) groupedSort(b *gocode.Block, n *plan.Sort, row *record, keys []sortKey, sortArgs []gocode.Expr, consume func(*scope)) {
	operator, part := q.addOperator(n.Step, gocode.Runtime("engine.GroupedSort").Index(row.Type), "*engine.Dealer", func(*gocode.Block) []gocode.Expr {
		return append(sortArgs, gocode.Int(n.GroupKeys))
	})
	var groupKeys []*ir.Expr
	for _, key := range n.Keys[:n.GroupKeys] {
		groupKeys = append(groupKeys, key.Expr)
	}
	q.produce(b, n.Input, func(s *scope) {
		values := s.sortValues(row.slots, keys)
		row.write(s, values, part.Dot("Add"), s.hash(s.boundValues(groupKeys)))
		if n.Top != nil {
			s.b.Do(part.Method("Trim", s.valueOr(n.Top.Count, gocode.Int(0)), gocode.Bool(n.Top.Ties)))
		}
	})
	each := q.consumer(row, "after "+n.Step, "takes each row of a group in order.", consume)
	b.Do(operator.Method("Each", running, forEachWorker(b, each, takes(row.param("")))))
}
