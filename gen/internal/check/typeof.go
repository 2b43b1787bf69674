package check

import (
	"strings"

	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/catalog"
	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// typeOfArgument checks pg_typeof. A value has only the base type of its domain here, so what might be of one is refused.
func (s *scope) typeOfArgument(pos diag.Pos, n *pgquery.Node, e *ir.Expr) *ir.Expr {
	name, cast := e.Type.String(), n.GetTypeCast()
	if def := e.Type.Def; def != nil && !e.Type.IsAnonymous() {
		name = visibleName(catalog.Name{Schema: def.Schema, Name: def.Name}, e.Type.Array)
	}
	switch {
	case cast != nil && s.cat.Domain(cast.TypeName) != nil:
		name = visibleName(s.cat.Domain(cast.TypeName).Name, len(cast.TypeName.ArrayBounds) > 0)
	case cast == nil && n.GetAConst() == nil && s.mayBeOfDomain(e):
		panic(refuse(pos, "pg_typeof of a %s that may belong to a domain", e.Type))
	}
	answer := constant(sqltype.Of(sqltype.Regtype), name)
	if isUnknown(e) {
		s.isNull(e) // which reports a parameter that nothing else gives a type
		return answer
	}
	return s.operation(ir.Case, answer.Type, s.isNull(e), answer, answer) // the argument may be a set, or fail
}

func (c *checker) mayBeOfDomain(e *ir.Expr) bool {
	for _, t := range c.cat.Types {
		if t.Domain && t.Type.Element().Plain() == e.Type.Element().Plain() {
			return true
		}
	}
	return false
}

// visibleName spells a type as a session with the default search path does.
func visibleName(name catalog.Name, isArray bool) string {
	text := strings.TrimPrefix(strings.TrimPrefix(name.String(), "public."), sqltext.Catalog+".")
	if isArray {
		return text + "[]"
	}
	return text
}
