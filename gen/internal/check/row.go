package check

import (
	"slices"
	"strconv"

	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/internal/suggest"
)

func isComposite(e *ir.Expr) bool { return e.Type.Is(sqltype.Row) }

// expansion returns the fields that t.* or (value).* stands for in a list, and false for any other item.
func (s *scope) expansion(n *pgquery.Node) ([]field, bool) {
	if column := n.GetColumnRef(); isStar(column) {
		return s.star(column), true
	}
	steps := n.GetAIndirection().GetIndirection()
	if len(steps) == 0 || steps[len(steps)-1].GetAStar() == nil {
		return nil, false
	}
	pos, arg := s.locate(n), n.GetAIndirection().Arg
	if fields, ok := s.relationFields(arg); ok && len(steps) == 1 {
		return fields, true
	}
	value := s.indirection(&pgquery.A_Indirection{Arg: arg, Indirection: steps[:len(steps)-1]})
	if !isComposite(value) {
		panic(fail(pos, "type %s is not composite", value.Type))
	}
	var fields []field
	for i, f := range value.Type.Def.Fields {
		fields = append(fields, field{name: f.Name, value: s.placed(s.fieldOf(value, i), pos)})
	}
	return fields, true
}

// rowItems checks the items of a row constructor, and leaves bare literals untyped.
func (s *scope) rowItems(n *pgquery.RowExpr) (items []*ir.Expr) {
	for _, arg := range n.Args {
		fields, ok := s.expansion(arg)
		if !ok {
			fields = []field{{value: s.expr(arg)}}
		}
		items = append(items, mapped(fields, func(f field) *ir.Expr { return f.read(s.locate(arg)) })...)
	}
	if len(items) > maxOutputs {
		panic(fail(s.at(n.Location), "ROW expressions can have at most %d entries", maxOutputs))
	}
	return items
}

// record builds an anonymous row. Without names, its fields are f1, f2 and so on.
func (c *checker) record(names []string, items []*ir.Expr) *ir.Expr {
	e := &ir.Expr{Op: ir.MakeRow, Args: mapped(items, c.settle)}
	fields := make([]sqltype.Field, len(items))
	for i, item := range e.Args {
		fields[i] = (sqltype.Field{Name: "f" + strconv.Itoa(i+1), Type: item.Type.Plain()})
		if names != nil {
			fields[i].Name = names[i]
		}
		if item.Type.Collatable() {
			fields[i].Collation = sqltype.Collation(item.Collation)
		}
	}
	e.Type, c.written[e] = c.cat.Record(fields), items
	return e
}

// fieldOf selects a field of a row by its index.
func (c *checker) fieldOf(row *ir.Expr, index int) *ir.Expr {
	if row.Op == ir.MakeRow && row.Type.IsAnonymous() {
		return c.exported(field{value: row.Args[index]}).value
	}
	f := row.Type.Def.Fields[index]
	return &ir.Expr{
		Op: ir.Call, Type: f.Type, Func: builtin.FieldOf(row.Type, index), Args: []*ir.Expr{row, integer(index)},
		Collation: catalog.Collation(f.Collation),
	}
}

// fieldsOf selects every field of a row.
func (c *checker) fieldsOf(row *ir.Expr) []*ir.Expr {
	fields := make([]*ir.Expr, len(row.Type.Def.Fields))
	for i := range fields {
		fields[i] = c.fieldOf(row, i)
	}
	return fields
}

// selectField checks (row).name.
func (c *checker) selectField(pos diag.Pos, row *ir.Expr, name string) *ir.Expr {
	if !isComposite(row) {
		panic(fail(pos, "column notation .%s applied to type %s, which is not a composite type", name, row.Type))
	}
	names := mapped(row.Type.Def.Fields, func(f sqltype.Field) string { return f.Name })
	switch index := slices.Index(names, name); {
	case index >= 0:
		return c.fieldOf(row, index)
	case row.Type.IsAnonymous():
		panic(fail(pos, `could not identify column "%s" in record data type%s`, name, suggest.Hint(name, names)))
	}
	panic(fail(pos, `column "%s" not found in data type %s%s`, name, row.Type, suggest.Hint(name, names)))
}

// rowNullTest passes a row if all its fields are NULL, or if negated, none is.
func (c *checker) rowNullTest(row *ir.Expr, negate bool) *ir.Expr {
	fields := c.fieldsOf(row)
	if len(fields) == 0 && negate {
		return not(c.isNull(row))
	}
	return c.allNull(fields, negate)
}

func (c *checker) allNull(values []*ir.Expr, negate bool) *ir.Expr {
	return conjunction(mapped(values, func(e *ir.Expr) *ir.Expr { return notIf(negate, c.isNull(e)) }))
}

func conjunction(tests []*ir.Expr) *ir.Expr {
	if len(tests) == 0 {
		return ir.Bool(true)
	}
	return ir.Predicate(ir.And, tests...)
}

