package plan

import "github.com/pgspecialize/specialize/gen/internal/ir"

func unnest(n ir.Node) (ir.Node, error)                       { return n, nil }
func conjuncts(e *ir.Expr) []*ir.Expr                         { return operands(ir.And, e) }
func (b *builder) restrict(*Scan)                             {}
func (b *builder) orderBy(input Node, keys []ir.SortKey) Node { return b.sort(input, keys) }
func (b *builder) joins(*ir.Join, []*ir.Expr) Node            { panic("plan: joins are not planned yet") }
func (b *builder) aggregate(n *ir.Aggregate, conditions []*ir.Expr) Node {
	calls := mapped(n.Calls, func(c *ir.AggregateCall) Call { return Call{AggregateCall: c} })
	return b.filter(b.sized(&Aggregate{Step: b.step("groups"), Input: b.lower(n.Input, nil, false), Keys: n.Keys, Calls: calls}, 1), conditions)
}
