package regex

import (
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/text"
)

// FromSimilar is similar_to_escape with the default escape character.
func FromSimilar(env *eval.Env, pattern string) string { return FromSimilarEscape(env, pattern, `\`) }

// FromSimilarEscape is similar_to_escape: the regular expression for a SIMILAR TO pattern.
func FromSimilarEscape(env *eval.Env, pattern, escape string) string {
	chars.CheckEscape(env, escape)
	b := append(env.Buffer(), "^(?:"...)
	depth, opened := 0, 0                        // of brackets, and where in b the outermost began
	markers := []string{"){1,1}?(", "){1,1}(?:"} // what is before the first takes as little as it can
	for escaped := false; pattern != ""; {
		c := pattern[:chars.Width(env, pattern)]
		pattern = pattern[len(c):]
		switch {
		case escaped && c == `"` && depth == 0:
			if len(markers) == 0 {
				panic(fault.Newf("2200C", "SQL regular expression may not contain more than two escape-double-quote separators"))
			}
			c, markers, escaped = markers[0], markers[1:], false
		case escaped:
			c, escaped = `\`+c, false
		case c == escape:
			c, escaped = "", true
		case c == `\`:
			c = `\\`
		case c == "[":
			depth++
			if depth == 1 {
				opened = len(b) + 1
			}
		case depth > 0:
			if c == "]" && strings.TrimPrefix(string(b[opened:]), "^") != "" {
				depth--
			}
		default:
			if i := strings.Index("%_(.^$", c); i >= 0 {
				c = [...]string{".*", ".", "(?:", `\.`, `\^`, `\$`}[i]
			}
		}
		b = append(b, c...)
	}
	return env.Keep(append(b, ")$"...))
}

// SubstringSimilar is substring(s SIMILAR pattern ESCAPE escape).
func SubstringSimilar(env *eval.Env, c *text.Collator, s, pattern, escape string) (_ string, null bool) {
	return Substring(c, s, Compile(FromSimilarEscape(env, pattern, escape)))
}
