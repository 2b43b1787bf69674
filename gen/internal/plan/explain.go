package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/gen/internal/ir"
)

var joinNames = map[JoinKind]string{
	Inner: "inner", ProbeOuter: "outer, keeping probe rows", BuildOuter: "outer, keeping build rows", FullOuter: "full",
	ProbeSemi: "semi, keeping probe rows", ProbeAnti: "anti, keeping probe rows",
	BuildSemi: "semi, keeping build rows", BuildAnti: "anti, keeping build rows",
	Single: "single", Mark: "mark", MarkIn: "mark for IN",
}

// String describes the plan: its operators from the root down, a join's probe
// side before its build side, and then its choices.
func (p *Plan) String() string {
	x := explainer{Plan: p, sharing: map[string]int{}}
	for column := range p.tables {
		x.sharing[column.Name]++
	}
	x.node(p.Root, "", "")
	x.stages()
	if len(p.Choices) > 0 {
		x.line("", "Choices")
	}
	for _, c := range p.Choices {
		others := those(c.Alternatives, func(name string) bool { return name != c.Value })
		x.line("  ", "%s = %s: %s (or %s)", c.Name, c.Value, c.Reason, strings.Join(others, " | "))
	}
	for _, ignored := range p.Ignored {
		x.line("", "Ignored: %s", ignored)
	}
	return x.text.String()
}

type explainer struct {
	*Plan
	text    strings.Builder
	sharing map[string]int // how many stored columns have each name
}

func (x *explainer) line(indent, format string, args ...any) {
	fmt.Fprintf(&x.text, "%s%s\n", indent, fmt.Sprintf(format, args...))
}

func count(rows float64) string {
	switch {
	case rows < 1.5:
		return "1 row"
	case rows < 1e12:
		return fmt.Sprintf("%.0f rows", rows)
	}
	return fmt.Sprintf("%.0e rows", rows)
}

func (x *explainer) node(n Node, indent, role string, notes ...remark) {
	notes = slices.Concat(x.notes[n], notes)
	title, details := x.describe(n)
	if project, ok := n.(*Project); ok && title == "" {
		x.node(project.Input, indent, role, notes...)
		return
	}
	x.line(indent, "%s%s (%s)", role, title, count(x.rows[n]))
	for _, note := range notes {
		if i := slices.Index(details, "where "+x.expr(note.expr)); i >= 0 {
			details[i] += " (" + note.label + ")"
		} else {
			details = append(details, x.labelled(note.label, note.expr)...)
		}
	}
	for _, detail := range details {
		x.line(indent, "  | %s", detail)
	}
	for i, input := range inputs(n) {
		role := ""
		if _, ok := n.(*Join); ok {
			role = []string{"probe: ", "build: "}[i]
		} else if _, ok := n.(*Materialize); ok {
			role = []string{"then: ", "first: "}[i]
		}
		x.node(*input, indent+"  ", role)
	}
}

func (x *explainer) column(c *ir.Column) string {
	if table := x.tables[c]; table != "" && x.sharing[c.Name] > 1 {
		return choicePrefix(table) + "." + c.Name
	}
	return c.Name
}

func (x *explainer) expr(e *ir.Expr) string { return e.Format(x.column) }

func list[T any](items []T, text func(T) string) string {
	return strings.Join(mapped(items, text), ", ")
}

func (x *explainer) labelled(label string, exprs ...*ir.Expr) []string {
	exprs = those(exprs, func(e *ir.Expr) bool { return e != nil })
	return mapped(exprs, func(e *ir.Expr) string { return label + " " + x.expr(e) })
}

func (x *explainer) computed(c ir.Computed) string {
	if renames(c) {
		return x.expr(c.Expr)
	}
	return c.Column.Name + " = " + x.expr(c.Expr)
}

func renames(c ir.Computed) bool { return c.Expr.Op == ir.Ref && c.Expr.Column.Name == c.Column.Name }

func (x *explainer) rowsOf(rows [][]*ir.Expr) []string {
	return mapped(rows, func(row []*ir.Expr) string { return "(" + list(row, x.expr) + ")" })
}

// describe returns no title for a Project that only passes columns on.
func (x *explainer) describe(n Node) (title string, details []string) {
	switch n := n.(type) {
	case *Scan:
		return x.scan(n)
	case *Filter:
		return "Filter", x.labelled("where", n.Conditions...)
	case *Project:
		if _, computed := split(n.Columns, renames); computed != nil {
			return "Project", mapped(computed, x.computed)
		}
		return "", nil
	case *Expand:
		return fmt.Sprintf("Expand %q to (%s)", n.Step, list(n.Columns, x.column)), x.rowsOf(n.Rows)
	case *Union:
		return fmt.Sprintf("Union %q to (%s)", n.Step, list(n.Columns, x.column)), x.rowsOf(n.Sources)
	case *Aggregate:
		title = fmt.Sprintf("Aggregate %q", n.Step)
		if n.Grouping == Streaming {
			title += ", streaming"
		}
		if len(n.Keys) > 0 {
			details = []string{"by " + list(n.Keys, x.computed)}
		}
		return title, slices.Concat(details, mapped(n.Calls, x.call), stores(x.states(n)))
	case *Sort:
		title = fmt.Sprintf("Sort %q", n.Step) + x.grouping(n)
		if n.Bound != nil {
			title += ", keeping the first rows"
		}
		collated := mapped(n.Collated, func(i int) string { return "the collation key of " + x.expr(n.Keys[i].Expr) })
		return title, append([]string{"by " + list(n.Keys, x.sortKey)}, stores(append(mapped(n.Record, x.expr), collated...))...)
	case *Limit:
		return fmt.Sprintf("Limit %q", n.Step), append(x.labelled("count", n.Count), x.labelled("offset", n.Offset)...)
	case *Gather:
		return fmt.Sprintf("Gather %q", n.Step), nil
	case *Exchange:
		return x.exchange(n)
	case *Join:
		return x.join(n)
	case *Window:
		return x.window(n)
	case *Generate:
		return x.generate(n)
	case *Recursive:
		return x.recursive(n)
	case *WorkScan:
		title = fmt.Sprintf("Scan %q of the last round", n.Step)
	case *Materialize:
		return fmt.Sprintf("Materialize %q", n.Step), stores(mapped(n.Columns, x.column))
	case *Rescan:
		title = fmt.Sprintf("Rescan %q of %q", n.Step, n.Source.Step)
		if n.Serial {
			title += ", in order"
		}
		details = mapped(n.JoinFilters, x.joinFilter)
	case *OneRow:
		title = "One row"
	}
	return title, details
}

