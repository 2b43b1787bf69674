package plan

import (
	"fmt"
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/ir"
)

// unknownSetRows is the guess for a set whose arguments do not tell its size.
const unknownSetRows = 10

// Generate makes several rows of each one, as ir.Generate says.
type Generate struct {
	Step       string
	Input      Node
	Calls      []ir.SetCall
	Ordinal    *ir.Column
	Conditions []*ir.Expr
	Outer      bool // a row of which none is left stays, with NULLs
	// Carry is the input's columns that it or operators above read. Output is all that those above read.
	Carry, Output []*ir.Column
}

func (*Generate) node() {}

// generated returns the columns that some calls add.
func generated(calls []ir.SetCall, ordinal *ir.Column) []*ir.Column {
	columns := slices.Concat(mapped(calls, func(c ir.SetCall) []*ir.Column { return c.Columns })...)
	if ordinal != nil {
		columns = append(columns, ordinal)
	}
	return columns
}

// Made returns the columns that it adds.
func (n *Generate) Made() []*ir.Column { return generated(n.Calls, n.Ordinal) }

func setSlots(calls []ir.SetCall) []**ir.Expr {
	return mapped(places(calls), func(c *ir.SetCall) **ir.Expr { return &c.Call })
}

func (b *builder) generate(n *ir.Generate, conditions []*ir.Expr, ordered bool) Node {
	above, below := split(conditions, setOf(generated(n.Calls, n.Ordinal)).touches)
	input := b.lower(n.Input, below, ordered)
	g := &Generate{Step: b.step(n.Calls[0].Call.Func.Name), Input: input, Calls: n.Calls, Ordinal: n.Ordinal, Conditions: conjuncts(n.On), Outer: n.Outer}
	if isOneRow(n.Input) {
		b.scanSteps[n] = g.Step
	}
	return b.filter(b.sized(g, b.rows[input]*slices.Max(mapped(n.Calls, setRows))), above)
}

// setRows guesses how many rows a call makes.
func setRows(c ir.SetCall) float64 {
	args := c.Call.Args
	if c.Call.Func.Name == "generate_series" && len(args) == 2 {
		if first, last := literalCount(args[0]), literalCount(args[1]); first >= 0 && last >= first {
			return float64(last-first) + 1
		}
	}
	if c.Call.IsFixed() {
		return unknownSetRows * unknownSetRows
	}
	return unknownSetRows
}

func (p *Plan) generateNulls(n *Generate) {
	for _, call := range n.Calls {
		for _, column := range call.Columns {
			p.nullable[column] = n.Outer || len(n.Calls) > 1 || call.Call.Func.Has(builtin.MayBeNull)
		}
	}
	if n.Ordinal != nil {
		p.nullable[n.Ordinal] = n.Outer
	}
}

// sortBeforeSets moves a Sort below the sets that its keys do not read, as the
// server does, so that each set stays together and in order. It returns nil if there are none.
func sortBeforeSets(n *ir.Sort) ir.Node {
	project, ok := n.Input.(*ir.Project)
	if !ok {
		return nil
	}
	place, made, keys := &project.Input, columnSet{}, columnSet{}
	for g, ok := (*place).(*ir.Generate); ok; g, ok = (*place).(*ir.Generate) {
		made.add(generated(g.Calls, g.Ordinal)...)
		place = &g.Input
	}
	for _, key := range n.Keys {
		keys.addReads(key.Expr)
	}
	early, late := split(project.Columns, func(c ir.Computed) bool { return keys[c.Column] })
	if len(made) == 0 || len(early) < len(keys) || slices.ContainsFunc(mapped(early, exprOf), made.touches) {
		return nil
	}
	*place = &ir.Sort{Input: &ir.Project{Input: *place, Columns: early}, Keys: n.Keys}
	return &ir.Project{Input: project.Input, Columns: late}
}

func (x *explainer) generate(n *Generate) (title string, details []string) {
	title = fmt.Sprintf("Generate %q", n.Step)
	if n.Outer {
		title += ", keeping every input row"
	}
	for _, call := range n.Calls {
		details = append(details, list(call.Columns, x.column)+" from "+x.expr(call.Call))
	}
	return title, append(details, x.labelled("where", n.Conditions...)...)
}
