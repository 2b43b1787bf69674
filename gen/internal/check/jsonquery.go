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

var pathType = sqltype.Of(sqltype.JSONPath)

// pathCall is JSON_EXISTS, JSON_VALUE or JSON_QUERY, or a column of JSON_TABLE, which is one of those.
type pathCall struct {
	pos                 diag.Pos
	op                  pgquery.JsonExprOp
	item, path, passing *ir.Expr
	result              sqltype.Type
	wrapper             pgquery.JsonWrapper
	quotes              pgquery.JsonQuotes
	onEmpty, onError    *pgquery.JsonBehavior
	column              string
}

func (s *scope) jsonFunction(pos diag.Pos, n *pgquery.JsonFuncExpr) *ir.Expr {
	call := pathCall{
		pos: pos, op: n.Op, item: s.contextItem(n.ContextItem), path: s.jsonPath(n.Pathspec), passing: s.passing(n.Passing),
		wrapper: n.Wrapper, quotes: n.Quotes, onEmpty: n.OnEmpty, onError: n.OnError,
	}
	switch {
	case n.Op == pgquery.JsonExprOp_JSON_EXISTS_OP:
		call.result = boolType
	case n.Op == pgquery.JsonExprOp_JSON_QUERY_OP:
		call.result = s.jsonOutput(n.Output, jsonbType)
	case isFormatted(n.Output.GetReturning().GetFormat()):
		panic(fail(pos, "cannot specify FORMAT JSON in RETURNING clause of JSON_VALUE()"))
	default:
		call.result = s.jsonOutput(n.Output, textType)
	}
	return s.applyPath(call)
}

func (s *scope) contextItem(n *pgquery.JsonValueExpr) *ir.Expr {
	return s.coerce(s.expr(valueNode(n)), jsonbType)
}

func (s *scope) jsonPath(n *pgquery.Node) *ir.Expr {
	e := s.expr(n)
	path := s.convert(e, pathType, builtin.Explicit)
	if path == nil {
		panic(fail(s.pos(e), "JSON path expression must be of type jsonpath, not of type %s", e.Type))
	}
	return path
}

// passing returns an array that has, for each variable, its name, the name of a type, and its value as that type prints it.
func (s *scope) passing(nodes []*pgquery.Node) *ir.Expr {
	if len(nodes) == 0 {
		return constant(textType.ArrayOf(), "{}")
	}
	var texts []*ir.Expr
	for _, n := range mapped(nodes, (*pgquery.Node).GetJsonArgument) {
		value := s.expr(valueNode(n.Val))
		pos := s.pos(value)
		switch {
		case value.Type.IsInteger(), value.Type.Is(sqltype.Float4, sqltype.Float8, sqltype.Numeric):
			value = s.coerce(value, sqltype.Of(sqltype.Numeric))
		case isString(value.Type):
			value = s.coerce(value, textType)
		case value.Type.Category() != sqltype.DateCategory:
			value = s.callNamed(pos, "to_json", value)
		}
		texts = append(texts, constant(textType, n.Name), constant(textType, value.Type.CodecName()), s.callNamed(pos, "printed", value))
	}
	return s.operation(ir.MakeArray, textType.ArrayOf(), texts...)
}

func (s *scope) applyPath(call pathCall) *ir.Expr {
	if call.op == pgquery.JsonExprOp_JSON_EXISTS_OP {
		return s.pathExists(call)
	}
	form := call.form()
	raisesIfEmpty, ifEmpty := s.behavior(call, call.onEmpty, "ON EMPTY")
	raises, ifFailed := s.behavior(call, call.onError, "ON ERROR")
	e := s.callNamed(call.pos, "path_query", call.item, call.path, call.passing, constant(textType, form), constant(textType, call.column),
		shapeOf(call.result), integer(int(call.result.Modifier)), ir.Bool(raisesIfEmpty), ifEmpty, ir.Bool(raises), ifFailed)
	if s.declaring { // otherwise nothing may rely on the modifier, which a DEFAULT need not obey
		e.Type = call.result
	}
	return e
}

// form says how the items that the path finds become the result.
func (call pathCall) form() string {
	omitsQuotes := call.quotes == pgquery.JsonQuotes_JS_QUOTES_OMIT
	switch {
	case call.op == pgquery.JsonExprOp_JSON_VALUE_OP:
		return "value"
	case omitsQuotes && call.wrapper > pgquery.JsonWrapper_JSW_NONE:
		panic(fail(call.pos, "SQL/JSON QUOTES behavior must not be specified when WITH WRAPPER is used"))
	case omitsQuotes:
		return "unquoted"
	case call.wrapper == pgquery.JsonWrapper_JSW_UNCONDITIONAL:
		return "wrapped"
	case call.wrapper == pgquery.JsonWrapper_JSW_CONDITIONAL:
		return "wrapped if many"
	}
	return "plain"
}

