package check

import (
	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/sqlparse"
)

// withQuery is one query of a WITH clause. It has a scope to itself, and sees that scope's parent.
type withQuery struct {
	definition *pgquery.CommonTableExpr
	unused     *result // from checking the definition, until the first use takes it
	shared     *ir.With
}

// withQueries returns a scope inside s that sees the clause's queries.
func (s *scope) withQueries(n *pgquery.WithClause) *scope {
	if n.GetRecursive() {
		panic(refuse(s.at(n.Location), "WITH RECURSIVE"))
	}
	names := map[string]bool{}
	for _, item := range n.GetCtes() {
		definition := item.GetCommonTableExpr()
		pos := s.at(definition.Location)
		if names[definition.Ctename] {
			panic(fail(pos, `WITH query name "%s" specified more than once`, definition.Ctename))
		}
		if definition.SearchClause != nil || definition.CycleClause != nil {
			panic(fail(pos, "WITH query is not recursive"))
		}
		names[definition.Ctename] = true
		s = s.child()
		s.with = &withQuery{definition: definition, shared: &ir.With{Name: definition.Ctename, Pos: pos}}
		s.with.unused = new(s.expandWith())
	}
	return s
}

// readWith returns one reading of the scope's WITH query.
func (s *scope) readWith() result {
	columns := func(r result) []*ir.Column {
		return mapped(r.fields, func(f field) *ir.Column { return f.value.Column })
	}
	w, own := s.with, s.with.unused
	if own == nil {
		own = new(s.expandWith())
		if w.shared.Root == nil && w.definition.Ctematerialized != pgquery.CTEMaterialize_CTEMaterializeNever {
			shared := s.expandWith()
			w.shared.Root, w.shared.Output = shared.node, columns(shared)
		}
	}
	w.unused = nil
	return result{&ir.WithScan{With: w.shared, Inlined: own.node, Columns: columns(*own)}, own.fields}
}

// expandWith returns the scope's WITH query, with columns of its own.
func (s *scope) expandWith() result {
	definition, inner := s.with.definition, s.parent.child()
	inner.start = s.at(definition.Location)
	r := inner.subquery(definition.Ctequery)
	r.fields = renamed(inner.start, `WITH query "`+definition.Ctename+`"`, r.fields, sqlparse.Names(definition.Aliascolnames))
	return r
}
