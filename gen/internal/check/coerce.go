package check

import (
	"slices"
	"strconv"

	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/sqlparse"
	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/internal/suggest"
)

// convert casts e to a base type. It returns nil if the context allows no such cast.
func (c *checker) convert(e *ir.Expr, to sqltype.Type, context builtin.Context) *ir.Expr {
	to = to.Plain()
	if e.Type.Plain() == to {
		return e
	}
	if isUnknown(e) {
		return c.typed(e, to)
	}
	switch builtin.CastMethod(e.Type, to, context) {
	case builtin.ByFunc:
		if retyped := retypeInteger(e, to); retyped != nil {
			return c.placed(retyped, c.pos(e))
		}
		cast := c.operation(ir.Call, to, e)
		cast.Func = builtin.MustCast(e.Type, to)
		return cast
	case builtin.ByText:
		requireInput(c.pos(e), to)
		if e.Type.Is(sqltype.Citext) {
			e = c.coerce(e, textType)
		}
		return c.operation(ir.ViaText, to, e)
	case builtin.ByElement:
		return c.mapArray(e, func(element *ir.Expr) *ir.Expr { return c.convert(element, to.Element(), context) })
	case builtin.ByField:
		return c.convertRow(e, to, context)
	case builtin.NoCast:
	}
	return nil
}

// coerce is convert for a cast that resolution has already allowed.
func (c *checker) coerce(e *ir.Expr, to sqltype.Type) *ir.Expr {
	return c.cast(c.pos(e), e, to.Plain(), builtin.Explicit)
}

// cast converts e and applies the type's modifier.
func (c *checker) cast(pos diag.Pos, e *ir.Expr, to sqltype.Type, context builtin.Context) *ir.Expr {
	if isUnknown(e) && e.Op == ir.Const && to.Is(sqltype.Interval) {
		return c.typed(e, to) // its fields say how to read the text
	}
	if e.Type.Is(sqltype.Int4, sqltype.Int8) && to.Is(sqltype.Bit) && to.Modifier > 0 && context == builtin.Explicit {
		e = c.callNamed(pos, "to_bits", e, integer(int(to.Modifier))) // the length says which bits
	}
	converted := c.convert(e, to, context)
	if converted == nil {
		panic(fail(pos, "cannot cast type %s to %s", e.Type, to))
	}
	return c.fit(converted, to, context == builtin.Explicit)
}

func (c *checker) fit(e *ir.Expr, to sqltype.Type, isExplicit bool) *ir.Expr {
	switch {
	case to.Modifier == sqltype.NoModifier || e.Type == to:
		return e
	case to.Array:
		return c.mapArray(e, func(element *ir.Expr) *ir.Expr { return c.fit(element, to.Element(), isExplicit) })
	}
	fitted := c.operation(ir.Fit, to, e)
	fitted.Explicit = isExplicit
	return fitted
}

func (c *checker) mapArray(array *ir.Expr, f func(*ir.Expr) *ir.Expr) *ir.Expr {
	element := c.element(array)
	body := f(element)
	e := c.operation(ir.MapArray, body.Type.ArrayOf(), array, body)
	e.Column = element.Column
	return e
}

// typed gives a literal or parameter of unknown type its type.
func (c *checker) typed(e *ir.Expr, t sqltype.Type) *ir.Expr {
	pos := c.pos(e)
	if e.Op == ir.Null {
		return c.placed(ir.NullOf(t), pos)
	}
	requireInput(pos, t)
	if e.Op == ir.Parameter {
		return c.placed(c.derive(c.params.infer(pos, e.Param, t)), pos)
	}
	return c.literal(pos, t, e.Text)
}

// settle makes text of what no context has typed.
func (c *checker) settle(e *ir.Expr) *ir.Expr {
	if isUnknown(e) {
		return c.typed(e, textType)
	}
	return e
}

// retypeInteger returns an integer constant as one of another type that holds it, or nil.
func retypeInteger(e *ir.Expr, to sqltype.Type) *ir.Expr {
	if e.Op != ir.Const || !e.Type.IsInteger() || !to.IsInteger() && !to.Is(sqltype.Numeric, sqltype.Float8) {
		return nil
	}
	bits := 64
	if to.IsInteger() {
		bits = 8 * to.Storage().Length
	}
	n, err := strconv.ParseInt(e.Text, 10, bits)
	if err != nil {
		return nil
	}
	return constant(to.Plain(), strconv.FormatInt(n, 10))
}

