package check

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	pgquery "github.com/sqlc-dev/oliphant/ast"

	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/ir"
	"github.com/pgspecialize/specialize/gen/internal/sqlparse"
	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/internal/sqltype"
)

// parameters are those of one statement, in the order of their first use.
type parameters struct {
	all      []*ir.Param
	numbered bool
	names    map[diag.Pos]string // where the text had @name
}

// hideNames returns the statement's text with each @name, which the grammar
// would take for an operator, replaced by a $0 of the same length.
func (p *parameters) hideNames(statement sqlparse.Statement) string {
	p.names = map[diag.Pos]string{}
	text, tokens := []byte(statement.Text), slices.Collect(sqltext.Tokens(statement.Text))
	for i := 1; i+1 < len(tokens); i++ {
		before, at, name := tokens[i-1], tokens[i], tokens[i+1]
		first, _ := utf8.DecodeRuneInString(name.Text)
		isName := name.Kind == sqltext.Word && (unicode.IsLetter(first) || first == '_')
		endsOperator := before.End() == at.Start && before.Is("<", "@", "^")
		if at.Is("@") && at.End() == name.Start && isName && !endsOperator {
			p.names[statement.At(at.Start)] = name.Value()
			copy(text[at.Start:], "$0"+strings.Repeat(" ", len(name.Text)-1))
		}
	}
	return string(text)
}

func (p *parameters) find(name string) *ir.Param {
	if i := slices.IndexFunc(p.all, func(param *ir.Param) bool { return param.Name == name }); i >= 0 {
		return p.all[i]
	}
	return nil
}

func (p *parameters) use(pos diag.Pos, name string, numbered bool) *ir.Expr {
	if len(p.all) > 0 && p.numbered != numbered {
		panic(fail(pos, "a query cannot mix numbered and named parameters"))
	}
	param := p.find(name)
	if param == nil {
		param = &ir.Param{Name: name, Type: unknownType}
		p.all, p.numbered = append(p.all, param), numbered
	}
	return &ir.Expr{Op: ir.Parameter, Type: param.Type, Param: param, Collation: typeCollation(param.Type)}
}

// infer gives a parameter the type that its context asks for.
func (p *parameters) infer(pos diag.Pos, param *ir.Param, t sqltype.Type) *ir.Expr {
	if param.Type != unknownType && param.Type != t {
		panic(fail(pos, "inconsistent types deduced for parameter %s: %s versus %s", p.label(param.Name), param.Type, t))
	}
	param.Type = t
	return &ir.Expr{Op: ir.Parameter, Type: t, Param: param}
}

func (p *parameters) label(name string) string {
	if p.numbered {
		return "$" + name
	}
	return "@" + name
}

// list returns the parameters in the order in which a caller passes them.
func (p *parameters) list(pos diag.Pos) []*ir.Param {
	list := slices.Clone(p.all)
	for i, param := range list {
		name := param.Name
		if p.numbered {
			name = strconv.Itoa(i + 1)
		}
		if list[i] = p.find(name); list[i] == nil || list[i].Type == unknownType {
			panic(fail(pos, "could not determine data type of parameter %s", p.label(name)))
		}
	}
	return list
}

func (s *scope) paramRef(n *pgquery.ParamRef) *ir.Expr {
	pos := s.at(n.Location)
	if r := s.enclosing(); r != nil {
		return r.numberedInput(pos, int(n.Number))
	}
	if name, ok := s.params.names[pos]; ok {
		return s.params.use(pos, name, false)
	}
	if n.Number < 1 {
		panic(fail(pos, "there is no parameter $%d", n.Number))
	}
	return s.params.use(pos, strconv.Itoa(int(n.Number)), true)
}

// sqlcMacro checks a call of sqlc.arg or one of its kin.
func (s *scope) sqlcMacro(pos diag.Pos, macro string, args []*pgquery.Node) *ir.Expr {
	if macro != "arg" {
		panic(refuse(pos, "sqlc.%s", macro))
	}
	if len(args) == 1 {
		name := args[0].GetAConst().GetSval().GetSval()
		if parts := args[0].GetColumnRef().GetFields(); len(parts) == 1 {
			name = parts[0].GetString_().GetSval()
		}
		if name != "" {
			return s.params.use(pos, name, false)
		}
	}
	panic(fail(pos, "sqlc.arg takes the name of a parameter"))
}
