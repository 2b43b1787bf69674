package check

import (
	"slices"

	pgquery "github.com/sqlc-dev/oliphant/ast"
	"google.golang.org/protobuf/proto"

	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/sqlparse"
)

// tracker is a column that SEARCH or CYCLE adds to a recursive query.
type tracker struct {
	name string
	role string // what messages call it
	// value computes it from a row's own fields, and the added ones of the row that
	// this was made from. Those are nil in the non-recursive term.
	value func(own []*ir.Expr, parent []field) *ir.Expr
	// goesOn, if set, says from its value whether the recursion goes on from a row.
	goesOn func(value *ir.Expr) *ir.Expr
}

// trackers checks the SEARCH and CYCLE clauses of a query that has these fields.
func (s *scope) trackers(definition *pgquery.CommonTableExpr, fields []field) (trackers []tracker) {
	if n := definition.SearchClause; n != nil {
		trackers = append(trackers, s.search(n, fields))
	}
	if n := definition.CycleClause; n != nil {
		trackers = append(trackers, s.cycle(n, fields)...)
	}
	for i, t := range trackers {
		if len(named(fields, t.name)) > 0 {
			panic(fail(s.start, `%s column name "%s" already used in WITH query column list`, t.role, t.name))
		}
		for _, earlier := range trackers[:i] {
			if earlier.name == t.name {
				panic(fail(s.start, "%s column name and %s column name are the same", earlier.role, t.role))
			}
		}
	}
	return trackers
}

func (s *scope) search(n *pgquery.CTESearchClause, fields []field) tracker {
	pos, names := s.at(n.Location), sqlparse.Names(n.SearchColList)
	pick, t := picker(pos, "search", names, fields), tracker{name: n.SearchSeqColumn, role: "search sequence"}
	t.value = func(own []*ir.Expr, parent []field) *ir.Expr {
		if !n.SearchBreadthFirst {
			return s.extendPath(pos, named(parent, t.name), s.record(names, pick(own)))
		}
		depth := constant(int8Type, "0")
		if parent != nil {
			depth = s.operator(pos, "+", s.fieldOf(named(parent, t.name)[0].value, 0), constant(int8Type, "1"))
		}
		return s.record(append([]string{"*DEPTH*"}, names...), append([]*ir.Expr{depth}, pick(own)...))
	}
	return t
}

func (s *scope) cycle(n *pgquery.CTECycleClause, fields []field) []tracker {
	pos, names := s.at(n.Location), sqlparse.Names(n.CycleColList)
	pick := picker(pos, "cycle", names, fields)
	marks, markType := s.unify("CYCLE", s.exprs([]*pgquery.Node{n.CycleMarkValue, n.CycleMarkDefault}))
	requireOrder(pos, "an equality operator", markType)
	mark, path := tracker{name: n.CycleMarkColumn, role: "cycle mark"}, tracker{name: n.CyclePathColumn, role: "cycle path"}
	mark.value = func(own []*ir.Expr, parent []field) *ir.Expr {
		if parent == nil {
			return marks[1]
		}
		seen := s.quantified(pos, "=", s.record(names, pick(own)), named(parent, path.name)[0].value, false)
		return s.operation(ir.Case, markType, seen, marks[0], marks[1])
	}
	mark.goesOn = func(value *ir.Expr) *ir.Expr { return s.operator(pos, "<>", value, marks[0]) }
	path.value = func(own []*ir.Expr, parent []field) *ir.Expr {
		return s.extendPath(pos, named(parent, path.name), s.record(names, pick(own)))
	}
	return []tracker{mark, path}
}

// picker returns a function that picks some columns, by name, from the values of a row.
func picker(pos diag.Pos, clause string, names []string, fields []field) func(row []*ir.Expr) []*ir.Expr {
	places := mapped(names, func(name string) int { return slices.Index(mapped(fields, fieldName), name) })
	for i, name := range names {
		if places[i] < 0 {
			panic(fail(pos, `%s column "%s" not in WITH query column list`, clause, name))
		}
		if slices.Contains(names[:i], name) {
			panic(fail(pos, `%s column "%s" specified more than once`, clause, name))
		}
	}
	return func(row []*ir.Expr) []*ir.Expr { return mapped(places, func(i int) *ir.Expr { return row[i] }) }
}

// extendPath adds a step to the array in the one field of path, if there is one.
func (c *checker) extendPath(pos diag.Pos, path []field, step *ir.Expr) *ir.Expr {
	last := c.operation(ir.MakeArray, step.Type.ArrayOf(), step)
	if len(path) == 0 {
		return last
	}
	return c.operator(pos, "||", path[0].value, last)
}

// track adds the trackers' columns to the union of a recursive query, and returns them.
func (s *scope) track(n *pgquery.SelectStmt, r *recursion, union *ir.Union) (fields []field) {
	if r.trackers != nil {
		s.checkTracked(n, r)
	}
	first, next := union.Sources[0], union.Sources[1]
	for i, t := range r.trackers {
		start := t.value(first, nil)
		column := ir.Define(t.name, start).Column
		union.Columns, fields = append(union.Columns, column), append(fields, field{name: t.name, value: s.inherit(column, start)})
		union.Sources[0], union.Sources[1] = append(union.Sources[0], start), append(union.Sources[1], t.value(next, r.tracked))
		if t.goesOn != nil {
			union.Inputs[1] = filtered(union.Inputs[1], t.goesOn(r.tracked[i].value))
		}
	}
	return fields
}

// checkTracked checks that each row of the recursive term comes from one row of the last round.
func (s *scope) checkTracked(n *pgquery.SelectStmt, r *recursion) {
	isLevel := func(node proto.Message) bool { _, ok := node.(*pgquery.SelectStmt); return ok }
	path := sqlparse.PathTo(n.Rarg, func(node proto.Message) bool { return node == r.reference })
	switch {
	case n.Larg.Op != pgquery.SetOperation_SETOP_NONE:
		panic(fail(s.start, "with a SEARCH or CYCLE clause, the left side of the UNION must be a SELECT"))
	case n.Rarg.Op != pgquery.SetOperation_SETOP_NONE:
		panic(fail(s.start, "with a SEARCH or CYCLE clause, the right side of the UNION must be a SELECT"))
	case path == nil || slices.ContainsFunc(path[1:], isLevel):
		panic(fail(s.start, `with a SEARCH or CYCLE clause, the recursive reference to WITH query "%s" must be at the top level of its right-hand SELECT`, r.work.Name))
	case isPlainDistinct(n.Rarg) || n.Rarg.GroupClause != nil || n.Rarg.HavingClause != nil:
		panic(refuse(s.start, "SEARCH or CYCLE with DISTINCT or GROUP BY in the recursive term"))
	}
}
