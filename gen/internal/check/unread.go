package check

import (
	"regexp"
	"slices"
	"sync"

	pgquery "github.com/sqlc-dev/oliphant/ast"
	"google.golang.org/protobuf/proto"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/sqlparse"
)

// A column that a view computes in a way that is not supported is refused only if it is read.
// That is sound if it cannot change the number of rows, as a set or an aggregate would.

// These match functions of PostgreSQL and of common extensions that are not supported, and that no schema declares.
var (
	foreignFunctions = pattern(`specialize_unsupported_column|st_\w+|geometrytype|(json|jsonb|array)_to_tsvector|\w*to_ts(vector|query)|ts_(rank|rank_cd|headline)|setweight|` +
		`xml\w+|xpath\w*|point|box|circle|polygon|area|center|to_ascii|version|current_\w+|\w+_description|pg_(\w+_size|get_\w+def|get_userbyid)|has_\w+_privilege|` +
		`\w*similarity|unaccent|soundex|levenshtein|d?metaphone|digest|hmac|crypt|gen_\w+|pgp_(sym|pub)_\w+|uuid_\w+|\w+_distance|inner_product|vector_\w+|ll_to_earth|cube\w*`)
	foreignAggregates = pattern(`xmlagg|st_(\w*union|\w*collect|makeline|polygonize|\w*extent|asmvt|as\w*buf|cluster(intersecting|within)|\w+agg|samealignment)`)
	foreignSets       = pattern(`xpath_table|st_(dump\w*|subdivide|\w+grid|pixel\w+|tile|\w*histogram|\w*quantile|value(count|percent)|contour|fromflatgeobuf)`)
)

func pattern(names string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("^(" + names + ")$") })
}

// computed checks an item of the select list that is no bare column.
func (s *scope) computed(n *pgquery.Node) (f field) {
	view := s.innermost
	if view == nil || s.declaring || !s.keepsRows(n) {
		return field{value: s.expr(n)}
	}
	if errs := attempt(func() { f.value = s.expr(n) }); errs != nil {
		f.value = ir.RefTo(&ir.Column{Type: textType})
		f.refusal = func(pos diag.Pos) bailout { return errs.within(pos, `view "`+view.Name+`"`) }
	}
	return f
}

// keepsRows reports whether a SELECT is known to have the same rows without one of its items.
func (s *scope) keepsRows(item *pgquery.Node) bool {
	keeps, isGrouped := true, len(s.statement.GroupClause) > 0
	sqlparse.Walk(item, func(node proto.Message) bool {
		switch n := node.(type) {
		case *pgquery.SelectStmt:
			return false
		case *pgquery.JsonAggConstructor:
			keeps = keeps && isGrouped
		case *pgquery.FuncCall:
			aggregates, known := s.kindOfCall(n)
			keeps = keeps && (n.Over != nil || known && (isGrouped || !aggregates))
		}
		return keeps
	})
	return keeps
}

// kindOfCall reports whether a call may be of an aggregate, and whether it is known to return no set.
func (s *scope) kindOfCall(n *pgquery.FuncCall) (aggregates, isSingle bool) {
	name, declared := lastName(n.Funcname), slices.Concat(s.overloads(n)...)
	aggregates = builtin.AggregateNamed(name) != nil || foreignAggregates().MatchString(name) ||
		slices.ContainsFunc(declared, func(f *catalog.Function) bool { return f.IsAggregate })
	if builtin.MayReturnSet(name) || foreignSets().MatchString(name) || slices.ContainsFunc(declared, func(f *catalog.Function) bool { return f.ReturnsSet }) {
		return aggregates, false
	}
	return aggregates, len(declared) > 0 || builtin.Exists(name) || foreignFunctions().MatchString(name)
}
