package check

import (
	"slices"
	"strings"

	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/sqlparse"
	"github.com/pgspecialize/specialize/internal/suggest"
)

// scope is one level of a query: the names that it sees, and what it has gathered.
type scope struct {
	*checker
	parent *scope
	origin diag.Pos // what the parse tree's locations count from
	start  diag.Pos // stands in for a node that has no location

	routine   *routine // of the outermost level of a function's body
	statement *pgquery.SelectStmt
	with      *withQuery
	relations []relation
	preceding []relation            // those that a lateral item of FROM sees
	sources   map[*ir.Column]source // every column of the FROM clause
	entries   []string              // every name in it, visible or not

	// clause names what is being checked, if it may hold no aggregate.
	clause    string
	grouping  grouping
	windowing windowing
	// reads counts references to this level's columns. Those that subqueries
	// made are also in correlated, by subquery, or in pending until it ends.
	reads      int
	pending    []*ir.Expr
	correlated map[ir.Node][]*ir.Expr
}

// relation is an item of a FROM clause, or a part of one.
type relation struct {
	name   string         // empty if it cannot qualify a column
	table  *catalog.Table // if name is the table's own
	origin *catalog.Table // the same, but under an alias too
	scan   *ir.Scan       // if it is a table under its own name
	fields []field
	joined bool // its fields are reached unqualified only through a join's
	scalar bool // it is a function of one value, which is also its whole row

	unaliased *relation // of a table or view, if it has an alias
	// present, under an outer join, returns a column that is NULL where the join found no row.
	present func() *ir.Column
}

// field is a column that a name may refer to.
type field struct {
	name  string
	value *ir.Expr
	// refusal is set if the column cannot be computed, which matters only if it is read.
	refusal   func(diag.Pos) bailout
	notInStar bool
}

func (f field) read(pos diag.Pos) *ir.Expr {
	if f.refusal != nil {
		panic(f.refusal(pos))
	}
	return f.value
}

func fieldName(f field) string { return f.name }

// source says where a column of the FROM clause comes from.
type source struct {
	label      string       // relation.column
	primaryKey []*ir.Column // of its table
}

func (s *scope) child() *scope {
	return &scope{checker: s.checker, parent: s, origin: s.origin, start: s.start}
}

// detached returns a scope for a definition in the schema, which sees nothing of the query.
func (s *scope) detached(origin diag.Pos) *scope {
	return &scope{checker: s.checker, origin: origin, start: origin}
}

func (s *scope) at(location int32) diag.Pos {
	if location < 0 || s.origin.File == nil {
		return s.start
	}
	return s.origin.File.At(s.origin.Offset + int(location))
}

// in checks a clause that may hold no aggregate.
func (s *scope) in(clause string, n *pgquery.Node) *ir.Expr {
	defer func(outer string) { s.clause = outer }(s.clause)
	s.clause = clause
	return s.expr(n)
}

// use returns a new reference to a field of owner, which is s or a level around it.
func (s *scope) use(owner *scope, f field, pos diag.Pos) field {
	value := new(*f.value)
	s.positions[value], s.strengths[value] = pos, s.strengths[f.value]
	owner.reads++
	if owner != s {
		owner.pending = append(owner.pending, value)
	}
	f.value, f.notInStar = value, false
	return f
}

// visible returns the fields that need no qualifier, in the order of *.
func (s *scope) visible() []field {
	var fields []field
	for _, r := range s.relations {
		if !r.joined {
			fields = append(fields, r.fields...)
		}
	}
	return fields
}

func named(fields []field, name string) []field {
	return slices.DeleteFunc(slices.Clone(fields), func(f field) bool { return f.name != name })
}

func findField(pos diag.Pos, fields []field, name string) (field, bool) {
	matches := named(fields, name)
	if len(matches) > 1 {
		panic(fail(pos, `column reference "%s" is ambiguous`, name))
	}
	if len(matches) == 0 {
		return field{}, false
	}
	return matches[0], true
}

func isStar(n *pgquery.ColumnRef) bool {
	return n != nil && n.Fields[len(n.Fields)-1].GetAStar() != nil
}

// column resolves a reference to one column.
func (s *scope) column(n *pgquery.ColumnRef) field {
	pos := s.at(n.Location)
	if input := s.namedInput(n); input != nil {
		return field{value: input}
	}
	if owner, r := s.wholeRelation(n); owner != nil {
		return field{name: r.name, value: s.placed(s.wholeRow(pos, owner, r), pos)}
	}
	names := sqlparse.Names(n.Fields)
	qualifier, name := names[:len(names)-1], names[len(names)-1]
	if len(qualifier) > 0 {
		owner, r := s.relation(pos, qualifier)
		if f, ok := findField(pos, r.fields, name); ok {
			return s.use(owner, f, pos)
		}
		if f, ok := owner.systemField(pos, []relation{r}, name); ok {
			return s.use(owner, f, pos)
		}
		panic(noColumn(pos, r.name+"."+name, name, r.fields))
	}
	var seen []field
	for owner := s; owner != nil; owner = owner.parent {
		fields := owner.visible()
		if f, ok := findField(pos, fields, name); ok {
			return s.use(owner, f, pos)
		}
		if f, ok := owner.systemField(pos, owner.relations, name); ok {
			return s.use(owner, f, pos)
		}
		seen = append(seen, fields...)
	}
	panic(noColumn(pos, `"`+name+`"`, name, seen))
}

func noColumn(pos diag.Pos, spelling, name string, fields []field) bailout {
	return fail(pos, "column %s does not exist%s", spelling, suggest.Hint(name, mapped(fields, fieldName)))
}

// star expands * or relation.*.
func (s *scope) star(n *pgquery.ColumnRef) []field {
	pos, owner, fields := s.at(n.Location), s, s.visible()
	if input := s.namedInput(n); input != nil {
		fields, _ = s.expanded(field{value: input})
		return fields
	}
	if len(n.Fields) > 1 {
		var r relation
		owner, r = s.relation(pos, sqlparse.Names(n.Fields[:len(n.Fields)-1]))
		fields = r.fields
	} else if len(s.relations) == 0 {
		panic(fail(pos, "SELECT * with no tables specified is not valid"))
	}
	fields = slices.DeleteFunc(slices.Clone(fields), func(f field) bool { return f.notInStar })
	return mapped(fields, func(f field) field { return s.use(owner, f, pos) })
}

// relation resolves the qualifier of a column.
func (s *scope) relation(pos diag.Pos, qualifier []string) (*scope, relation) {
	if len(qualifier) > 2 {
		panic(refuse(pos, "the database name in %s", strings.Join(qualifier, ".")))
	}
	schema, name := catalog.SplitName(qualifier)
	var seen []string
	problem := "missing"
	for owner := s; owner != nil; owner = owner.parent {
		matches := slices.DeleteFunc(slices.Clone(owner.relations), func(r relation) bool {
			return r.name != name || schema != "" && (r.table == nil || s.cat.Qualifier(r.table) != schema)
		})
		if len(matches) > 1 {
			panic(fail(pos, `table reference "%s" is ambiguous`, name))
		}
		if len(matches) == 1 {
			return owner, matches[0]
		}
		seen = append(seen, mapped(owner.relations, func(r relation) string { return r.name })...)
		if slices.Contains(owner.entries, name) {
			problem = "invalid reference to"
		}
	}
	panic(fail(pos, `%s FROM-clause entry for table "%s"%s`, problem, name, suggest.Hint(name, seen)))
}
