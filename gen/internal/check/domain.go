package check

import (
	"slices"
	"strings"

	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// domainCast checks a cast to a domain, or to an array of one. The result has the base type.
func (s *scope) domainCast(pos diag.Pos, n *pgquery.TypeCast, domain *catalog.UserType) *ir.Expr {
	to, isArray := s.baseType(n.TypeName), len(n.TypeName.ArrayBounds) > 0
	var e *ir.Expr
	if isArray && n.Arg.GetAArrayExpr() == nil {
		// Elements that are read from text must fit their modifier, and are not cut to it.
		arg := s.expr(n.Arg)
		e = s.fit(s.cast(pos, arg, to.Plain(), builtin.Explicit), to, arg.Type.Array)
	} else {
		e = s.castNode(pos, n.Arg, to)
	}
	if domain.Collation != defaultCollation {
		e = relabel(e, domain.Collation)
	}
	e = s.constrainFields(pos, e)
	if isArray {
		return s.mapArray(e, func(element *ir.Expr) *ir.Expr { return s.constrain(pos, element, domain) })
	}
	return s.constrain(pos, e, domain)
}

// constrain applies NOT NULL, and then the checks of a domain's ancestors and its own, each in order of name.
func (s *scope) constrain(pos diag.Pos, value *ir.Expr, domain *catalog.UserType) *ir.Expr {
	var checks []catalog.Check
	notNull := false
	for level := domain; level != nil; level = level.Parent {
		own := slices.SortedFunc(slices.Values(level.Checks), func(a, b catalog.Check) int { return strings.Compare(a.Name, b.Name) })
		checks, notNull = append(own, checks...), notNull || level.NotNull
		if level.OfElements {
			value = s.mapArray(value, func(element *ir.Expr) *ir.Expr { return s.constrain(pos, element, level.Parent) })
			break
		}
	}
	e, name := value, domain.Name.Name
	if notNull {
		e = s.callNamed(pos, "require_value", e, constant(textType, name))
	}
	if len(checks) > 0 && value.IsVolatile() {
		panic(refuse(pos, "a cast of a volatile value to domain %s", name))
	}
	for _, check := range checks {
		e = s.callNamed(pos, "require_check", e, s.domainCheck(pos, value, domain, check), constant(textType, name), constant(textType, check.Name))
	}
	if e != value {
		e.Type, e.Collation = value.Type, value.Collation
	}
	return e
}

func (s *scope) domainCheck(pos diag.Pos, value *ir.Expr, domain *catalog.UserType, check catalog.Check) (test *ir.Expr) {
	if s.constraining[check.Node] {
		panic(fail(pos, "domain %s is constrained by a cast to itself", domain.Name.Name))
	}
	s.constraining[check.Node] = true
	defer delete(s.constraining, check.Node)
	inner := s.detached(check.Origin)
	inner.relations = []relation{{fields: []field{{name: "value", value: value}}}}
	if errs := attempt(func() { test = s.argument("CHECK", inner.in("check constraints", check.Node), boolType) }); errs != nil {
		panic(errs.within(pos, `constraint "`+check.Name+`" of domain `+domain.Name.Name))
	}
	return test
}

// constrainFields applies the domains of the fields of a new row, or array of rows, at any depth.
func (s *scope) constrainFields(pos diag.Pos, e *ir.Expr) *ir.Expr {
	switch {
	case !s.hasConstrainedField(e.Type) || e.Op == ir.Null:
		return e
	case e.IsVolatile():
		panic(refuse(pos, "a volatile value of type %s, which has a field of a domain,", e.Type))
	case e.Type.Array:
		return s.mapArray(e, func(element *ir.Expr) *ir.Expr { return s.constrainFields(pos, element) })
	}
	row := &ir.Expr{Op: ir.MakeRow, Type: e.Type}
	for i, domain := range s.cat.FieldDomains(e.Type) {
		row.Args = append(row.Args, s.constrainAs(pos, s.constrainFields(pos, s.fieldOf(e, i)), domain))
	}
	return s.operation(ir.Case, e.Type, s.isNull(e), ir.NullOf(e.Type), row)
}

func (c *checker) hasConstrainedField(t sqltype.Type) bool {
	return t.Kind == sqltype.Row && (slices.ContainsFunc(c.cat.FieldDomains(t), func(d *catalog.UserType) bool { return d != nil }) ||
		slices.ContainsFunc(t.Def.Fields, func(f sqltype.Field) bool { return c.hasConstrainedField(f.Type) }))
}

// constrainAs checks what is declared with a domain or an array of one. The domain may be nil.
func (s *scope) constrainAs(pos diag.Pos, value *ir.Expr, domain *catalog.UserType) *ir.Expr {
	switch {
	case domain == nil:
		return value
	case value.Type.Array && !domain.Type.Array:
		return s.mapArray(value, func(element *ir.Expr) *ir.Expr { return s.constrain(pos, element, domain) })
	}
	return s.constrain(pos, value, domain)
}
