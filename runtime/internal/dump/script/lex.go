package script

import "bytes"

// Kind is the lexical class of a token.
type Kind uint8

// The kinds of token.
const (
	Symbol Kind = iota // any other single byte
	Word               // a keyword or an unquoted name
	Quoted             // a name in double quotes
	String             // a literal in single quotes
	Number
	Body  // a dollar-quoted literal
	blank // white space or a comment
)

func isSpace(c byte) bool { return c == ' ' || '\t' <= c && c <= '\r' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' || c >= 0x80 }

func span(text []byte, from int, within func(byte) bool) int {
	for from < len(text) && within(text[from]) {
		from++
	}
	return from
}

// lex measures the token that text starts with. One that reaches the end of
// text may go on in whatever follows. Escapes says that backslashes are special
// in ordinary literals.
func lex(text []byte, escapes bool) (Kind, int) {
	c, next := text[0], byte(0)
	if len(text) > 1 {
		next = text[1]
	}
	switch {
	case isSpace(c):
		return blank, span(text, 1, isSpace)
	case c == '-' && next == '-':
		return blank, through(text, 2, []byte("\n"))
	case c == '/' && next == '*':
		return blank, commentEnd(text)
	case c == '\'':
		return String, quoteEnd(text, 0, escapes)
	case c|0x20 == 'e' && next == '\'':
		return String, quoteEnd(text, 1, true)
	case c == '"':
		return Quoted, quoteEnd(text, 0, false)
	case isDigit(c):
		return Number, span(text, 1, func(c byte) bool { return isDigit(c) || c == '.' })
	case isLetter(c):
		return Word, span(text, 1, func(c byte) bool { return isLetter(c) || isDigit(c) || c == '$' })
	case c == '$' && !isDigit(next):
		end := span(text, 1, func(c byte) bool { return isLetter(c) || isDigit(c) })
		if end == len(text) || text[end] != '$' {
			return Word, end
		}
		return Body, through(text, end+1, text[:end+1])
	}
	return Symbol, 1
}

func through(text []byte, from int, closer []byte) int {
	if i := bytes.Index(text[from:], closer); i >= 0 {
		return from + i + len(closer)
	}
	return len(text)
}

func quoteEnd(text []byte, open int, escapes bool) int {
	quote := text[open]
	for at := open + 1; ; {
		i := bytes.IndexByte(text[at:], quote)
		if i < 0 {
			return len(text)
		}
		before := text[at : at+i]
		at += i + 1
		switch {
		case escapes && (len(before)-len(bytes.TrimRight(before, `\`)))%2 == 1:
		case at < len(text) && text[at] == quote:
			at++
		default:
			return at
		}
	}
}

func commentEnd(text []byte) int {
	depth := 0
	for at := 0; at+1 < len(text); at++ {
		switch string(text[at : at+2]) {
		case "/*":
			depth++
			at++
		case "*/":
			at++
			if depth--; depth == 0 {
				return at + 1
			}
		}
	}
	return len(text)
}
