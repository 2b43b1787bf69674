package emit

import (
	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/gocode"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/plan"
)

// generator emits a Generate. Its loop is a method of its own, since a tuple
// cannot go to the generic deformer once some of its rows have been made.
type generator struct {
	node   *plan.Generate
	poller gocode.Expr
	output func(*scope)

	ordinal, matched gocode.Expr
}

func (q *query) generate(b *gocode.Block, n *plan.Generate, consume func(*scope)) {
	g := &generator{node: n, output: consume, poller: q.addWorkerField(n.Step+" worker", workerParam.Value, worker)}
	if n.Outer {
		g.output = q.outline("after", n.Step, "takes a row, with or without one of its set.", q.slotsFor(ir.Refs(n.Output)), consume)
	}
	q.produce(b, n.Input, q.outline("expand", n.Step, "makes the rows that one row becomes.", q.slotsFor(ir.Refs(n.Carry)), g.expand))
}

func (g *generator) expand(s *scope) {
	n := g.node
	if n.Ordinal != nil {
		g.ordinal = s.b.Var("ordinal", gocode.Name("int64"))
	}
	if n.Outer {
		g.matched = s.b.Define("matched", gocode.False)
	}
	if len(n.Calls) == 1 {
		g.alone(s, n.Calls[0])
	} else {
		g.inStep(s)
	}
	if n.Outer {
		s.when(gocode.Not(g.matched), func(s *scope) {
			for _, column := range n.Made() {
				s.remember(ir.RefTo(column), nullOf(column.Type))
			}
			g.output(s)
		})
	}
}

// open returns the call that makes an iterator, and the condition under which there is none.
func (s *scope) open(c ir.SetCall) (code, null gocode.Expr) {
	args, null := s.arguments(c.Call, s.evalAll(c.Call.Args))
	return call(c.Call.Func.Go, args...), null
}

func (g *generator) alone(s *scope, c ir.SetCall) {
	open, null := s.open(c)
	s.when(gocode.Not(null), func(s *scope) {
		rows := s.b.Define("rows", open)
		s.b.While(rows.Method("Next"), func(b *gocode.Block) {
			s := s.nested(b)
			for i, v := range currentRow(b, c, rows.Dot("Value")) {
				s.remember(ir.RefTo(c.Columns[i]), v)
			}
			g.row(s)
		})
	})
}

// inStep runs several calls until the last has ended. Those that have are NULL.
func (g *generator) inStep(s *scope) {
	type cursor struct{ more, next, value gocode.Expr }
	var cursors []cursor
	for _, c := range g.node.Calls {
		open, null := s.open(c)
		name, flag := c.Columns[0].Name, gocode.Name("bool")
		var results []gocode.Expr
		for _, column := range c.Columns {
			results = append(results, goType(column.Type))
			if c.Call.Func.Has(builtin.MayBeNull) {
				results = append(results, flag)
			}
		}
		at := cursor{
			s.b.Define("more "+name, gocode.Not(null)),
			s.b.Var("next "+name, returning(takes(), flag).Type()),
			s.b.Var("get "+name, returning(takes(), results...).Type()),
		}
		s.b.If(at.more, func(b *gocode.Block) {
			rows := b.Define("rows", open)
			b.SetAll([]gocode.Expr{at.next, at.value}, rows.Dot("Next"), rows.Dot("Value"))
		})
		cursors = append(cursors, at)
	}
	s.b.While(gocode.True, func(b *gocode.Block) {
		s, ended := s.nested(b), gocode.True
		for i, c := range g.node.Calls {
			at := cursors[i]
			b.Set(at.more, gocode.And(at.more, at.next.Call()))
			ended = gocode.And(ended, gocode.Not(at.more))
			var variables []value
			for _, column := range c.Columns {
				variables = append(variables, s.variable(column.Name, column.Type, true))
				s.remember(ir.RefTo(column), variables[len(variables)-1])
			}
			s.when(at.more, func(s *scope) {
				for i, v := range currentRow(s.b, c, at.value) {
					s.assign(variables[i], v)
				}
			})
		}
		b.If(ended, (*gocode.Block).Break)
		g.row(s)
	})
}

// currentRow reads a call's columns through its iterator's Value method.
func currentRow(b *gocode.Block, c ir.SetCall, method gocode.Expr) (values []value) {
	var hints []string
	for _, column := range c.Columns {
		hints = append(hints, column.Name)
		if c.Call.Func.Has(builtin.MayBeNull) {
			hints = append(hints, column.Name+" null")
		}
	}
	results, each := b.DefineAll(hints, method.Call()), len(hints)/len(c.Columns)
	for i, column := range c.Columns {
		v := notNull(column.Type, results[i*each])
		if each > 1 {
			v.null = results[i*each+1]
		}
		values = append(values, v)
	}
	return values
}

// row emits the rest of the loop's body.
func (g *generator) row(s *scope) {
	s.skip = (*gocode.Block).Continue
	s.b.Do(g.poller.Method("Poll"))
	if g.node.Ordinal != nil {
		s.b.Update(g.ordinal, "+=", gocode.Int(1))
		s.remember(ir.RefTo(g.node.Ordinal), notNull(g.node.Ordinal.Type, g.ordinal))
	}
	s.filter(g.node.Conditions, func(s *scope) {
		if g.node.Outer {
			s.b.Set(g.matched, gocode.True)
		}
		g.output(s)
	})
}
