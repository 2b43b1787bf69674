package emit

import (
	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/gocode"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/plan"
)

// windowing emits one Window. Its input's rows are stored until their results
// are settled, and then each goes on, with the results of the calls.
type windowing struct {
	*query
	node *plan.Window
	row  *record
	part gocode.Expr

	cursors, totals int // how many the code uses so far
}

func (q *query) window(b *gocode.Block, n *plan.Window, consume func(*scope)) {
	q.operators++
	w := &windowing{query: q, node: n}
	w.row = q.declareRecord(n.Step+" record", "is a row of a partition.", q.slotsFor(ir.Refs(n.Carry)))
	var operator gocode.Expr
	operator, w.part = q.addOperator(n.Step, gocode.Runtime("engine.Window"), "*engine.Partition", func(*gocode.Block) []gocode.Expr {
		return []gocode.Expr{w.config()}
	})
	finish := q.member("finish " + n.Step)
	q.produce(b, n.Input, func(s *scope) { w.add(s, finish) })
	b.Do(operator.Method("Finish", running, forEachWorker(b, finish, takes())))

	q.workerMethod(finish+" goes through the rows of a partition whose results are settled.", finish, takes(), func(s *scope) {
		each := q.consumer(w.row, "after "+n.Step, "takes the partition's current row.", func(s *scope) {
			w.provideResults(s)
			consume(s)
		})
		next := w.typed(w.part.Method("Next"))
		s.b.Chain("rec", next, func(gocode.Expr) gocode.Expr { return next }, func(b *gocode.Block, rec gocode.Expr) { b.Do(self.Method(each, rec)) })
	})
}

func (w *windowing) config() gocode.Expr {
	fields := []gocode.Field{field("Step", gocode.String(w.node.Step))}
	fields = appendFlag(appendFlag(fields, "Serial", w.node.Serial), "Peers", w.node.Peers)
	if reach := w.node.Reach; reach != nil {
		fields = append(fields, field("Streams", gocode.True), field("Behind", gocode.Int(reach.Behind)), field("Ahead", gocode.Int(reach.Ahead)))
	}
	if w.cursors > 0 {
		fields = append(fields, field("Cursors", gocode.Int(w.cursors)))
	}
	if w.totals > 0 {
		fields = append(fields, field("Totals", gocode.Int(w.totals)))
	}
	return gocode.Runtime("engine.Windowing").Literal(fields...)
}

func (w *windowing) typed(row gocode.Expr) gocode.Expr { return w.row.Type.Pointer().Call(row) }

func (w *windowing) newCursor() gocode.Expr {
	w.cursors++
	return w.part.Method("Cursor", gocode.Int(w.cursors-1))
}

// inRow returns a scope, in the same block, whose row is another stored one.
func (w *windowing) inRow(s *scope, row gocode.Expr) *scope {
	other := &scope{query: s.query, b: s.b, env: s.env}
	w.row.provide(other, row)
	return other
}

// add emits the code that stores the current row, after finishing any partition that it does not belong to.
func (w *windowing) add(s *scope, finish string) {
	values := s.values(exprsOf(w.row.slots))
	var peerKeys []*ir.Expr
	for _, key := range w.node.OrderBy {
		peerKeys = append(peerKeys, key.Expr)
	}
	isPeer := gocode.True
	if len(peerKeys) > 0 {
		isPeer = s.b.Define("is peer", gocode.False)
	}
	if len(w.node.PartitionBy)+len(peerKeys) > 0 {
		last := s.b.Define("last", w.typed(w.part.Method("Last")))
		s.when(last.Op("!=", gocode.Nil), func(s *scope) {
			s.whenElse(w.agrees(s, last, w.node.PartitionBy), func(s *scope) {
				if len(peerKeys) > 0 {
					s.b.Set(isPeer, w.agrees(s, last, peerKeys))
				}
			}, func(s *scope) { s.b.Do(self.Method(finish)) })
		})
	}
	w.row.write(s, values, w.part.Dot("Add"), isPeer)
	if w.node.Reach != nil {
		s.b.If(w.part.Method("Ready"), func(b *gocode.Block) { b.Do(self.Method(finish)) })
	}
}

// agrees returns whether the current row and a stored one have equal keys.
func (w *windowing) agrees(s *scope, row gocode.Expr, keys []*ir.Expr) gocode.Expr {
	same, stored := gocode.True, w.inRow(s, row).evalAll(keys)
	for i, v := range s.evalAll(keys) {
		same = gocode.And(same, w.sameGroup(stored[i], v))
	}
	return same
}

// provideResults makes the calls' results columns of the current row.
func (w *windowing) provideResults(s *scope) {
	for _, c := range w.node.Calls {
		s.remember(ir.RefTo(c.Column), w.function(s, c, w.part))
	}
	for _, f := range w.node.Frames {
		frame := w.frame(s, f)
		for _, c := range f.Calls {
			s.remember(ir.RefTo(c.Column), w.function(s, c, frame))
		}
		for _, t := range f.Totals {
			w.total(s, t, frame)
		}
	}
}

