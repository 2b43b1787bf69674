package check

import (
	"cmp"
	"fmt"
	"slices"

	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
)

// inline returns the expression that a call stands for. A set is made from an array of its rows.
func (s *scope) inline(r *routine) *ir.Expr {
	rows := r.body()
	value := r.value(rows.fields, nil)
	if !r.ReturnsSet {
		return r.single(rows.node, value)
	}
	if value.Type.Array {
		panic(r.refusal("it returns a set of arrays, and does not stand alone in FROM"))
	}
	column := ir.Define(r.Name.Name, value)
	array := s.arrayOfQuery(r.pos, projected(rows.node, []ir.Computed{column}), ir.RefTo(column.Column))
	return s.callNamed(r.pos, "unnest", r.finish(array))
}

// single returns a value of the first row of a body.
func (r *routine) single(node ir.Node, value *ir.Expr) *ir.Expr {
	if project, ok := node.(*ir.Project); ok {
		if _, isPlain := project.Input.(*ir.OneRow); isPlain {
			return r.finish(substituted(value, project.Columns))
		}
	}
	return r.finish(r.scalar(firstRow(node, r.pos), value))
}

func (r *routine) scalar(node ir.Node, value *ir.Expr) *ir.Expr {
	c := ir.Define(r.Name.Name, value)
	return &ir.Expr{Op: ir.Scalar, Type: value.Type, Collation: c.Column.Collation, Column: c.Column, Query: projected(node, []ir.Computed{c}), Pos: r.pos}
}

func firstRow(node ir.Node, pos diag.Pos) ir.Node {
	one := constant(int8Type, "1")
	if limit, ok := node.(*ir.Limit); ok && (limit.Count == nil || limit.Count.Op == ir.Const && limit.Count.Text != "0" && limit.Count.Text[0] != '-') {
		return &ir.Limit{Input: limit.Input, Count: one, Offset: limit.Offset, Pos: pos}
	}
	if project, ok := node.(*ir.Project); ok {
		if total, ok := project.Input.(*ir.Aggregate); ok && len(total.Keys) == 0 && total.Sets == nil {
			return node
		}
	}
	return &ir.Limit{Input: node, Count: one, Pos: pos}
}

func substituted(e *ir.Expr, columns []ir.Computed) *ir.Expr {
	return e.Replace(func(part *ir.Expr) *ir.Expr {
		if i := slices.IndexFunc(columns, func(c ir.Computed) bool { return part.Op == ir.Ref && c.Column == part.Column }); i >= 0 {
			return columns[i].Expr
		}
		return nil
	})
}

// finish makes a value that is computed from the arguments a part of the caller's query.
func (r *routine) finish(e *ir.Expr) *ir.Expr {
	s, held := r.caller, r.heldColumns()
	if absent := r.anyNull(); absent != nil {
		e = &ir.Expr{Op: ir.Case, Type: e.Type, Collation: e.Collation, Args: []*ir.Expr{absent, ir.NullOf(e.Type), e}}
	}
	runsQuery := e.HasQuery()
	if runsQuery {
		r.requireShareable()
	}
	switch {
	case held == nil:
	case runsQuery:
		e = r.scalar(projected(&ir.OneRow{}, held), e)
	default:
		for _, c := range held {
			if findSet(c.Expr) != nil && !slices.Contains(e.Columns(), c.Column) { // whose rows the server may or may not keep
				panic(r.refusal("it ignores an argument that returns a set"))
			}
		}
		args := append(mapped(held, func(c ir.Computed) *ir.Expr { return c.Expr }), substituted(e, held))
		e = &ir.Expr{Op: ir.Pinned, Type: e.Type, Collation: e.Collation, Args: args}
	}
	if s.correlated == nil {
		s.correlated = map[ir.Node][]*ir.Expr{}
	}
	e.Walk(func(part *ir.Expr) {
		if part.Query != nil && runsQuery {
			s.correlated[part.Query] = append(s.correlated[part.Query], r.uses...)
		}
	})
	call := s.operation(ir.Call, e.Type.Plain(), r.args...)
	// What is done to the result in place must not reach an argument, nor must a constant pass for a literal.
	e = collated(e, call.Collation)
	if e.Op == ir.Ref || slices.Contains(r.uses, e) || s.declaring {
		e = relabel(e, call.Collation)
	}
	if s.declaring {
		e.Type = call.Type
	}
	call.Text = fmt.Sprintf("%p", r.Function)
	if runsQuery { // so that GROUP BY knows a second call for the same
		s.identities.known[e] = s.identities.of(call)
	}
	s.strengths[e], s.positions[e] = s.strengths[call], r.pos
	return e
}

// requireShareable refuses what would go wrong in a subquery, which runs once for all rows that give it the same values.
func (r *routine) requireShareable() {
	if findSet(r.args...) != nil {
		panic(r.refusal("it runs a query, and is given a set-returning function's values: call that in FROM"))
	}
	for level := r.caller; level != nil; level = level.parent {
		if len(level.relations) > 0 && (r.volatile || slices.ContainsFunc(r.args, (*ir.Expr).IsVolatile)) {
			panic(r.refusal("it runs a query for each row, and either that or an argument is volatile"))
		}
	}
}

// declaredRows checks a user's function that returns a set, or an anonymous row, and stands alone in FROM.
func (s *scope) declaredRows(pos diag.Pos, n *pgquery.RangeFunction, functions []tableFunction) (_ fromItem, ok bool) {
	written := functions[0].call.GetFuncCall()
	if len(functions) > 1 || n.Ordinality || s.overloads(written) == nil {
		return fromItem{}, false
	}
	defer func(outer string) { s.clause = outer }(s.clause)
	s.clause = functionsInFrom
	call, args := s.callArguments(lastName(written.Funcname), written)
	s.requireTopLevel(args)
	r := s.resolveDeclared(pos, written, call, args)
	if r == nil {
		return fromItem{}, false
	}
	defined := r.definedColumns(functions[0].definitions)
	rows, item := r.body(), relation{name: call.Name}
	if r.ReturnsSet {
		item.fields, item.scalar = r.columns(rows.fields, defined)
		rows.node = r.calledOn(rows.node)
	} else {
		rows = s.project(&ir.OneRow{}, []field{{name: r.Result.Name, value: r.single(rows.node, r.value(rows.fields, defined))}})
		item.fields, item.scalar = s.expanded(rows.fields[0])
	}
	if item.scalar {
		item.fields[0].name = cmp.Or(r.Result.Name, n.Alias.GetAliasname(), call.Name)
	}
	rows = s.project(rows.node, item.fields)
	item.fields = rows.fields
	return s.item(pos, rows.node, item, n.Alias, nil), true
}

// calledOn returns the rows of a body as they are for the caller's arguments.
func (r *routine) calledOn(node ir.Node) ir.Node {
	r.requireShareable()
	if absent := r.anyNull(); absent != nil {
		guard := filtered(&ir.OneRow{}, not(absent))
		node = &ir.Join{Kind: ir.InnerJoin, Left: guard, Right: node, Pos: r.pos}
	}
	if held := r.heldColumns(); held != nil {
		node = &ir.Join{Kind: ir.InnerJoin, Left: projected(&ir.OneRow{}, held), Right: node, Pos: r.pos}
	}
	return node
}
