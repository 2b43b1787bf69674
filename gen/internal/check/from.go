package check

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/sqlparse"
	"github.com/pgspecialize/specialize/internal/suggest"
)

// fromItem is a checked item of FROM. The last of its relations has the fields of the whole.
type fromItem struct {
	node      ir.Node
	relations []relation
	pos       diag.Pos
}

func (item fromItem) fields() []field { return item.relations[len(item.relations)-1].fields }

func (s *scope) from(nodes []*pgquery.Node) ir.Node {
	if len(nodes) == 0 {
		return &ir.OneRow{}
	}
	var all fromItem
	each(nodes, func(n *pgquery.Node) {
		item := s.itemAfter(all, ir.InnerJoin, n)
		if all.node != nil {
			item.node = &ir.Join{Kind: ir.InnerJoin, Left: all.node, Right: item.node, Pos: item.pos}
		}
		all.node, all.relations = item.node, sideBySide(all, item)
	})
	s.relations = all.relations
	return all.node
}

// sideBySide lists the relations of two items, whose names must differ.
func sideBySide(left, right fromItem) []relation {
	for _, a := range left.relations {
		for _, b := range right.relations {
			if a.name != "" && a.name == b.name && (a.table == nil || b.table == nil || a.table == b.table) {
				panic(fail(right.pos, `table name "%s" specified more than once`, a.name))
			}
		}
	}
	return slices.Concat(left.relations, right.relations)
}

// itemAfter checks the right side of a join. What is lateral in it sees the left, if the join keeps no row without that.
func (s *scope) itemAfter(left fromItem, kind ir.JoinKind, n *pgquery.Node) fromItem {
	defer func(earlier []relation) { s.preceding = earlier }(s.preceding)
	if kind == ir.InnerJoin || kind == ir.LeftJoin {
		s.preceding = slices.Concat(s.preceding, left.relations)
	}
	return s.fromItem(n)
}

// showPreceding brings the earlier items of FROM into sight, until the result is called.
func (s *scope) showPreceding() (hide func()) {
	clause := s.clause
	s.relations, s.clause = s.preceding, "FROM clause of their own query level"
	return func() { s.relations, s.clause = nil, clause }
}

func (s *scope) fromItem(n *pgquery.Node) fromItem {
	switch node := n.Node.(type) {
	case *pgquery.Node_RangeVar:
		return s.rangeVar(node.RangeVar)
	case *pgquery.Node_RangeTableSample:
		return s.tableSample(node.RangeTableSample)
	case *pgquery.Node_JoinExpr:
		return s.join(node.JoinExpr)
	case *pgquery.Node_RangeFunction:
		defer s.showPreceding()()
		return s.rangeFunction(s.locate(n), node.RangeFunction)
	case *pgquery.Node_JsonTable:
		defer s.showPreceding()()
		return s.jsonTable(s.locate(n), node.JsonTable)
	case *pgquery.Node_RangeSubselect:
		pos := s.start
		if targets := node.RangeSubselect.Subquery.GetSelectStmt().GetTargetList(); len(targets) > 0 {
			pos = s.locate(targets[0])
		}
		if node.RangeSubselect.Lateral {
			defer s.showPreceding()()
		}
		r := s.subquery(node.RangeSubselect.Subquery) // otherwise s has no relations yet
		return s.item(pos, r.node, relation{fields: r.fields}, node.RangeSubselect.Alias, nil)
	}
	panic(refuse(s.locate(n), "%s", construct(n)))
}

