package regex

import (
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// FromSimilar is similar_to_escape with the default escape character.
func FromSimilar(env *eval.Env, pattern string) string { return FromSimilarEscape(env, pattern, `\`) }

// FromSimilarEscape is similar_to_escape: the regular expression for a SIMILAR TO pattern.
func FromSimilarEscape(env *eval.Env, pattern, escape string) string {
	chars.CheckEscape(env, escape)
	b := append(env.Buffer(), "^(?:"...)
	depth, opened := 0, 0 // of brackets, and where in b the outermost began
	for escaped := false; pattern != ""; {
		c := pattern[:chars.Width(env, pattern)]
		pattern = pattern[len(c):]
		switch {
		case escaped && c == `"` && depth == 0:
			panic(unsupported("SIMILAR TO's marker for a substring"))
		case escaped:
			c, escaped = `\`+c, false
		case c == escape:
			c, escaped = "", true
		case c == `\`:
			c = `\\`
		case c == "[":
			if depth++; depth == 1 {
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
