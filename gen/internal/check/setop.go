package check

import (
	"fmt"
	"strings"

	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/ir"
)

func (s *scope) setOperation(n *pgquery.SelectStmt) result {
	name := strings.TrimPrefix(n.Op.String(), "SETOP_")
	var left, right result
	together(func() { left = s.query(n.Larg, true) }, func() { right = s.query(n.Rarg, true) })
	pos := s.start
	if len(right.fields) > 0 {
		pos = s.pos(right.fields[0].value)
	}
	if len(left.fields) != len(right.fields) {
		panic(fail(pos, "each %s query must have the same number of columns", name))
	}
	node, fields := s.union(name, []result{left, right})
	switch {
	case name == "UNION" && n.All:
		return result{node, fields}
	case name == "UNION":
		return s.distinct(result{node, fields}, nil)
	}
	// Each row is tagged with its side, and each group counts those of each side.
	isLeft := &ir.Column{Name: "is_left", Type: boolType}
	node.Columns = append(node.Columns, isLeft)
	node.Sources = [][]*ir.Expr{append(node.Sources[0], ir.Bool(true)), append(node.Sources[1], ir.Bool(false))}
	counts := []*ir.AggregateCall{
		{Column: &ir.Column{Name: "lefts", Type: int8Type}, Func: builtin.Count, Filter: ir.RefTo(isLeft)},
		{Column: &ir.Column{Name: "rights", Type: int8Type}, Func: builtin.Count, Filter: not(ir.RefTo(isLeft))},
	}
	r := s.distinct(result{node, fields}, counts)
	lefts, rights, zero := ir.RefTo(counts[0].Column), ir.RefTo(counts[1].Column), constant(int8Type, "0")
	keep := ir.Predicate(ir.And, ir.Predicate(ir.Greater, lefts, zero), ir.Predicate(ir.Greater, rights, zero))
	copies := s.operation(ir.Least, int8Type, lefts, rights)
	if name == "EXCEPT" {
		keep, copies = ir.Predicate(ir.Equal, rights, zero), s.operator(pos, "-", lefts, rights)
	}
	if !n.All {
		return result{filtered(r.node, keep), r.fields}
	}
	series := s.callNamed(pos, "generate_series", constant(int8Type, "1"), copies)
	return result{&ir.Generate{Input: r.node, Calls: []ir.SetCall{setCall(series)}}, r.fields}
}

// union stacks inputs of equal width, under the names of the first.
func (c *checker) union(construct string, inputs []result) (*ir.Union, []field) {
	node := &ir.Union{Inputs: mapped(inputs, func(r result) ir.Node { return r.node }), Sources: make([][]*ir.Expr, len(inputs))}
	var fields []field
	for i, first := range inputs[0].fields {
		values, t := c.unify(construct, mapped(inputs, func(r result) *ir.Expr { return r.fields[i].read(c.pos(r.fields[i].value)) }))
		for j, value := range values {
			node.Sources[j] = append(node.Sources[j], value)
		}
		merged := c.operation(ir.Coalesce, t, values...)
		column := ir.Define(first.name, merged).Column
		node.Columns = append(node.Columns, column)
		fields = append(fields, field{name: first.name, value: c.inherit(column, merged)})
	}
	return node, fields
}

func (s *scope) values(rows []*pgquery.Node) result {
	inputs := mapped(rows, func(row *pgquery.Node) result {
		items := row.GetList().Items
		if len(items) != len(rows[0].GetList().Items) {
			panic(fail(s.locate(items[0]), "VALUES lists must all be the same length"))
		}
		r := result{node: &ir.OneRow{}}
		for i, item := range items {
			r.fields = append(r.fields, field{name: fmt.Sprint("column", i+1), value: s.in("VALUES", item)})
		}
		return r
	})
	node, fields := s.union("VALUES", inputs)
	return result{node, fields}
}