func (s *scope) rangeVar(n *pgquery.RangeVar) fromItem {
	pos := s.at(n.Location)
	var known []string
	for owner := s; owner != nil && n.Schemaname == ""; owner = owner.parent {
		if owner.with == nil {
			continue
		}
		known = append(known, owner.with.definition.Ctename)
		if known[len(known)-1] == n.Relname {
			r := s.readWith(owner.with, n)
			return s.item(pos, r.node, relation{name: n.Relname, fields: r.fields}, n.Alias, nil)
		}
	}
	cat, schema := s.cat.Locate(n.Catalogname, n.Schemaname)
	if cat == nil {
		panic(refuse(pos, "the database name in %s.%s.%s", n.Catalogname, n.Schemaname, n.Relname))
	} else if cat != s.cat {
		defer s.enterSource(cat)()
	}
	table := cmp.Or(cat.Table(schema, n.Relname), cat.Sequence(schema, n.Relname))
	switch {
	case table == nil && isSystemCatalog(n):
		return s.systemRelation(pos, n)
	case table == nil:
		panic(s.noTable(pos, n, known))
	case schema == "":
		s.noteSearchPath(table)
	}
	var r result
	var scan *ir.Scan
	if table.View != nil {
		r = s.view(pos, table)
	} else {
		r = s.scan(pos, table, cmp.Or(n.Alias.GetAliasname(), n.Relname), !n.Inh)
		scan = scanUnder(r.node)
	}
	key := primaryKey(table, r.fields)
	if key != nil {
		s.keyScans[key[0]] = scan
	}
	return s.item(pos, r.node, relation{name: n.Relname, table: table, origin: table, scan: scan, fields: r.fields}, n.Alias, key)
}

// enterSource has names mean those of an attached source, for its views and generated columns.
func (c *checker) enterSource(attached *catalog.Catalog) (leave func()) {
	cat, stored := c.cat, c.options.StoredGenerated
	c.cat, c.options.StoredGenerated = attached, attached.StoredGenerated
	return func() { c.cat, c.options.StoredGenerated = cat, stored }
}

func isSystemCatalog(n *pgquery.RangeVar) bool {
	return n.Schemaname == "information_schema" || strings.HasPrefix(cmp.Or(n.Schemaname, n.Relname), "pg_")
}

func (c *checker) noTable(pos diag.Pos, n *pgquery.RangeVar, known []string) bailout {
	var homonyms []string
	for _, table := range c.cat.Tables() {
		known = append(known, table.Name)
		if table.Name == n.Relname {
			homonyms = append(homonyms, strings.TrimPrefix(c.cat.Name+"."+table.Schema+"."+table.Name, "."))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.cat.Attached)) {
		if c.cat.Attached[name].Table("", n.Relname) != nil {
			homonyms = append(homonyms, name+"."+n.Relname)
		}
	}
	hint := suggest.Hint(n.Relname, known)
	if len(homonyms) > 0 {
		hint = " (did you mean " + strings.Join(homonyms, " or ") + "?)"
	}
	return fail(pos, `relation "%s" does not exist%s`, strings.TrimPrefix(n.Schemaname+"."+n.Relname, "."), hint)
}

func primaryKey(table *catalog.Table, fields []field) []*ir.Column {
	if !table.HasPrimaryKey {
		return nil
	}
	return mapped(table.Unique[0], func(column *catalog.Column) *ir.Column { return named(fields, column.Name)[0].value.Column })
}

// item names a table or subquery in FROM.
func (s *scope) item(pos diag.Pos, node ir.Node, r relation, alias *pgquery.Alias, primaryKey []*ir.Column) fromItem {
	s.entries = append(s.entries, r.name)
	return fromItem{node, []relation{s.enter(aliased(pos, "table", r, alias), primaryKey)}, pos}
}

// enter makes a relation's columns this level's own.
func (s *scope) enter(r relation, primaryKey []*ir.Column) relation {
	if s.sources == nil {
		s.sources = map[*ir.Column]source{}
	}
	s.entries, r.fields = append(s.entries, r.name), mapped(r.fields, s.exported)
	for _, f := range r.fields {
		s.sources[f.value.Column] = source{cmp.Or(r.name, "unnamed_subquery") + "." + f.name, primaryKey}
	}
	return r
}

func aliased(pos diag.Pos, kind string, r relation, alias *pgquery.Alias) relation {
	if alias == nil {
		return r
	}
	result := relation{name: alias.Aliasname, origin: r.origin, scalar: r.scalar, fields: renamed(pos, kind+` "`+alias.Aliasname+`"`, r.fields, sqlparse.Names(alias.Colnames))}
	if r.table != nil {
		result.unaliased = &r
	}
	return result
}

func renamed(pos diag.Pos, what string, fields []field, names []string) []field {
	if len(names) > len(fields) {
		panic(fail(pos, "%s has %d columns available but %d columns specified", what, len(fields), len(names)))
	}
	fields = slices.Clone(fields)
	for i, name := range names {
		fields[i].name = name
	}
	return fields
}
