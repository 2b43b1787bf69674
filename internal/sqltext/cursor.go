package sqltext

import (
	"slices"
	"strconv"
	"strings"
)

// maxTokens bounds the memory for one statement's tokens. What is read of a
// statement is its head, its columns, its labels or its bound, which are far shorter.
const maxTokens = 1 << 22

// Cursor is the tokens yet to be read. Its methods consume what they recognise, and nothing otherwise.
type Cursor []Token

// NewCursor returns the tokens of a statement, without its comments.
func NewCursor(statement string) Cursor {
	var tokens Cursor
	for token := range Tokens(statement) {
		if len(tokens) == maxTokens {
			break
		} else if token.Kind != Comment {
			tokens = append(tokens, token)
		}
	}
	return tokens
}

// Peek returns the next token without consuming it.
func (t *Cursor) Peek() Token { return new(*t).Take() }

// Accept consumes a phrase of keywords and symbols, separated by spaces.
func (t *Cursor) Accept(phrase string) bool {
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

// AcceptAny consumes the first of the phrases that comes next.
func (t *Cursor) AcceptAny(phrases ...string) bool { return slices.ContainsFunc(phrases, t.Accept) }

// Has reports whether a phrase is to come, outside parentheses.
func (t *Cursor) Has(phrase string) bool { return new(*t).Find(phrase) }

// Find consumes everything up to and including a phrase outside parentheses.
func (t *Cursor) Find(phrase string) bool {
	for rest := *t; len(rest) > 0; {
		if rest.Accept(phrase) {
			*t = rest
			return true
		}
		rest.Skip()
	}
	return false
}

// Skip consumes one token, or one whole group in parentheses or brackets.
func (t *Cursor) Skip() {
	for depth := 0; len(*t) > 0; {
		switch token := t.Take(); {
		case token.Is("(", "["):
			depth++
		case token.Is(")", "]"):
			depth--
		}
		if depth <= 0 {
			return
		}
	}
}

// Take consumes any token. Past the end it returns an empty Symbol.
func (t *Cursor) Take() Token {
	if len(*t) == 0 {
		return Token{}
	}
	token := (*t)[0]
	*t = (*t)[1:]
	return token
}

// Name consumes a name, whose schema is empty if it has none.
func (t *Cursor) Name() Name {
	first := t.Take().Value()
	if t.Accept(".") {
		return Name{first, t.Take().Value()}
	}
	return Name{Name: first}
}

// Integer returns the number that the tokens spell, or zero if they spell none.
func (t *Cursor) Integer() int32 {
	var digits strings.Builder
	for _, token := range *t {
		digits.WriteString(token.Text)
	}
	n, _ := strconv.ParseInt(digits.String(), 10, 32)
	return int32(n)
}

// List consumes a list in parentheses and returns its elements, none of them empty.
func (t *Cursor) List() []Cursor {
	if !t.Accept("(") {
		return nil
	}
	elements := t.Elements()
	t.Accept(")")
	return elements
}

// Elements is List without the parentheses. It stops at a closing one, or at a semicolon.
func (t *Cursor) Elements() []Cursor {
	var elements []Cursor
	for more := true; more; more = t.Accept(",") {
		start := *t
		for len(*t) > 0 && !t.Peek().Is(",", ")", ";") {
			t.Skip()
		}
		if size := len(start) - len(*t); size > 0 {
			elements = append(elements, start[:size])
		}
	}
	return elements
}

// Values consumes a list in parentheses, and returns what the first token of each element spells.
func (t *Cursor) Values() []string {
	var values []string
	for _, element := range t.List() {
		values = append(values, element[0].Value())
	}
	return values
}
