package check

import (
	"cmp"
	"strings"

	pgquery "github.com/sqlc-dev/oliphant/ast"
)

// label returns the name of an output column that has no alias. A name that is
// not firm gives way to that of a cast or CASE around it.
func (s *scope) label(n *pgquery.Node) (name string, firm bool) {
	switch node := n.GetNode().(type) {
	case *pgquery.Node_ColumnRef:
		return lastWord(node.ColumnRef.Fields), true
	case *pgquery.Node_RowExpr:
		return "row", true
	case *pgquery.Node_FuncCall:
		return lastName(node.FuncCall.Funcname), true
	case *pgquery.Node_AIndirection:
		if name := lastWord(node.AIndirection.Indirection); name != "" {
			return name, true
		}
		return s.label(node.AIndirection.Arg)
	case *pgquery.Node_CollateClause:
		return s.label(node.CollateClause.Arg)
	case *pgquery.Node_TypeCast:
		return s.labelOr(node.TypeCast.Arg, lastName(node.TypeCast.TypeName.Names))
	case *pgquery.Node_CaseExpr:
		return s.labelOr(node.CaseExpr.Defresult, "case")
	case *pgquery.Node_AArrayExpr:
		return "array", true
	case *pgquery.Node_CoalesceExpr:
		return "coalesce", true
	case *pgquery.Node_GroupingFunc:
		return "grouping", true
	case *pgquery.Node_MinMaxExpr:
		return strings.ToLower(strings.TrimPrefix(node.MinMaxExpr.Op.String(), "IS_")), true
	case *pgquery.Node_SqlvalueFunction:
		return valueFunctionName(node.SqlvalueFunction), true
	case *pgquery.Node_AExpr:
		if node.AExpr.Kind == pgquery.A_Expr_Kind_AEXPR_NULLIF {
			return "nullif", true
		}
	case *pgquery.Node_SubLink:
		if name, ok := s.subqueryLabels[node.SubLink]; ok {
			return name, true
		}
	}
	if name := jsonLabel(n); name != "" {
		return name, true
	}
	return "?column?", false
}

func (s *scope) labelOr(n *pgquery.Node, fallback string) (name string, firm bool) {
	name, firm = s.label(n)
	if firm {
		return name, true
	}
	return fallback, false
}

// lastWord returns the last of the parts that is a name, and not a star or a subscript.
func lastWord(parts []*pgquery.Node) (word string) {
	for _, part := range parts {
		word = cmp.Or(part.GetString_().GetSval(), word)
	}
	return word
}

func lastName(parts []*pgquery.Node) string { return parts[len(parts)-1].GetString_().GetSval() }
