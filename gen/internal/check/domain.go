package check

import (
	"slices"
	"strings"

	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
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
