package check

import (
	"cmp"
	"fmt"

	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// This file fits the rows of a function's body to the type that it is declared to return.

// expanded returns the fields of a row, or else the one value.
func (c *checker) expanded(f field) (fields []field, scalar bool) {
	if !isComposite(f.value) {
		return []field{f}, true
	}
	for i, value := range c.fieldsOf(f.value) {
		fields = append(fields, field{name: f.value.Type.Def.Fields[i].Name, value: value})
	}
	return fields, false
}

// definedColumns reads the column definition list that a function needs if it returns a bare record.
func (r *routine) definedColumns(definitions []*pgquery.Node) []sqltype.Field {
	switch isBare := r.Result.Pseudo == "record" && r.Outputs == nil; {
	case isBare && definitions == nil:
		panic(fail(r.pos, `a column definition list is required for functions returning "record"`))
	case !isBare && definitions != nil && len(r.Outputs) > 1:
		panic(fail(r.pos, "a column definition list is redundant for a function with OUT parameters"))
	case !isBare && definitions != nil:
		panic(fail(r.pos, `a column definition list is only allowed for functions returning "record"`))
	}
	return mapped(definitions, func(n *pgquery.Node) sqltype.Field {
		if n.GetColumnDef().CollClause != nil {
			panic(refuse(r.pos, "COLLATE in a column definition list"))
		}
		return plainField(n.GetColumnDef().Colname, r.caller.typeName(n.GetColumnDef().TypeName))
	})
}

func plainField(name string, t sqltype.Type) sqltype.Field {
	return sqltype.Field{Name: name, Type: t, Collation: sqltype.Collation(typeCollation(t))}
}

// resultType returns the type of each value that the function returns, given the columns of its body.
func (r *routine) resultType(body []field, defined []sqltype.Field) sqltype.Type {
	s, t := r.caller, r.Result.Type
	switch {
	case defined != nil:
	case len(r.Outputs) > 1:
		for i, p := range r.Outputs {
			defined = append(defined, plainField(cmp.Or(p.Name, fmt.Sprint("column", i+1)), r.typeOf(p)))
		}
	case r.Result.Pseudo == "record" && len(body) == 1 && isComposite(body[0].value):
		return body[0].value.Type
	case r.Result.Pseudo == "record":
		defined = mapped(body, func(f field) sqltype.Field { return plainField(f.name, f.value.Type.Plain()) })
	case t.Is(sqltype.Opaque) && s.cat.Table(t.Def.Schema, t.Def.Name) != nil: // a view's row
		columns, err := Describe(s.cat, s.cat.Table(t.Def.Schema, t.Def.Name))
		if err != nil {
			panic(bailout{err}.within(r.pos, "the result of function "+r.Name.Name))
		}
		defined = mapped(columns, func(c *catalog.Column) sqltype.Field {
			return sqltype.Field{Name: c.Name, Type: c.Type, Collation: sqltype.Collation(c.Collation)}
		})
	case t.Is(sqltype.Row): // only the columns that are read need types that are supported
		return t
	default:
		return r.typeOf(r.Result)
	}
	return s.cat.Record(defined)
}

// isWhole reports whether a body has one column for the whole of a result, and not one for each field.
func isWhole(body []field, t sqltype.Type) bool {
	if !t.Is(sqltype.Row) {
		return true
	}
	return len(body) == 1 && isComposite(body[0].value) && (body[0].value.Type == t || len(t.Def.Fields) != 1 || !t.Def.Fields[0].Type.Is(sqltype.Row))
}

// value returns what the function makes of each row of its body.
func (r *routine) value(body []field, defined []sqltype.Field) *ir.Expr {
	t := r.resultType(body, defined)
	if !isWhole(body, t) {
		fields, _ := r.columns(body, defined)
		return &ir.Expr{Op: ir.MakeRow, Type: t, Args: mapped(fields, func(f field) *ir.Expr { return f.read(r.pos) })}
	}
	if len(body) != 1 {
		panic(r.mismatch(t))
	}
	if value := body[0].read(r.pos); t.IsAnonymous() && value.Type != t {
		fields, _ := r.caller.expanded(body[0])
		return r.caller.operation(ir.Case, t, r.caller.isNull(value), ir.NullOf(t), r.value(fields, t.Def.Fields))
	}
	return r.constrained(r.assign(body[0], t, t), r.Result)
}

// columns is value for FROM, where a row stands for its fields.
func (r *routine) columns(body []field, defined []sqltype.Field) (fields []field, scalar bool) {
	t := r.resultType(body, defined)
	if isWhole(body, t) {
		value := r.value(body, defined)
		return r.caller.expanded(field{value: collated(value, r.caller.operation(ir.Call, t, r.args...).Collation)})
	}
	if len(body) != len(t.Def.Fields) {
		panic(r.mismatch(t))
	}
	for i, declared := range t.Def.Fields {
		f := body[i]
		f.name = declared.Name
		if f.refusal == nil {
			f.value = collated(r.assign(f, declared.Type, t), catalog.Collation(declared.Collation))
		}
		if f.refusal == nil && len(r.Outputs) > 1 {
			f.value = r.constrained(f.value, r.Outputs[i])
		}
		fields = append(fields, f)
	}
	return fields, false
}

// assign converts a column of the body to its type in the result, whose type is whole.
func (r *routine) assign(f field, t, whole sqltype.Type) *ir.Expr {
	converted := r.caller.convert(new(*f.read(r.pos)), t, builtin.Assignment)
	if converted == nil {
		panic(r.mismatch(whole))
	}
	return r.caller.fit(converted, t, false)
}

func (r *routine) mismatch(t sqltype.Type) bailout {
	return fail(r.pos, "return type mismatch in function declared to return %s", t)
}