var allowedBehaviors = map[pgquery.JsonExprOp][]string{
	pgquery.JsonExprOp_JSON_EXISTS_OP: {"ERROR", "TRUE", "FALSE", "UNKNOWN"},
	pgquery.JsonExprOp_JSON_VALUE_OP:  {"ERROR", "NULL", "DEFAULT"},
	pgquery.JsonExprOp_JSON_QUERY_OP:  {"ERROR", "NULL", "DEFAULT", "EMPTY", "EMPTY_ARRAY", "EMPTY_OBJECT"},
	pgquery.JsonExprOp_JSON_TABLE_OP:  {"ERROR", "EMPTY", "EMPTY_ARRAY"},
}

// behaviorName returns the keyword of an ON EMPTY or ON ERROR clause, or nothing if there is none.
func (s *scope) behaviorName(op pgquery.JsonExprOp, n *pgquery.JsonBehavior, clause string) string {
	if n == nil {
		return ""
	}
	name := strings.TrimPrefix(n.Btype.String(), "JSON_BEHAVIOR_")
	if !slices.Contains(allowedBehaviors[op], name) {
		panic(fail(s.at(n.Location), "invalid %s behavior", clause))
	}
	return name
}

// behavior returns whether a clause raises an error, and what it gives if not.
func (s *scope) behavior(call pathCall, n *pgquery.JsonBehavior, clause string) (raises bool, value *ir.Expr) {
	name := s.behaviorName(call.op, n, clause)
	switch name {
	case "DEFAULT":
		return false, s.defaultValue(call, n.Expr)
	case "EMPTY", "EMPTY_ARRAY":
		return false, s.fromJSON(call, constant(jsonbType, "[]"))
	case "EMPTY_OBJECT":
		return false, s.fromJSON(call, constant(jsonbType, "{}"))
	}
	return name == "ERROR", ir.NullOf(call.result.Plain())
}

func (s *scope) defaultValue(call pathCall, n *pgquery.Node) *ir.Expr {
	e, context := s.expr(n), builtin.Explicit
	switch {
	case s.readsRow(e):
		panic(fail(s.pos(e), "DEFAULT expression must not contain column references"))
	case findSet(e) != nil:
		panic(fail(s.pos(e), "DEFAULT expression must not return a set"))
	case e.Type.Plain() == call.result.Plain():
		return e
	case e.Type.Is(sqltype.JSONB):
		return s.fromJSON(call, e)
	case e.Type.Is(sqltype.Bool) && !call.result.Is(sqltype.Int4): // the server takes any to be false
		panic(refuse(s.pos(e), "a boolean DEFAULT for type %s", call.result))
	case isString(call.result):
		context = builtin.Assignment
	}
	return s.cast(s.pos(e), e, call.result, context)
}

// fromJSON converts a jsonb to the type of a call's result, as JSON_QUERY would.
func (s *scope) fromJSON(call pathCall, e *ir.Expr) *ir.Expr {
	if call.op == pgquery.JsonExprOp_JSON_VALUE_OP {
		call.quotes = pgquery.JsonQuotes_JS_QUOTES_OMIT
	}
	return s.applyPath(pathCall{
		pos: call.pos, op: pgquery.JsonExprOp_JSON_QUERY_OP, item: e, path: constant(pathType, "$"), passing: s.passing(nil),
		result: call.result, quotes: call.quotes, onError: &pgquery.JsonBehavior{Btype: pgquery.JsonBehaviorType_JSON_BEHAVIOR_ERROR},
	})
}

func (s *scope) pathExists(call pathCall) *ir.Expr {
	name := s.behaviorName(call.op, call.onError, "ON ERROR")
	ifFailed := ir.Bool(name == "TRUE")
	if name == "UNKNOWN" {
		ifFailed = ir.NullOf(boolType)
	}
	e := s.callNamed(call.pos, "path_exists", call.item, call.path, call.passing, ir.Bool(name == "ERROR"), ifFailed)
	if call.result.Is(sqltype.Bool, sqltype.Int4) {
		return s.coerce(e, call.result)
	}
	return s.fromJSON(call, s.callNamed(call.pos, "to_jsonb", e))
}
