package check

import (
	"slices"

	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
)

// maxSelects bounds the work for one statement. Views and WITH queries are
// expanded at each use, so a short text can stand for a huge tree.
const maxSelects = 5000

// maxOutputs is PostgreSQL's limit, which also keeps nested stars from multiplying.
const maxOutputs = 1664

// result is a checked query. Each field refers to a column of node.
type result struct {
	node   ir.Node
	fields []field
}

// selectList is a SELECT's output, followed by what only its ORDER BY needs.
type selectList struct {
	fields     []field
	outputs    int
	aggregated map[int]bool
}

// subquery checks a query whose enclosing level is s.
func (s *scope) subquery(n *pgquery.Node) result {
	if n.GetSelectStmt() == nil {
		panic(fail(s.start, "%s is not supported: only SELECT is", construct(n)))
	}
	return s.query(n.GetSelectStmt(), false)
}

// query checks any form of SELECT. For an operand of a set operation, a bare
// literal stays in its field, untyped, since the other operand may type it.
func (s *scope) query(n *pgquery.SelectStmt, isOperand bool) result {
	s.selects++
	if s.selects > maxSelects {
		panic(refuse(s.start, "a statement that expands to more than %d SELECTs", maxSelects))
	}
	s.refuseClauses(n)
	level := s.withQueries(n.WithClause).child()
	level.statement = n
	var input ir.Node
	var having *ir.Expr
	list := &selectList{aggregated: map[int]bool{}}
	switch {
	case n.Op != pgquery.SetOperation_SETOP_NONE:
		input = level.selectAll(level.parent.setOperation(n), "", list)
	case len(n.ValuesLists) > 0:
		input = level.selectAll(level.values(n.ValuesLists), "*VALUES*", list)
	default:
		input = level.from(n.FromClause)
		level.declareWindows(n.WindowClause)
		together(
			func() { level.targets(n.TargetList, list) },
			func() { input = filtered(input, level.optionalCondition("WHERE", "WHERE", n.WhereClause)) },
			func() { having = level.optionalCondition("", "HAVING", n.HavingClause) },
		)
	}
	list.outputs = len(list.fields)
	if list.outputs > maxOutputs {
		panic(fail(s.start, "target lists can have at most %d entries", maxOutputs))
	}
	order := level.orderBy(n, list)
	level.groupBy(n, list)
	level.locking(n)
	on := level.distinctOn(n, list, order)
	for i, f := range list.fields {
		if !isOperand || len(n.DistinctClause) > 0 {
			list.fields[i].value = s.settle(f.value)
		}
	}
	input = level.group(input, list, having)
	input = level.windowed(input, sortKeys(list.fields, order))
	if on != nil {
		input, order = level.firstOfEach(input, list, on, order)
	}
	r := level.project(level.generate(input, valuesOf(list.fields)), list.fields)
	if isPlainDistinct(n) {
		r = s.distinct(r, nil)
	}
	if n.LimitOption == pgquery.LimitOption_LIMIT_OPTION_WITH_TIES {
		return result{level.withTies(r, order, n), r.fields[:list.outputs]}
	}
	return result{level.limit(sorted(r, order), n), r.fields[:list.outputs]}
}

func (s *scope) refuseClauses(n *pgquery.SelectStmt) {
	if n.IntoClause != nil {
		panic(refuse(s.at(n.IntoClause.Rel.Location), "SELECT INTO"))
	}
}

func (s *scope) optionalCondition(clause, construct string, n *pgquery.Node) *ir.Expr {
	if n == nil {
		return nil
	}
	return s.argument(construct, s.in(clause, n), boolType)
}

// selectAll makes r both the level's input and its output.
func (s *scope) selectAll(r result, name string, list *selectList) ir.Node {
	s.relations, list.fields = []relation{s.enter(relation{name: name, fields: r.fields}, nil)}, slices.Clone(r.fields)
	return r.node
}

// targets checks the select list. A bare column is passed on without being
// read, so a view may list one of an unsupported type.
func (s *scope) targets(nodes []*pgquery.Node, list *selectList) {
	each(nodes, func(n *pgquery.Node) {
		target, uses := n.GetResTarget(), s.grouping.uses
		var f field
		fields, expands := s.expansion(target.Val)
		switch column := target.Val.GetColumnRef(); {
		case expands:
			for _, f := range fields {
				list.aggregated[len(list.fields)] = s.grouping.uses > uses
				list.fields = append(list.fields, f)
			}
			return
		case isMacro(target.Val, "embed"):
			list.fields = append(list.fields, s.embed(target.Val, len(list.fields))...)
			return
		case column != nil:
			f = s.column(column)
		default:
			f = s.computed(target.Val)
		}
		f.name = target.Name
		if f.name == "" {
			f.name, _ = s.label(target.Val)
		}
		list.aggregated[len(list.fields)] = s.grouping.uses > uses
		list.fields = append(list.fields, f)
	})
}

// settled reads an item of the select list for sorting or grouping.
func (c *checker) settled(list *selectList, i int, pos diag.Pos) *ir.Expr {
	list.fields[i].value = c.settle(list.fields[i].read(pos))
	return list.fields[i].value
}

// project gives each field a column of its own.
func (c *checker) project(input ir.Node, fields []field) result {
	var columns []ir.Computed
	fields = mapped(fields, func(f field) field {
		if f.refusal == nil && !isUnknown(f.value) {
			computed := ir.Define(f.name, f.value)
			columns, f.value = append(columns, computed), c.inherit(computed.Column, f.value)
		}
		return f
	})
	return result{projected(input, columns), fields}
}

// distinct groups r by all its fields.
func (s *scope) distinct(r result, calls []*ir.AggregateCall) result {
	node := &ir.Aggregate{Input: r.node, Calls: calls}
	if len(r.fields) == 0 { // no keys would mean one row even from none
		node.Keys = []ir.Computed{ir.Define("key", ir.Bool(true))}
	}
	return result{node, mapped(r.fields, func(f field) field {
		pos := s.pos(f.value)
		s.comparable(pos, "an equality operator", f.read(pos))
		key := ir.Define(f.name, f.value)
		node.Keys, f.value = append(node.Keys, key), s.inherit(key.Column, f.value)
		return f
	})}
}

func (s *scope) limit(input ir.Node, n *pgquery.SelectStmt) ir.Node {
	offset, count := s.rowCount("OFFSET", n.LimitOffset), s.rowCount("LIMIT", n.LimitCount)
	if count == nil && offset == nil {
		return input
	}
	return &ir.Limit{Input: input, Count: count, Offset: offset, Pos: s.start}
}

func (s *scope) rowCount(clause string, n *pgquery.Node) *ir.Expr {
	if n == nil || n.GetAConst().GetIsnull() {
		return nil
	}
	reads := s.reads
	e := s.argument(clause, s.in(clause, n), int8Type)
	if s.reads > reads {
		panic(fail(s.pos(e), "argument of %s must not contain variables", clause))
	}
	return e
}
