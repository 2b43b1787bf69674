package plan

import (
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/ir"
)

// Delivery returns the last Gather or Sort, if the workers below it could finish the query's
// rows themselves, for a consumer that takes rows from several goroutines. Otherwise it returns nil.
func (p *Plan) Delivery() Node { return delivery(p.Root, false) }

func delivery(n Node, projected bool) Node {
	if store, ok := n.(*Materialize); ok && !projected {
		return delivery(store.Then, false)
	}
	// Volatile columns are computed in the order of the rows.
	if project, ok := n.(*Project); ok && !slices.ContainsFunc(mapped(project.Columns, exprOf), (*ir.Expr).IsVolatile) {
		return delivery(project.Input, true)
	}
	// A Gather of serial rows is there to put the consumer on a second goroutine.
	if gather, ok := n.(*Gather); ok && !projected && !isSerial(gather.Input) {
		return n
	}
	if sort, ok := n.(*Sort); ok && sort.GroupKeys == 0 && sort.Top == nil {
		return n
	}
	return nil
}
