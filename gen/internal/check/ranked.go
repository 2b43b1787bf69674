package check

import (
	"slices"
	"strconv"

	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/ir"
)

// This file has the clauses that keep rows by their rank, and so become Windows.

func isPlainDistinct(n *pgquery.SelectStmt) bool {
	return len(n.DistinctClause) > 0 && n.DistinctClause[0].GetNode() == nil
}

// distinctOn checks DISTINCT ON, and returns the places of its keys in the select list.
func (s *scope) distinctOn(n *pgquery.SelectStmt, list *selectList, order []ordering) (keys []int) {
	if isPlainDistinct(n) {
		return nil
	}
	keys = mapped(n.DistinctClause, func(item *pgquery.Node) int { return s.listed("DISTINCT ON", item, list) })
	leading := keysFirst(order, keys)
	for i, key := range keys {
		pos := s.locate(n.DistinctClause[i])
		if len(leading) < len(order) && !slices.ContainsFunc(leading, func(o ordering) bool { return o.field == key }) {
			panic(fail(pos, "SELECT DISTINCT ON expressions must match initial ORDER BY expressions"))
		}
		s.comparable(pos, "an equality operator", s.settled(list, key, pos))
	}
	return keys
}

// keysFirst returns the items of an order that come before the first that is not one of the keys.
func keysFirst(order []ordering, keys []int) []ordering {
	if i := slices.IndexFunc(order, func(o ordering) bool { return !slices.Contains(keys, o.field) }); i >= 0 {
		return order[:i]
	}
	return order
}

// firstOfEach keeps the first of the rows that agree in some fields. It returns what of the order still tells rows apart.
func (s *scope) firstOfEach(input ir.Node, list *selectList, keys []int, order []ordering) (ir.Node, []ordering) {
	deciding := union(keys, mapped(order, func(o ordering) int { return o.field }))
	// As on the server, sets that an ORDER BY does not read wait for the rows that are kept.
	if len(order) == 0 || slices.ContainsFunc(deciding, func(i int) bool { return findSet(list.fields[i].value) != nil }) {
		input = s.generate(input, valuesOf(list.fields))
	}
	r := s.project(input, mapped(deciding, func(i int) field { return list.fields[i] }))
	for i, f := range r.fields {
		list.fields[deciding[i]] = f
	}
	leading := keysFirst(order, keys)
	w := &ir.Window{Input: r.node, OrderBy: sortKeys(list.fields, order[len(leading):])}
	w.PartitionBy = mapped(keys, func(i int) *ir.Expr { return list.fields[i].value })
	return filtered(w, ir.Predicate(ir.Equal, overWindow(w, "row_number"), constant(int8Type, "1"))), leading
}

// withTies is FETCH ... WITH TIES: the rows whose rank is within the offset and the count, less the offset.
func (s *scope) withTies(r result, order []ordering, n *pgquery.SelectStmt) ir.Node {
	pos := s.locate(n.LimitCount)
	offset, count := s.rowCount("OFFSET", n.LimitOffset), s.rowCount("LIMIT", n.LimitCount)
	if count == nil {
		panic(fail(pos, "row count cannot be null in FETCH FIRST ... WITH TIES clause"))
	}
	for _, e := range []*ir.Expr{count, offset} {
		if e != nil && (s.readsRow(e) || e.IsVolatile()) {
			panic(refuse(s.pos(e), "WITH TIES after a count or offset that is volatile, or has a subquery or an outer column"))
		}
	}
	// No result has this many rows, and two of them can be added. It also stands in for a NULL count.
	many, zero := constant(int8Type, strconv.Itoa(1<<61)), constant(int8Type, "0")
	last := s.operation(ir.Least, int8Type, count, many)
	if offset != nil {
		last = s.operator(pos, "+", last, s.operation(ir.Least, int8Type, s.operation(ir.Coalesce, int8Type, offset, zero), many))
	}
	w := &ir.Window{Input: r.node, OrderBy: sortKeys(r.fields, order)}
	r.node = filtered(w, ir.Predicate(ir.LessEqual, overWindow(w, "rank"), last))
	// The count is left to the Limit only if it is zero, or an error.
	count = s.operation(ir.Case, int8Type, ir.Predicate(ir.Greater, count, zero), ir.NullOf(int8Type), count)
	return &ir.Limit{Input: sorted(r, order), Count: count, Offset: offset, Pos: s.start}
}
