package emit

import (
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/gocode"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/plan"
)

// delivery is the node whose workers print the query's rows, if there is one, and what they print to.
type delivery struct {
	node    plan.Node
	printer gocode.Expr
}

// planDelivery returns the consumer's field as the code for one row is to see it.
func (q *query) planDelivery(consumer Consumer, name string) gocode.Expr {
	node := q.plan.Delivery()
	if node == nil || !consumer.Prints {
		return self.Dot(name)
	}
	q.delivery = delivery{node, shared.Dot(name)}
	return q.addWorkerField(name+" part", consumer.Field.Value, shared.Dot(name).Method("Part", worker))
}

func (q *query) gather(b *gocode.Block, n *plan.Gather, consume func(*scope)) {
	q.gathers++
	if q.delivery.node == n {
		b.Do(call("engine.Print", running, gocode.String(n.Step), q.delivery.printer, b.Func(takes(runParam), func(b *gocode.Block) {
			q.produce(b, n.Input, consume)
		})))
		return
	}
	message := q.declareRecord(n.Step+" message", "is a row on its way from a worker.", q.slotsFor(ir.Refs(n.Carry)))
	operator, part := q.addOperator(n.Step, gocode.Runtime("engine.Gather").Index(message.Type), "*engine.Sender", func(*gocode.Block) []gocode.Expr {
		return []gocode.Expr{gocode.String(n.Step), gocode.Int(n.PublishShift)}
	})
	receive := q.batchConsumer(message, "receive "+n.Step, "takes some rows from a worker.", consume)
	b.Do(operator.Method("RunBatches", running, leader().Dot(receive), b.Func(takes(runParam), func(b *gocode.Block) {
		q.produce(b, n.Input, func(s *scope) { message.write(s, s.values(exprsOf(message.slots)), part.Dot("Add")) })
	})))
}

// batchConsumer is consumer for an engine.Batch of records.
func (q *query) batchConsumer(r *record, hint, doc string, consume func(*scope)) string {
	method, batch, rest := q.member(hint), gocode.Name("batch"), "Rest"
	if slices.ContainsFunc(r.slots, isVariable) {
		rest = "VariableRest"
	}
	q.workerMethod(method+" "+doc, method, takes(field("batch", gocode.Runtime("engine.Batch").Index(r.Type))), func(s *scope) {
		s.b.While(batch.Method("More"), func(b *gocode.Block) {
			rec := b.Define("rec", batch.Method("First"))
			b.Set(batch, batch.Method(rest))
			s := s.nested(b)
			s.skip = (*gocode.Block).Continue
			r.provide(s, rec)
			consume(s)
		})
	})
	return method
}
