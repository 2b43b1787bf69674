package plan

import (
	"cmp"
	"slices"

	"github.com/pgspecialize/specialize/gen/internal/ir"
)

// lower plans the rows of n that meet the conditions, which it tests as early
// as it can. ordered is whether anything above depends on the rows' order.
func (b *builder) lower(n ir.Node, conditions []*ir.Expr, ordered bool) Node {
	if above, below := split(conditions, func(e *ir.Expr) bool { return staysAbove(n, e) }); len(above) > 0 {
		return b.filter(b.lower(n, below, ordered), above)
	}
	switch n := n.(type) {
	case *ir.Scan:
		return b.scan(n, conditions)
	case *ir.WithScan:
		b.noteReader(n, conditions)
		return b.filter(b.withScan(n, ordered), conditions)
	case *ir.Recursive:
		return b.filter(b.recursive(n), conditions)
	case *ir.Generate:
		return b.generate(n, conditions, ordered)
	case *ir.Window:
		return b.window(n, conditions, ordered)
	case *ir.Filter:
		return b.lower(n.Input, append(conjuncts(n.Condition), conditions...), ordered)
	case *ir.Project:
		return b.project(b.lower(n.Input, substituteAll(conditions, n.Columns), ordered), n.Columns)
	case *ir.Aggregate:
		return b.aggregate(n, conditions)
	case *ir.Sort:
		if !ordered {
			return b.lower(n.Input, conditions, false)
		}
		if moved := sortBeforeSets(n); moved != nil {
			return b.lower(moved, conditions, true)
		}
		return b.orderBy(b.lower(n.Input, conditions, false), n.Keys)
	case *ir.Limit:
		return b.filter(b.limit(n), conditions)
	case *ir.Union:
		return b.union(n, conditions, ordered)
	case *ir.Join:
		return b.joins(n, conditions)
	case *ir.OneRow:
		return b.filter(b.sized(&OneRow{}, 1), conditions)
	}
	panic("plan: there is no operator to lower")
}

func (b *builder) scan(n *ir.Scan, conditions []*ir.Expr) *Scan {
	s := &Scan{Step: b.step(cmp.Or(n.Alias, n.Table.Name)), Table: n.Table, Only: n.Only, Columns: n.Columns, Filters: unique(conditions)}
	for _, column := range s.Columns {
		b.scans[column], b.tables[column] = s, s.Step
	}
	b.scanSteps[n] = s.Step
	b.restrict(s)
	b.sized(s, tableRows(s.Table, s.Only)*b.selectivity(s.Filters...))
	b.counted(s, s.Step)
	return s
}

func (b *builder) filter(input Node, conditions []*ir.Expr) Node {
	if len(conditions) == 0 {
		return input
	}
	safe, rest := split(unique(conditions), func(e *ir.Expr) bool { return !failsByRow(e) })
	return b.sized(&Filter{input, append(safe, rest...)}, b.rows[input]*b.selectivity(conditions...))
}

func (b *builder) project(input Node, columns []ir.Computed) Node {
	if len(columns) == 0 {
		return input
	}
	b.trace(columns)
	return b.sized(&Project{input, columns}, b.rows[input])
}

func (b *builder) trace(columns []ir.Computed) {
	for _, c := range columns {
		b.origins[c.Column] = c.Expr
	}
}

func (b *builder) sort(input Node, keys []ir.SortKey) Node {
	return b.sized(&Sort{Step: b.step("sort"), Input: input, Keys: keys}, b.rows[input])
}

// gathered makes a node serial. Projects stay below, where workers compute them.
func (b *builder) gathered(n Node) Node {
	if isSerial(n) {
		return n
	}
	return b.sized(&Gather{Step: b.step("gather"), Input: n}, b.rows[n])
}

func (b *builder) limit(n *ir.Limit) Node {
	b.limits++
	input := b.lower(n.Input, nil, true)
	b.limits--
	limit := &Limit{Step: b.step("limit"), Count: n.Count, Offset: n.Offset}
	// A row past the limit must raise no error, so Projects wait for the Limit to ask.
	place := &input
	for project, ok := input.(*Project); ok; project, ok = project.Input.(*Project) {
		place = &project.Input
	}
	if sort, ok := (*place).(*Sort); ok && n.Count != nil {
		sort.Bound = limit
	} else if scan, ok := (*place).(*Scan); ok {
		scan.Serial = len(scan.Filters) == 0
	}
	*place = b.gathered(*place)
	limit.Input = input
	rows := b.rows[input]
	if most := literalCount(n.Count); most >= 0 {
		rows = min(rows, float64(most))
	}
	return b.sized(limit, rows)
}

func (b *builder) union(n *ir.Union, conditions []*ir.Expr, ordered bool) Node {
	u := &Union{Step: b.step("union"), Columns: n.Columns, Sources: n.Sources}
	// Copying a condition into each row of a VALUES list would only add code.
	var above []*ir.Expr
	if all(n.Inputs, func(input ir.Node) bool { _, ok := input.(*ir.OneRow); return ok }) {
		above, conditions = conditions, nil
	}
	rows := 0.0
	for i, input := range n.Inputs {
		sources := definitions(n.Columns, n.Sources[i])
		u.Inputs = append(u.Inputs, b.lower(input, substituteAll(conditions, sources), ordered))
		rows += b.rows[u.Inputs[i]]
	}
	if above == nil && len(n.Inputs) > 0 {
		b.trace(those(definitions(n.Columns, n.Sources[0]), func(c ir.Computed) bool { return !c.Expr.IsFixed() }))
	}
	if ordered && slices.ContainsFunc(u.Inputs, isSorted) {
		u.Inputs = mapped(u.Inputs, b.gathered)
	}
	return b.filter(b.sized(u, rows), above)
}

// isSorted reports whether a node's rows come in an order that the query asked for.
func isSorted(n Node) bool {
	switch n := n.(type) {
	case *Sort:
		return n.GroupKeys == 0
	case *Recursive:
		return true
	case *Rescan:
		return n.Serial
	case *Materialize:
		return isSorted(n.Then)
	case *Filter, *Project, *Limit, *Union, *Expand, *Generate, *Window:
		return slices.ContainsFunc(inputs(n), func(input *Node) bool { return isSorted(*input) })
	case *Scan, *OneRow, *Aggregate, *Gather, *Join, *WorkScan, *Exchange:
	}
	return false
}
