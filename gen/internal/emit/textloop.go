package emit

import (
	"fmt"
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/gocode"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/plan"
)

var textRows = gocode.Name("fields")

// hasTextLoop reports whether a scan gains enough from a loop for text to be worth compiling one.
func hasTextLoop(n *plan.Scan) bool {
	return n.Bets != nil || slices.ContainsFunc(n.Columns, func(c *ir.Column) bool { return n.Scaling(c) != nil })
}

// emitTextLoop is to COPY text and CSV what the page loop is to a heap: it holds numerics as
// integers, and has the same one exit.
func (q *query) emitTextLoop(n *plan.Scan, method, generic string, consume func(*scope)) {
	signature := takes(field("fields", gocode.Runtime("*engine.TextRows")), field("rows", gocode.Runtime("*engine.Cursor")))
	q.workerMethod(method+" reads the rows of text whose numerics are plain and small.", method, signature, func(s *scope) {
		var lost gocode.Expr
		if n.Bets != nil {
			lost = s.b.Var("lost", gocode.Name("int"))
		}
		s.b.While(gocode.True, func(b *gocode.Block) {
			exit := &gocode.Label{Name: "generic"}
			b.While(textRows.Method("Next"), func(b *gocode.Block) {
				s := s.nested(b)
				s.skip = (*gocode.Block).Continue
				s.tuple = &deformer{walk: walk{exit: exit}, scan: n, loaded: map[*ir.Column]bool{}, text: true, betting: n.Bets != nil}
				for i, c := range n.Fields() {
					if s.tuple.scaling(c) == nil {
						s.provide(ir.RefTo(c), func(s *scope) value {
							parsed := s.Codec(c.Type).Method("Parse", textRows.Method("Env"), textRows.Method("Field", gocode.Int(i)), s.Modifier(c.Type))
							return s.bind(c.Name, value{typ: c.Type, code: parsed, null: isNullField(c, i)})
						})
					}
				}
				s.watchScales(n)
				s.filterScan(n, consume)
			})
			if lost.Exists() {
				b.Do(q.addBet(n, "rows").Method("Lose", lost))
			}
			b.Return()
			b.Mark(exit)
			if lost.Exists() {
				b.Update(lost, "+=", gocode.Int(1))
			}
			b.Do(self.Method(generic, gocode.Name("rows").Method("Again")))
		})
	})
}

func isNullField(c *ir.Column, i int) gocode.Expr {
	return gocode.And(gocode.Bool(mayBeNull(c.Stored)), textRows.Method("Null", gocode.Int(i)))
}

// loadDecimals is load for text. Other columns cannot cause an exit, so they wait until they are used.
func (d *deformer) loadDecimals(s *scope, columns []*ir.Column) {
	for _, c := range columns {
		i, scaled := slices.Index(d.scan.Fields(), c), d.scaling(c)
		if scaled == nil {
			continue
		}
		null := s.b.Bind(c.Name+" null", isNullField(c, i))
		read := s.b.DefineAll([]string{c.Name, c.Name + " plain"}, textRows.Method("Decimal", gocode.Int(i), s.decimal(c, scaled.Scale)))
		plain := read[1]
		if d.scan.Scaling(c) == nil && scaled.Scale > 0 { // without a declared scale, 1.5 is not 1.50
			plain = gocode.And(plain, textRows.Method("HasDecimals", gocode.Int(i), gocode.Int(scaled.Scale)))
		}
		d.leaveIf(s.b, gocode.And(gocode.Not(plain), gocode.Not(null)))
		s.remember(ir.RefTo(c), value{c.Type, read[0], null, scaled})
	}
}

func (p *Package) decimal(c *ir.Column, scale int) gocode.Expr {
	precision, _, declared := c.Stored.Type.NumericScale()
	if !declared {
		precision = plan.DecodedDigits
	}
	t := [2]int{precision, scale}
	if _, ok := p.decimals[t]; !ok {
		p.decimals[t] = p.declare(fmt.Sprintf("decimal%dx%d", precision, scale), "reads the text of such numerics as integers.",
			call("engine.NewDecimal", gocode.Int(precision), gocode.Int(scale)))
	}
	return p.decimals[t]
}
