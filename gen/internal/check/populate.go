package check

import (
	"encoding/json"
	"strconv"
	"strings"

	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/sqlparse"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// This file checks the functions that make typed rows of JSON.

var (
	jsonType  = sqltype.Of(sqltype.JSON)
	jsonbType = sqltype.Of(sqltype.JSONB)
)

func isJSON(t sqltype.Type) bool { return t.Is(sqltype.JSON, sqltype.JSONB) }

// shapeOf describes a type to the runtime, which then knows what JSON to expect in each part of it.
func shapeOf(t sqltype.Type) *ir.Expr { return constant(jsonbType, shapeText(t)) }

func shapeText(t sqltype.Type) string {
	switch {
	case t.Array:
		return "[" + shapeText(t.Element()) + "]"
	case t.Kind == sqltype.Row:
		return "[" + strings.Join(mapped(t.Def.Fields, func(f sqltype.Field) string {
			return jsonString(f.Name) + "," + shapeText(f.Type)
		}), ",") + "]"
	}
	return strconv.FormatBool(isJSON(t))
}

func jsonString(s string) string {
	quoted, _ := json.Marshal(s) // which cannot fail for a string
	return string(quoted)
}

// populate checks json_populate_record and its kin.
func (c *checker) populate(pos diag.Pos, call builtin.Call, args []*ir.Expr) *ir.Expr {
	if takesNoBase(call.Name) {
		panic(fail(pos, `a column definition list is required for functions returning "record"`))
	}
	args = c.arguments(resolveCall(pos, call), args)
	e := c.populated(pos, call.Name, args[0], args[1])
	if e.Type.Is(sqltype.Bool) && c.hasConstrainedField(args[0].Type) {
		panic(refuse(pos, "%s of a type that has a field of a domain", call.Name))
	}
	if returnsSet(e) {
		return e // columnsOf constrains its rows
	}
	return (&scope{checker: c, start: pos}).constrainFields(pos, e)
}

// populated makes rows like base of an object, or of an array of them, as the named function does.
func (c *checker) populated(pos diag.Pos, name string, base, source *ir.Expr) *ir.Expr {
	args := []*ir.Expr{shapeOf(base.Type), base, c.coerce(source, jsonType)}
	switch {
	case strings.HasSuffix(name, "set"):
		return c.callNamed(pos, "populate_each", append(args, constant(textType, name))...)
	case strings.HasSuffix(name, "valid"):
		return c.callNamed(pos, "populates", args...)
	}
	return c.callNamed(pos, "populate", args...)
}

// toRecord checks a call whose rows get their type from a column definition list alone, and returns nil for any other.
func (s *scope) toRecord(f tableFunction) *ir.Expr {
	n := f.call.GetFuncCall()
	if n == nil || f.definitions == nil || !builtin.Populates(lastName(n.Funcname)) {
		return nil
	}
	pos := s.at(n.Location)
	name, written := systemName(pos, "function", sqlparse.Names(n.Funcname)), n.Args
	if len(n.Args) == 2 && isNullRecord(n.Args[0]) {
		written = written[1:]
	} else if !takesNoBase(name) {
		return nil
	}
	requireScalarCall(pos, name, n)
	call, args := s.callArguments(strings.Replace(name, "_populate_", "_to_", 1), &pgquery.FuncCall{Args: written})
	var source *ir.Expr
	if len(args) == 1 && call.Names == nil {
		t, _ := sqltype.Builtin(name[:strings.IndexByte(name, '_')])
		source = s.convert(args[0], t, builtin.Implicit)
	}
	if source == nil || !builtin.Populates(call.Name) {
		panic(functionError(pos, call, builtin.ErrNoMatch))
	}
	row := s.cat.Record(mapped(s.declaredColumns(f.definitions), func(c *ir.Column) sqltype.Field { return sqltype.Field{Name: c.Name, Type: c.Type} }))
	return s.populated(pos, name, ir.NullOf(row), source)
}

func takesNoBase(name string) bool { return strings.Contains(name, "_to_") }

func isNullRecord(n *pgquery.Node) bool {
	cast := n.GetTypeCast()
	return cast.GetArg().GetAConst().GetIsnull() && lastName(cast.TypeName.Names) == "record" && cast.TypeName.ArrayBounds == nil
}
