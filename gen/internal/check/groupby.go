package check

import (
	"fmt"
	"slices"

	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
)

// PostgreSQL's own limits.
const (
	maxGroupingSets = 4096
	maxCubeElements = 12
	maxGroupingArgs = 31
)

// grouping is what a level gathers for its Aggregate.
type grouping struct {
	keys  []ir.Computed
	sets  [][]int // nil without GROUP BY
	calls []*ir.AggregateCall
	uses  int // of aggregates and GROUPING(), repeats included
	// direct has the arguments that stand before WITHIN GROUP.
	direct []*ir.Expr
	// masks has the arguments of each GROUPING(), by the column that stands for it.
	masks map[*ir.Column][]*ir.Expr
	// repeated is where GROUP BY names an output column that equals an earlier one.
	// The server keeps the two apart as keys, which shows only with grouping sets.
	repeated *diag.Pos
}

func (s *scope) groupBy(n *pgquery.SelectStmt, list *selectList) {
	if len(n.GroupClause) == 0 {
		return
	}
	sets := [][]int{{}}
	for _, item := range n.GroupClause {
		choices := s.groupingSets(item, list)
		s.limitSets(item, len(sets)*len(choices))
		var product [][]int
		for _, set := range sets {
			for _, choice := range choices {
				product = append(product, union(set, choice))
			}
		}
		sets = product
	}
	if n.GroupDistinct {
		seen := map[string]bool{}
		sets = slices.DeleteFunc(sets, func(set []int) bool {
			key := fmt.Sprint(set)
			defer func() { seen[key] = true }()
			return seen[key]
		})
	}
	if len(sets) > 1 && s.grouping.repeated != nil {
		panic(refuse(*s.grouping.repeated, "a grouping set that names a repeat of an earlier output column"))
	}
	s.grouping.sets = sets
}

func (s *scope) limitSets(n *pgquery.Node, count int) {
	if count > maxGroupingSets {
		panic(fail(s.locate(n), "too many grouping sets present (maximum %d)", maxGroupingSets))
	}
}

func union(sets ...[]int) []int {
	all := slices.Concat(sets...)
	slices.Sort(all)
	return slices.Compact(all)
}

// groupingSets returns the sets that one item of GROUP BY stands for.
func (s *scope) groupingSets(item *pgquery.Node, list *selectList) (sets [][]int) {
	n := item.GetGroupingSet()
	if n == nil {
		return [][]int{s.groupKeys(item, list)}
	}
	if n.Kind == pgquery.GroupingSetKind_GROUPING_SET_SETS {
		for _, part := range n.Content {
			sets = append(sets, s.groupingSets(part, list)...)
			s.limitSets(item, len(sets))
		}
		return sets
	}
	parts := mapped(n.Content, func(part *pgquery.Node) []int { return s.groupKeys(part, list) })
	if n.Kind != pgquery.GroupingSetKind_GROUPING_SET_CUBE { // ROLLUP, or () which is a ROLLUP of nothing
		for length := len(parts); length >= 0; length-- {
			sets = append(sets, union(parts[:length]...))
		}
		return sets
	}
	if len(parts) > maxCubeElements {
		panic(fail(s.locate(item), "CUBE is limited to %d elements", maxCubeElements))
	}
	sets = [][]int{{}}
	for _, part := range slices.Backward(parts) {
		sets = append(mapped(sets, func(set []int) []int { return union(part, set) }), sets...)
	}
	return sets
}

// groupKeys returns the keys for an expression or a list in parentheses.
func (s *scope) groupKeys(n *pgquery.Node, list *selectList) []int {
	if row := n.GetRowExpr(); row.GetRowFormat() == pgquery.CoercionForm_COERCE_IMPLICIT_CAST {
		return union(mapped(row.Args, func(arg *pgquery.Node) []int { return s.groupKeys(arg, list) })...)
	}
	pos := s.locate(n)
	var name string
	var e *ir.Expr
	if i := s.outputReference("GROUP BY", n, list); i >= 0 {
		e, name = s.settled(list, i, pos), list.fields[i].name
		if list.aggregated[i] {
			panic(fail(s.pos(e), "aggregate functions are not allowed in GROUP BY"))
		}
		if slices.ContainsFunc(list.fields[:i], func(f field) bool { return f.refusal == nil && s.same(f.value, e) }) {
			s.grouping.repeated = &pos
		}
	} else {
		e = s.settle(s.in("GROUP BY", n))
		name = nameOr(e, "key")
	}
	s.comparable(pos, "an equality operator", e)
	if s.keyIndex(e) < 0 {
		s.grouping.keys = append(s.grouping.keys, ir.Define(name, e))
	}
	return []int{s.keyIndex(e)}
}

func (s *scope) keyIndex(e *ir.Expr) int {
	return slices.IndexFunc(s.grouping.keys, func(key ir.Computed) bool { return s.same(key.Expr, e) })
}

// groupingFunc returns a stand-in for GROUPING(), whose keys are not known yet.
func (s *scope) groupingFunc(n *pgquery.GroupingFunc) *ir.Expr {
	pos := s.at(n.Location)
	if len(n.Args) > maxGroupingArgs {
		panic(fail(pos, "GROUPING must have fewer than %d arguments", maxGroupingArgs+1))
	}
	var args []*ir.Expr
	owner := s.levelOf(pos, "grouping operations", func() { args = mapped(s.exprs(n.Args), s.settle) })
	e := ir.RefTo(owner.maskFor(args))
	if owner != s {
		owner.pending = append(owner.pending, e)
	}
	return e
}

func (s *scope) maskFor(args []*ir.Expr) *ir.Column {
	for column, others := range s.grouping.masks {
		if slices.EqualFunc(args, others, s.same) {
			return column
		}
	}
	if s.grouping.masks == nil {
		s.grouping.masks = map[*ir.Column][]*ir.Expr{}
	}
	column := &ir.Column{Name: "grouping", Type: int4Type}
	s.grouping.masks[column] = args
	return column
}
