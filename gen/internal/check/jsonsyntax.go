package check

import (
	"slices"
	"strings"

	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// This file checks the constructors and predicates of SQL/JSON.

// jsonSyntax checks an expression of SQL/JSON, and returns nil for any other.
func (s *scope) jsonSyntax(n *pgquery.Node) *ir.Expr {
	switch pos := s.locate(n); node := n.Node.(type) {
	case *pgquery.Node_JsonValueExpr:
		return s.jsonValue(node.JsonValueExpr)
	case *pgquery.Node_JsonIsPredicate:
		return s.isJSON(pos, node.JsonIsPredicate)
	case *pgquery.Node_JsonParseExpr:
		return s.jsonParse(pos, node.JsonParseExpr)
	case *pgquery.Node_JsonScalarExpr:
		return s.callNamed(pos, "to_json", s.settle(s.expr(node.JsonScalarExpr.Expr)))
	case *pgquery.Node_JsonSerializeExpr:
		return s.jsonSerialize(pos, node.JsonSerializeExpr)
	case *pgquery.Node_JsonArrayConstructor:
		array := node.JsonArrayConstructor
		return s.jsonContainer(pos, "array", array.Output, s.exprs(array.Exprs), ir.Bool(array.AbsentOnNull))
	case *pgquery.Node_JsonObjectConstructor:
		return s.jsonObject(pos, node.JsonObjectConstructor)
	case *pgquery.Node_JsonArrayQueryConstructor:
		return s.jsonArrayOfQuery(pos, node.JsonArrayQueryConstructor)
	case *pgquery.Node_JsonArrayAgg:
		agg := node.JsonArrayAgg
		return s.jsonAggregate(agg.Constructor, "_agg"+suffixIf(agg.AbsentOnNull, "_strict"), valueNode(agg.Arg))
	case *pgquery.Node_JsonObjectAgg:
		agg := node.JsonObjectAgg
		suffix := "_object_agg" + suffixIf(agg.Unique, "_unique") + suffixIf(agg.AbsentOnNull, "_strict")
		return s.jsonAggregate(agg.Constructor, suffix, agg.Arg.Key, valueNode(agg.Arg.Value))
	case *pgquery.Node_JsonFuncExpr:
		return s.jsonFunction(pos, node.JsonFuncExpr)
	}
	return nil
}

// jsonLabel returns the name of a column that is an expression of SQL/JSON, or nothing.
func jsonLabel(n *pgquery.Node) string {
	switch node := n.GetNode().(type) {
	case *pgquery.Node_JsonParseExpr:
		return "json"
	case *pgquery.Node_JsonScalarExpr:
		return "json_scalar"
	case *pgquery.Node_JsonSerializeExpr:
		return "json_serialize"
	case *pgquery.Node_JsonArrayConstructor, *pgquery.Node_JsonArrayQueryConstructor:
		return "json_array"
	case *pgquery.Node_JsonObjectConstructor:
		return "json_object"
	case *pgquery.Node_JsonArrayAgg:
		return "json_arrayagg"
	case *pgquery.Node_JsonObjectAgg:
		return "json_objectagg"
	case *pgquery.Node_JsonFuncExpr:
		return strings.ToLower(strings.TrimSuffix(node.JsonFuncExpr.Op.String(), "_OP"))
	}
	return ""
}

func suffixIf(wanted bool, suffix string) string {
	if wanted {
		return suffix
	}
	return ""
}

func valueNode(n *pgquery.JsonValueExpr) *pgquery.Node {
	return &pgquery.Node{Node: &pgquery.Node_JsonValueExpr{JsonValueExpr: n}}
}

func isFormatted(format *pgquery.JsonFormat) bool {
	return format.GetFormatType() > pgquery.JsonFormatType_JS_FORMAT_DEFAULT
}

func isString(t sqltype.Type) bool { return t.Category() == sqltype.StringCategory }

// checkEncoding checks the ENCODING clause of an input or output of some type.
func (s *scope) checkEncoding(format *pgquery.JsonFormat, t sqltype.Type, misplaced string) {
	switch encoding := format.GetEncoding(); {
	case encoding <= pgquery.JsonEncoding_JS_ENC_DEFAULT:
	case !t.Is(sqltype.Bytea):
		panic(fail(s.at(format.Location), "%s", misplaced))
	case encoding != pgquery.JsonEncoding_JS_ENC_UTF8:
		panic(fail(s.at(format.Location), "unsupported JSON encoding"))
	}
}

// decoded returns the text in a bytea, and any other value as it is.
func (c *checker) decoded(e *ir.Expr) *ir.Expr {
	if !e.Type.Is(sqltype.Bytea) {
		return e
	}
	return c.placed(c.callNamed(c.pos(e), "convert_from", e, constant(unknownType, "UTF8")), c.pos(e))
}

// jsonValue checks a value that may be marked FORMAT JSON.
func (s *scope) jsonValue(n *pgquery.JsonValueExpr) *ir.Expr {
	return s.formatted(s.settle(s.expr(n.RawExpr)), n.Format)
}

func (s *scope) formatted(e *ir.Expr, format *pgquery.JsonFormat) *ir.Expr {
	if !isFormatted(format) {
		return e
	}
	s.checkEncoding(format, e.Type, "JSON ENCODING clause is only allowed for bytea input type")
	return s.readAsJSON(e, "explicit")
}

func (c *checker) readAsJSON(e *ir.Expr, clause string) *ir.Expr {
	e = c.decoded(e)
	switch {
	case isJSON(e.Type):
		return e
	case !isString(e.Type):
		panic(fail(c.pos(e), "cannot use non-string types with %s FORMAT JSON clause", clause))
	}
	return c.placed(c.coerce(e, jsonType), c.pos(e))
}

// jsonOutput returns the type of a RETURNING clause, or else a default.
func (s *scope) jsonOutput(n *pgquery.JsonOutput, otherwise sqltype.Type) sqltype.Type {
	if n == nil {
		return otherwise
	}
	t, format := s.typeName(n.TypeName), n.Returning.GetFormat()
	s.checkEncoding(format, t, "cannot set JSON encoding for non-bytea output types")
	return t
}

// returned gives constructed JSON the type that RETURNING asks for.
func (c *checker) returned(pos diag.Pos, e *ir.Expr, t sqltype.Type) *ir.Expr {
	if t.Is(sqltype.Bytea) {
		return c.callNamed(pos, "convert_to", c.coerce(e, textType), constant(unknownType, "UTF8"))
	}
	return c.cast(pos, e, t, builtin.Assignment)
}

func (s *scope) isJSON(pos diag.Pos, n *pgquery.JsonIsPredicate) *ir.Expr {
	e := s.decoded(s.settle(s.expr(n.Expr)))
	switch {
	case isString(e.Type), e.Type.Is(sqltype.JSON):
		e = s.coerce(e, textType)
	case !e.Type.Is(sqltype.JSONB):
		panic(fail(pos, "cannot use type %s in IS JSON predicate", e.Type))
	}
	kind := strings.ToLower(strings.TrimPrefix(n.ItemType.String(), "JS_TYPE_"))
	return s.callNamed(pos, "is_json", e, constant(textType, kind), ir.Bool(n.UniqueKeys))
}

func (s *scope) jsonParse(pos diag.Pos, n *pgquery.JsonParseExpr) *ir.Expr {
	e := s.settle(s.expr(n.Expr.RawExpr))
	s.checkEncoding(n.Expr.Format, e.Type, "JSON ENCODING clause is only allowed for bytea input type")
	e = s.decoded(e)
	if !n.UniqueKeys {
		return s.cast(pos, e, jsonType, builtin.Explicit)
	}
	if !isString(e.Type) {
		panic(fail(pos, "cannot use non-string types with WITH UNIQUE KEYS clause"))
	}
	return s.callNamed(pos, "with_unique_keys", s.coerce(e, jsonType))
}

func (s *scope) jsonSerialize(pos diag.Pos, n *pgquery.JsonSerializeExpr) *ir.Expr {
	e, t := s.readAsJSON(s.jsonValue(n.Expr), "implicit"), s.jsonOutput(n.Output, textType)
	if !isString(t) && !t.Is(sqltype.Bytea) {
		panic(fail(pos, "cannot use type %s in RETURNING clause of JSON_SERIALIZE()", t))
	}
	return s.returned(pos, e, t)
}

func (s *scope) jsonObject(pos diag.Pos, n *pgquery.JsonObjectConstructor) *ir.Expr {
	var args []*ir.Expr
	for _, pair := range mapped(n.Exprs, (*pgquery.Node).GetJsonKeyValue) {
		args = append(args, s.expr(pair.Key), s.expr(valueNode(pair.Value)))
	}
	return s.jsonContainer(pos, "object", n.Output, args, ir.Bool(n.AbsentOnNull), ir.Bool(n.Unique))
}

// jsonContainer builds an array or an object. Unless RETURNING says otherwise, it is jsonb if any of its parts is.
func (s *scope) jsonContainer(pos diag.Pos, kind string, output *pgquery.JsonOutput, parts []*ir.Expr, options ...*ir.Expr) *ir.Expr {
	t := jsonType
	if slices.ContainsFunc(parts, func(e *ir.Expr) bool { return e.Type.Is(sqltype.JSONB) }) {
		t = jsonbType
	}
	t = s.jsonOutput(output, t)
	name := "json" + suffixIf(t.Is(sqltype.JSONB), "b")
	if len(parts) == 0 {
		return s.returned(pos, s.callNamed(pos, name+"_build_"+kind), t)
	}
	return s.returned(pos, s.callNamed(pos, "construct_"+name+"_"+kind, append(options, parts...)...), t)
}

// aggregatePrefix returns the start of the name of the aggregate that suits a RETURNING clause.
func (s *scope) aggregatePrefix(output *pgquery.JsonOutput) string {
	if output == nil {
		return builtin.EitherJSON
	}
	return "json" + suffixIf(s.jsonOutput(output, jsonType).Is(sqltype.JSONB), "b")
}

// jsonAggregate checks JSON_ARRAYAGG or JSON_OBJECTAGG as the call that it stands for.
func (s *scope) jsonAggregate(n *pgquery.JsonAggConstructor, suffix string, args ...*pgquery.Node) *ir.Expr {
	name := &pgquery.Node{Node: &pgquery.Node_String_{String_: &pgquery.String{Sval: s.aggregatePrefix(n.Output) + suffix}}}
	e := s.funcCall(&pgquery.FuncCall{
		Funcname: []*pgquery.Node{name}, Args: args, AggOrder: n.AggOrder, AggFilter: n.AggFilter, Over: n.Over, Location: n.Location,
	})
	return s.returned(s.at(n.Location), e, s.jsonOutput(n.Output, e.Type))
}

func (s *scope) jsonArrayOfQuery(pos diag.Pos, n *pgquery.JsonArrayQueryConstructor) *ir.Expr {
	r := s.correlate(&pgquery.SubLink{Subselect: n.Query, Location: n.Location})
	values := s.outputs(r)
	if len(values) != 1 {
		panic(fail(pos, "subquery must return only one column"))
	}
	e := s.aggregateOfQuery(pos, s.aggregatePrefix(n.Output)+"_agg"+suffixIf(n.AbsentOnNull, "_strict"), r.node, s.formatted(values[0], n.Format))
	return s.returned(pos, e, s.jsonOutput(n.Output, e.Type))
}