// argument converts the argument of a construct that takes one type.
func (c *checker) argument(construct string, e *ir.Expr, t sqltype.Type) *ir.Expr {
	converted := c.convert(e, t, builtin.Assignment)
	if converted == nil {
		panic(fail(c.pos(e), "argument of %s must be type %s, not type %s", construct, t, e.Type))
	}
	return converted
}

// unify casts values to their common type, which it also returns. That keeps a
// modifier only if every value obeys it.
func (c *checker) unify(construct string, values []*ir.Expr) ([]*ir.Expr, sqltype.Type) {
	common, clash := builtin.CommonType(mapped(values, typeOf))
	if clash >= 0 {
		panic(fail(c.pos(values[clash]), "%s types %s and %s cannot be matched", construct, common, values[clash].Type))
	}
	var types []sqltype.Type
	values = mapped(values, func(e *ir.Expr) *ir.Expr {
		converted := c.convert(e, common, builtin.Implicit)
		if converted == nil {
			panic(fail(c.pos(e), "%s could not convert type %s to %s", conversionName(construct, e == values[0]), e.Type, common))
		}
		if converted.Op != ir.Null || c.declaring {
			types = append(types, converted.Type)
		}
		return converted
	})
	types = slices.Compact(types)
	if len(types) == 1 {
		common = types[0]
	}
	return values, common
}

// conversionName tells apart the arms of a CASE, whose ELSE is unified first.
func conversionName(construct string, first bool) string {
	switch {
	case construct != "CASE":
		return construct
	case first:
		return "CASE/ELSE"
	}
	return "CASE/WHEN"
}

func (s *scope) typeCast(n *pgquery.TypeCast) *ir.Expr {
	pos := s.at(max(n.Location, n.TypeName.Location))
	if domain := s.cat.Domain(n.TypeName); domain != nil {
		return s.domainCast(pos, n, domain)
	}
	return s.constrainFields(pos, s.castNode(pos, n.Arg, s.typeName(n.TypeName)))
}

// castNode checks the operand of an explicit cast, whose type a constructor takes for its own.
func (s *scope) castNode(pos diag.Pos, n *pgquery.Node, to sqltype.Type) *ir.Expr {
	if array := n.GetAArrayExpr(); array != nil && to.Array {
		return s.arrayAs(array, to)
	}
	if isRow(n) && to.Is(sqltype.Row) {
		return s.compose(pos, s.row(n), to, builtin.Explicit)
	}
	e := s.expr(n)
	if named := s.tableOfRow(pos, e, to); named != nil {
		return named
	}
	e = s.cast(pos, e, to, builtin.Explicit)
	if s.declaring && e.Type != to {
		e = relabel(e, e.Collation)
		e.Type = to
	}
	return e
}

// typeName resolves a type that may not be a domain.
func (s *scope) typeName(n *pgquery.TypeName) sqltype.Type {
	if domain := s.cat.Domain(n); domain != nil {
		panic(refuse(s.at(n.Location), "domain %s in this place", domain.Name.Name))
	}
	return s.baseType(n)
}

// baseType resolves a type, and takes a domain for the type that it constrains.
func (s *scope) baseType(n *pgquery.TypeName) sqltype.Type {
	pos := s.at(n.Location)
	_, name := catalog.SplitName(sqlparse.Names(n.Names))
	t, err := s.cat.ResolveType(n)
	switch {
	case err != nil:
		panic(fail(pos, "%v", err))
	case n.Setof:
		panic(refuse(pos, "SETOF"))
	case t.Kind != sqltype.Opaque && t.Kind.IgnoresModifiers() && len(n.Typmods) > 0:
		panic(refuse(pos, "a cast to %s with a modifier", name))
	case t.Holds(sqltype.Opaque) || catalog.IsSerial(n):
		panic(fail(pos, `type "%s" does not exist or is not supported%s`, name, suggest.Hint(name, s.typeNames())))
	}
	return t
}

func (c *checker) typeNames() []string {
	names := []string{"integer", "bigint", "smallint", "boolean"}
	for t := range sqltype.Builtins {
		kind := t.Kind
		names = append(names, kind.Describe().Name)
	}
	return names
}
