// Package gocode builds Go source. It is the only package that knows jennifer,
// and absorbs its traps: shared statements, precedence, literals and comments.
package gocode

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"
)

// Module is the import path of this project.
const Module = "github.com/pgspecialize/specialize"

const (
	unary   = 6
	primary = 7
)

var precedence = map[string]int{
	"||": 1, "&&": 2, "==": 3, "!=": 3, "<": 3, "<=": 3, ">": 3, ">=": 3,
	"+": 4, "-": 4, "|": 4, "^": 4, "*": 5, "/": 5, "%": 5, "<<": 5, ">>": 5, "&": 5, "&^": 5,
}

// Expr is a Go expression or type. It is immutable. The zero value is none.
type Expr struct {
	code       jen.Code
	precedence int
	word       string   // the text of a name or a literal
	reads      []*local // so that a local that nothing reads can be left out
	negation   *Expr    // a neater form of !e, if there is one
}

// The predeclared values.
var (
	True  = Name("true")
	False = Name("false")
	Nil   = Name("nil")
)

func compose(code jen.Code, precedence int, parts ...Expr) Expr {
	e := Expr{code: code, precedence: precedence}
	for _, part := range parts {
		e.reads = append(e.reads, part.reads...)
	}
	return e
}

func codes(exprs []Expr) []jen.Code {
	list := make([]jen.Code, len(exprs))
	for i, e := range exprs {
		list[i] = e.code
	}
	return list
}

// Name returns an identifier.
//
//go:noinline
func Name(name string) Expr { return Expr{code: jen.Id(name), precedence: primary, word: name} }

// Int returns an untyped integer constant.
func Int[T ~int | ~int32 | ~int64 | ~uint8](n T) Expr {
	e := Name(strconv.FormatInt(int64(n), 10))
	if n < 0 {
		e.precedence = unary
	}
	return e
}

// Hex returns an untyped constant in hexadecimal.
func Hex(n uint64) Expr { return Name("0x" + strconv.FormatUint(n, 16)) }

// Bool returns true or false.
func Bool(b bool) Expr { return Name(strconv.FormatBool(b)) }

// String returns a string literal. Any text is safe in it.
func String(s string) Expr { return Name(strconv.Quote(s)) }

// Imported returns a name from another package.
func Imported(path, name string) Expr { return compose(jen.Qual(path, name), primary) }

// Runtime returns a symbol such as "numeric.Add" or "*regex.Pattern" from a
// package under runtime/v1, or a predeclared one if it has no dot.
func Runtime(symbol string) Expr {
	if rest, isPointer := strings.CutPrefix(symbol, "*"); isPointer {
		return Runtime(rest).Pointer()
	}
	pkg, name, qualified := strings.Cut(symbol, ".")
	if !qualified {
		return Name(symbol)
	}
	return Imported(Module+"/runtime/v1/"+pkg, name)
}

// Exists reports whether e is not the zero Expr.
func (e Expr) Exists() bool { return e.code != nil }

// Is reports whether e and other are the same name or literal.
func (e Expr) Is(other Expr) bool { return e.word != "" && e.word == other.word }

// IsSimple reports whether e is a name, a literal or a field of one, and so cheap to repeat.
func (e Expr) IsSimple() bool { return e.word != "" }

func (e Expr) operand(least int) *jen.Statement {
	if !e.Exists() {
		return jen.Null()
	}
	if e.precedence < least {
		return jen.Parens(e.code)
	}
	return jen.Add(e.code)
}

// Dot selects a field or method.
func (e Expr) Dot(name string) Expr {
	selected := compose(e.operand(primary).Dot(name), primary, e)
	if e.word != "" {
		selected.word = e.word + "." + name
	}
	return selected
}

// Call calls a function, or converts to a type.
func (e Expr) Call(args ...Expr) Expr {
	return compose(e.operand(primary).Call(codes(args)...), primary, append(slices.Clip(args), e)...)
}

// Method calls a method.
func (e Expr) Method(name string, args ...Expr) Expr { return e.Dot(name).Call(args...) }

// Index indexes a slice, or instantiates a generic type or function.
func (e Expr) Index(indexes ...Expr) Expr {
	return compose(e.operand(primary).Types(codes(indexes)...), primary, append(slices.Clip(indexes), e)...)
}

func (e Expr) prefixed(op string) Expr { return compose(jen.Op(op).Add(e.operand(primary)), unary, e) }

// Pointer returns the type *e, or what the pointer e points to.
func (e Expr) Pointer() Expr { return e.prefixed("*") }

