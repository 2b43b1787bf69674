package emit

import (
	"github.com/pgspecialize/specialize/gen/internal/gocode"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/plan"
)

// watched has a node's rows observed on their way to consume, if the plan says so.
func (q *query) watched(n plan.Node, consume func(*scope)) func(*scope) {
	label, columns := q.plan.Watch(n)
	if label == "" {
		return consume
	}
	_, part := q.addOperator("watch", gocode.Runtime("engine.Watch"), "*engine.Watcher", func(*gocode.Block) []gocode.Expr {
		args := []gocode.Expr{gocode.String(label)}
		for _, c := range columns {
			args = append(args, gocode.String(c.Name))
		}
		return args
	})
	return func(s *scope) {
		if s.tuple != nil { // so that few rows leave for the generic deformer once they are counted
			s.deform(ir.Refs(s.tuple.scan.Columns)...)
		}
		for i, v := range s.boundValues(ir.Refs(columns)) {
			note := part.Method("Text", gocode.Int(i), v.code)
			if !isString(v.typ) {
				note = part.Method("Integer", gocode.Int(i), convert(v, "int64"))
			}
			s.b.If(gocode.Not(v.null), func(b *gocode.Block) { b.Do(note) })
		}
		s.b.Do(part.Method("Row"))
		consume(s)
	}
}

// watchPage has a scan's pages observed, if its rows are.
func (s *scope) watchPage(n *plan.Scan) {
	if label, _ := s.plan.Watch(n); label == "" {
		return
	}
	name := s.addSharedField(n.Step+" layout", gocode.Runtime("engine.LayoutWatch"), "")
	s.starts = append(s.starts, func(b *gocode.Block) {
		b.Do(shared.Dot(name).Method("Start", running, s.Table(n.Table), gocode.Int(len(n.Read()))))
	})
	s.b.Do(self.Dot(name).Method("Page", page))
}
