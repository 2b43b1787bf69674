package emit

import (
	"github.com/pgspecialize/specialize/gen/internal/gocode"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/plan"
)

// produce emits into b the code that runs a node. It calls consume to emit the
// code for one of the node's rows, perhaps more than once.
func (q *query) produce(b *gocode.Block, node plan.Node, consume func(*scope)) {
	consume = q.watched(node, consume)
	switch n := node.(type) {
	case *plan.Scan:
		q.scan(b, n, consume)
	case *plan.OneRow:
		method := q.member("one row")
		q.workerMethod(method+" makes a row that comes from no table.", method, takes(), consume)
		b.Do(leader().Method(method))
	case *plan.Filter:
		q.produce(b, n.Input, func(s *scope) { s.filter(n.Conditions, consume) })
	case *plan.Project:
		q.produce(b, n.Input, func(s *scope) {
			s.pinColumns(n.Columns) // the others are computed from their definitions
			consume(s)
		})
	case *plan.Expand:
		next := q.outline("take", n.Step, "takes one of the rows that each input row becomes.", q.slotsFor(ir.Refs(n.Columns)), consume)
		q.produce(b, n.Input, func(s *scope) { s.renameEach(n.Columns, n.Rows, next) })
	case *plan.Union:
		next := q.outline("take", n.Step, "takes a row of any input.", q.slotsFor(ir.Refs(n.Columns)), consume)
		for i, input := range n.Inputs {
			q.produce(b, input, func(s *scope) { s.renameEach(n.Columns, n.Sources[i:i+1], next) })
		}
	case *plan.Aggregate:
		q.aggregate(b, n, consume)
	case *plan.Sort:
		q.sort(b, n, consume)
	case *plan.Window:
		q.window(b, n, consume)
	case *plan.Limit:
		q.limit(b, n, consume)
	case *plan.Gather:
		q.gather(b, n, consume)
	case *plan.Exchange:
		q.receive(b, n, n.Step, n.Serial, consume)
	case *plan.Join:
		q.join(b, n, consume)
	case *plan.Materialize:
		q.materialize(b, n, consume)
	case *plan.Generate:
		q.generate(b, n, consume)
	case *plan.Recursive:
		q.recursive(b, n, consume)
	case *plan.WorkScan:
		q.workScan(b, n, consume)
	case *plan.Rescan:
		q.rescan(b, n, consume)
	}
}

// renameEach emits next once for each row of values for the columns. All are
// evaluated first, since a tuple cannot go to the generic deformer half done.
func (s *scope) renameEach(columns []*ir.Column, rows [][]*ir.Expr, next func(*scope)) {
	values := make([][]value, len(rows))
	for i, row := range rows {
		values[i] = s.values(row)
	}
	for _, row := range values {
		renamed := s.nested(s.b)
		renamed.tuple = nil
		for i, v := range row {
			renamed.remember(ir.RefTo(columns[i]), v)
		}
		next(renamed)
	}
}

func (q *query) limit(b *gocode.Block, n *plan.Limit, consume func(*scope)) {
	name := q.addSharedField(n.Step, gocode.Runtime("*engine.Limit"), "")
	q.limits[n] = name
	q.preparations = append(q.preparations, func(s *scope) {
		limit := call("engine.NewLimit", s.valueOr(n.Count, gocode.Runtime("engine.Unlimited")), s.valueOr(n.Offset, gocode.Int(0)))
		if n.Partial {
			limit = limit.Method("FromStart")
		}
		s.b.Set(self.Dot(name), limit)
	})
	b.Do(shared.Dot(name).Method("Run", b.Func(takes(), func(b *gocode.Block) {
		q.produce(b, n.Input, func(s *scope) {
			skips := gocode.False
			if n.Offset != nil {
				skips = self.Dot(name).Method("Skips")
			}
			s.require(gocode.Not(skips), func(s *scope) {
				inner := s.nested(s.b)
				inner.skip = nil // the row counts, whatever becomes of it
				consume(inner)
				s.b.Do(self.Dot(name).Method("Took"))
			})
		})
	})))
}

// valueOr returns an int8 expression's value, or fallback if it is absent or NULL.
func (s *scope) valueOr(e *ir.Expr, fallback gocode.Expr) gocode.Expr {
	if e == nil {
		return fallback
	}
	v := s.eval(e)
	if v.null.Is(gocode.False) {
		return v.code
	}
	result := s.b.Define("rows", call("int64", fallback))
	s.b.If(gocode.Not(v.null), func(b *gocode.Block) { b.Set(result, v.code) })
	return result
}
