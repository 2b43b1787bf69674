package emit

import (
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/gocode"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/plan"
)

func (q *query) scan(b *gocode.Block, n *plan.Scan, consume func(*scope)) {
	spec := q.declareScan(n)
	methods := q.workerType.Type.Pointer()
	scanner, fastLoop, cursorLoop := "engine.ScanTable", gocode.Nil, q.member("scan "+n.Step+" rows")
	if !q.noHeap && !n.Wide {
		name := q.member("scan " + n.Step + " page")
		q.emitPageLoop(n, name, cursorLoop, consume)
		if n.Bets != nil {
			name = q.emitBetLoop(n, name, consume)
		}
		fastLoop = methods.Dot(name)
	}
	if q.noHeap && hasTextLoop(n) {
		name := q.member("scan " + n.Step + " text")
		q.emitTextLoop(n, name, cursorLoop, consume)
		scanner, fastLoop = "engine.ScanText", methods.Dot(name)
	}
	q.emitCursorLoop(n, cursorLoop, consume)
	b.Do(call(scanner, running, spec, q.restriction(n), shared.Dot("newWorker"), fastLoop, methods.Dot(cursorLoop)))
}

func attributeOf(n *plan.Scan, c *ir.Column) int { return slices.Index(n.Table.Columns, c.Stored) }

func (q *query) declareScan(n *plan.Scan) gocode.Expr {
	var wanted []gocode.Expr
	for _, c := range n.Fields() {
		wanted = append(wanted, gocode.Int(attributeOf(n, c)))
	}
	fields := []gocode.Field{
		field("Step", gocode.String(n.Step)),
		field("Table", q.Table(n.Table)),
		field("Wanted", gocode.Name("int").Slice().Literal(gocode.Items(wanted...)...)),
	}
	fields = appendFlag(appendFlag(fields, "Only", n.Only), "Serial", n.Serial)
	name := q.typeName(n.Step + " scan")
	q.file.Var("", name, gocode.Runtime("engine.Scan").Literal(fields...).Address())
	q.scans = append(q.scans, gocode.Name(name))
	return gocode.Name(name)
}

func (q *query) emitCursorLoop(n *plan.Scan, method string, consume func(*scope)) {
	rows := gocode.Name("rows")
	q.workerMethod(method+" decodes the fields that it needs, of rows in any format.", method, takes(field("rows", gocode.Runtime("*engine.Cursor"))), func(s *scope) {
		s.b.While(rows.Method("Next"), func(b *gocode.Block) {
			s := s.nested(b)
			s.skip = (*gocode.Block).Continue
			for i, c := range n.Fields() {
				s.provide(ir.RefTo(c), func(s *scope) value {
					v := notNull(c.Type, call("engine.Field", rows, gocode.Int(i), q.Codec(c.Type)))
					if !alwaysStored(c.Stored) {
						v.null = rows.Method("Null", gocode.Int(i))
					}
					return s.bind(c.Name, v)
				})
			}
			s.watchScales(n)
			s.filterScan(n, consume)
		})
	})
}

// filterScan emits rest for the rows that pass a scan's own filters and its joins'.
func (s *scope) filterScan(n *plan.Scan, rest func(*scope)) {
	for _, c := range n.Columns {
		if c.Stored.IsShard() {
			part := map[string]string{catalog.ShardColumn: "Name", catalog.ShardHashColumn: "Hash"}[c.Stored.Name]
			s.remember(ir.RefTo(c), notNull(c.Type, workerEnv.Dot("Shard").Dot(part)))
		}
	}
	s.filterForJoins(n.JoinFilters[:n.FirstJoins])
	s.filter(n.Filters, func(s *scope) {
		s.filterForJoins(n.JoinFilters[n.FirstJoins:])
		rest(s)
	})
}

// prepareRestriction returns the field that holds a restriction.
func (q *query) prepareRestriction(step string, r *plan.Restriction) gocode.Expr {
	build := q.restrictionBuilder(r)
	name := q.addSharedField(step+" restriction", gocode.Runtime("engine.Restriction"), "")
	q.preparations = append(q.preparations, func(s *scope) { s.b.Set(self.Dot(name), build(s)) })
	return shared.Dot(name)
}

func (q *query) restrictionBuilder(r *plan.Restriction) func(*scope) gocode.Expr {
	column := gocode.String(r.Column)
	switch r.Op { //nolint:exhaustive // a Restriction has only these and comparisons
	case ir.And, ir.Or:
		var builders []func(*scope) gocode.Expr
		for _, arg := range r.Args {
			builders = append(builders, q.restrictionBuilder(arg))
		}
		return func(s *scope) gocode.Expr {
			var args []gocode.Expr
			for _, build := range builders {
				args = append(args, build(s))
			}
			return call(map[ir.Op]string{ir.And: "engine.AllOf", ir.Or: "engine.AnyOf"}[r.Op], args...)
		}
	case ir.IsNull:
		return func(*scope) gocode.Expr { return call("engine.IsNull", column) }
	case ir.In:
		set := self.Dot(q.addSet(r.Column, r.Values, r.Search))
		return func(*scope) gocode.Expr { return call("engine.Within", column, set) }
	}
	return func(s *scope) gocode.Expr {
		v := s.boundValues(r.Values)[0]
		return call("engine.Compared", column, gocode.String(comparisons[r.Op]), q.Codec(v.typ), v.code, v.null)
	}
}
