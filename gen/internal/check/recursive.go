package check

import (
	"slices"

	pgquery "github.com/sqlc-dev/oliphant/ast"
	"google.golang.org/protobuf/proto"

	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/sqlparse"
)

// recursion is a query of WITH RECURSIVE while it is being checked.
type recursion struct {
	work   *ir.With
	fields []field // of the last round's rows, once the non-recursive term has given their types
	// reference is where the query reads itself, and reader the level that does.
	reference *pgquery.RangeVar
	reader    *scope
	trackers  []tracker
	tracked   []field // the trackers' columns, as the reader has them
}

// recursiveQuery checks a query of WITH RECURSIVE, which need not read itself.
func (s *scope) recursiveQuery(w *withQuery) result {
	r, n := &recursion{work: &ir.With{Name: w.definition.Ctename, Pos: s.start, IsWork: true}}, w.definition.Ctequery.GetSelectStmt()
	w.recursion = r
	defer func() { w.recursion = nil }()
	if n.GetOp() != pgquery.SetOperation_SETOP_UNION || !mentions(n.Rarg, r.work.Name) && !mentions(n.WithClause, r.work.Name) {
		return s.plainQuery(w)
	}
	level := s.withQueries(n.WithClause)
	first := level.query(n.Larg, true)
	first.fields = w.renamed(first.fields)
	r.fields = mapped(first.fields, func(f field) field {
		value := s.settle(f.read(s.pos(f.value)))
		return field{name: f.name, value: s.placed(&ir.Expr{Type: value.Type.Plain(), Collation: value.Collation}, s.pos(value))}
	})
	r.trackers = s.trackers(w.definition, r.fields)
	own := mapped(r.fields, func(f field) *ir.Expr { return f.value })
	for _, t := range r.trackers {
		r.fields = append(r.fields, field{name: t.name, value: t.value(own, nil), notInStar: true})
	}
	next := level.query(n.Rarg, true)
	w.mayRecur = r.reference != nil
	if !w.mayRecur {
		return s.plainQuery(w)
	}
	s.checkRecursiveClauses(n, r)
	if len(first.fields) != len(next.fields) {
		panic(fail(s.at(r.reference.Location), "each UNION query must have the same number of columns"))
	}
	union, fields := s.union("UNION", []result{first, next})
	for i, f := range fields {
		s.requireSameType(r.work.Name, i, r.fields[i].value, f.value)
	}
	fields = append(fields, s.track(n, r, union)...)
	for _, f := range fields {
		if !n.All {
			s.comparable(s.pos(f.value), "an equality operator", f.value)
		}
	}
	w.added = len(r.trackers)
	return s.project(&ir.Recursive{Union: *union, Work: r.work, Distinct: !n.All}, fields)
}

func mentions(tree proto.Message, name string) bool {
	return sqlparse.PathTo(tree, func(node proto.Message) bool {
		table, ok := node.(*pgquery.RangeVar)
		return ok && table.Relname == name
	}) != nil
}

func (s *scope) checkRecursiveClauses(n *pgquery.SelectStmt, r *recursion) {
	switch {
	case n.SortClause != nil:
		panic(fail(s.locate(n.SortClause[0].GetSortBy().Node), "ORDER BY in a recursive query is not implemented"))
	case n.LimitOffset != nil:
		panic(fail(s.locate(n.LimitOffset), "OFFSET in a recursive query is not implemented"))
	case n.LimitCount != nil:
		panic(fail(s.locate(n.LimitCount), "LIMIT in a recursive query is not implemented"))
	case n.LockingClause != nil:
		panic(fail(s.start, "FOR UPDATE/SHARE in a recursive query is not implemented"))
	case r.reader.grouping.uses > 0:
		panic(fail(s.at(r.reference.Location), "aggregate functions are not allowed in a recursive query's recursive term"))
	}
}

func (c *checker) requireSameType(query string, i int, first, overall *ir.Expr) {
	if first.Type != overall.Type.Plain() {
		panic(fail(c.pos(first), `recursive query "%s" column %d has type %s in non-recursive term but type %s overall`, query, i+1, first.Type, overall.Type.Plain()))
	}
	if first.Type.Collatable() && first.Collation != overall.Collation {
		panic(fail(c.pos(first), `recursive query "%s" column %d has collation "%s" in non-recursive term but collation "%s" overall`,
			query, i+1, collationName(first.Collation), collationName(overall.Collation)))
	}
}

// readWork returns the rows of the last round, for a query's reference to itself.
func (s *scope) readWork(w *withQuery, n *pgquery.RangeVar) result {
	r := w.recursion
	checkPlace(s.at(n.Location), w.definition, n)
	if r.reference != nil && r.reference != n {
		panic(fail(s.at(n.Location), `recursive reference to query "%s" must not appear more than once`, n.Relname))
	}
	r.reference, r.reader = n, s
	scan := &ir.WithScan{With: r.work}
	fields := mapped(r.fields, func(f field) field {
		scan.Columns = append(scan.Columns, ir.Define(f.name, f.value).Column)
		f.value = ir.RefTo(scan.Columns[len(scan.Columns)-1])
		return f
	})
	r.tracked = fields[len(fields)-len(r.trackers):]
	return result{scan, fields}
}

// checkPlace checks that a query reads itself where that has a meaning.
func checkPlace(pos diag.Pos, definition *pgquery.CommonTableExpr, reference *pgquery.RangeVar) {
	top := definition.Ctequery.GetSelectStmt()
	path := sqlparse.PathTo(top, func(node proto.Message) bool { return node == reference })
	switch {
	case path == nil:
		panic(fail(pos, "mutual recursion between WITH items is not implemented"))
	case top.Op != pgquery.SetOperation_SETOP_UNION:
		panic(fail(pos, `recursive query "%s" does not have the form non-recursive-term UNION [ALL] recursive-term`, reference.Relname))
	}
	place := ""
	switch path[1] {
	case top.Larg:
		place = "its non-recursive term"
	case top.Rarg:
	default:
		place = "a subquery"
	}
	for i := range len(path) - 1 {
		if barred := barredPlace(path[i], path[i+1]); barred != "" {
			place = barred
		}
	}
	if place != "" {
		panic(fail(pos, `recursive reference to query "%s" must not appear within %s`, reference.Relname, place))
	}
}

// barredPlace names the part of a node that child is, if no recursive reference may be in it.
func barredPlace(node, child proto.Message) string {
	switch n := node.(type) {
	case *pgquery.SubLink:
		if child == n.Subselect {
			return "a subquery"
		}
	case *pgquery.JoinExpr:
		padded := map[ir.JoinKind][]proto.Message{ir.LeftJoin: {n.Rarg}, ir.RightJoin: {n.Larg}, ir.FullJoin: {n.Larg, n.Rarg}}
		if slices.Contains(padded[joinKinds[n.Jointype]], child) {
			return "an outer join"
		}
	case *pgquery.SelectStmt:
		if n.Op == pgquery.SetOperation_SETOP_INTERSECT && n.All {
			return "INTERSECT"
		}
		if n.Op == pgquery.SetOperation_SETOP_EXCEPT && (n.All || child == n.Rarg) {
			return "EXCEPT"
		}
	}
	return ""
}
