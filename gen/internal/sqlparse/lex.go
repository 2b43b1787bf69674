package sqlparse

import "strings"

// TokenKind classifies a Token.
type TokenKind uint8

// The kinds of token.
const (
	Word         TokenKind = iota // a keyword, an unquoted name, a number or $1
	QuotedName                    // in double quotes
	String                        // in single or dollar quotes
	Symbol                        // one byte of punctuation or of an operator
	Comment                       // without its line ending
	MetaCommand                   // one of psql's, from its backslash to the end of the line
	Unterminated                  // a quote or comment that runs to the end of the text
)

// Token is a piece of SQL. Unlike PostgreSQL's scanner, this one accepts any text.
type Token struct {
	Kind  TokenKind
	Start int // byte offset in the text that was scanned
	Text  string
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

// Name returns the identifier that a Word or QuotedName spells.
func (t Token) Name() string {
	if t.Kind == QuotedName {
		return strings.ReplaceAll(t.Text[1:len(t.Text)-1], `""`, `"`)
	}
	name := []byte(t.Text)
	for i, c := range name {
		if 'A' <= c && c <= 'Z' {
			name[i] = c | 0x20
		}
	}
	return string(name)
}

// Tokens returns the tokens of text, comments included.
func Tokens(text string) []Token {
	var tokens []Token
	for token, ok := nextToken(text, 0); ok; token, ok = nextToken(text, token.End()) {
		tokens = append(tokens, token)
	}
	return tokens
}

func nextToken(text string, at int) (Token, bool) {
	rest := strings.TrimLeft(text[at:], " \t\r\n\f\v")
	if rest == "" {
		return Token{}, false
	}
	kind, length := measure(rest)
	if length < 0 {
		kind, length = Unterminated, len(rest)
	}
	return Token{kind, len(text) - len(rest), rest[:length]}, true
}

// measure returns the kind and length of the first token of s, which is
// negative if the token has no end.
func measure(s string) (TokenKind, int) {
	switch c := s[0]; {
	case strings.HasPrefix(s, "--"):
		return Comment, lineLength(s)
	case strings.HasPrefix(s, "/*"):
		return Comment, commentLength(s)
	case c == '\\':
		return MetaCommand, lineLength(s)
	case c == '"':
		return QuotedName, quotedLength(s, 0, false)
	case c == '\'':
		return String, quotedLength(s, 0, false)
	case c|0x20 == 'e' && strings.HasPrefix(s[1:], "'"):
		return String, quotedLength(s, 1, true)
	case c == '$':
		return measureDollar(s)
	case isWordByte(c):
		n := 1
		for n < len(s) && (isWordByte(s[n]) || s[n] == '$' && !isDigit(c)) {
			n++
		}
		return Word, n
	}
	return Symbol, 1
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || isDigit(c) || c == '_' || c >= 0x80
}

func lineLength(s string) int {
	if n := strings.IndexAny(s, "\r\n"); n >= 0 {
		return n
	}
	return len(s)
}

func commentLength(s string) int {
	depth := 0
	for i := 0; i+1 < len(s); i++ {
		switch s[i : i+2] {
		case "/*":
			depth++
			i++
		case "*/":
			depth--
			i++
			if depth == 0 {
				return i + 1
			}
		}
	}
	return -1
}

func quotedLength(s string, open int, backslashes bool) int {
	for i := open + 1; i < len(s); i++ {
		switch {
		case s[i] == '\\' && backslashes:
			i++
		case s[i] != s[open]:
		case i+1 < len(s) && s[i+1] == s[open]:
			i++
		default:
			return i + 1
		}
	}
	return -1
}

func measureDollar(s string) (TokenKind, int) {
	n := 1
	for n < len(s) && isWordByte(s[n]) {
		n++
	}
	if n == len(s) || s[n] != '$' || isDigit(s[1]) {
		return Word, n
	}
	tag := s[:n+1]
	body := strings.Index(s[len(tag):], tag)
	if body < 0 {
		return String, -1
	}
	return String, body + 2*len(tag)
}
