package text

import (
	"strings"
	"unicode"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

const invalidEscape = "22025"

// Pattern is a LIKE pattern. Goroutines may share one.
type Pattern struct {
	source string
	// literal, if set, is all of the pattern: some texts with a % between each two.
	literal []string
}

// CompileLike studies a pattern that many rows will use. Its escape character is the backslash.
func CompileLike(pattern string) *Pattern {
	if strings.ContainsAny(pattern, `_\`) {
		return LikeOnce(pattern)
	}
	return &Pattern{pattern, strings.Split(pattern, "%")}
}

// LikeOnce is CompileLike for a pattern of one row. It costs nothing.
func LikeOnce(pattern string) *Pattern { return &Pattern{source: pattern} }

// Like is s LIKE p.
func Like(env *eval.Env, s string, p *Pattern) bool {
	parts := p.literal
	switch len(parts) {
	case 0:
		return matchLike(env, s, p.source)
	case 1:
		return s == parts[0]
	}
	first, last := parts[0], parts[len(parts)-1]
	if len(s) < len(first)+len(last) || first != "" && !strings.HasPrefix(s, first) || last != "" && !strings.HasSuffix(s, last) {
		return false
	}
	s = s[len(first) : len(s)-len(last)]
	for _, part := range parts[1 : len(parts)-1] {
		i := strings.Index(s, part)
		if i < 0 {
			return false
		}
		s = s[i+len(part):]
	}
	return true
}

// NotLike is s NOT LIKE p.
func NotLike(env *eval.Env, s string, p *Pattern) bool { return !Like(env, s, p) }

// ILike is s ILIKE pattern.
func ILike(c *Collator, s, pattern string) bool {
	if c.inDoubt && hasCaseBeyondASCII(pattern) && hasCaseBeyondASCII(s) {
		c.doubt()
	}
	return matchLike(c.env, c.mapCase(unicode.LowerCase, s), c.mapCase(unicode.LowerCase, pattern))
}

// NotILike is s NOT ILIKE pattern.
func NotILike(c *Collator, s, pattern string) bool { return !ILike(c, s, pattern) }

// matchLike takes the pattern by segments, the parts between two %. It never
// goes back to an earlier one: the first place for a segment leaves the most for the rest.
func matchLike(env *eval.Env, s, pattern string) bool {
	s, pattern, ok := cutSegment(env, s, pattern)
	for ok && pattern != "" {
		if s == "" {
			return strings.TrimLeft(pattern, "%") == ""
		}
		for ; pattern != "" && (pattern[0] == '%' || pattern[0] == '_'); pattern = pattern[1:] {
			if pattern[0] == '_' {
				if s == "" {
					return false
				}
				s = s[chars.Width(env, s):]
			}
		}
		if pattern == "" {
			return true
		}
		s, pattern, ok = findSegment(env, s, pattern)
	}
	return ok && s == ""
}

// cutSegment matches the pattern's first segment at the start of s, and returns what follows in both.
func cutSegment(env *eval.Env, s, pattern string) (_, _ string, ok bool) {
	for ; pattern != "" && pattern[0] != '%'; pattern = pattern[1:] {
		if s == "" {
			return "", "", false
		}
		if pattern[0] == '_' {
			s = s[chars.Width(env, s):]
			continue
		}
		pattern = unescaped(pattern)
		if pattern[0] != s[0] {
			return "", "", false
		}
		s = s[1:]
	}
	return s, pattern, true
}

// findSegment is cutSegment anywhere in s, for a segment that does not start with _.
func findSegment(env *eval.Env, s, pattern string) (_, _ string, ok bool) {
	plain, length := unescaped(pattern), 1
	for length < len(plain) && plain[length] != '%' && plain[length] != '_' && plain[length] != '\\' {
		length++
	}
	for {
		i := strings.Index(s, plain[:length])
		if i < 0 {
			return "", "", false
		}
		if rest, more, ok := cutSegment(env, s[i+length:], plain[length:]); ok && (more != "" || rest == "") {
			return rest, more, true
		}
		s = s[i+1:]
	}
}

// unescaped drops an escape from the start of a pattern. As on the server, one
// at the end is an error only for text that matches up to it.
func unescaped(pattern string) string {
	if pattern == `\` {
		panic(fault.Newf(invalidEscape, "LIKE pattern must not end with escape character"))
	}
	return strings.TrimPrefix(pattern, `\`)
}

// LikeEscape is like_escape: it rewrites a pattern to have the backslash as its escape character.
func LikeEscape(env *eval.Env, pattern, escape string) string {
	chars.CheckEscape(env, escape)
	if escape == `\` {
		return pattern
	}
	b := env.Buffer()
	for escaped := false; pattern != ""; {
		c := pattern[:chars.Width(env, pattern)]
		switch {
		case escaped:
			b = append(b, c...)
		case c == escape:
			b = append(b, '\\')
		case c == `\`:
			b = append(b, `\\`...)
		default:
			b = append(b, c...)
		}
		escaped, pattern = !escaped && c == escape, pattern[len(c):]
	}
	return env.Keep(b)
}
