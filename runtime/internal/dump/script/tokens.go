package script

import (
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/table"
)

// maxTokens bounds the memory for one statement's tokens. What is read of a
// statement is its head, its columns, its labels or its bound, which are far shorter.
const maxTokens = 1 << 22

// Token is one token of a statement.
type Token struct {
	Kind Kind
	Text string // a Word in lower case, or a Quoted or String without its quoting
	End  int    // the offset after it
}

// Tokens is a cursor: its methods consume what they recognise, and nothing otherwise.
type Tokens []Token

// Tokenize splits a statement, as Reader returns it.
func Tokenize(statement string) Tokens {
	var tokens Tokens
	text := []byte(statement)
	for at := 0; at < len(text) && len(tokens) < maxTokens; {
		kind, size := lex(text[at:], false)
		raw := statement[at : at+size]
		at += size
		switch kind {
		case blank:
			continue
		case Word:
			raw = lowerASCII(raw)
		case Quoted, String:
			raw = unquote(raw)
		}
		tokens = append(tokens, Token{kind, raw, at})
	}
	return tokens
}

func lowerASCII(word string) string {
	lower := []byte(word)
	for i, c := range lower {
		if 'A' <= c && c <= 'Z' {
			lower[i] = c | 0x20
		}
	}
	return string(lower)
}

// unescaper knows the only escapes that pg_dump writes.
var unescaper = strings.NewReplacer(`\\`, `\`, `\'`, `'`, `''`, `'`)

func unquote(raw string) string {
	if raw[0]|0x20 == 'e' {
		return unescaper.Replace(strings.TrimSuffix(raw[2:], "'"))
	}
	quote := raw[:1]
	return strings.ReplaceAll(strings.TrimSuffix(raw[1:], quote), quote+quote, quote)
}

// Is reports whether the token is this keyword or symbol.
func (t Token) Is(text string) bool { return (t.Kind == Word || t.Kind == Symbol) && t.Text == text }

// Accept consumes a phrase of keywords and symbols, separated by spaces.
func (t *Tokens) Accept(phrase string) bool {
	rest := *t
	for word := range strings.SplitSeq(phrase, " ") {
		if len(rest) == 0 || !rest[0].Is(word) {
			return false
		}
		rest = rest[1:]
	}
	*t = rest
	return true
}

// Find consumes everything up to and including a phrase outside parentheses.
func (t *Tokens) Find(phrase string) bool {
	for rest := *t; len(rest) > 0; {
		if rest.Accept(phrase) {
			*t = rest
			return true
		}
		rest.skip()
	}
	return false
}

// skip consumes one token, or one whole group in parentheses or brackets.
func (t *Tokens) skip() {
	for depth := 0; len(*t) > 0; {
		switch token := t.Take(); {
		case token.Is("("), token.Is("["):
			depth++
		case token.Is(")"), token.Is("]"):
			depth--
		}
		if depth <= 0 {
			return
		}
	}
}

// Take consumes any token. Past the end it returns an empty Symbol.
func (t *Tokens) Take() Token {
	if len(*t) == 0 {
		return Token{}
	}
	token := (*t)[0]
	*t = (*t)[1:]
	return token
}

// Name consumes a name, whose schema is empty if it has none.
func (t *Tokens) Name() table.Name {
	first := t.Take().Text
	if t.Accept(".") {
		return table.Name{Schema: first, Table: t.Take().Text}
	}
	return table.Name{Table: first}
}

// List consumes a list in parentheses and returns its elements, none of them empty.
func (t *Tokens) List() []Tokens {
	if !t.Accept("(") {
		return nil
	}
	var elements []Tokens
	for len(*t) > 0 && !t.Accept(")") {
		start := *t
		for len(*t) > 0 && !(*t)[0].Is(",") && !(*t)[0].Is(")") {
			t.skip()
		}
		if size := len(start) - len(*t); size > 0 {
			elements = append(elements, start[:size])
		}
		t.Accept(",")
	}
	return elements
}
