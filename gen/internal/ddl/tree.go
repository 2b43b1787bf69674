package ddl

import (
	"slices"

	pgquery "github.com/sqlc-dev/oliphant/ast"
	"google.golang.org/protobuf/proto"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/sqlparse"
)

// collect returns the nodes of one type, in no fixed order.
func collect[T proto.Message](tree proto.Message) []T {
	var found []T
	sqlparse.Walk(tree, func(node proto.Message) bool {
		if match, ok := node.(T); ok {
			found = append(found, match)
		}
		return true
	})
	return found
}

func columnReferences(tree *pgquery.Node, column string) []*pgquery.ColumnRef {
	return slices.DeleteFunc(collect[*pgquery.ColumnRef](tree), func(reference *pgquery.ColumnRef) bool {
		return nameOf(reference.Fields).Name != column
	})
}

// sameExpression compares trees but for their locations.
func sameExpression(a, b *pgquery.Node) bool {
	a, b = proto.CloneOf(a), proto.CloneOf(b)
	for _, node := range slices.Concat(collect[proto.Message](a), collect[proto.Message](b)) {
		if field := node.ProtoReflect().Descriptor().Fields().ByName("location"); field != nil {
			node.ProtoReflect().Clear(field)
		}
	}
	return proto.Equal(a, b)
}

// syntax keeps a tree of the current statement, with its types and collations
// named so that the search path no longer matters.
func (b *builder) syntax(tree *pgquery.Node) *catalog.Syntax {
	sqlparse.Walk(tree, func(node proto.Message) bool {
		switch n := node.(type) {
		case *pgquery.TypeName:
			b.pinType(n)
		case *pgquery.FuncCall:
			b.pinCall(n)
		case *pgquery.CollateClause:
			b.pinCollation(n)
		}
		return true
	})
	return &catalog.Syntax{Node: tree, Origin: b.statement.Pos}
}

// expressions returns the query of a view, or those of a table's generated columns.
func (b *builder) expressions(table *catalog.Table) []*pgquery.Node {
	if table.View != nil {
		return []*pgquery.Node{b.tables[table].view.query}
	}
	var trees []*pgquery.Node
	for _, column := range table.Columns {
		if column.Generated != nil {
			trees = append(trees, column.Generated.Node)
		}
	}
	return trees
}

func (b *builder) storedTrees() []*pgquery.Node {
	trees := b.boundBodies()
	for _, table := range b.catalog.Relations {
		trees = append(trees, b.expressions(table)...)
	}
	return trees
}
