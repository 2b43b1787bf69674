package emit

import (
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/gocode"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/plan"
	"github.com/pgspecialize/specialize/internal/sqltype"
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

// watchLayout returns the observer of how a scan's columns are stored, or nothing if its rows are not watched.
func (q *query) watchLayout(n *plan.Scan) gocode.Expr {
	if label, _ := q.plan.Watch(n); label == "" {
		return gocode.Expr{}
	}
	name := q.addSharedField(n.Step+" layout", gocode.Runtime("engine.LayoutWatch"), "")
	q.starts = append(q.starts, func(b *gocode.Block) {
		b.Do(shared.Dot(name).Method("Start", running, q.Table(n.Table), gocode.Int(len(n.Read()))))
	})
	return self.Dot(name)
}

// watchPage has the current page observed.
func (s *scope) watchPage(n *plan.Scan) {
	if watch := s.watchLayout(n); watch.Exists() {
		s.b.Do(watch.Method("Page", page))
	}
}

// watchScales has the scales of the current row observed, where there are no pages to show them.
func (s *scope) watchScales(n *plan.Scan) {
	free := slices.DeleteFunc(slices.Clone(n.Columns), func(c *ir.Column) bool { return c.Stored.Type != sqltype.Of(sqltype.Numeric) })
	if !s.noHeap || len(free) == 0 {
		return
	}
	if watch := s.watchLayout(n); watch.Exists() {
		for i, v := range s.boundValues(ir.Refs(free)) {
			s.b.If(gocode.Not(v.null), func(b *gocode.Block) { b.Do(watch.Method("Numeric", gocode.Int(attributeOf(n, free[i])), v.code)) })
		}
	}
}
