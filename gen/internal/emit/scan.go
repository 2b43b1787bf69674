package emit

import (
	"math/bits"
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/gocode"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/plan"
)

// cursorFormat is a format whose fields the runtime finds, and generated code decodes.
type cursorFormat struct {
	format           Formats
	deformer, cursor string // the field of engine.Deformers, and its parameter's type
	decode           string // the function of the codec
	doc              string
}

var cursorFormats = []cursorFormat{
	{Heap, "Datums", "*engine.Datums", "Load", "takes whatever the generated heap deformer does not, from the generic one."},
	{Text, "Text", "*engine.TextRows", "Parse", "parses the fields that it needs of COPY text or CSV."},
	{Binary, "Binary", "*engine.BinaryRows", "Receive", "decodes the fields that it needs of binary COPY data."},
}

func (q *query) scan(b *gocode.Block, n *plan.Scan, consume func(*scope)) {
	spec := q.declareScan(n)
	var page, datums string
	var deformers []gocode.Field
	if q.formats&Heap != 0 {
		page, datums = q.member("scan "+n.Step+" page"), q.member("scan "+n.Step+" datums")
		q.emitPageLoop(n, page, datums, consume)
		deformers = append(deformers, field("Page", self.Dot(page)))
	}
	next := consume
	if bits.OnesCount8(uint8(q.formats)) > 1 {
		next = q.outline("take", n.Step, "takes a row that has passed the scan's filters.", q.slotsFor(refs(n.Output)), consume)
	}
	for _, format := range cursorFormats {
		if q.formats&format.format == 0 {
			continue
		}
		method := datums
		if format.format != Heap {
			method = q.member("scan " + n.Step + " " + format.deformer)
		}
		q.emitCursorLoop(n, method, format, next)
		deformers = append(deformers, field(format.deformer, self.Dot(method)))
	}
	deformersType := gocode.Runtime("engine.Deformers")
	b.Do(running.Method("Scan", spec, q.restriction(n), b.Func(returning(takes(workerParam), deformersType), func(b *gocode.Block) {
		b.SetNew(self, shared.Method("newWorker", worker))
		b.Return(deformersType.TallLiteral(deformers...))
	})))
}

func attributeOf(n *plan.Scan, c *ir.Column) int { return slices.Index(n.Table.Columns, c.Stored) }

func (q *query) declareScan(n *plan.Scan) gocode.Expr {
	var wanted []gocode.Expr
	for _, c := range n.Columns {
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

func (q *query) emitCursorLoop(n *plan.Scan, method string, format cursorFormat, consume func(*scope)) {
	rows := gocode.Name("rows")
	q.workerMethod(method+" "+format.doc, method, takes(field("rows", gocode.Runtime(format.cursor))), func(s *scope) {
		var env gocode.Expr
		if len(n.Columns) > 0 {
			env = s.b.Define("env", rows.Method("Env"))
		}
		s.b.While(rows.Method("Next"), func(b *gocode.Block) {
			s := s.nested(b)
			s.skip = (*gocode.Block).Continue
			for i, c := range n.Columns {
				s.provide(ir.RefTo(c), func(s *scope) value {
					args := []gocode.Expr{env, rows.Method("Field", gocode.Int(i))}
					if format.format != Heap {
						args = append(args, gocode.Int(c.Stored.Type.Modifier))
					}
					v := notNull(c.Type, q.Codec(c.Type).Method(format.decode, args...))
					if !alwaysStored(c.Stored) {
						v.null = rows.Method("Null", gocode.Int(i))
					}
					return s.bind(c.Name, v)
				})
			}
			s.filterScan(n, consume)
		})
	})
}

// filterScan emits rest for the rows that pass a scan's own filters and its joins'.
func (s *scope) filterScan(n *plan.Scan, rest func(*scope)) {
	s.filter(n.Filters, func(s *scope) {
		for _, filter := range n.JoinFilters {
			s.b.Comment("Rows that " + filter.Join.Step + " cannot match.")
			keys := s.boundValues(filter.Keys)
			s.b.If(unmatchable(filter.Join, keys), s.skip)
			s.b.If(s.joins[filter.Join].Method("Excludes", s.hash(keys)), s.skip)
		}
		rest(s)
	})
}

// restriction returns the field that holds the condition to prune partitions by, or nil.
func (q *query) restriction(n *plan.Scan) gocode.Expr {
	if n.Restriction == nil {
		return gocode.Nil
	}
	build := q.restrictionBuilder(n.Restriction)
	name := q.addSharedField(n.Step+" restriction", gocode.Runtime("engine.Restriction"), "")
	q.preparations = append(q.preparations, func(s *scope) { s.b.Set(self.Dot(name), build(s)) })
	return shared.Dot(name)
}

func (q *query) restrictionBuilder(r *plan.Restriction) func(*scope) gocode.Expr {
	column := gocode.String(r.Column)
	switch r.Op {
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
		set := self.Dot(q.addSet(r.Values, r.Search))
		return func(*scope) gocode.Expr { return call("engine.Within", column, set) }
	}
	return func(s *scope) gocode.Expr {
		v := s.boundValues(r.Values)[0]
		return call("engine.Compared", column, gocode.String(comparisons[r.Op]), q.Codec(v.typ), v.code, v.null)
	}
}
