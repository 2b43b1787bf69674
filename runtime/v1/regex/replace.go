package regex

import (
	"strings"

	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/text"
)

// Replace is regexp_replace.
func Replace(env *eval.Env, c *text.Collator, s string, p *Pattern, replacement string) string {
	return ReplaceWith(env, c, s, p, replacement, "")
}

// ReplaceWith is regexp_replace with flags.
func ReplaceWith(env *eval.Env, c *text.Collator, s string, p *Pattern, replacement, flags string) string {
	o, global := parseFlags(c, flags)
	m := p.matcher(c, s, o)
	return m.replace(env, replacement, 1, global)
}

// ReplaceFrom is regexp_replace of the nth match from a character on, or for 0 of them all.
func ReplaceFrom(env *eval.Env, c *text.Collator, s string, p *Pattern, replacement string, start, n int32) string {
	return ReplaceFromWith(env, c, s, p, replacement, start, n, "")
}

// ReplaceFromWith is ReplaceFrom with flags, of which g means nothing.
func ReplaceFromWith(env *eval.Env, c *text.Collator, s string, p *Pattern, replacement string, start, n int32, flags string) string {
	requireAtLeast(1, start, "start")
	requireAtLeast(0, n, "n")
	o, _ := parseFlags(c, flags)
	m := p.matcher(c, s, o)
	m.startAt(start)
	return m.replace(env, replacement, n, n == 0)
}

func (m *matcher) replace(env *eval.Env, replacement string, first int32, global bool) string {
	withGroups := strings.Contains(replacement, `\`) && strings.ContainsAny(replacement, "123456789")
	b, copied := env.Buffer(), 0
	for found := m.nth(first, withGroups); found; found = global && m.next(withGroups) {
		b, copied = m.expand(env, append(b, m.narrow(m.text[copied:m.bounds[0]])...), replacement), m.bounds[1]
		env.CheckSize(len(b))
	}
	return env.Keep(append(b, m.narrow(m.text[copied:])...))
}

// expand appends a replacement, in which \1 to \9 are groups and \& is the whole match.
func (m *matcher) expand(env *eval.Env, dst []byte, replacement string) []byte {
	for {
		plain, rest, found := strings.Cut(replacement, `\`)
		dst = append(dst, plain...)
		if !found {
			return dst
		}
		number := -1
		if rest != "" {
			number = strings.IndexByte("&123456789", rest[0])
		}
		if number < 0 {
			dst, replacement = append(dst, '\\'), strings.TrimPrefix(rest, `\`)
			continue
		}
		part, _ := m.group(number)
		env.CheckSize(len(dst) + len(part))
		dst, replacement = append(dst, part...), rest[1:]
	}
}
