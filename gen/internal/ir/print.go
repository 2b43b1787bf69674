package ir

import (
	"strconv"
	"strings"

	"github.com/pgspecialize/specialize/gen/internal/builtin"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// maxText is about where String stops, since a shared expression can stand for a huge one.
const maxText = 400

var infixes = map[Op]string{
	Equal: " = ", NotEqual: " <> ", Less: " < ", LessEqual: " <= ", Greater: " > ", GreaterEqual: " >= ",
	NotDistinct: " IS NOT DISTINCT FROM ", And: " AND ", Or: " OR ",
}

var formNames = map[Op]string{
	Coalesce: "coalesce", Greatest: "greatest", Least: "least", MakeArray: "array", AnyElement: "any_element",
	MakeRow: "row", Pinned: "pinned", MapArray: "map_array", Exists: "exists", Scalar: "subquery", AnyRow: "any_row",
}

var oneLine = strings.NewReplacer("\n", `\n`, "\r", `\r`)

// String returns one line of SQL-like text for people to read. Casts that
// cannot fail are left out.
func (e *Expr) String() string { return e.Format(func(c *Column) string { return c.Name }) }

// Format is String with the caller's names for columns.
func (e *Expr) Format(name func(*Column) string) string {
	p := printer{name: name}
	p.expr(e)
	if p.cut {
		p.text.WriteString("...")
	}
	return oneLine.Replace(p.text.String())
}

type printer struct {
	text strings.Builder
	name func(*Column) string
	cut  bool
}

func (p *printer) write(s string) {
	p.cut = p.text.Len() > maxText
	if !p.cut {
		p.text.WriteString(s)
	}
}

// shown skips the conversions that a reader does not need to see.
func shown(e *Expr) *Expr {
	for e.Op == Call && len(e.Args) == 1 && (e.Func.Go == "" || e.Type.Kind == sqltype.Prepared ||
		e.Func.IsCast && !e.Raises() && !e.Type.Is(sqltype.Date, sqltype.Time) || e.Func.Has(builtin.Compares)) {
		e = e.Args[0]
	}
	return e
}

// binding says how tightly an expression holds together.
func binding(e *Expr) int {
	e = shown(e)
	switch {
	case e.Op == Or || e.Op == And:
		return 1
	case e.Op == Not:
		return 2
	case infixes[e.Op] != "" || e.Op == In || e.Op == IsNull:
		return 3
	case e.Op == Call && builtin.IsOperator(e.Func.Name):
		return 4
	}
	return 5
}

// operands writes a list, with parentheses around what binds no tighter than level.
func (p *printer) operands(level int, separator string, args ...*Expr) {
	for i, arg := range args {
		if i > 0 {
			p.write(separator)
		}
		if binding(arg) > level {
			p.expr(arg)
		} else {
			p.list("", arg)
		}
	}
}

func (p *printer) list(name string, args ...*Expr) {
	p.write(name + "(")
	p.operands(0, ", ", args...)
	p.write(")")
}

func (p *printer) expr(e *Expr) {
	e = shown(e)
	switch {
	case p.cut:
	case e.Op == Ref:
		p.write(p.name(e.Column))
	case e.Op == Const && e.Type.Is(sqltype.Bool, sqltype.Int2, sqltype.Int4, sqltype.Int8, sqltype.Numeric):
		p.write(e.Text)
	case e.Op == Const:
		p.write("'" + strings.ReplaceAll(e.Text, "'", "''") + "'")
		if e.Type.Is(sqltype.Interval) {
			fields, _, _ := strings.Cut(e.Type.ModifierSQL(), "(")
			p.write(fields)
		}
	case e.Op == Null:
		p.write("NULL")
	case e.Op == Parameter:
		p.write("$" + e.Param.Name)
	case e.Op == Fit || e.Op == ViaText || e.Op == Call && e.Func.IsCast:
		p.operands(4, "", e.Args[0])
		p.write("::" + e.Type.String())
	case e.Op == Call:
		p.call(e)
	case infixes[e.Op] != "":
		p.operands(binding(e), infixes[e.Op], e.Args...)
	case e.Op == In:
		p.operands(3, "", e.Args[0])
		p.list(" IN ", e.Args[1:]...)
	case e.Op == Not:
		p.write("NOT ")
		p.operands(3, "", e.Args[0])
	case e.Op == IsNull:
		p.operands(3, "", e.Args[0])
		p.write(" IS NULL")
	case e.Op == Case:
		p.cases(e.Args)
	default:
		p.list(formNames[e.Op], e.Args...)
	}
}

func (p *printer) call(e *Expr) {
	switch name := e.Func.Name; {
	case name == builtin.FieldSelection:
		index, _ := strconv.Atoi(e.Args[1].Text)
		p.list("", e.Args[0])
		p.write("." + e.Args[0].Type.Def.Fields[index].Name)
	case !builtin.IsOperator(name):
		p.list(name, e.Args...)
	case len(e.Args) == 1:
		p.write(name)
		p.operands(4, "", e.Args...)
	default:
		p.operands(4, " "+name+" ", e.Args...)
	}
}

func (p *printer) cases(args []*Expr) {
	p.write("CASE")
	for ; len(args) > 1; args = args[2:] {
		p.write(" WHEN ")
		p.operands(0, " THEN ", args[:2]...)
	}
	if args[0].Op != Null {
		p.write(" ELSE ")
		p.expr(args[0])
	}
	p.write(" END")
}
