package ddl

import (
	"slices"

	"github.com/sqlc-dev/oliphant"
	pgquery "github.com/sqlc-dev/oliphant/ast"
	"google.golang.org/protobuf/proto"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/sqlparse"
)

// viewState records what a view's names meant when it was defined. The server
// binds them then, so later renames and new columns must not change the view.
type viewState struct {
	query    *pgquery.Node     // as written
	bindings map[int32]binding // by the location of each table's name
	words    map[string]bool   // every name that it spells
	takesAll bool              // whether it can use a column without naming it
}

// binding is a table as a view first saw it.
type binding struct {
	table   *catalog.Table
	columns []*catalog.Column
	names   []string
}

func (v *viewState) mayUse(column string) bool { return v.takesAll || v.words[column] }

func (v *viewState) reads(table *catalog.Table) bool {
	for _, binding := range v.bindings {
		if binding.table == table {
			return true
		}
	}
	return false
}

func (b *builder) bind(query *pgquery.Node) *viewState {
	state := &viewState{query: query, bindings: map[int32]binding{}, words: map[string]bool{}}
	eachTable(query, nil, func(n *pgquery.RangeVar) {
		if table := b.lookup(relationName(n)); table != nil {
			bound := binding{table: table, columns: liveColumns(table)}
			for _, column := range bound.columns {
				bound.names = append(bound.names, column.Name)
			}
			state.bindings[n.Location] = bound
		}
	})
	sqlparse.Walk(query, func(node proto.Message) bool {
		switch n := node.(type) {
		case *pgquery.String:
			state.words[n.Sval] = true
		case *pgquery.A_Star:
			state.takesAll = true
		case *pgquery.JoinExpr:
			state.takesAll = state.takesAll || n.IsNatural || len(n.Alias.GetColnames()) > 0
		case *pgquery.RangeVar:
			state.takesAll = state.takesAll || len(n.Alias.GetColnames()) > 0
		}
		return true
	})
	return state
}

// TablesRead returns the tables and views that a query names.
func TablesRead(query *pgquery.Node) (names []catalog.Name) {
	eachTable(query, nil, func(n *pgquery.RangeVar) { names = append(names, relationName(n)) })
	slices.SortFunc(names, catalog.Name.Compare)
	return slices.Compact(names)
}

// eachTable visits the table names in tree that no WITH query in scope hides.
func eachTable(tree proto.Message, hidden []string, visit func(*pgquery.RangeVar)) {
	sqlparse.Walk(tree, func(node proto.Message) bool {
		switch n := node.(type) {
		case *pgquery.WithClause:
			return false // done with its SELECT
		case *pgquery.SelectStmt:
			if n.WithClause != nil && node != tree {
				eachTable(n, eachTableOfWith(n.WithClause, hidden, visit), visit)
				return false
			}
		case *pgquery.RangeVar:
			if n.Schemaname != "" || !slices.Contains(hidden, n.Relname) {
				visit(n)
			}
		}
		return true
	})
}

// eachTableOfWith goes through the queries of a WITH, and returns the names hidden after it.
func eachTableOfWith(with *pgquery.WithClause, outer []string, visit func(*pgquery.RangeVar)) []string {
	hidden := slices.Clone(outer)
	for _, node := range with.Ctes {
		hidden = append(hidden, node.GetCommonTableExpr().Ctename)
	}
	for i, node := range with.Ctes {
		visible := hidden
		if !with.Recursive {
			visible = hidden[:len(outer)+i]
		}
		eachTable(node.GetCommonTableExpr().Ctequery, visible, visit)
	}
	return hidden
}

// rebind makes a FROM item mean what it once did. If the table's columns have
// changed in a way that the view could notice, it becomes a subquery that has
// the old ones.
func (v *viewState) rebind(item *pgquery.Node, old binding) {
	relation := item.GetRangeVar()
	alias := relation.Alias
	if alias == nil {
		alias = &pgquery.Alias{Aliasname: relation.Relname}
	}
	if relation.Relname != old.table.Name {
		relation.Alias = alias
	}
	relation.Schemaname, relation.Relname = old.table.Schema, old.table.Name
	if !slices.ContainsFunc(liveColumns(old.table), func(column *catalog.Column) bool {
		at := slices.Index(old.columns, column)
		if at < 0 {
			return v.mayUse(column.Name)
		}
		return column.Name != old.names[at] && (v.mayUse(column.Name) || v.mayUse(old.names[at]))
	}) {
		return
	}
	relation.Alias = nil
	subquery := &pgquery.SelectStmt{
		FromClause:  []*pgquery.Node{{Node: item.Node}},
		Op:          pgquery.SetOperation_SETOP_NONE,
		LimitOption: pgquery.LimitOption_LIMIT_OPTION_DEFAULT,
	}
	for i, column := range old.columns {
		if !column.Dropped && v.mayUse(old.names[i]) {
			value := oliphant.MakeColumnRefNode([]*pgquery.Node{oliphant.MakeStrNode(column.Name)}, relation.Location)
			subquery.TargetList = append(subquery.TargetList, oliphant.MakeResTargetNodeWithNameAndVal(old.names[i], value, relation.Location))
		}
	}
	item.Node = &pgquery.Node_RangeSubselect{RangeSubselect: &pgquery.RangeSubselect{
		Subquery: &pgquery.Node{Node: &pgquery.Node_SelectStmt{SelectStmt: subquery}},
		Alias:    alias,
	}}
}
