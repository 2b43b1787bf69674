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
	all     []*ir.Param
	numbers map[*ir.Param]int32 // of those written as $1
	names   map[diag.Pos]string // where the text had @name
	untyped []*ir.Expr          // uses that take whatever type the others give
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

// use returns a reference to a parameter, whose number is 0 if it has a name.
func (p *parameters) use(pos diag.Pos, name string, number int32) *ir.Expr {
	param := p.find(name)
	if param == nil {
		param = &ir.Param{Name: name, Type: unknownType}
		p.all = append(p.all, param)
		if p.numbers == nil {
			p.numbers = map[*ir.Param]int32{}
		}
		p.numbers[param] = number
	}
	if p.numbers[param] != number {
		panic(fail(pos, "%s is both the name of a parameter and the number of another", name))
	}
	return &ir.Expr{Op: ir.Parameter, Type: param.Type, Param: param, Collation: typeCollation(param.Type)}
}

// infer gives a parameter the type that its context asks for.
func (p *parameters) infer(pos diag.Pos, param *ir.Param, t sqltype.Type) *ir.Expr {
	if param.Type != unknownType && param.Type != t {
		panic(fail(pos, "inconsistent types deduced for parameter %s: %s versus %s", p.label(param), param.Type, t))
	}
	param.Type = t
	return &ir.Expr{Op: ir.Parameter, Type: t, Param: param}
}

func (p *parameters) label(param *ir.Param) string {
	if p.numbers[param] > 0 {
		return "$" + param.Name
	}
	return "@" + param.Name
}

// list returns the parameters in the order in which a caller passes them. As in
// sqlc, those with names take the numbers that are free.
func (p *parameters) list(pos diag.Pos, hints map[int32]string) (list []*ir.Param) {
	unplaced := slices.DeleteFunc(slices.Clone(p.all), func(param *ir.Param) bool { return p.numbers[param] > 0 })
	for i := range p.all {
		param := p.find(strconv.Itoa(i + 1))
		if p.numbers[param] == 0 {
			if len(unplaced) == 0 {
				panic(fail(pos, "could not determine data type of parameter $%d", i+1))
			}
			param, unplaced = unplaced[0], unplaced[1:]
		}
		switch {
		case param.Type == unknownType:
			panic(fail(pos, "could not determine data type of parameter %s", p.label(param)))
		case param.Slice && !param.Type.Array:
			panic(fail(pos, "sqlc.slice(%s) must be the whole list of an IN, or stand for an array", param.Name))
		}
		param.Hint, list = hints[p.numbers[param]], append(list, param)
	}
	for _, e := range p.untyped {
		e.Type = e.Param.Type
	}
	return list
}

func (s *scope) paramRef(n *pgquery.ParamRef) *ir.Expr {
	pos := s.at(n.Location)
	if r := s.enclosing(); r != nil {
		return r.numberedInput(pos, int(n.Number))
	}
	if name, ok := s.params.names[pos]; ok {
		return s.params.use(pos, name, 0)
	}
	if n.Number < 1 {
		panic(fail(pos, "there is no parameter $%d", n.Number))
	}
	return s.params.use(pos, strconv.Itoa(int(n.Number)), n.Number)
}
