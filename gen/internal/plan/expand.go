package plan

import (
	"github.com/pgspecialize/specialize/gen/internal/ir"
)

// expansion gathers the columns of an Expand.
type expansion struct {
	values  []ir.Computed // computed once for all the rows
	columns []*ir.Column
	rows    [][]*ir.Expr
}

func newExpansion(rows int) *expansion { return &expansion{rows: make([][]*ir.Expr, rows)} }

func everyRow(int) bool { return true }

func onlyRow(wanted int) func(int) bool { return func(row int) bool { return row == wanted } }

// add returns a new column that holds e in some rows and NULL in the others.
func (x *expansion) add(name string, e *ir.Expr, inRow func(int) bool) *ir.Expr {
	if e.Op != ir.Ref && !e.IsFixed() && len(x.rows) > 1 {
		value := ir.Define(name, e)
		x.values, e = append(x.values, value), ir.RefTo(value.Column)
	}
	return x.column(ir.Define(name, e).Column, func(row int) *ir.Expr {
		if inRow(row) {
			return e
		}
		return ir.NullOf(e.Type)
	})
}

func (x *expansion) column(column *ir.Column, value func(row int) *ir.Expr) *ir.Expr {
	x.columns = append(x.columns, column)
	for i := range x.rows {
		x.rows[i] = append(x.rows[i], value(i))
	}
	return ir.RefTo(column)
}

// tag returns a new column that numbers the rows.
func (x *expansion) tag(name string) *ir.Expr {
	return x.column(&ir.Column{Name: name, Type: int4Type}, func(row int) *ir.Expr { return integer(int4Type, row) })
}

func hasTag(tag *ir.Expr, row int) *ir.Expr {
	return ir.Predicate(ir.Equal, tag, integer(int4Type, row))
}

// keys passes group keys through every row.
func (x *expansion) keys(keys []ir.Computed) []ir.Computed {
	return mapped(keys, func(key ir.Computed) ir.Computed {
		return ir.Computed{Column: key.Column, Expr: x.add(key.Column.Name, key.Expr, everyRow)}
	})
}

// callClass passes the arguments of some calls through the same rows, each once.
type callClass struct {
	*expansion
	inRow  func(int) bool
	passed map[string]*ir.Expr
}

func (x *expansion) class(inRow func(int) bool) callClass {
	return callClass{x, inRow, map[string]*ir.Expr{}}
}

// redirect has a call read the expansion's columns, in the rows that meet a condition.
func (c callClass) redirect(call *ir.AggregateCall, condition *ir.Expr) {
	filter := call.Filter
	for _, slot := range callSlots(call) {
		e := *slot
		if e == nil || e.IsFixed() {
			continue
		}
		name := nameOf(e)
		if slot == &call.Filter {
			name = "wanted"
		} else {
			e = onlyIf(filter, e)
		}
		key := e.Key()
		if c.passed[key] == nil {
			c.passed[key] = c.add(name, e, c.inRow)
		}
		*slot = c.passed[key]
	}
	call.Filter = conjunction(condition, call.Filter)
}

// onlyIf is e where a condition holds, and elsewhere NULL without evaluating e.
func onlyIf(condition, e *ir.Expr) *ir.Expr {
	if condition == nil {
		return e
	}
	return &ir.Expr{Op: ir.Case, Type: e.Type, Args: []*ir.Expr{condition, e, ir.NullOf(e.Type)}, Collation: e.Collation}
}

func nameOf(e *ir.Expr) string {
	e = bare(e)
	if e.Op == ir.Ref {
		return e.Column.Name
	}
	return "value"
}

func (b *builder) expand(step string, input Node, x *expansion) Node {
	if len(x.rows) > 1 {
		n := &Expand{Step: b.step(step), Input: b.project(input, x.values), Columns: x.columns, Rows: x.rows}
		return b.sized(n, b.rows[input]*float64(len(x.rows)))
	}
	return b.project(input, definitions(x.columns, x.rows[0]))
}

func definitions(columns []*ir.Column, values []*ir.Expr) []ir.Computed {
	computed := make([]ir.Computed, len(columns))
	for i, column := range columns {
		computed[i] = ir.Computed{Column: column, Expr: values[i]}
	}
	return computed
}
