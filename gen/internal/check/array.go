package check

import (
	"math"
	"slices"

	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

func (s *scope) array(n *pgquery.A_ArrayExpr) *ir.Expr {
	if len(n.Elements) == 0 {
		panic(fail(s.at(n.Location), "cannot determine type of empty array"))
	}
	elements, t := s.unify("ARRAY", s.exprs(n.Elements))
	return s.arrayOf(t.ArrayOf(), elements)
}

// arrayAs checks a constructor that is cast, so that each element is.
func (s *scope) arrayAs(n *pgquery.A_ArrayExpr, to sqltype.Type) *ir.Expr {
	items := mapped(n.Elements, func(item *pgquery.Node) *ir.Expr {
		if inner := item.GetAArrayExpr(); inner != nil {
			return s.arrayAs(inner, to)
		}
		return s.expr(item)
	})
	itemType := to
	if !slices.ContainsFunc(items, isArray) {
		itemType = to.Element()
	}
	return s.arrayOf(to, mapped(items, func(e *ir.Expr) *ir.Expr { return s.cast(s.pos(e), e, itemType, builtin.Explicit) }))
}

// arrayOf makes an array of its elements, or of its subarrays.
func (c *checker) arrayOf(t sqltype.Type, items []*ir.Expr) *ir.Expr {
	if !slices.ContainsFunc(items, isArray) {
		return c.operation(ir.MakeArray, t, items...)
	}
	e := c.operation(ir.Call, t, items...)
	e.Func = builtin.Nest(t.Plain(), len(items))
	return e
}

// indirection checks any mix of subscripts and field names.
func (s *scope) indirection(n *pgquery.A_Indirection) *ir.Expr {
	pos, steps := s.locate(n.Arg), n.Indirection
	var value *ir.Expr
	if len(steps) > 0 && steps[0].GetString_() != nil {
		value = s.relationField(n.Arg, lastName(steps[:1]))
	}
	if value != nil {
		steps = steps[1:]
	} else {
		value = s.expr(n.Arg)
	}
	for len(steps) > 0 {
		subscripts := mapped(steps, (*pgquery.Node).GetAIndices)
		switch count := slices.Index(append(subscripts, nil), nil); {
		case count > 0:
			value, steps = s.subscripted(pos, value, subscripts[:count]), steps[count:]
		case steps[0].GetAStar() != nil:
			panic(fail(pos, `row expansion via "*" is not supported here`))
		default:
			value, steps = s.selectField(pos, value, lastName(steps[:1])), steps[1:]
		}
	}
	return value
}

func (s *scope) subscripted(pos diag.Pos, value *ir.Expr, subscripts []*pgquery.A_Indices) *ir.Expr {
	switch {
	case value.Type.Is(sqltype.JSONB):
		path := mapped(subscripts, func(n *pgquery.A_Indices) *ir.Expr { return s.jsonbSubscript(pos, n) })
		return s.operator(pos, "#>", value, s.operation(ir.MakeArray, textType.ArrayOf(), path...))
	case value.Type.Is(sqltype.Hstore):
		return s.hstoreSubscript(pos, value, subscripts)
	case value.Type.Is(sqltype.Name, sqltype.Point, sqltype.Line, sqltype.Lseg, sqltype.Box, sqltype.Int2Vector, sqltype.OIDVector):
		panic(refuse(pos, "subscripting a %s", value.Type))
	case !value.Type.Array:
		panic(fail(pos, "cannot subscript type %s because it does not support subscripting", value.Type))
	}
	e := s.arraySubscript(pos, value, subscripts)
	e.Type.Modifier = value.Type.Modifier
	return e
}

// arraySubscript passes few subscripts one by one, and more in arrays.
func (s *scope) arraySubscript(pos diag.Pos, array *ir.Expr, subscripts []*pgquery.A_Indices) *ir.Expr {
	const maxDimensions, maxSeparate = 6, 3
	if len(subscripts) > maxDimensions {
		panic(fail(pos, "number of array dimensions (%d) exceeds the maximum allowed (%d)", len(subscripts), maxDimensions))
	}
	var lowers, uppers []*ir.Expr
	for _, subscript := range subscripts {
		lower := integer(1)
		if subscript.IsSlice {
			lower = s.bound(subscript.Lidx, math.MinInt32)
		}
		lowers, uppers = append(lowers, lower), append(uppers, s.bound(subscript.Uidx, math.MaxInt32))
	}
	list := func(bounds []*ir.Expr) *ir.Expr { return s.operation(ir.MakeArray, int4Type.ArrayOf(), bounds...) }
	switch isSlice := slices.ContainsFunc(subscripts, (*pgquery.A_Indices).GetIsSlice); {
	case isSlice && len(subscripts) == 1:
		return s.callNamed(pos, "slice", array, lowers[0], uppers[0])
	case isSlice:
		return s.callNamed(pos, "slice_at", array, list(lowers), list(uppers))
	case len(subscripts) <= maxSeparate:
		return s.callNamed(pos, "subscript", append([]*ir.Expr{array}, uppers...)...)
	}
	return s.callNamed(pos, "subscript_at", array, list(uppers))
}

// bound checks a subscript. A slice is cut to its array, so any extreme serves for an absent bound.
func (s *scope) bound(n *pgquery.Node, absent int) *ir.Expr {
	if n == nil {
		return integer(absent)
	}
	e := s.convert(s.expr(n), int4Type, builtin.Assignment)
	if e == nil {
		panic(fail(s.locate(n), "array subscript must have type integer"))
	}
	return e
}

// jsonbSubscript returns a step of a path. As in a path, and unlike with ->,
// the value that it meets decides whether it is a key or an index.
func (s *scope) jsonbSubscript(pos diag.Pos, n *pgquery.A_Indices) *ir.Expr {
	if n.IsSlice {
		panic(fail(pos, "jsonb subscript does not support slices"))
	}
	e := s.settle(s.expr(n.Uidx))
	if !e.Type.Is(sqltype.Int2, sqltype.Int4) && builtin.CastMethod(e.Type, textType, builtin.Implicit) == builtin.NoCast {
		panic(fail(s.pos(e), "subscript type %s is not supported", e.Type))
	}
	return s.coerce(e, textType)
}
