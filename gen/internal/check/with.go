package check

import (
	"slices"

	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/sqlparse"
)

// withQuery is one query of a WITH clause. It has a scope to itself.
type withQuery struct {
	definition *pgquery.CommonTableExpr
	home       *scope  // what its definition sees
	unused     *result // from checking the definition, until the first use takes it
	shared     *ir.With

	mayRecur  bool       // it is in WITH RECURSIVE, and not known to be plain
	recursion *recursion // while its definition is checked
	added     int        // how many columns SEARCH and CYCLE add
}

// withQueries returns a scope inside s that sees the clause's queries.
func (s *scope) withQueries(n *pgquery.WithClause) *scope {
	var queries []*withQuery
	for _, definition := range mapped(n.GetCtes(), (*pgquery.Node).GetCommonTableExpr) {
		pos := s.at(definition.Location)
		if slices.ContainsFunc(queries, func(w *withQuery) bool { return w.shared.Name == definition.Ctename }) {
			panic(fail(pos, `WITH query name "%s" specified more than once`, definition.Ctename))
		}
		w := &withQuery{definition: definition, home: s, shared: &ir.With{Name: definition.Ctename, Pos: pos}, mayRecur: n.Recursive}
		s, queries = s.child(), append(queries, w)
		s.with = w
	}
	for _, w := range queries {
		if n.Recursive {
			w.home = s
		}
	}
	for _, w := range queries {
		w.unused = new(w.expand())
	}
	return s
}

// readWith returns one reading of a WITH query.
func (s *scope) readWith(w *withQuery, n *pgquery.RangeVar) result {
	if w.recursion != nil {
		return s.readWork(w, n)
	}
	columns := func(r result) []*ir.Column {
		return mapped(r.fields, func(f field) *ir.Column { return f.value.Column })
	}
	own := w.unused
	if own == nil {
		own = new(w.expand())
		if w.shared.Root == nil {
			w.shared.NotMaterialized = w.definition.Ctematerialized == pgquery.CTEMaterialize_CTEMaterializeNever
			shared := w.expand()
			w.shared.Root, w.shared.Output = shared.node, columns(shared)
		}
	}
	w.unused = nil
	fields := slices.Clone(own.fields)
	for i := len(fields) - w.added; i < len(fields); i++ { // as on the server, * has them only in the statement that has the WITH
		fields[i].notInStar = !slices.ContainsFunc(s.statement.GetWithClause().GetCtes(), func(n *pgquery.Node) bool { return n.GetCommonTableExpr() == w.definition })
	}
	return result{&ir.WithScan{With: w.shared, Inlined: own.node, Columns: columns(*own)}, fields}
}

// expand returns the query, with columns of its own.
func (w *withQuery) expand() result {
	s := w.home.child()
	s.start = w.shared.Pos
	if w.mayRecur {
		return s.recursiveQuery(w)
	}
	return s.plainQuery(w)
}

func (s *scope) plainQuery(w *withQuery) result {
	r := s.subquery(w.definition.Ctequery)
	if w.definition.SearchClause != nil || w.definition.CycleClause != nil {
		panic(fail(s.start, "WITH query is not recursive"))
	}
	return result{r.node, w.renamed(r.fields)}
}

func (w *withQuery) renamed(fields []field) []field {
	return renamed(w.shared.Pos, `WITH query "`+w.shared.Name+`"`, fields, sqlparse.Names(w.definition.Aliascolnames))
}
