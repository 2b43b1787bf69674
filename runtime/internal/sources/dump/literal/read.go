// Package literal evaluates the constants of a script as the server would store
// them. Its functions raise their errors.
package literal

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/pgspecialize/specialize/internal/sqltext"
	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/dump/declared"
	"github.com/pgspecialize/specialize/runtime/v1/bytea"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

const maxDepth = 100

// Value is a constant. Unless its type is unknown, Text is as that type prints it.
type Value struct {
	Type sqltype.Type
	Text string
	Null bool

	items []Value // of ARRAY[...], until it is given a type
}

// Evaluator evaluates constants in one session.
type Evaluator struct {
	Env    eval.Env
	Schema *declared.Schema

	codecs map[sqltype.Type]*codec.Type[string]
	sql    string // that the tokens being read are from
	depth  int
}

// Untyped returns a string that its column will give a type.
func Untyped(text string) Value {
	if !utf8.ValidString(text) || strings.IndexByte(text, 0) >= 0 {
		const badEncoding = "22021"
		panic(fault.Newf(badEncoding, `invalid byte sequence for encoding "UTF8" in %.40q: `+
			"if the script is in another encoding, start it with SET client_encoding", text))
	}
	return Value{Text: text}
}

// Evaluate returns the value of some tokens of sql.
func (e *Evaluator) Evaluate(sql string, t sqltext.Cursor) Value {
	e.sql, e.depth = sql, 0
	return e.whole(t)
}

func (e *Evaluator) notConstant(t sqltext.Cursor) error {
	if len(t) == 0 {
		return fault.Newf(fault.FeatureNotSupported, "a value is missing")
	}
	return fault.Newf(fault.FeatureNotSupported, "%.60s is not a constant, and is not executed", e.sql[t[0].Start:t[len(t)-1].End()])
}

func (e *Evaluator) whole(t sqltext.Cursor) Value {
	rest := t
	e.depth++
	if e.depth > maxDepth {
		panic(e.notConstant(t))
	}
	v, ok := e.signed(&rest)
	for ok && rest.Accept("| |") {
		var right Value
		right, ok = e.signed(&rest)
		ok = ok && isText(v) && isText(right)
		if ok {
			text := sqltype.Of(sqltype.Text)
			v = Value{Type: text, Text: e.cast(v, text, true).Text + e.cast(right, text, true).Text, Null: v.Null || right.Null}
		}
	}
	e.depth--
	if !ok || len(rest) > 0 {
		panic(e.notConstant(t))
	}
	return v
}

func isText(v Value) bool {
	return v.items == nil && (v.Type.Kind == sqltype.Unknown || v.Type.Category() == sqltype.StringCategory)
}

func (e *Evaluator) signed(t *sqltext.Cursor) (Value, bool) {
	negative := t.Accept("-")
	hasSign := negative || t.Accept("+")
	v, ok := e.primary(t)
	for ok && t.Accept(": :") {
		v = e.cast(v, e.Schema.ReadType(t), true)
	}
	if !ok || hasSign && !isNumber(v.Type) {
		return v, false
	}
	if negative && !v.Null && v.Text != "NaN" {
		positive, wasNegative := strings.CutPrefix(v.Text, "-")
		if !wasNegative {
			positive = "-" + positive
		}
		v = e.parse(positive, v.Type.Plain())
	}
	return v, true
}

func (e *Evaluator) primary(t *sqltext.Cursor) (Value, bool) {
	switch token := t.Peek(); {
	case token.Kind == sqltext.Number, token.Is("."):
		return e.number(t), true
	case token.Kind == sqltext.String:
		return Untyped(e.string(t)), true
	case t.Accept("null"):
		return Value{Null: true}, true
	case token.Is("true", "false"):
		return Value{Type: sqltype.Of(sqltype.Bool), Text: t.Take().Value()[:1]}, true
	case token.Is("("):
		if list := t.List(); len(list) == 1 {
			return e.whole(list[0]), true
		}
	case t.Accept("array"):
		return e.array(t)
	case t.Accept("cast"):
		return e.explicitCast(t.List())
	case len(*t) > 1 && len(token.Text) == 1 && (*t)[1].Start == token.End() && (*t)[1].Text[0] != '(':
		return e.prefixed(t)
	case token.Kind == sqltext.Word, token.Kind == sqltext.QuotedName:
		if v, ok := e.typed(t); ok {
			return v, true
		}
		return e.call(t)
	}
	return Value{}, false
}

// number joins what the lexer leaves apart: a leading point, and the sign of an exponent.
func (e *Evaluator) number(t *sqltext.Cursor) Value {
	first := t.Take()
	last := first
	for next := t.Peek(); next.Start == last.End(); next = t.Peek() {
		if next.Kind != sqltext.Number && (!next.Is("-", "+") || last.Text[len(last.Text)-1]|0x20 != 'e') {
			break
		}
		last = t.Take()
	}
	text := e.sql[first.Start:last.End()]
	v := e.parse(text, sqltype.Of(sqltype.Numeric))
	if n, err := strconv.ParseInt(v.Text, 10, 64); err == nil && (!strings.ContainsAny(text, ".eE") || strings.ContainsAny(text, "xX")) {
		v.Type = sqltype.Of(sqltype.Int8)
		if n == int64(int32(n)) {
			v.Type = sqltype.Of(sqltype.Int4)
		}
	}
	return v
}

