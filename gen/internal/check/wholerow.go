package check

import (
	"slices"
	"sync"

	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/sqlparse"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// wholeRelation resolves t.*, or a bare t that is no column, and returns a nil owner for anything else.
func (s *scope) wholeRelation(n *pgquery.ColumnRef) (*scope, relation) {
	pos := s.at(n.GetLocation())
	switch {
	case n == nil:
		return nil, relation{}
	case isStar(n) && len(n.Fields) > 1:
		return s.relation(pos, sqlparse.Names(n.Fields[:len(n.Fields)-1]))
	case isStar(n) || len(n.Fields) > 1:
		return nil, relation{}
	}
	name, found := lastName(n.Fields), false
	for owner := s; owner != nil; owner = owner.parent {
		if len(named(owner.visible(), name)) > 0 {
			return nil, relation{}
		}
		found = found || slices.ContainsFunc(owner.relations, func(r relation) bool { return r.name == name })
	}
	if !found {
		return nil, relation{}
	}
	return s.relation(pos, []string{name})
}

// relationFields returns the columns of the relation that n names as a whole, if it does.
func (s *scope) relationFields(n *pgquery.Node) ([]field, bool) {
	owner, r := s.wholeRelation(n.GetColumnRef())
	return mapped(r.fields, func(f field) field { return s.use(owner, f, s.locate(n)) }), owner != nil
}

// relationField checks (t).name as t.name, and returns nil if n is no relation that has the column.
func (s *scope) relationField(n *pgquery.Node, name string) *ir.Expr {
	pos := s.locate(n)
	owner, r := s.wholeRelation(n.GetColumnRef())
	if f, ok := findField(pos, r.fields, name); ok {
		return s.use(owner, f, pos).read(pos)
	}
	return nil
}

// wholeRow builds the current row of a relation, which is NULL where an outer join found none.
func (s *scope) wholeRow(pos diag.Pos, owner *scope, r relation) *ir.Expr {
	declared := r
	if r.unaliased != nil {
		declared = *r.unaliased
	}
	values := mapped(r.fields, func(f field) *ir.Expr { return s.use(owner, f, pos).read(pos) })
	if r.scalar {
		return values[0]
	}
	var row *ir.Expr
	if table := declared.table; table != nil && table.View == nil {
		row = &ir.Expr{Op: ir.MakeRow, Type: s.cat.RowType(table), Args: values}
	} else {
		row = s.record(mapped(declared.fields, fieldName), values)
	}
	if r.present == nil {
		return row
	}
	present := r.present()
	if _, known := owner.sources[present]; !known && len(values) > 0 {
		owner.sources[present] = source{r.name + ".*", owner.sources[values[0].Column].primaryKey}
	}
	absent := s.isNull(s.use(owner, field{value: ir.RefTo(present)}, pos).value)
	return s.operation(ir.Case, row.Type, absent, ir.NullOf(row.Type), row)
}

// pad notes that an outer join fills the relations of one of its sides with NULLs.
func pad(side *ir.Node, relations []relation) {
	for i := range relations {
		if relations[i].present != nil {
			continue // an inner one does already, and its column is padded with the rest
		}
		relations[i].present = sync.OnceValue(func() *ir.Column {
			marker := ir.Define("present", constant(sqltype.Of(sqltype.Bool), "true"))
			*side = projected(*side, []ir.Computed{marker})
			return marker.Column
		})
	}
}
