package deparse

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/schema"
)

func (s *scope) subquery(n *node) string { return "(" + s.bounded(s.query, n) + ")" }

// query writes a SELECT whose outer references are to s.
func (s *scope) query(n *node) string {
	const selectCommand = 1
	if n.Kind() != "QUERY" || n.Int("commandType") != selectCommand {
		panic(unsupported("a statement other than SELECT"))
	}
	s = s.enter(n)
	clauses := []string{s.with(n)}
	if operations := n.Get("setOperations"); operations != nil {
		clauses = append(clauses, s.setOperation(operations))
	} else {
		clauses = append(clauses,
			s.selectList(n),
			clause("FROM ", each(n.Get("jointree").List("fromlist"), s.from)),
			s.optional("WHERE ", n.Get("jointree").Get("quals")),
			s.groupBy(n),
			s.optional("HAVING ", n.Get("havingQual")))
	}
	clauses = append(clauses,
		clause("ORDER BY ", each(n.List("sortClause"), s.sortKey)),
		s.optional("OFFSET ", uncast(n.Get("limitOffset"))),
		s.limit(n))
	separator := " "
	if s.outer.outer == nil {
		separator = "\n"
	}
	return strings.Join(slices.DeleteFunc(clauses, func(c string) bool { return c == "" }), separator)
}

func clause(keyword string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	return keyword + commas(items)
}

func (s *scope) optional(keyword string, n *node) string {
	if n == nil {
		return ""
	}
	return keyword + s.expr(n)
}

func (s *scope) with(query *node) string {
	keyword := "WITH "
	if query.Bool("hasRecursive") {
		keyword = "WITH RECURSIVE "
	}
	return clause(keyword, each(query.List("cteList"), func(cte *node) string {
		name, paths := sqltext.Identifier(cte.Text("ctename")), search(cte.Get("search_clause"))+s.cycle(cte.Get("cycle_clause"))
		if paths != "" {
			name += parenthesized(names(cte.List("ctecolnames")))
		}
		as := at([]string{" AS ", " AS MATERIALIZED ", " AS NOT MATERIALIZED "}, cte.Int("ctematerialized"))
		return name + as + s.subquery(cte.Get("ctequery")) + paths
	}))
}

func names(list []*node) []string {
	return each(list, func(name *node) string { return sqltext.Identifier(name.Value()) })
}

func search(n *node) string {
	if n == nil {
		return ""
	}
	order := "DEPTH"
	if n.Bool("search_breadth_first") {
		order = "BREADTH"
	}
	return " SEARCH " + order + " FIRST BY " + commas(names(n.List("search_col_list"))) + " SET " + sqltext.Identifier(n.Text("search_seq_column"))
}

func (s *scope) cycle(n *node) string {
	if n == nil {
		return ""
	}
	return " CYCLE " + commas(names(n.List("cycle_col_list"))) + " SET " + sqltext.Identifier(n.Text("cycle_mark_column")) +
		" TO " + s.mark(n.Get("cycle_mark_value")) + " DEFAULT " + s.mark(n.Get("cycle_mark_default")) +
		" USING " + sqltext.Identifier(n.Text("cycle_path_column"))
}

// mark writes a mark of CYCLE, where the grammar takes a literal but no cast.
func (s *scope) mark(n *node) string {
	if n.Kind() != "CONST" {
		panic(unsupported("a mark of CYCLE that needs a cast"))
	}
	if n.Bool("constisnull") {
		return "NULL"
	}
	return s.catalog.Type(n.OID("consttype"), int32(n.Int("consttypmod"))).SQL() + " " + sqltext.Literal(s.constants.Text(n))
}

func (s *scope) setOperation(n *node) string {
	operand := func(n *node) string {
		if n.Kind() == "SETOPERATIONSTMT" {
			return "(" + s.bounded(s.setOperation, n) + ")"
		}
		return s.subquery(at(s.entries, n.Int("rtindex")-1).Get("subquery"))
	}
	operator := at([]string{" UNION ", " INTERSECT ", " EXCEPT "}, n.Int("op")-1)
	if n.Bool("all") {
		operator += "ALL "
	}
	return operand(n.Get("larg")) + operator + operand(n.Get("rarg"))
}

func (s *scope) selectList(query *node) string {
	sql := "SELECT "
	if keys := query.List("distinctClause"); query.Bool("hasDistinctOn") {
		sql += "DISTINCT ON " + parenthesized(each(keys, s.outputKey)) + " "
	} else if len(keys) > 0 {
		sql += "DISTINCT "
	}
	if query.Bool("hasTargetSRFs") || query.Bool("hasAggs") && query.Get("groupClause") == nil {
		return sql + commas(s.outputs(s.targets)) // any of them may decide the number of rows
	}
	var outputs []string
	for _, target := range s.targets {
		depth := s.depth
		if err := fault.Catch(func() { outputs = append(outputs, s.outputs([]*node{target})...) }); err != nil {
			outputs, s.depth = append(outputs, schema.UnsupportedColumn(err.Error())), depth
		}
	}
	return sql + commas(outputs)
}

