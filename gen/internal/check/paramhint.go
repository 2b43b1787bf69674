package check

import (
	pgquery "github.com/sqlc-dev/oliphant/ast"
	"google.golang.org/protobuf/proto"

	"github.com/pgspecialize/specialize/gen/internal/sqlparse"
)

// paramHints says what each numbered parameter stands for, where a statement
// shows that: the first column that it is compared with, or its clause.
func paramHints(tree *pgquery.Node) map[int32]string {
	hints, places := map[int32]string{}, map[int32]int32{}
	suggest := func(n *pgquery.Node, hint string) {
		param := core(n).GetParamRef()
		if param.GetNumber() == 0 || hint == "" { // $0 stands for @name
			return
		}
		if place, seen := places[param.Number]; !seen || param.Location < place {
			hints[param.Number], places[param.Number] = hint, param.Location
		}
	}
	var pair func(a, b *pgquery.Node)
	pair = func(a, b *pgquery.Node) {
		suggest(a, columnName(b))
		suggest(b, columnName(a))
		for _, item := range b.GetList().GetItems() {
			pair(a, item)
		}
		left, right := a.GetRowExpr().GetArgs(), b.GetRowExpr().GetArgs()
		for i := range min(len(left), len(right)) {
			pair(left[i], right[i])
		}
	}
	sqlparse.Walk(tree, func(node proto.Message) bool {
		switch n := node.(type) {
		case *pgquery.SelectStmt:
			suggest(n.LimitCount, "limit")
			suggest(n.LimitOffset, "offset")
		case *pgquery.A_Expr:
			if column := columnName(n.Lexpr); column != "" && n.Kind >= pgquery.A_Expr_Kind_AEXPR_BETWEEN {
				suggest(n.Rexpr.GetList().Items[0], "from_"+column)
				suggest(n.Rexpr.GetList().Items[1], "to_"+column)
			}
			pair(n.Lexpr, n.Rexpr)
		}
		return true
	})
	return hints
}

func columnName(n *pgquery.Node) string {
	if column := core(n).GetColumnRef(); column != nil {
		return lastName(column.Fields)
	}
	return ""
}

// core looks through what only adapts a value, as in lower($1::text) or '%' || $1 || '%'.
func core(n *pgquery.Node) *pgquery.Node {
	switch e := n.GetAExpr(); {
	case n.GetTypeCast() != nil:
		return core(n.GetTypeCast().Arg)
	case len(n.GetFuncCall().GetArgs()) == 1 && len(n.GetFuncCall().Funcname) == 1:
		return core(n.GetFuncCall().Args[0])
	case e.GetRexpr().GetAConst() != nil && lastName(e.Name) == "||":
		return core(e.Lexpr)
	case e.GetLexpr().GetAConst() != nil && lastName(e.Name) == "||":
		return core(e.Rexpr)
	}
	return n
}