// function returns the result of a call whose method belongs to receiver.
func (w *windowing) function(s *scope, c *ir.WindowCall, receiver gocode.Expr) value {
	name, typ := c.Column.Name, c.Column.Type
	switch c.Window.Kind {
	case builtin.FromPosition:
		return notNull(typ, s.b.Define(name, receiver.Method(c.Window.Method)))
	case builtin.Tiling:
		tiles := s.boundValues(c.Args)[0]
		result := s.b.DefineAll([]string{name, name + " null"}, receiver.Method(c.Window.Method, w.newCursor(), tiles.code, tiles.null))
		if tiles.null.Is(gocode.False) {
			return notNull(typ, result[0])
		}
		return value{typ: typ, code: result[0], null: result[1]}
	case builtin.FromPartition, builtin.FromFrame:
	}
	result := s.variable(name, typ, w.plan.Nullable(ir.RefTo(c.Column)))
	var where []gocode.Expr
	known := gocode.True
	if len(c.Args) > 1 {
		v := s.eval(c.Args[1])
		where, known = []gocode.Expr{v.code}, gocode.Not(v.null)
	}
	s.when(known, func(s *scope) {
		row := s.b.Define("other", w.typed(w.newCursor().Method("At", receiver.Method(c.Window.Method, where...))))
		s.whenElse(row.Op("!=", gocode.Nil), func(s *scope) { s.assign(result, w.inRow(s, row).eval(c.Args[0])) }, func(s *scope) {
			if len(c.Args) > 2 {
				s.assign(result, s.eval(c.Args[2]))
			}
		})
	})
	return result
}

var exclusionMethods = map[ir.Exclusion]string{ir.ExcludeCurrent: "ExcludeCurrent", ir.ExcludeGroup: "ExcludeGroup", ir.ExcludeTies: "ExcludeTies"}

// frame emits the current row's frame, into a variable.
func (w *windowing) frame(s *scope, f *plan.Frame) gocode.Expr {
	frame := s.b.Define("frame", w.part.Method("Frame", w.edge(s, f, 0), w.edge(s, f, 1)))
	if method, ok := exclusionMethods[f.Exclusion]; ok {
		s.b.Do(w.part.Method(method, frame.Address()))
	}
	return frame
}

// edge returns the position of a frame's first row if side is 0, or of the row after its last if it is 1.
func (w *windowing) edge(s *scope, f *plan.Frame, side int) gocode.Expr {
	edge, name := []ir.FrameEdge{f.Start, f.End}[side], gocode.String([]string{"starting", "ending"}[side])
	switch {
	case edge.Kind == ir.Unbounded:
		return []gocode.Expr{gocode.Int(0), w.part.Method("Len")}[side]
	case edge.Kind == ir.CurrentRow && f.Unit == ir.Rows:
		return w.part.Dot("Position").Plus(side)
	case edge.Kind == ir.CurrentRow:
		return w.part.Dot([]string{"PeersStart", "PeersEnd"}[side])
	}
	offset := s.bind("offset", s.eval(edge.Offset))
	if !offset.null.Is(gocode.False) {
		s.b.Do(call("engine.RequireOffset", name, offset.null))
	}
	if f.Unit == ir.Range {
		return w.rangeEdge(s, f, f.Passes[side])
	}
	direction, distance := map[ir.EdgeKind]string{ir.Preceding: "-", ir.Following: "+"}[edge.Kind], call("engine.FrameOffset", name, offset.code)
	if f.Unit == ir.Rows {
		return w.part.Dot("Position").Op(direction, distance).Plus(side)
	}
	return w.newCursor().Method("SeekGroup", w.part.Dot("PeerGroup").Op(direction, distance).Plus(side))
}

// rangeEdge moves an edge on, for as long as it passes rows.
func (w *windowing) rangeEdge(s *scope, f *plan.Frame, passes *ir.Expr) gocode.Expr {
	cursor := s.b.Define("edge", w.newCursor())
	advance := func(gocode.Expr) gocode.Expr { return w.typed(cursor.Method("Advance")) }
	s.b.Chain("other", w.typed(cursor.Method("Row")), advance, func(b *gocode.Block, row gocode.Expr) {
		inner := s.nested(b)
		inner.remember(ir.RefTo(f.Other), w.inRow(inner, row).eval(f.Key))
		b.If(gocode.Not(inner.is(passes, true)), (*gocode.Block).Break)
	})
	return cursor.Dot("Position")
}

// total emits aggregates over a frame. What their states mean is up to aggStates.
func (w *windowing) total(s *scope, t *plan.Totals, frame gocode.Expr) {
	name := w.typeName(w.node.Step + " totals")
	state := w.file.Struct(name+" is the states of aggregates over some of a partition's rows.", name)
	states := newAggStates(w.query, state, t.Aggregate)
	group, blobs := gocode.Name("group"), gocode.Name("blobs")
	update := func(source gocode.Field) gocode.Signature {
		return takes(field("group", state.Type.Pointer()), field("blobs", gocode.Runtime("*engine.Blobs")), source)
	}
	step, merge := w.member("step "+w.node.Step), gocode.Nil
	w.workerMethod(step+" adds a row to the states.", step, update(w.row.param("rec")), func(s *scope) {
		w.row.provide(s, gocode.Name("rec"))
		states.evaluate(s)(s, group, blobs)
	})
	if t.Merges {
		method := w.member("merge " + w.node.Step)
		w.workerMethod(method+" adds the states of later rows.", method, update(field("src", state.Type.Pointer())), func(s *scope) {
			states.merge(s, group, gocode.Name("src"), blobs)
		})
		merge = self.Dot(method)
	}
	states.provide(s, s.b.Define("totals", call("engine.Total", w.part, gocode.Int(w.totals), frame.Address(), self.Dot(step), merge)))
	w.totals++
}
