package check

import (
	"math/big"
	"strings"

	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

func (s *scope) constant(n *pgquery.A_Const) *ir.Expr {
	switch value := n.Val.(type) {
	case *pgquery.A_Const_Ival:
		return integer(int(value.Ival.Ival))
	case *pgquery.A_Const_Fval:
		return s.number(s.at(n.Location), value.Fval.Fval)
	case *pgquery.A_Const_Boolval:
		return ir.Bool(value.Boolval.Boolval)
	case *pgquery.A_Const_Sval:
		return constant(unknownType, value.Sval.Sval)
	case *pgquery.A_Const_Bsval:
		return s.literal(s.at(n.Location), sqltype.Of(sqltype.Bit), value.Bsval.Bsval)
	}
	return ir.NullOf(unknownType)
}

// number types a numeric literal as the narrowest of int4, int8 and numeric.
func (c *checker) number(pos diag.Pos, text string) *ir.Expr {
	text = strings.ReplaceAll(text, "_", "")
	base := 10
	if strings.ContainsAny(text, "xXoObB") {
		base = 0
	}
	if n, ok := new(big.Int).SetString(text, base); ok {
		text = n.String()
		for _, t := range []sqltype.Type{int4Type, int8Type} {
			if e := retypeInteger(constant(int8Type, text), t); e != nil {
				return e
			}
		}
	}
	return c.literal(pos, sqltype.Of(sqltype.Numeric), text)
}

// literal returns a constant, having checked that its type can read it.
func (c *checker) literal(pos diag.Pos, t sqltype.Type, text string) *ir.Expr {
	if err := validate(t, text); err != nil {
		panic(fail(pos, "%v", err))
	}
	return c.placed(constant(t, text), pos)
}
