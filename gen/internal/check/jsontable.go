package check

import (
	"slices"

	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// jsonTable checks JSON_TABLE. Each list of sibling paths becomes one Generate, which gives the
// items of one path after another. A path's columns are NULL in the rows of its siblings.
type jsonTable struct {
	scope           *scope
	pos             diag.Pos
	passing, raises *ir.Expr
	names           []string // of the paths and columns so far

	node   ir.Node
	fields []field
}

func (s *scope) jsonTable(pos diag.Pos, n *pgquery.JsonTable) fromItem {
	s.clause = functionsInFrom
	raises := s.behaviorName(pgquery.JsonExprOp_JSON_TABLE_OP, n.OnError, "ON ERROR") == "ERROR"
	item := s.contextItem(n.ContextItem)
	t := &jsonTable{scope: s, pos: pos, passing: s.passing(n.Passing), raises: ir.Bool(raises), node: &ir.OneRow{}}
	s.requireTopLevel([]*ir.Expr{item, t.passing})
	t.expand(item, []*pgquery.JsonTableColumn{{Pathspec: n.Pathspec, Columns: n.Columns}}, false)
	rows := s.project(t.node, t.fields)
	return s.item(pos, rows.node, relation{name: "json_table", fields: rows.fields}, n.Alias, nil)
}

// expand adds the rows of some paths from one item. If it pads, an item without any keeps one.
func (t *jsonTable) expand(parent *ir.Expr, paths []*pgquery.JsonTableColumn, pads bool) {
	arrays := mapped(paths, func(path *pgquery.JsonTableColumn) *ir.Expr {
		t.declare(path.Pathspec.Name, path.Pathspec.NameLocation)
		return t.scope.callNamed(t.pos, "path_items", parent, t.scope.jsonPath(path.Pathspec.String_), t.passing, t.raises)
	})
	call := setCall(t.scope.callNamed(t.pos, "sibling_items", t.scope.operation(ir.MakeArray, jsonbType.ArrayOf(), arrays...), ir.Bool(pads)))
	t.node = &ir.Generate{Input: t.node, Calls: []ir.SetCall{call}}
	for i, path := range paths {
		ordinal, item := ir.RefTo(call.Columns[1]), ir.RefTo(call.Columns[2])
		if pads {
			isOwn := t.scope.operator(t.pos, "=", ir.RefTo(call.Columns[0]), integer(i+1))
			ordinal = t.scope.operation(ir.Case, int4Type, isOwn, ordinal, ir.NullOf(int4Type))
			item = t.scope.operation(ir.Case, jsonbType, isOwn, item, ir.NullOf(jsonbType))
		}
		t.columns(path.Columns, ordinal, item)
	}
}

// columns adds those of one path, and after them those of the paths nested in it.
func (t *jsonTable) columns(nodes []*pgquery.Node, ordinal, item *ir.Expr) {
	var nested []*pgquery.JsonTableColumn
	for _, n := range mapped(nodes, (*pgquery.Node).GetJsonTableColumn) {
		if n.Coltype == pgquery.JsonTableColumnType_JTC_NESTED {
			nested = append(nested, n)
			continue
		}
		t.declare(n.Name, n.Location)
		value := ordinal
		if n.Coltype != pgquery.JsonTableColumnType_JTC_FOR_ORDINALITY {
			value = t.scope.applyPath(t.columnCall(n, item))
		}
		t.fields = append(t.fields, field{name: n.Name, value: value})
	}
	if nested != nil {
		t.expand(item, nested, true)
	}
}

func (t *jsonTable) columnCall(n *pgquery.JsonTableColumn, item *ir.Expr) pathCall {
	call := pathCall{
		pos: t.scope.at(n.Location), op: pgquery.JsonExprOp_JSON_VALUE_OP, item: item, path: constant(pathType, "$."+jsonString(n.Name)), passing: t.passing,
		result: t.scope.typeName(n.TypeName), wrapper: n.Wrapper, quotes: n.Quotes, onEmpty: n.OnEmpty, onError: n.OnError, column: n.Name,
	}
	if n.Pathspec != nil {
		call.path = t.scope.jsonPath(n.Pathspec.String_)
	}
	switch {
	case n.Coltype == pgquery.JsonTableColumnType_JTC_EXISTS:
		call.op = pgquery.JsonExprOp_JSON_EXISTS_OP
	case n.Coltype == pgquery.JsonTableColumnType_JTC_FORMATTED, isJSON(call.result), call.result.Array, call.result.Is(sqltype.Row),
		n.Wrapper > pgquery.JsonWrapper_JSW_UNSPEC, n.Quotes > pgquery.JsonQuotes_JS_QUOTES_UNSPEC:
		call.op = pgquery.JsonExprOp_JSON_QUERY_OP
	}
	return call
}

func (t *jsonTable) declare(name string, location int32) {
	if name != "" && slices.Contains(t.names, name) {
		panic(fail(t.scope.at(location), "duplicate JSON_TABLE column or path name: %s", name))
	}
	t.names = append(t.names, name)
}
