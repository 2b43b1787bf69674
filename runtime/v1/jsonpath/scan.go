package jsonpath

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
)

const (
	syntaxError = "42601"

	blanks   = " \t\n\r\f"
	specials = "?%$.[]{}()|&!=<>@#,*:-+/"
)

var errSyntax = &fault.Error{Code: fault.InvalidText, Message: "invalid input syntax for type jsonpath"}

type tokenKind uint8

const (
	endToken tokenKind = iota
	symbolToken
	wordToken
	stringToken
	variableToken
	integerToken
	decimalToken
)

type token struct {
	kind tokenKind
	text string
	near string // what an error at this token quotes
}

func failNear(problem, near string) *fault.Error {
	if near == "" {
		return fault.Newf(syntaxError, "%s at end of jsonpath input", problem)
	}
	return fault.Newf(syntaxError, `%s at or near "%s" of jsonpath input`, problem, near)
}

// numberRule is a kind of token that may start with a digit, or else a problem.
type numberRule struct {
	pattern *regexp.Regexp
	kind    tokenKind
	problem string
}

// numberRules are tried in order, and the longest match wins.
var numberRules = sync.OnceValue(func() []numberRule {
	const (
		digits   = `\d(_?\d)*`
		whole    = `(0|[1-9](_?\d)*)`
		decimal  = `(` + whole + `\.(` + digits + `)?|\.` + digits + `)`
		mantissa = `(` + decimal + `|` + whole + `)`
		number   = `(` + mantissa + `[Ee][-+]?` + digits + `|` + decimal + `)`
		letter   = `[^-?%$.[\]{}()|&!=<>@#,*:+/\\"\s]`
	)
	rule := func(pattern string, kind tokenKind, problem string) numberRule {
		compiled := regexp.MustCompile(`^(` + pattern + `)`)
		compiled.Longest()
		return numberRule{compiled, kind, problem}
	}
	return []numberRule{
		rule(number, decimalToken, ""),
		rule(whole+`|0[xX][[:xdigit:]](_?[[:xdigit:]])*|0[oO][0-7](_?[0-7])*|0[bB][01](_?[01])*`, integerToken, ""),
		rule(mantissa+`[Ee][-+]`, 0, "invalid numeric literal"),
		rule(`(`+number+`|`+whole+`)`+letter, 0, "trailing junk after numeric literal"),
		rule(letter+`+`, wordToken, ""),
	}
})

// scanner holds the text that is yet to be read.
type scanner struct{ rest string }

func (s *scanner) take(n int) string {
	taken := s.rest[:n]
	s.rest = s.rest[n:]
	return taken
}

func (s *scanner) accept(prefix string) (found bool) {
	s.rest, found = strings.CutPrefix(s.rest, prefix)
	return found
}

// span returns the length of the run of bytes from start on that are in set, up to a limit.
func (s *scanner) span(start int, set string, limit int) int {
	return min(len(s.rest[start:])-len(strings.TrimLeft(s.rest[start:], set)), limit)
}

func (s *scanner) letters() string {
	if end := strings.IndexAny(s.rest, specials+blanks+`\"`); end >= 0 {
		return s.take(end)
	}
	return s.take(len(s.rest))
}

