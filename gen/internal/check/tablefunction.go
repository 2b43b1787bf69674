package check

import (
	"slices"

	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/sqlparse"
)

// functionsInFrom is the clause while one is checked.
const functionsInFrom = "functions in FROM"

// tableFunction is a call in FROM, with its column definition list if it has one.
type tableFunction struct {
	call        *pgquery.Node
	definitions []*pgquery.Node
}

// tableFunctions lists the calls of an item. An unnest of several arrays is one for each.
func (s *scope) tableFunctions(pos diag.Pos, n *pgquery.RangeFunction) (functions []tableFunction) {
	for _, item := range n.Functions {
		pair := item.GetList().Items
		f := tableFunction{pair[0], pair[1].GetList().GetItems()}
		call := f.call.GetFuncCall()
		if !slices.Equal(sqlparse.Names(call.GetFuncname()), []string{"unnest"}) || len(call.Args) < 2 || f.definitions != nil {
			functions = append(functions, f)
			continue
		}
		requireScalarCall(pos, "unnest", call)
		for _, arg := range call.Args {
			one := &pgquery.FuncCall{Funcname: call.Funcname, Args: []*pgquery.Node{arg}, Location: call.Location}
			functions = append(functions, tableFunction{call: &pgquery.Node{Node: &pgquery.Node_FuncCall{FuncCall: one}}})
		}
	}
	switch {
	case n.Coldeflist == nil:
	case functions[0].definitions != nil:
		panic(fail(pos, "multiple column definition lists are not allowed for the same function"))
	case len(functions) > 1 && n.IsRowsfrom:
		panic(fail(pos, "ROWS FROM() with multiple functions cannot have a column definition list"))
	case len(functions) > 1:
		panic(fail(pos, "UNNEST() with multiple arguments cannot have a column definition list"))
	case n.Ordinality:
		panic(fail(pos, "WITH ORDINALITY cannot be used with a column definition list"))
	default:
		functions[0].definitions = n.Coldeflist
	}
	return functions
}

// rangeFunction checks a function in FROM, or ROWS FROM.
func (s *scope) rangeFunction(pos diag.Pos, n *pgquery.RangeFunction) fromItem {
	functions := s.tableFunctions(pos, n)
	if item, ok := s.declaredRows(pos, n, functions); ok {
		return item
	}
	node := &ir.Generate{Input: &ir.OneRow{}}
	var r relation
	r.name, _ = s.label(functions[0].call)
	for _, f := range functions {
		sets := len(node.Calls)
		fields, scalar := s.columnsOf(node, f)
		if scalar && fields[0].name == "" {
			fields[0].name, _ = s.label(f.call)
			if len(functions) == 1 && n.Alias != nil {
				fields[0].name = n.Alias.Aliasname
			}
		}
		if len(node.Calls) == sets && (len(functions) > 1 || n.Ordinality) {
			s.onlyInFirstRow(pos, node, fields)
		}
		r.fields, r.scalar = append(r.fields, fields...), scalar && len(functions) == 1 && !n.Ordinality
	}
	if n.Ordinality {
		node.Ordinal = &ir.Column{Name: "ordinality", Type: int8Type}
		r.fields = append(r.fields, field{name: node.Ordinal.Name, value: ir.RefTo(node.Ordinal)})
	}
	input := node.Input
	if node.Calls != nil {
		input = node
	}
	rows := s.project(input, r.fields)
	r.fields = rows.fields
	return s.item(pos, rows.node, r, n.Alias, nil)
}

// onlyInFirstRow makes the fields of a function that returns no set those of a set of one.
func (c *checker) onlyInFirstRow(pos diag.Pos, node *ir.Generate, fields []field) {
	one := setCall(c.callNamed(pos, "generate_series", integer(1), integer(1)))
	node.Calls = append(node.Calls, one)
	first := not(c.isNull(ir.RefTo(one.Columns[0])))
	for i, f := range fields {
		fields[i].value = c.operation(ir.Case, f.value.Type, first, f.value, ir.NullOf(f.value.Type))
	}
}

// columnsOf checks one call, and adds it to node if it returns a set. A scalar
// one has a single field, which has a name only if the function gives it one.
func (s *scope) columnsOf(node *ir.Generate, f tableFunction) (fields []field, scalar bool) {
	defer func(outer string) { s.clause = outer }(s.clause)
	s.clause = functionsInFrom
	pos, e := s.locate(f.call), s.toRecord(f)
	if e != nil {
		s.requireTopLevel(e.Args)
		return s.expanded(field{value: s.readSets(node, e)})
	}
	e = s.settle(s.expr(f.call))
	s.requireTopLevel(e.Args)
	switch hasOutputs := returnsSet(e) && len(e.Func.Outputs) > 1; {
	case f.definitions != nil && hasOutputs:
		panic(fail(pos, "a column definition list is redundant for a function with OUT parameters"))
	case f.definitions == nil && isComposite(e) && e.Type.IsAnonymous() && !hasOutputs:
		panic(fail(pos, `a column definition list is required for functions returning "record"`))
	case f.definitions != nil && (!isComposite(e) || !e.Type.IsAnonymous()):
		panic(fail(pos, `a column definition list is only allowed for functions returning "record"`))
	case !returnsSet(e):
		return s.fieldsOfResult(pos, field{value: e}, f.definitions)
	}
	node.Calls = append(node.Calls, setCall(e))
	for i, column := range node.Calls[len(node.Calls)-1].Columns {
		fields = append(fields, field{name: e.Func.Outputs[i].Name, value: s.inherit(column, e)})
	}
	if len(fields) > 1 {
		return fields, false
	}
	if e.Func.Name == "populate_each" {
		fields[0].value = s.constrainFields(pos, fields[0].value)
	}
	return s.fieldsOfResult(pos, fields[0], f.definitions)
}

// fieldsOfResult makes a column of each field of a result that is a row.
func (s *scope) fieldsOfResult(pos diag.Pos, result field, definitions []*pgquery.Node) (fields []field, scalar bool) {
	fields, scalar = s.expanded(result)
	if definitions == nil {
		return fields, scalar
	}
	columns := s.declaredColumns(definitions)
	if !slices.EqualFunc(fields, columns, func(f field, c *ir.Column) bool { return f.value.Type.Plain() == c.Type }) {
		panic(fail(pos, "function return row and query-specified return row do not match"))
	}
	for i, column := range columns {
		fields[i].name = column.Name
	}
	return fields, false
}

func (c *checker) requireTopLevel(args []*ir.Expr) {
	if nested := findSet(args...); nested != nil {
		panic(fail(c.pos(nested), "set-returning functions must appear at top level of FROM"))
	}
}

// declaredColumns checks a column definition list.
func (s *scope) declaredColumns(definitions []*pgquery.Node) (columns []*ir.Column) {
	for _, definition := range mapped(definitions, (*pgquery.Node).GetColumnDef) {
		if slices.ContainsFunc(columns, func(c *ir.Column) bool { return c.Name == definition.Colname }) {
			panic(fail(s.at(definition.Location), `column name "%s" specified more than once`, definition.Colname))
		}
		if definition.CollClause != nil {
			panic(refuse(s.at(definition.CollClause.Location), "COLLATE in a column definition list"))
		}
		columns = append(columns, &ir.Column{Name: definition.Colname, Type: s.typeName(definition.TypeName)})
	}
	return columns
}