// Address returns &e.
func (e Expr) Address() Expr { return e.prefixed("&") }

// Complement returns ^e.
func (e Expr) Complement() Expr { return e.prefixed("^") }

// Slice returns the type []e.
func (e Expr) Slice() Expr { return compose(jen.Index().Add(e.code), primary, e) }

// ArrayOf returns the type [length]e.
func (e Expr) ArrayOf(length Expr) Expr {
	return compose(jen.Index(length.code).Add(e.code), primary, e, length)
}

// Variadic returns the parameter type ...e.
func (e Expr) Variadic() Expr { return compose(jen.Op("...").Add(e.code), primary, e) }

// Spread returns the argument e....
func (e Expr) Spread() Expr { return compose(jen.Add(e.code).Op("..."), primary, e) }

var opposite = map[string]string{"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}

// Op applies a binary operator. Floats must not be ordered with it.
func (e Expr) Op(op string, right Expr) Expr {
	binary := func(op string) Expr {
		p := precedence[op]
		return compose(e.operand(p).Op(op).Add(right.operand(p+1)), p, e, right)
	}
	result := binary(op)
	if negated, ok := opposite[op]; ok {
		plain, negation := result, binary(negated)
		result.negation, negation.negation = &negation, &plain
	}
	return result
}

// Plus adds a constant, unless it is zero.
func (e Expr) Plus(n int) Expr {
	if n == 0 {
		return e
	}
	return e.Op("+", Int(n))
}

// Not negates a condition.
func Not(e Expr) Expr {
	switch {
	case e.Is(True):
		return False
	case e.Is(False):
		return True
	case e.negation != nil:
		return *e.negation
	}
	negation := e.prefixed("!")
	negation.negation = &e
	return negation
}

// And joins conditions, leaving out constants.
func And(conditions ...Expr) Expr { return connect("&&", "||", True, conditions) }

// Or joins conditions, leaving out constants.
func Or(conditions ...Expr) Expr { return connect("||", "&&", False, conditions) }

func connect(op, dual string, neutral Expr, conditions []Expr) Expr {
	result := neutral
	for _, c := range conditions {
		switch {
		case c.Is(Not(neutral)):
			return c
		case c.Is(neutral) || c.Is(result):
		case result.Is(neutral):
			result = c
		default:
			joined, negation := result.Op(op, c), Not(result).Op(dual, Not(c))
			plain := joined
			joined.negation, negation.negation = &negation, &plain
			result = joined
		}
	}
	return result
}

// Field is a field of a struct type or literal, or a parameter.
type Field struct {
	Name    string // empty for an embedded field or an unnamed parameter
	Value   Expr   // the type, except in a literal
	Comment string
	JSON    string // the name in a json tag
}

// Literal returns a composite literal of type e, on one line. The zero Expr
// leaves the type out.
func (e Expr) Literal(fields ...Field) Expr { return e.literal(fields, false) }

// TallLiteral is Literal with a line for each field.
func (e Expr) TallLiteral(fields ...Field) Expr { return e.literal(fields, len(fields) > 0) }

func (e Expr) literal(fields []Field, tall bool) Expr {
	var items []jen.Code
	var parts []Expr
	for _, f := range fields {
		item := jen.Add(f.Value.code)
		if f.Name != "" {
			item = jen.Id(f.Name).Op(":").Add(f.Value.code)
		}
		items, parts = append(items, item), append(parts, f.Value)
	}
	return compose(e.operand(0).Custom(jen.Options{Open: "{", Close: "}", Separator: ",", Multi: tall}, items...), primary, parts...)
}

// Items returns the fields of a literal without keys.
func Items(values ...Expr) []Field {
	fields := make([]Field, len(values))
	for i, v := range values {
		fields[i].Value = v
	}
	return fields
}

// Signature is a function's parameters and results.
type Signature struct {
	Params  []Field
	Results []Expr
}

func (s Signature) after(head *jen.Statement) *jen.Statement {
	head.Params(parameters(s.Params)...)
	if len(s.Results) == 1 {
		return head.Add(s.Results[0].code)
	}
	if len(s.Results) > 1 {
		head.Params(codes(s.Results)...)
	}
	return head
}

// Type returns the function type.
func (s Signature) Type() Expr { return compose(s.after(jen.Func()), unary) }

func parameters(fields []Field) []jen.Code {
	list := make([]jen.Code, len(fields))
	for i, f := range fields {
		list[i] = jen.Id(f.Name).Add(f.Value.code)
	}
	return list
}