// operand is a value, or the items of a row constructor.
type operand struct {
	items []*ir.Expr
	isRow bool
}

func (s *scope) operand(n *pgquery.Node) operand { return operand{s.row(n), isRow(n)} }

// binary applies an operator. Two row constructors are compared item by item, where
// a NULL makes the answer unknown; rows that are values take NULLs to be equal.
func (c *checker) binary(pos diag.Pos, name string, left, right operand) *ir.Expr {
	if left.isRow && right.isRow {
		return c.compareRows(pos, name, left.items, right.items)
	}
	return c.operator(pos, name, mapped([]operand{left, right}, func(o operand) *ir.Expr {
		if o.isRow {
			return c.placed(c.record(nil, o.items), pos)
		}
		return o.items[0]
	})...)
}

// convertRow casts an anonymous row to another type of row.
func (c *checker) convertRow(e *ir.Expr, to sqltype.Type, context builtin.Context) *ir.Expr {
	pos := c.pos(e)
	items, isBuilt := c.written[e]
	if !isBuilt {
		items = c.fieldsOf(e)
	}
	if to.IsAnonymous() {
		return c.sameRecord(e, items, to)
	}
	row := c.compose(pos, items, to, context)
	if isBuilt {
		return row
	}
	return c.operation(ir.Case, to, c.isNull(e), ir.NullOf(to), row)
}

// compose builds a value of a composite type.
func (c *checker) compose(pos diag.Pos, items []*ir.Expr, to sqltype.Type, context builtin.Context) *ir.Expr {
	row := &ir.Expr{Op: ir.MakeRow, Type: to}
	for i, f := range to.Def.Fields {
		var item *ir.Expr
		if len(items) == len(to.Def.Fields) {
			item = c.convert(items[i], f.Type, context)
		}
		if item == nil {
			panic(fail(pos, "cannot cast type record to %s", to))
		}
		row.Args = append(row.Args, c.fit(item, f.Type, context == builtin.Explicit))
	}
	return row
}

// sameRecord lets one anonymous row stand where another does. The server keeps a
// type with each value; here a place has one type, so they may differ only in bare NULLs.
func (c *checker) sameRecord(e *ir.Expr, items []*ir.Expr, to sqltype.Type) *ir.Expr {
	alike := len(items) == len(to.Def.Fields)
	row := &ir.Expr{Op: ir.MakeRow, Type: to, Args: slices.Clone(e.Args)}
	for i := 0; alike && i < len(items); i++ {
		own, wanted := e.Type.Def.Fields[i], to.Def.Fields[i]
		alike = own == wanted
		if items[i].Op == ir.Null && e.Op == ir.MakeRow {
			alike, row.Args[i] = own.Name == wanted.Name, ir.NullOf(wanted.Type)
		}
	}
	if !alike {
		panic(refuse(c.pos(e), "mixing anonymous rows whose fields differ in name, type or collation"))
	}
	return row
}

// comparableRow gives a value the type of the row that it is compared with.
func (c *checker) comparableRow(pos diag.Pos, e *ir.Expr, like sqltype.Type) *ir.Expr {
	switch {
	case e.Op == ir.Const && isUnknown(e):
		panic(fail(c.pos(e), "input of anonymous composite types is not implemented"))
	case !isComposite(e) || e.Type == like:
		return e
	}
	requireSimilar(pos, like, e.Type)
	return &ir.Expr{Op: ir.Call, Type: like, Func: builtin.Relabel(e.Type, like), Args: []*ir.Expr{e}}
}

func requireSimilar(pos diag.Pos, a, b sqltype.Type) {
	for i := range min(len(a.Def.Fields), len(b.Def.Fields)) {
		switch x, y := a.Def.Fields[i], b.Def.Fields[i]; {
		case x.Type.IsAnonymous() && y.Type.IsAnonymous() && x.Type.Array == y.Type.Array:
			requireSimilar(pos, x.Type, y.Type)
		case x.Type.Plain() != y.Type.Plain():
			panic(fail(pos, "cannot compare dissimilar column types %s and %s at record column %d", x.Type, y.Type, i+1))
		case x.Collation != y.Collation:
			panic(fail(pos, "could not determine which collation to use for string comparison"))
		}
	}
	if len(a.Def.Fields) != len(b.Def.Fields) {
		panic(fail(pos, "cannot compare record types with different numbers of columns"))
	}
}

// requireOrderedFields is requireOrder for what a row holds.
func requireOrderedFields(pos diag.Pos, need string, t sqltype.Type) {
	for _, f := range t.Def.Fields {
		requireOrder(pos, need, f.Type)
		if f.Collation.Nondeterministic {
			panic(refuse(pos, `nondeterministic collation "%s"`, f.Collation.Locale))
		}
	}
}
