package deparse

import (
	"fmt"
	"strings"
)

// expr writes an expression so that it can stand as an operand.
func (s *scope) expr(n *node) string { return s.bounded(s.dispatch, n) }

func (s *scope) exprs(nodes []*node) []string { return each(nodes, s.expr) }

func (s *scope) arg(n *node, index int) string { return s.expr(at(n.List("args"), index)) }

func (s *scope) args(n *node) string { return parenthesized(s.exprs(n.List("args"))) }

func (s *scope) dispatch(n *node) string {
	switch strings.TrimSuffix(n.Kind(), "EXPR") { // version 14 leaves it off some names
	case "VAR":
		return s.variable(n)
	case "PARAM":
		return input(n)
	case "CONST":
		return s.constant(n)
	case "FUNC":
		return s.function(n)
	case "NAMEDARG":
		return s.namedArgument(n)
	case "AGGREF":
		return s.aggregate(n)
	case "GROUPINGFUNC":
		return "GROUPING" + s.args(n)
	case "OP":
		return s.operation(n)
	case "SCALARARRAYOP":
		return s.arrayOperation(n)
	case "ROWCOMPARE":
		operator := s.operator(uint32(at(n.List("opnos"), 0).Number()))
		return "(ROW" + parenthesized(s.exprs(n.List("largs"))) + " " + operator + " ROW" + parenthesized(s.exprs(n.List("rargs"))) + ")"
	case "DISTINCT":
		return "(" + s.equated(n, " IS DISTINCT FROM ") + ")"
	case "NULLIF":
		return "NULLIF(" + s.equated(n, ", ") + ")"
	case "COALESCE":
		return "COALESCE" + s.args(n)
	case "MINMAX":
		return at([]string{"GREATEST", "LEAST"}, n.Int("op")) + s.args(n)
	case "BOOL":
		return s.logic(n)
	case "NULLTEST":
		return s.test(n, at([]string{"NULL", "NOT NULL"}, n.Int("nulltesttype")))
	case "BOOLEANTEST":
		return s.test(n, at([]string{"TRUE", "NOT TRUE", "FALSE", "NOT FALSE", "UNKNOWN", "NOT UNKNOWN"}, n.Int("booltesttype")))
	case "CASE":
		return s.cases(n)
	case "RELABELTYPE", "COERCEVIAIO", "ARRAYCOERCE", "COERCETODOMAIN":
		return s.coercion(n)
	case "COLLATE": // older versions call the field collation
		return "(" + s.expr(n.Get("arg")) + s.collate(n.OID("collOid")|n.OID("collation")) + ")"
	case "ARRAY":
		return s.array(n)
	case "SUBSCRIPTINGREF":
		return s.subscript(n)
	case "ROW":
		return s.row(n)
	case "SUBLINK":
		return s.sublink(n)
	case "SQLVALUEFUNCTION":
		return valueFunction(n)
	case "WINDOWFUNC":
		return s.windowCall(n)
	case "FIELDSELECT":
		return s.fieldSelect(n)
	case "JSONVALUE":
		return s.jsonValue(n)
	case "JSONISPREDICATE":
		return s.jsonPredicate(n)
	case "JSONCONSTRUCTOR":
		return s.jsonConstructor(n)
	case "JSON":
		return s.jsonFunction(n)
	case "COERCETODOMAINVALUE":
		return "VALUE"
	}
	panic(unsupported("an expression of kind %s", n.Kind()))
}

func (s *scope) logic(n *node) string {
	switch operands := s.exprs(n.List("args")); n.Text("boolop") {
	case "and":
		return "(" + strings.Join(operands, " AND ") + ")"
	case "or":
		return "(" + strings.Join(operands, " OR ") + ")"
	default:
		return "(NOT " + at(operands, 0) + ")"
	}
}

func (s *scope) test(n *node, what string) string {
	return "(" + s.expr(n.Get("arg")) + " IS " + what + ")"
}

func (s *scope) cases(n *node) string {
	sql := "CASE" + s.optional(" ", n.Get("arg"))
	for _, when := range n.List("args") {
		condition := when.Get("expr")
		if n.Get("arg") != nil { // it is stored as a comparison with a stand-in for the operand
			s.operator(condition.OID("opno"))
			condition = at(condition.List("args"), 1)
		}
		sql += " WHEN " + s.expr(condition) + " THEN " + s.expr(when.Get("result"))
	}
	return sql + s.optional(" ELSE ", n.Get("defresult")) + " END"
}

func (s *scope) array(n *node) string {
	if elements := n.List("elements"); len(elements) > 0 {
		return "ARRAY[" + commas(s.exprs(elements)) + "]"
	}
	return "ARRAY[]::" + s.catalog.Type(n.OID("array_typeid"), -1).SQL()
}

func (s *scope) subscript(n *node) string {
	sql, lower := "("+s.expr(n.Get("refexpr"))+")", n.List("reflowerindexpr")
	for i, upper := range n.List("refupperindexpr") {
		sql += "["
		if len(lower) > 0 {
			sql += s.optional("", at(lower, i)) + ":"
		}
		sql += s.optional("", upper) + "]"
	}
	return sql
}

func valueFunction(n *node) string {
	name := at([]string{
		"CURRENT_DATE", "CURRENT_TIME", "CURRENT_TIME", "CURRENT_TIMESTAMP", "CURRENT_TIMESTAMP",
		"LOCALTIME", "LOCALTIME", "LOCALTIMESTAMP", "LOCALTIMESTAMP",
		"CURRENT_ROLE", "CURRENT_USER", "USER", "SESSION_USER", "CURRENT_CATALOG", "CURRENT_SCHEMA",
	}, n.Int("op"))
	if precision := n.Int("typmod"); precision >= 0 {
		return fmt.Sprintf("%s(%d)", name, precision)
	}
	return name
}
