package emit

import (
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/gocode"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/plan"
)

// Stage emits the part of a plan for a fleet that ends at an exchange. The stages on
// its two sides each declare the record that crosses, from the same node and so alike.
func (p *Package) Stage(file *gocode.File, name string, pl *plan.Plan, n *plan.Exchange) *Query {
	q := p.newQuery(file, name, pl, "It runs the stage that ends at "+n.Step+".")
	return q.emit("", func(b *gocode.Block) { q.send(b, n) })
}

var routes = map[plan.Route]string{plan.ByKeys: "engine.ByHash", plan.ToAny: "engine.ToAny", plan.ToOne: "engine.ToOne", plan.ToAll: "engine.ToOne"}

func (q *query) send(b *gocode.Block, n *plan.Exchange) {
	operator, part := q.addOperator(n.Step, gocode.Runtime("engine.Outbox"), "*engine.Packer", func(*gocode.Block) []gocode.Expr {
		return []gocode.Expr{gocode.Runtime(routes[n.Route])}
	})
	if n.Groups != nil {
		a := q.newAggregation(n.Groups)
		q.produce(b, n.Input, a.step)
		a.emitMethods()
		b.Do(a.operator.Method("Send", running, operator.Address()))
	} else {
		row := q.exchanged(n)
		q.produce(b, n.Input, func(s *scope) {
			s.deform(slices.Concat(n.Keys, exprsOf(row.slots))...)
			hash := s.b.Bind("hash", s.hash(s.boundValues(n.Keys)))
			row.write(s, s.values(exprsOf(row.slots)), part.Dot("Add"), hash)
		})
	}
	b.Do(operator.Method("Close"))
}

func (q *query) exchanged(n *plan.Exchange) *record {
	return q.declareRecord(n.Step+" record", "is a row on its way between stages.", q.slotsFor(ir.Refs(n.Carry)))
}

// receive emits the reading of an exchange's rows, by a step.
func (q *query) receive(b *gocode.Block, n *plan.Exchange, step string, serial bool, consume func(*scope)) {
	row, stage := q.exchanged(n), gocode.Int(q.plan.StageOf(n))
	read := q.consumer(row, "receive "+step, "takes a row from an earlier stage.", consume)
	if serial {
		b.Do(call("engine.ReceiveInOrder", running, stage, leader().Dot(read)))
	} else {
		b.Do(call("engine.Receive", running, gocode.String(step), stage, forEachWorker(b, read, takes(row.param("")))))
	}
}