// outputs writes the targets that are not there just to be sorted or grouped by.
// Whatever reads them names them.
func (s *scope) outputs(targets []*node) (outputs []string) {
	for _, target := range targets {
		if !target.Bool("resjunk") {
			outputs = append(outputs, s.expr(target.Get("expr")))
		}
	}
	return outputs
}

func findTarget(targets []*node, reference int) *node {
	return at(targets, slices.IndexFunc(targets, func(t *node) bool { return t.Int("ressortgroupref") == reference }))
}

// key writes a target's expression where a bare constant would mean a position.
func (s *scope) key(reference int) string {
	n := findTarget(s.targets, reference).Get("expr")
	if n.Kind() == "VAR" && n.Int("varlevelsup") == 0 {
		if e := at(s.entries, n.Int("varno")-1); e.Int("rtekind") == groupEntry {
			n = at(e.List("groupexprs"), n.Int("varattno")-1)
		}
	}
	if n.Kind() == "CONST" {
		return s.cast(n, n.OID("consttype"), n.Int("consttypmod"))
	}
	return s.expr(n)
}

// outputKey writes a key by its position if it has one, as set operations require.
func (s *scope) outputKey(n *node) string {
	reference := n.Int("tleSortGroupRef")
	if target := findTarget(s.targets, reference); !target.Bool("resjunk") {
		return strconv.Itoa(target.Int("resno"))
	}
	return s.key(reference)
}

func (s *scope) sortKey(n *node) string { return s.outputKey(n) + s.direction(n) }

func (s *scope) direction(key *node) string {
	switch operator, nullsFirst := s.operator(key.OID("sortop")), key.Bool("nulls_first"); {
	case operator == "<" && nullsFirst:
		return " NULLS FIRST"
	case operator == "<":
		return ""
	case operator == ">" && nullsFirst:
		return " DESC"
	case operator == ">":
		return " DESC NULLS LAST"
	}
	panic(unsupported("ORDER BY ... USING"))
}

func (s *scope) groupBy(query *node) string {
	keyword := "GROUP BY "
	if query.Bool("groupDistinct") {
		keyword += "DISTINCT "
	}
	if sets := query.List("groupingSets"); len(sets) > 0 {
		return clause(keyword, each(sets, s.groupingSet))
	}
	return clause(keyword, each(query.List("groupClause"), func(n *node) string { return s.key(n.Int("tleSortGroupRef")) }))
}

func (s *scope) groupingSet(n *node) string {
	if n.Kind() == "" {
		return s.key(int(n.Number()))
	}
	keyword := at([]string{"", "", "ROLLUP ", "CUBE ", "GROUPING SETS "}, n.Int("kind"))
	return keyword + parenthesized(each(n.List("content"), s.groupingSet))
}

func (s *scope) limit(query *node) string {
	const withTies = 1
	count := uncast(query.Get("limitCount"))
	if count != nil && query.Int("limitOption") == withTies {
		return "FETCH FIRST (" + s.expr(count) + ") ROWS WITH TIES"
	}
	return s.optional("LIMIT ", count)
}

func (s *scope) sublink(n *node) string {
	const existsLink, allLink, anyLink, rowLink, scalarLink, arrayLink = 0, 1, 2, 3, 4, 6
	query := s.subquery(n.Get("subselect"))
	switch n.Int("subLinkType") {
	case existsLink:
		return "(EXISTS " + query + ")"
	case scalarLink:
		return query
	case arrayLink:
		return "ARRAY" + query
	case anyLink:
		left, operator := s.sublinkTest(n.Get("testexpr"))
		if operator == "=" {
			return "(" + left + " IN " + query + ")"
		}
		return "(" + left + " " + operator + " ANY " + query + ")"
	case rowLink:
		left, operator := s.sublinkTest(n.Get("testexpr"))
		return "(ROW" + left + " " + operator + " " + query + ")"
	case allLink:
		left, operator := s.sublinkTest(n.Get("testexpr"))
		return "(" + left + " " + operator + " ALL " + query + ")"
	}
	panic(unsupported("this form of subquery"))
}

// sublinkTest returns what is compared with a subquery's rows, and how.
func (s *scope) sublinkTest(test *node) (left, operator string) {
	if strings.HasPrefix(test.Kind(), "ROWCOMPARE") {
		return parenthesized(s.exprs(test.List("largs"))), s.operator(uint32(at(test.List("opnos"), 0).Number()))
	}
	tests := []*node{test}
	if test.Kind() == "BOOLEXPR" {
		tests = test.List("args")
	}
	return parenthesized(each(tests, func(test *node) string {
		if test.Kind() != "OPEXPR" {
			panic(unsupported("a comparison of a row with a subquery"))
		}
		operator = s.operator(test.OID("opno"))
		return s.expr(at(test.List("args"), 0))
	})), operator
}