func (x *explainer) joinFilter(f JoinFilter) string {
	if f.Keys == nil {
		f.Keys = []*ir.Expr{f.Lead}
	}
	return fmt.Sprintf("where %q may have %s", f.Join.Step, list(f.Keys, x.expr))
}

func stores(items []string) []string {
	if len(items) == 0 {
		return nil
	}
	return []string{"stores " + strings.Join(items, ", ")}
}

func (x *explainer) states(a *Aggregate) (names []string) {
	for _, input := range a.Inputs {
		for _, state := range input.States {
			name := state.Name + "(" + cmp.Or(list(state.Args, x.expr), "*") + ")"
			if state.FixedScale {
				name += fmt.Sprint(" at scale ", state.Scale)
			}
			names = append(names, name)
		}
	}
	return names
}

func (x *explainer) scan(s *Scan) (title string, details []string) {
	title = fmt.Sprintf("Scan %q", s.Step)
	if s.Only {
		title += " of only " + s.Table.Name
	} else if s.Step != s.Table.Name {
		title += " of " + s.Table.Name
	}
	if s.Serial {
		title += ", on one worker"
	}
	if s.Wide {
		title += ", too wide for a deformer of its own"
	}
	details = slices.Concat(mapped(s.JoinFilters[:s.FirstJoins], x.joinFilter), x.labelled("where", s.Filters...), mapped(s.JoinFilters[s.FirstJoins:], x.joinFilter))
	if scaled := s.scaledColumns(); scaled != nil {
		details = append(details, "holds "+list(scaled, x.column)+" as scaled integers")
	}
	details = append(details, x.bets(s)...)
	if s.Table.Partitioning != nil && !s.Only {
		details = append(details, describePartitions(s))
	}
	return title, details
}

func (x *explainer) bets(s *Scan) (bets []string) {
	if s.Bets == nil {
		return nil
	}
	for _, c := range s.Read() {
		var traits []string
		layout := s.Layouts[c]
		if layout.Filled {
			traits = append(traits, "no NULL")
		}
		if layout.Length > 0 {
			traits = append(traits, fmt.Sprint("length ", layout.Length-1))
		}
		if layout.Scale != nil {
			traits = append(traits, fmt.Sprint("scale ", *layout.Scale))
		}
		if traits != nil {
			bets = append(bets, "bets that "+c.Name+" has "+strings.Join(traits, ", "))
		}
	}
	return append(bets, mapped(s.Bets.Joins, func(j *Join) string { return fmt.Sprintf("bets that %q is a lookup", j.Step) })...)
}

func (x *explainer) join(j *Join) (title string, details []string) {
	method := "Hash join"
	if len(j.Keys) == 0 {
		method = "Nested loop"
	}
	for _, key := range j.Keys {
		details = append(details, "on "+x.expr(key.condition()))
	}
	details = slices.Concat(details, x.labelled("where", j.Conditions...), x.labelled("test", j.Test), stores(mapped(j.BuildRecord, x.expr)))
	if j.KeptBy != nil {
		details = append(details, "built once for all rounds")
	}
	return fmt.Sprintf("%s %q, %s", method, j.Step, joinNames[j.Kind]), details
}

func (x *explainer) call(c Call) string {
	args := list(c.Args, x.expr)
	switch {
	case len(c.Args) == 0:
		args = "*"
	case c.Distinct:
		args = "DISTINCT " + args
	case c.GroupFraction != nil:
		args = x.expr(c.GroupFraction.Args[0]) + " of " + args
	case c.Fraction != nil:
		args = x.expr(c.Fraction) + " of " + args
	}
	if c.Func.Selection != nil && c.Func.Selection.Descending {
		args += " DESC"
	}
	return strings.Join(append([]string{c.Func.Name + "(" + args + ")"}, x.labelled("where", c.Filter)...), " ")
}

func (x *explainer) sortKey(key ir.SortKey) string {
	text := x.expr(key.Expr)
	if key.Descending {
		text += " DESC"
	}
	if key.NullsFirst && !key.Descending {
		text += " NULLS FIRST"
	} else if key.Descending && !key.NullsFirst {
		text += " NULLS LAST"
	}
	return text
}