// string consumes a string, and those that continue it on later lines.
func (e *Evaluator) string(t *sqltext.Cursor) string {
	first := t.Take()
	text := first.Value()
	for last := first; first.Text[0] != '$' && t.Peek().Kind == sqltext.String && t.Peek().Text[0] == '\'' &&
		strings.ContainsAny(e.sql[last.End():t.Peek().Start], "\r\n"); {
		last = t.Take()
		next := last
		if first.Text[0] != '\'' {
			next.Text = "E" + next.Text
		}
		text += next.Value()
	}
	return text
}

// prefixed reads a string that has a letter before it.
func (e *Evaluator) prefixed(t *sqltext.Cursor) (Value, bool) {
	letter := t.Take()
	unicode := letter.Is("u") && t.Accept("&")
	if t.Peek().Kind != sqltext.String {
		return Value{}, false
	}
	text := e.string(t)
	switch {
	case unicode:
		escape := `\`
		if t.Accept("uescape") {
			escape = t.Take().Value()
		}
		if len(escape) == 1 {
			return Untyped(sqltext.UnescapeUnicode(text, escape)), true
		}
	case letter.Is("n"):
		return Value{Type: sqltype.Of(sqltype.Bpchar), Text: Untyped(text).Text}, true
	case letter.Is("b", "x"):
		return Value{Type: sqltype.Of(sqltype.Bit), Text: letter.Text + text}, true
	}
	return Value{}, false
}

// typed reads the likes of DATE '2024-02-29' and INTERVAL '3' DAY.
func (e *Evaluator) typed(t *sqltext.Cursor) (Value, bool) {
	rest := *t
	typ := e.Schema.ReadType(&rest)
	if rest.Peek().Kind != sqltext.String {
		return Value{}, false
	}
	if typ.Kind == sqltype.Bpchar && !slices.ContainsFunc((*t)[:len(*t)-len(rest)], func(token sqltext.Token) bool { return token.Is("(") }) {
		typ = typ.Plain() // here alone, char does not mean char(1)
	}
	text := e.string(&rest)
	if typ.Kind == sqltype.Interval && rest.Peek().Kind == sqltext.Word {
		rest = append(sqltext.Cursor{t.Peek()}, rest...)
		typ = e.Schema.ReadType(&rest)
	}
	*t = rest
	return e.cast(Untyped(text), typ, true), true
}

func (e *Evaluator) explicitCast(list []sqltext.Cursor) (Value, bool) {
	if len(list) != 1 {
		return Value{}, false
	}
	rest := list[0]
	if !rest.Find("as") {
		return Value{}, false
	}
	operand := list[0][:len(list[0])-len(rest)-1]
	typ := e.Schema.ReadType(&rest)
	return e.cast(e.whole(operand), typ, true), len(rest) == 0
}

func (e *Evaluator) array(t *sqltext.Cursor) (Value, bool) {
	start := *t
	t.Skip()
	if !start.Accept("[") || len(start) == len(*t) || e.depth > maxDepth {
		return Value{}, false
	}
	e.depth++
	defer func() { e.depth-- }()
	inside := start[:len(start)-len(*t)-1]
	v := Value{items: []Value{}}
	for _, element := range inside.Elements() {
		if element[0].Is("[") {
			element = append(sqltext.Cursor{{Kind: sqltext.Word, Start: element[0].Start, Text: "array"}}, element...)
		}
		v.items = append(v.items, e.whole(element))
	}
	return v, len(inside) == 0
}

// call knows the few functions by which tools spell constants, and those of sequences.
func (e *Evaluator) call(t *sqltext.Cursor) (Value, bool) {
	t.Accept("pg_catalog .")
	name := t.Take().Value()
	switch arguments := t.List(); {
	case name == "nextval" && len(arguments) == 1:
		return FromSequence(e.Schema.SequenceOf(arguments[0]).Next()), true
	case name == "currval" && len(arguments) == 1:
		return FromSequence(e.Schema.SequenceOf(arguments[0]).Current()), true
	case name == "chr" && len(arguments) == 1:
		code, err := strconv.ParseInt(e.whole(arguments[0]).Text, 10, 32)
		return Value{Type: sqltype.Of(sqltype.Text), Text: string(rune(code))}, err == nil && code > 0 && utf8.ValidRune(rune(code))
	case name == "decode" && len(arguments) == 2:
		text, format := e.whole(arguments[0]), e.whole(arguments[1])
		if isText(text) && isText(format) && !text.Null && !format.Null {
			return Value{Type: sqltype.Of(sqltype.Bytea), Text: bytea.Type.Text(&e.Env, bytea.Decode(&e.Env, text.Text, format.Text))}, true
		}
	}
	return Value{}, false
}

// FromSequence returns a number that a sequence gave.
func FromSequence(number int64, known bool) Value {
	if !known {
		panic(fault.Newf(fault.FeatureNotSupported, "the state of a sequence depends on a statement that is not executed"))
	}
	return Value{Type: sqltype.Of(sqltype.Int8), Text: strconv.FormatInt(number, 10)}
}
