package ddl

import (
	"cmp"
	"fmt"
	"slices"

	pgquery "github.com/sqlc-dev/oliphant/ast"
	"google.golang.org/protobuf/proto"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/sqlparse"
)

func (b *builder) createView(s *pgquery.ViewStmt) error {
	// A view may have gone with something that is not followed here, such as a
	// function, so one is replaced even without OR REPLACE.
	view := b.catalog.Relations[b.newName(relationName(s.View))]
	if view == nil || view.View == nil && view.Unusable == "" {
		var err error
		view, err = b.claim(s.View, false)
		if err != nil {
			return err
		}
	}
	before, knownBefore := b.viewColumns(view)
	b.defineView(view, s.Query, s.Aliases)
	b.register(view)
	after, known := b.viewColumns(view)
	if !knownBefore || !known {
		before = nil
	}
	if len(before) != len(after) || !known {
		b.spoilReaders(view, after[min(len(before), len(after)):], "was given more columns")
	}
	return nil
}

func (b *builder) defineView(view *catalog.Table, query *pgquery.Node, aliases []*pgquery.Node) {
	view.Unusable = ""
	view.View = &catalog.View{Query: *b.syntax(query), Aliases: sqlparse.Names(aliases)}
	b.tables[view].view = b.bind(query)
}

// createFromQuery makes a materialized view, or a table from a query's result.
func (b *builder) createFromQuery(into *pgquery.IntoClause, query *pgquery.Node, ifNotExists bool) error {
	if old := b.catalog.Relations[b.newName(relationName(into.Rel))]; old != nil && b.tables[old].view != nil && !ifNotExists {
		b.dropTable(old) // as in createView
	}
	table, err := b.claim(into.Rel, ifNotExists)
	if table == nil {
		return err
	}
	b.defineView(table, query, into.ColNames)
	b.register(table)
	if b.Describe == nil || query.GetSelectStmt() == nil {
		table.Unusable = "it was created from a query, so its columns are not known"
	} else {
		b.rebindViews(table, map[*catalog.Table]bool{})
		b.catalog.UpdateRowTypes()
		table.Columns, err = b.Describe(b.catalog, table)
		if err != nil {
			table.Unusable = fmt.Sprintf("it was created from a query whose columns are not known (%v)", err)
		}
	}
	for _, column := range table.Columns {
		b.columns[column] = &columnState{local: true, fromQuery: true}
	}
	table.View = nil
	if headOf(b.statement.Text).object != "view" {
		b.tables[table].view = nil // a table outlives what it was copied from
	}
	return nil
}

// viewColumns returns the names of a view's columns, as far as its text shows
// them. An expression without a plain name has an empty one.
func (b *builder) viewColumns(view *catalog.Table) (names []string, complete bool) {
	if view.View == nil {
		return nil, false
	}
	query := b.tables[view].view.query.GetSelectStmt()
	for query.GetLarg() != nil {
		query = query.Larg
	}
	complete = len(query.GetTargetList()) > 0
	for i, node := range query.GetTargetList() {
		target := node.GetResTarget()
		fields := target.Val.GetColumnRef().GetFields()
		if len(fields) > 0 && fields[len(fields)-1].GetAStar() != nil {
			return names, false
		}
		name := cmp.Or(target.Name, nameOf(fields).Name, nameOf(target.Val.GetFuncCall().GetFuncname()).Name)
		if i < len(view.View.Aliases) {
			name = view.View.Aliases[i]
		}
		names = append(names, name)
	}
	return names, complete
}

func (b *builder) renameViewColumn(view *catalog.Table, from, to string) {
	names, _ := b.viewColumns(view)
	if at := slices.Index(names, from); at >= 0 && !slices.Contains(names[:at], "") {
		aliases := view.View.Aliases
		view.View.Aliases = slices.Concat(names[:at], []string{to}, aliases[min(at+1, len(aliases)):])
	} else {
		view.Unusable = fmt.Sprintf("its column %q was renamed: define the view again with the new name", from)
	}
	b.spoilReaders(view, []string{from, to}, "had a column renamed")
}

// readers returns the views that read table.
func (b *builder) readers(table *catalog.Table) []*catalog.Table {
	var views []*catalog.Table
	for _, view := range b.catalog.Relations {
		if state := b.tables[view].view; state != nil && state.reads(table) {
			views = append(views, view)
		}
	}
	return views
}

// spoilReaders gives up on the views whose meaning may depend on the columns of
// a view that has changed.
func (b *builder) spoilReaders(view *catalog.Table, columns []string, change string) {
	for _, reader := range b.readers(view) {
		state := b.tables[reader].view
		if reader.View != nil && (state.takesAll || slices.ContainsFunc(columns, state.mayUse)) {
			reader.Unusable = fmt.Sprintf("it reads view %q, which %s afterwards: define it again", view.Name, change)
		}
	}
}

func (b *builder) spoilViewsOfColumn(table *catalog.Table, column *catalog.Column) {
	for _, reader := range b.readers(table) {
		state := b.tables[reader].view
		for _, binding := range state.bindings {
			if at := slices.Index(binding.columns, column); at >= 0 && state.mayUse(binding.names[at]) {
				reader.Unusable = fmt.Sprintf("it may use column %q of %q, which was dropped", binding.names[at], table.Name)
			}
		}
	}
}

// rebindViews brings the queries of a view, and of those it reads, up to date.
func (b *builder) rebindViews(view *catalog.Table, done map[*catalog.Table]bool) {
	if view.View == nil || done[view] {
		return
	}
	done[view] = true
	state := b.tables[view].view
	query := proto.CloneOf(state.query)
	for _, node := range collect[*pgquery.Node](query) {
		if relation := node.GetRangeVar(); relation != nil && state.bindings[relation.Location].table != nil {
			binding := state.bindings[relation.Location]
			state.rebind(node, binding)
			b.rebindViews(binding.table, done)
		}
	}
	view.View.Query.Node = query
}