func (s *scanner) scan() token {
	for s.rest = strings.TrimLeft(s.rest, blanks); s.accept("/*"); s.rest = strings.TrimLeft(s.rest, blanks) {
		var closed bool
		_, s.rest, closed = strings.Cut(s.rest, "*/")
		if !closed {
			panic(failNear("unexpected end of comment", ""))
		}
	}
	switch {
	case s.rest == "":
		return token{}
	case s.accept(`"`):
		return token{stringToken, s.quoted(), `"`}
	case s.accept(`$"`):
		return token{variableToken, s.quoted(), `"`}
	case s.accept("$"):
		if name := s.letters(); name != "" {
			return token{variableToken, name, "$" + name}
		}
		return token{symbolToken, "$", "$"}
	}
	if t, found := s.number(); found {
		return t
	}
	for _, symbol := range [...]string{"&&", "||", "**", "<=", "==", "<>", "!=", ">="} {
		if s.accept(symbol) {
			return token{symbolToken, strings.Replace(symbol, "<>", "!=", 1), symbol}
		}
	}
	if strings.Contains(specials, s.rest[:1]) {
		symbol := s.take(1)
		return token{symbolToken, symbol, symbol}
	}
	word := []byte(s.letters())
	for strings.HasPrefix(s.rest, `\`) {
		word = append(s.appendEscape(word), s.letters()...)
	}
	return token{wordToken, string(word), s.take(s.span(0, blanks, len(s.rest)))}
}

func (s *scanner) number() (_ token, found bool) {
	if c := s.rest[0]; c != '.' && c-'0' > 9 {
		return token{}, false
	}
	best, length := numberRule{kind: wordToken}, 0
	for _, rule := range numberRules() {
		if n := len(rule.pattern.FindString(s.rest)); n > length {
			best, length = rule, n
		}
	}
	if best.problem != "" {
		panic(failNear(best.problem, s.rest[:length]))
	}
	if best.kind == wordToken {
		return token{}, false
	}
	text := s.take(length)
	return token{best.kind, text, text}, true
}

func (s *scanner) quoted() string {
	var text []byte
	for {
		end := strings.IndexAny(s.rest, `\"`)
		if end < 0 {
			panic(failNear("unterminated quoted string", ""))
		}
		text = append(text, s.take(end)...)
		if s.accept(`"`) {
			return string(text)
		}
		text = s.appendEscape(text)
	}
}

const hexDigits = "0123456789abcdefABCDEF"

func (s *scanner) appendEscape(dst []byte) []byte {
	if len(s.rest) == 1 || s.rest[1] == '\n' {
		panic(failNear("unexpected end after backslash", `\`))
	}
	switch c := s.rest[1]; c {
	case 'u':
		return s.appendUnicode(dst)
	case 'x':
		n := s.span(2, hexDigits, 2)
		if n < 2 {
			panic(failNear("invalid hexadecimal character sequence", s.rest[:2+n]))
		}
		return appendCodePoint(dst, hexValue(s.take(4)[2:]))
	default:
		if i := strings.IndexByte("bfnrtv", c); i >= 0 {
			c = "\b\f\n\r\t\v"[i]
		}
		s.take(2)
		return append(dst, c)
	}
}

// appendUnicode reads a run of \uXXXX and \u{X}, in which surrogates must pair up.
func (s *scanner) appendUnicode(dst []byte) []byte {
	var units []rune
	for start := s.rest; s.accept(`\u`); {
		braced, limit := s.accept("{"), 4
		if braced {
			limit = 6
		}
		digits := s.take(s.span(0, hexDigits, limit))
		if digits == "" || braced && !s.accept("}") || !braced && len(digits) < limit {
			panic(failNear("invalid Unicode escape sequence", start[:len(start)-len(s.rest)]))
		}
		units = append(units, hexValue(digits))
	}
	for ; len(units) > 0; units = units[1:] {
		r := units[0]
		if utf16.IsSurrogate(r) {
			if len(units) == 1 || utf16.DecodeRune(r, units[1]) == utf8.RuneError {
				panic(errSyntax)
			}
			r, units = utf16.DecodeRune(r, units[1]), units[1:]
		}
		dst = appendCodePoint(dst, r)
	}
	return dst
}

func hexValue(digits string) rune {
	n, _ := strconv.ParseInt(digits, 16, 32)
	return rune(n)
}

func appendCodePoint(dst []byte, r rune) []byte {
	switch {
	case r == 0:
		panic(fault.Newf("22P05", "unsupported Unicode escape sequence"))
	case r > utf8.MaxRune:
		panic(fault.Newf(syntaxError, "invalid Unicode code point"))
	}
	return utf8.AppendRune(dst, r)
}
