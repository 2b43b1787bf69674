package emit

import (
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/gocode"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/plan"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

var (
	page, cursor      = gocode.Name("page"), gocode.Name("rows")
	pageLoopSignature = takes(field("page", gocode.Runtime("*engine.Page")), field("rows", gocode.Runtime("*engine.Cursor")))
)

// deformer emits the loads of one path through a heap tuple. It handles only
// what is usual. For anything else it leaves, before the row has had any
// effect, for the generic deformer, which also finds and names damage.
type deformer struct {
	walk
	scan    *plan.Scan
	loaded  map[*ir.Column]bool
	text    bool // the row is fields of text, and of walk there is only the exit
	betting bool // the loop is that of the scan's Bets
}

// emitPageLoop emits the pipeline's fused loop over a page.
func (q *query) emitPageLoop(n *plan.Scan, method, generic string, consume func(*scope)) {
	q.workerMethod(method+" deforms each tuple only as far, and as late, as it must.", method, pageLoopSignature, func(s *scope) {
		s.watchPage(n)
		loop := tupleLoop{scan: n, items: page.Method("Items"), exit: "generic"}
		loop.emit(s, func(s *scope, _ gocode.Expr) { s.filterScan(n, consume) },
			func(b *gocode.Block, _, t gocode.Expr) { b.Do(self.Method(generic, cursor.Method("Over", page, t))) })
	})
}

// tupleLoop is a loop over some of a page's tuples.
type tupleLoop struct {
	scan    *plan.Scan
	items   gocode.Expr
	exit    string // the name of its label
	betting bool
}

// emit emits one path for tuples that have no NULL up to the last column read, and one for those with some.
func (l tupleLoop) emit(s *scope, body func(s *scope, item gocode.Expr), leave func(b *gocode.Block, item, t gocode.Expr)) {
	n := l.scan
	var columns []attribute
	for _, c := range n.Read() {
		a := attribute{Column: c, required: alwaysStored(c)}
		if l.betting {
			a.required, a.length = a.required || n.Layouts[c].Filled, n.Layouts[c].Length
		}
		columns = append(columns, a)
	}
	var filled gocode.Expr
	if len(columns) > 0 {
		filled = s.b.Define("filled", page.Method("Filled").Op(">=", gocode.Int(len(columns))))
	}
	s.b.Range("item", l.items, func(b *gocode.Block, item gocode.Expr) {
		exit, t := &gocode.Label{Name: l.exit}, b.Define("t", page.Method("Tuple", item))
		path := func(condition gocode.Expr, nulls bool) {
			s.nested(b).when(condition, func(s *scope) {
				s.skip = (*gocode.Block).Continue
				s.tuple = &deformer{walk: newWalk(s.b, t, columns, nulls, exit), scan: n, loaded: map[*ir.Column]bool{}, betting: l.betting}
				body(s, item)
				s.b.Continue()
			})
		}
		complete := t.Method("Attributes").Op(">=", gocode.Int(len(columns)))
		if len(columns) == 0 {
			path(gocode.True, false)
		} else {
			path(gocode.Or(filled, gocode.And(complete, allPresent(t, columns, false))), false)
		}
		if slices.ContainsFunc(columns, func(a attribute) bool { return !a.required }) {
			path(gocode.And(complete, allPresent(t, columns, true)), true)
		}
		b.Mark(exit)
		leave(b, item, t)
	})
}

func (d *deformer) scaling(c *ir.Column) *plan.Scaling {
	if d.betting {
		return d.scan.BetScaling(c)
	}
	return d.scan.Scaling(c)
}

// load makes those of the columns that the scan reads known in s.
func (d *deformer) load(s *scope, columns []*ir.Column) {
	var wanted []*ir.Column
	for _, c := range d.scan.Fields() {
		if slices.Contains(columns, c) && !d.loaded[c] {
			d.loaded[c], wanted = true, append(wanted, c)
		}
	}
	if len(wanted) == 0 || d.text {
		d.loadDecimals(s, wanted)
		return
	}
	d.reach(s.b, attributeOf(d.scan, wanted[len(wanted)-1]))
	s.b.If(gocode.Runtime("engine.Checking"), func(b *gocode.Block) {
		for _, c := range wanted {
			i := attributeOf(d.scan, c)
			b.If(gocode.Not(d.spans[i].null), func(b *gocode.Block) {
				b.Do(page.Method("Verify", d.t, gocode.Int(i), d.spans[i].start.code()))
			})
		}
	})
	for _, c := range wanted {
		span := d.spans[attributeOf(d.scan, c)]
		var v value
		if span.null.Is(gocode.False) {
			v = s.bind(c.Name, d.decode(s, c, span))
		} else {
			v = d.decodeUnlessNull(s, c, span)
		}
		s.remember(ir.RefTo(c), v)
	}
}

func (d *deformer) decodeUnlessNull(s *scope, c *ir.Column, span span) value {
	v := value{typ: c.Type, null: span.null, scaled: d.scaling(c)}
	v.code = s.b.Var(c.Name, v.goType())
	s.when(gocode.Not(span.null), func(s *scope) { s.b.Set(v.code, d.decode(s, c, span).code) })
	return v
}

// decode returns a column's value, which is not NULL.
func (d *deformer) decode(s *scope, c *ir.Column, span span) value {
	at, storage := span.start.code(), c.Stored.Storage
	if scaled := d.scaling(c); scaled != nil {
		head := s.b.Define(c.Name+" head", d.t.Method("Head", at))
		shape := s.b.Define(c.Name+" shape", s.decoder(scaled.Scale).Method("Shape", head))
		d.leaveIf(s.b, gocode.Not(shape.Method("Fits", head)))
		digits := d.t.Method("Word", span.start.plus(3).code())
		return value{c.Type, shape.Method("Scaled", digits, gocode.Int(scaled.Scale)), gocode.False, scaled}
	}
	if code, ok := d.machineWord(c.Type, at, storage.Length); ok {
		return notNull(c.Type, code)
	}
	if storage.Length == sqltype.Varlena {
		payload := span.start.plus(1).code()
		if !isTiny(c.Stored) && d.columns[attributeOf(d.scan, c)].length == 0 {
			payload = s.b.Define(c.Name+" start", d.t.Method("Payload", at, gocode.Int(storage.Align)))
		}
		at = payload
		d.leaveIf(s.b, at.Op(">", span.end.code()))
	}
	bytes := d.t.Method("Bytes", at, span.end.code())
	if c.Type.Has(sqltype.Verbatim) {
		return notNull(c.Type, bytes)
	}
	return notNull(c.Type, s.Codec(c.Type).Method("Load", page.Method("Env"), bytes))
}

// machineWord loads the types that Go holds just as they are stored.
func (d *deformer) machineWord(t sqltype.Type, at gocode.Expr, length int) (gocode.Expr, bool) {
	switch c := t.Class(); {
	case c == sqltype.BoolClass:
		return d.t.Method("Bool", at), true
	case c == sqltype.FloatClass || t.IsInteger():
		return d.t.Method(gocode.Exported(t.GoType()), at), true
	case c == sqltype.IntegerClass && t.Kind != sqltype.Enum:
		return goType(t).Call(d.t.Method(map[int]string{4: "Int32", 8: "Int64"}[length], at)), true
	}
	return gocode.Expr{}, false
}
