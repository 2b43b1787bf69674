package check

import (
	"regexp"
	"strings"

	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
)

// expr checks an expression. A bare literal or parameter is left of unknown type.
func (s *scope) expr(n *pgquery.Node) *ir.Expr {
	return s.checkSets(n, s.placed(s.dispatch(n), s.locate(n)))
}

func (s *scope) exprs(nodes []*pgquery.Node) []*ir.Expr { return mapped(nodes, s.expr) }

func (s *scope) dispatch(n *pgquery.Node) *ir.Expr {
	switch node := n.Node.(type) {
	case *pgquery.Node_ColumnRef:
		return s.column(node.ColumnRef).read(s.locate(n))
	case *pgquery.Node_RowExpr:
		return s.record(nil, s.rowItems(node.RowExpr))
	case *pgquery.Node_AConst:
		return s.constant(node.AConst)
	case *pgquery.Node_ParamRef:
		return s.paramRef(node.ParamRef)
	case *pgquery.Node_TypeCast:
		return s.typeCast(node.TypeCast)
	case *pgquery.Node_CollateClause:
		return s.collate(node.CollateClause)
	case *pgquery.Node_AExpr:
		return s.operatorExpr(node.AExpr)
	case *pgquery.Node_BoolExpr:
		return s.boolExpr(node.BoolExpr)
	case *pgquery.Node_NullTest:
		return s.nullTest(node.NullTest)
	case *pgquery.Node_BooleanTest:
		return s.booleanTest(node.BooleanTest)
	case *pgquery.Node_CaseExpr:
		return s.caseExpr(node.CaseExpr)
	case *pgquery.Node_CoalesceExpr:
		return s.merged(ir.Coalesce, "COALESCE", s.exprs(node.CoalesceExpr.Args))
	case *pgquery.Node_MinMaxExpr:
		return s.minMax(node.MinMaxExpr)
	case *pgquery.Node_AArrayExpr:
		return s.array(node.AArrayExpr)
	case *pgquery.Node_AIndirection:
		return s.indirection(node.AIndirection)
	case *pgquery.Node_FuncCall:
		return s.anyCall(node.FuncCall)
	case *pgquery.Node_SqlvalueFunction:
		return s.valueFunction(node.SqlvalueFunction)
	case *pgquery.Node_GroupingFunc:
		return s.groupingFunc(node.GroupingFunc)
	case *pgquery.Node_SubLink:
		return s.subLink(node.SubLink)
	}
	if e := s.jsonSyntax(n); e != nil {
		return e
	}
	panic(refuse(s.locate(n), "%s", construct(n)))
}

var (
	constructs = map[string]string{
		"SetToDefault": "DEFAULT", "NamedArgExpr": "a named argument",
		"XmlExpr": "XML", "XmlSerialize": "XML", "RangeTableFunc": "XMLTABLE",
		"VariableSetStmt": "SET", "VariableShowStmt": "SHOW",
	}
	wordStart = regexp.MustCompile(`\B[A-Z]`)
)

// construct names a kind of node, for refusing it.
func construct(n *pgquery.Node) string {
	message := n.ProtoReflect()
	name := string(message.WhichOneof(message.Descriptor().Oneofs().Get(0)).Message().Name())
	if known, ok := constructs[name]; ok {
		return known
	}
	for _, suffix := range []string{"Stmt", "Expr", "Constructor"} {
		name = strings.TrimSuffix(name, suffix)
	}
	return strings.ToUpper(wordStart.ReplaceAllString(name, " $0"))
}

// locate returns the position of any node.
func (s *scope) locate(n *pgquery.Node) diag.Pos {
	if indirection := n.GetAIndirection(); indirection != nil {
		return s.locate(indirection.Arg)
	}
	if value := n.GetJsonValueExpr(); value != nil {
		return s.locate(value.RawExpr)
	}
	if functions := n.GetRangeFunction().GetFunctions(); len(functions) > 0 {
		return s.locate(functions[0].GetList().Items[0])
	}
	message := n.ProtoReflect()
	node := message.Get(message.WhichOneof(message.Descriptor().Oneofs().Get(0))).Message().Interface()
	if located, ok := node.(interface{ GetLocation() int32 }); ok {
		return s.at(located.GetLocation())
	}
	return s.start
}

