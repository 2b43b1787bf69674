package emit

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

var operatorNames = map[string]string{"+": "sum", "-": "difference", "*": "product", "/": "quotient", "%": "remainder", "||": "joined"}

// nameOf suggests a name for a variable or field that holds e.
func nameOf(e *ir.Expr) string {
	switch e.Op { //nolint:exhaustive // any name will do
	case ir.Ref:
		return e.Column.Name
	case ir.Const:
		return nameOfConstant(e)
	case ir.Call:
		if name, ok := operatorNames[e.Func.Name]; ok {
			return name
		}
		if e.Func.IsCast {
			return nameOf(e.Args[0])
		}
		if unicode.IsLetter(rune(e.Func.Name[0])) {
			return e.Func.Name
		}
	case ir.Fit, ir.ViaText:
		return nameOf(e.Args[0])
	}
	if e.Type.Is(sqltype.Bool) {
		return "holds"
	}
	return "value"
}

var boundNames = map[ir.Op]string{ir.Less: "max", ir.LessEqual: "max", ir.Greater: "min", ir.GreaterEqual: "min"}

// nameOperands names the fixed arguments of an operation after the first, as in shipdateMax or commentPattern.
func (q *query) nameOperands(e *ir.Expr) {
	for i, arg := range e.Args {
		role := boundNames[e.Op]
		if arg.Type.Kind == sqltype.Prepared {
			role = "pattern"
		}
		if i > 0 && role != "" {
			q.roles[arg] = nameOf(e.Args[0]) + " " + role
		}
	}
}

// nameOfConstant names a fixed expression by its type and its first literal or parameter, as in numeric0p05.
func nameOfConstant(e *ir.Expr) string {
	text := ""
	e.Walk(func(part *ir.Expr) {
		if part.Param != nil {
			text = cmp.Or(text, part.Param.Name)
		}
		text = cmp.Or(text, part.Text)
	})
	if text == "" && e.Op == ir.Call {
		return nameOf(e)
	}
	kind := e.Type.CodecName()
	if e.Type.IsInteger() {
		kind = "integer" // so that the digits are the literal's
	}
	return fmt.Sprintf("%s %.24s", kind, strings.ReplaceAll(text, ".", "p"))
}
