package check

import (
	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/sqlparse"
)

// validInput checks pg_input_is_valid, whose type must be known when generating.
func (s *scope) validInput(pos diag.Pos, f *builtin.Func, args []*ir.Expr) *ir.Expr {
	args = s.arguments(f, args)
	if args[1].Op != ir.Const {
		panic(refuse(pos, "pg_input_is_valid with a type that is not a literal"))
	}
	name := sqlparse.TypeName(args[1].Text)
	if name == nil {
		panic(fail(s.pos(args[1]), `invalid type name "%s"`, args[1].Text))
	}
	name.Location = int32(s.pos(args[1]).Offset - s.at(0).Offset)
	t := s.typeName(name)
	requireInput(pos, t)
	if s.hasConstrainedField(t) {
		panic(refuse(pos, "pg_input_is_valid of a type that has a field of a domain"))
	}
	return s.callNamed(pos, "is_valid_input", args[0], integer(int(t.Modifier)), ir.NullOf(t.Plain()))
}
