package deparse

import (
	"cmp"
	"encoding/binary"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/syscat"
	"github.com/pgspecialize/specialize/runtime/internal/sources/schema"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
)

// How a call or a coercion was written.
const (
	explicitCast = 1
	implicitCast = 2
)

// builtin returns the name of a function or operator. A user's own is refused,
// because the DDL does not define it and a built-in one may share its name.
func builtin(what string, names map[uint32]sqltext.Name, oid uint32) string {
	name := names[oid]
	if oid >= syscat.FirstUserOID || name.Schema != sqltext.Catalog {
		panic(unsupported("the %s %s.%s", what, name.Schema, name.Name))
	}
	return name.Name
}

func (s *scope) functionName(oid uint32) string {
	if name := s.declaredName(oid); name != "" {
		return name
	}
	for _, r := range s.result.Ranges { // the constructors have the names of their types
		for _, t := range []sqltype.Type{r.Type, r.Type.Partner()} {
			if name := s.functions()[oid]; name.String() == t.SQL() {
				return t.SQL()
			}
		}
	}
	return sqltext.Identifier(builtin("function", s.functions(), oid))
}

func (s *scope) operator(oid uint32) string {
	name := builtin("operator", s.operators(), oid)
	if !schema.IsOperator(name) {
		panic(unsupported("the operator %s", name))
	}
	return name
}

func (s *scope) operation(n *node) string {
	if name := s.declaredName(n.OID("opfuncid")); name != "" {
		return name + s.args(n)
	}
	operator := s.operator(n.OID("opno"))
	if len(n.List("args")) == 1 {
		return "(" + operator + " " + s.arg(n, 0) + ")"
	}
	return "(" + s.arg(n, 0) + " " + operator + " " + s.arg(n, 1) + ")"
}

func (s *scope) arrayOperation(n *node) string {
	quantifier := " ALL ("
	if n.Bool("useOr") {
		quantifier = " ANY ("
	}
	return "(" + s.arg(n, 0) + " " + s.operator(n.OID("opno")) + quantifier + s.arg(n, 1) + "))"
}

// equated writes the two operands of a form that implies an equality operator.
func (s *scope) equated(n *node, separator string) string {
	s.operator(n.OID("opno"))
	return s.arg(n, 0) + separator + s.arg(n, 1)
}

// function writes forms with special syntax, such as EXTRACT, as the calls that they stand for.
func (s *scope) function(n *node) string {
	name, args := s.functionName(n.OID("funcid")), n.List("args")
	if format := n.Int("funcformat"); (format == explicitCast || format == implicitCast) && s.declaredName(n.OID("funcid")) == "" {
		modifier := codec.NoModifier
		if len(args) > 1 {
			modifier = int(int32(binary.LittleEndian.Uint32([]byte(args[1].Text("constvalue") + "\xff\xff\xff\xff"))))
		}
		return s.cast(at(args, 0), n.OID("funcresulttype"), modifier)
	}
	if !n.Bool("funcvariadic") {
		return name + s.args(n)
	}
	last := "VARIADIC " + s.expr(at(args, len(args)-1))
	return name + parenthesized(append(s.exprs(args[:len(args)-1]), last))
}

func (s *scope) namedArgument(n *node) string {
	return sqltext.Identifier(n.Text("name")) + " => " + s.expr(n.Get("arg"))
}

func (s *scope) aggregate(n *node) string {
	sql, targets := s.functionName(n.OID("aggfnoid")), n.List("args")
	order := each(n.List("aggorder"), func(key *node) string {
		return s.expr(findTarget(targets, key.Int("tleSortGroupRef")).Get("expr")) + s.direction(key)
	})
	switch {
	case n.Text("aggkind") != "n":
		sql += parenthesized(s.exprs(n.List("aggdirectargs"))) + " WITHIN GROUP (ORDER BY " + commas(order) + ")"
	case n.Bool("aggstar"):
		sql += "(*)"
	case n.Get("aggdistinct") != nil:
		sql += "(DISTINCT " + commas(s.outputs(targets)) + clause(" ORDER BY ", order) + ")"
	default:
		sql += "(" + commas(s.outputs(targets)) + clause(" ORDER BY ", order) + ")"
	}
	if filter := n.Get("aggfilter"); filter != nil {
		sql += " FILTER (WHERE " + s.expr(filter) + ")"
	}
	return sql
}

func (s *scope) coercion(n *node) string {
	modifier := codec.NoModifier
	if n.Get("resulttypmod") != nil {
		modifier = n.Int("resulttypmod")
	}
	if element := n.Get("elemexpr"); element.Kind() == "FUNCEXPR" {
		builtin("function", s.functions(), element.OID("funcid"))
	}
	return s.cast(n.Get("arg"), n.OID("resulttype"), modifier)
}

func (s *scope) cast(operand *node, oid uint32, modifier int) string {
	t := s.catalog.Type(oid, int32(modifier))
	switch {
	case t.Domain != "":
		return "(" + s.expr(operand) + ")::" + t.Domain
	case t.Def != nil && t.Def.Schema == sqltext.Catalog && strings.HasPrefix(t.Def.Name, "any"):
		return s.expr(operand)
	}
	return "(" + s.expr(operand) + ")::" + t.SQL()
}

// uncast strips the casts that the server added around an expression.
func uncast(n *node) *node {
	for {
		format := cmp.Or(n.Get("funcformat"), n.Get("relabelformat"), n.Get("coerceformat"), n.Get("coercionformat"))
		if format.Number() != implicitCast || n.OID("funcid") >= syscat.FirstUserOID {
			return n
		}
		if n.Kind() == "FUNCEXPR" {
			n = at(n.List("args"), 0)
		} else {
			n = n.Get("arg")
		}
	}
}