func (s *scope) condition(construct string, n *pgquery.Node) *ir.Expr {
	return s.argument(construct, s.expr(n), boolType)
}

func (s *scope) boolExpr(n *pgquery.BoolExpr) *ir.Expr {
	op, name := ir.And, "AND"
	switch n.Boolop {
	case pgquery.BoolExprType_NOT_EXPR:
		return not(s.condition("NOT", n.Args[0]))
	case pgquery.BoolExprType_OR_EXPR:
		op, name = ir.Or, "OR"
	}
	var args []*ir.Expr
	each(n.Args, func(arg *pgquery.Node) { args = append(args, s.condition(name, arg)) })
	return ir.Predicate(op, args...)
}

// nullTest also takes a row, which passes if all its fields do.
func (s *scope) nullTest(n *pgquery.NullTest) *ir.Expr {
	values, negate := s.row(n.Arg), n.Nulltesttype == pgquery.NullTestType_IS_NOT_NULL
	if !isRow(n.Arg) && isComposite(values[0]) {
		return s.rowNullTest(values[0], negate)
	}
	return s.allNull(values, negate)
}

func (c *checker) isNull(e *ir.Expr) *ir.Expr {
	if isUnknown(e) && e.Op == ir.Parameter {
		c.params.untyped = append(c.params.untyped, e)
	} else if isUnknown(e) {
		return ir.Bool(e.Op == ir.Null)
	}
	return ir.Predicate(ir.IsNull, e)
}

func (s *scope) booleanTest(n *pgquery.BooleanTest) *ir.Expr {
	name := strings.ReplaceAll(n.Booltesttype.String(), "_", " ")
	arg, negate := s.condition(name, n.Arg), strings.Contains(name, " NOT ")
	if strings.HasSuffix(name, "UNKNOWN") {
		return notIf(negate, s.isNull(arg))
	}
	return notIf(negate, ir.Predicate(ir.Coalesce, notIf(strings.HasSuffix(name, "FALSE"), arg), ir.Bool(false)))
}

func (s *scope) caseExpr(n *pgquery.CaseExpr) *ir.Expr {
	var subject *ir.Expr
	if n.Arg != nil {
		subject = s.settle(s.expr(n.Arg))
	}
	var conditions []*ir.Expr
	results := []*ir.Expr{ir.NullOf(unknownType)} // ELSE has the first say in the type
	for _, arm := range n.Args {
		when := arm.GetCaseWhen()
		test := s.expr(when.Expr)
		if subject != nil {
			test = s.operator(s.at(when.Location), "=", subject, test)
		}
		conditions = append(conditions, s.argument("CASE/WHEN", test, boolType))
		results = append(results, s.expr(when.Result))
	}
	if n.Defresult != nil {
		results[0] = s.expr(n.Defresult)
	}
	results, t := s.unify("CASE", results)
	var args []*ir.Expr
	for i, condition := range conditions {
		args = append(args, condition, results[i+1])
	}
	return s.operation(ir.Case, t, append(args, results[0])...)
}

// merged returns an operation that picks one of its arguments.
func (c *checker) merged(op ir.Op, construct string, args []*ir.Expr) *ir.Expr {
	args, t := c.unify(construct, args)
	return c.operation(op, t, args...)
}

func (s *scope) minMax(n *pgquery.MinMaxExpr) *ir.Expr {
	op, name := ir.Greatest, "GREATEST"
	if n.Op == pgquery.MinMaxOp_IS_LEAST {
		op, name = ir.Least, "LEAST"
	}
	e := s.merged(op, name, s.exprs(n.Args))
	s.comparable(s.at(n.Location), "a comparison function", e)
	return e
}

// row checks the fields of a row constructor, or else one value.
func (s *scope) row(n *pgquery.Node) []*ir.Expr {
	if !isRow(n) {
		return []*ir.Expr{s.expr(n)}
	}
	return s.rowItems(n.GetRowExpr())
}

func isRow(n *pgquery.Node) bool { return n.GetRowExpr() != nil }
