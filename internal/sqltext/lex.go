// Package sqltext splits SQL into tokens, and quotes names and strings. Both the
// compiler and the runtime use it, so it knows no grammar.
package sqltext

import "strings"

// Kind classifies a Token.
type Kind uint8

// The kinds of token.
const (
	Symbol       Kind = iota // one byte of punctuation or of an operator
	Word                     // a keyword, an unquoted name or $1
	Number                   // without a sign, even that of an exponent
	QuotedName               // in double quotes
	String                   // in single or dollar quotes
	Space                    // white space
	Comment                  // without its line ending
	MetaCommand              // one of psql's, from its backslash to the end of the line
	Unterminated             // a quote or comment that runs to the end of the text
)

// Measure returns the kind and length of the token that text starts with. Unlike
// PostgreSQL's scanner, it accepts any text that is not empty. With backslashes,
// those are special in ordinary strings too.
func Measure(text string, backslashes bool) (Kind, int) {
	kind, length := measure(text, backslashes)
	if length == endless {
		return Unterminated, len(text)
	}
	return kind, length
}

const endless = -1

func measure(s string, backslashes bool) (Kind, int) {
	switch c := s[0]; {
	case IsSpace(c):
		return Space, span(s, IsSpace)
	case strings.HasPrefix(s, "--"):
		return Comment, LineLength(s)
	case strings.HasPrefix(s, "/*"):
		return Comment, commentLength(s)
	case c == '\\':
		return MetaCommand, LineLength(s)
	case c == '"':
		return QuotedName, quotedLength(s, 0, false)
	case c == '\'':
		return String, quotedLength(s, 0, backslashes)
	case c|0x20 == 'e' && strings.HasPrefix(s[1:], "'"):
		return String, quotedLength(s, 1, true)
	case c == '$':
		return measureDollar(s)
	case isDigit(c):
		return Number, span(s, func(c byte) bool { return isWordByte(c) || c == '.' })
	case isWordByte(c):
		return Word, span(s, func(c byte) bool { return isWordByte(c) || c == '$' })
	}
	return Symbol, 1
}

// IsSpace reports whether c is white space.
func IsSpace(c byte) bool { return c == ' ' || '\t' <= c && c <= '\r' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || isDigit(c) || c == '_' || c >= 0x80
}

// span counts the first byte of s, and those after it that are within the token.
func span(s string, within func(byte) bool) int {
	n := 1
	for n < len(s) && within(s[n]) {
		n++
	}
	return n
}

// LineLength returns the length of the first line of s, without its ending.
func LineLength(s string) int {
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
	return endless
}

func quotedLength(s string, open int, backslashes bool) int {
	quote := s[open]
	for at := open + 1; ; {
		i := strings.IndexByte(s[at:], quote)
		if i < 0 {
			return endless
		}
		before := s[at : at+i]
		at += i + 1
		switch {
		case backslashes && (len(before)-len(strings.TrimRight(before, `\`)))%2 == 1:
		case at < len(s) && s[at] == quote:
			at++
		default:
			return at
		}
	}
}

func measureDollar(s string) (Kind, int) {
	n := span(s, isWordByte)
	if n == len(s) || s[n] != '$' || isDigit(s[1]) {
		return Word, n
	}
	tag := s[:n+1]
	body := strings.Index(s[len(tag):], tag)
	if body < 0 {
		return String, endless
	}
	return String, body + 2*len(tag)
}
