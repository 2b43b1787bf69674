package sqltext

import (
	"iter"
	"strings"
)

// Token is a piece of SQL.
type Token struct {
	Kind  Kind
	Start int // byte offset in the text that was scanned
	Text  string
}

// Next returns the first token from an offset on, white space aside.
func Next(text string, at int) (Token, bool) {
	for at < len(text) {
		kind, length := Measure(text[at:], false)
		if kind != Space {
			return Token{kind, at, text[at : at+length]}, true
		}
		at += length
	}
	return Token{}, false
}

// Tokens yields the tokens of text, comments included.
func Tokens(text string) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		for token, ok := Next(text, 0); ok && yield(token); {
			token, ok = Next(text, token.End())
		}
	}
}

// End returns the offset just past t.
func (t Token) End() int { return t.Start + len(t.Text) }

// Is reports whether t is one of the keywords or symbols.
func (t Token) Is(texts ...string) bool {
	for _, text := range texts {
		if len(text) == len(t.Text) && strings.EqualFold(text, t.Text) {
			return true
		}
	}
	return false
}

// Value returns what t spells: a word in lower case, or a name or string without its quoting.
func (t Token) Value() string {
	switch text := t.Text; {
	case t.Kind == Word:
		return lowerASCII(text)
	case t.Kind != QuotedName && t.Kind != String:
		return text
	case text[0] == '$':
		tag := strings.IndexByte(text[1:], '$') + 2
		return text[tag : len(text)-tag]
	case text[0]|0x20 == 'e':
		return unescape(text[2 : len(text)-1])
	default:
		return strings.ReplaceAll(text[1:len(text)-1], text[:1]+text[:1], text[:1])
	}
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
