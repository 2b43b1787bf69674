// Package rowio has the text of rows, such as (1,,"a b"), whose quoting the bounds of ranges share.
package rowio

import (
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// The characters that end a field of a row, and a bound of a range.
const (
	FieldEnds = ",)"
	BoundEnds = ",)]"
)

// Cut reads one item, up to one of ends. An item with no text at all is absent.
// The rest starts with the character that ended it, and is empty if none did.
func Cut(env *eval.Env, s, ends string) (item string, present bool, rest string) {
	end := strings.IndexAny(s, ends)
	if end >= 0 && !strings.ContainsAny(s[:end], `"\`) {
		return s[:end], end > 0, s[end:]
	}
	b, quoted := env.Buffer(), false
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case !quoted && strings.IndexByte(ends, c) >= 0:
			return env.Keep(b), true, s[i:]
		case i+1 < len(s) && (c == '\\' || c == '"' && quoted && s[i+1] == '"'):
			i++
			b = append(b, s[i])
		case c == '"':
			quoted = !quoted
		default:
			b = append(b, c)
		}
	}
	return "", false, ""
}

// QuoteField quotes b[start:] in place, if it would not read back as a field.
func QuoteField(b []byte, start int) []byte { return quote(b, start, false) }

// QuoteBound is QuoteField for a bound of a range.
func QuoteBound(b []byte, start int) []byte { return quote(b, start, true) }

func quote(b []byte, start int, brackets bool) []byte {
	doubled, needed := 0, len(b) == start
	for _, c := range b[start:] {
		if c == '"' || c == '\\' {
			doubled++
		} else if c == ',' || c == '(' || c == ')' || brackets && (c == '[' || c == ']') || chars.IsSpace(c) {
			needed = true
		}
	}
	if !needed && doubled == 0 {
		return b
	}
	from := len(b) - 1
	b = append(b, make([]byte, doubled+2)...)
	for to := len(b) - 2; from >= start; from, to = from-1, to-1 {
		b[to] = b[from]
		if b[to] == '"' || b[to] == '\\' {
			b[to-1] = b[to]
			to--
		}
	}
	b[start], b[len(b)-1] = '"', '"'
	return b
}

// TrimSpace drops the white space that s starts with.
func TrimSpace(s string) string {
	for s != "" && chars.IsSpace(s[0]) {
		s = s[1:]
	}
	return s
}
