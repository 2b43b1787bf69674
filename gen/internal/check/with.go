package check

import (
	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/sqlparse"
)

// withQuery is one query of a WITH clause. It has a scope to itself, and sees that scope's parent.
type withQuery struct {
	definition *pgquery.CommonTableExpr
	unused     *result // from checking the definition, until the first use takes it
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
		s.with = &withQuery{definition: definition}
		s.with.unused = new(s.expandWith())
	}
	return s
}

// expandWith returns the scope's WITH query, with columns of its own.
func (s *scope) expandWith() result {
	if r := s.with.unused; r != nil {
		s.with.unused = nil
		return *r
	}
	definition, inner := s.with.definition, s.parent.child()
	inner.start = s.at(definition.Location)
	r := inner.subquery(definition.Ctequery)
	r.fields = renamed(inner.start, `WITH query "`+definition.Ctename+`"`, r.fields, sqlparse.Names(definition.Aliascolnames))
	return r
}
