package regex

import (
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/v1/array"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/text"
)

// single is program for a function that takes no g flag.
func (p *Pattern) single(c *text.Collator, s, flags, function string) *program {
	g, global := p.program(c, s, flags)
	if global {
		panic(fault.Newf(fault.InvalidParameter, `%s() does not support the "global" option`, function))
	}
	return g
}

// Like is s ~ p.
func Like(c *text.Collator, s string, p *Pattern) bool { return LikeWith(c, s, p, "") }

// NotLike is s !~ p.
func NotLike(c *text.Collator, s string, p *Pattern) bool { return !LikeWith(c, s, p, "") }

// ILike is s ~* p.
func ILike(c *text.Collator, s string, p *Pattern) bool { return LikeWith(c, s, p, "i") }

// NotILike is s !~* p.
func NotILike(c *text.Collator, s string, p *Pattern) bool { return !LikeWith(c, s, p, "i") }

// LikeWith is regexp_like with flags.
func LikeWith(c *text.Collator, s string, p *Pattern, flags string) bool {
	g := p.single(c, s, flags, "regexp_like")
	return g.automaton.matches(g.widen(s), 0)
}

// Substring is substring(s FROM p): the first group if there is one, else the whole match.
func Substring(c *text.Collator, s string, p *Pattern) (_ string, null bool) {
	g, _ := p.program(c, s, "")
	s = g.widen(s)
	return g.group(s, g.find(s, 0, g.groups > 0), min(g.groups, 1))
}

// Substr is regexp_substr.
func Substr(c *text.Collator, s string, p *Pattern) (_ string, null bool) {
	g, _ := p.program(c, s, "")
	s = g.widen(s)
	return g.group(s, g.find(s, 0, false), 0)
}

func (g *program) group(s string, match []int, number int) (_ string, null bool) {
	if 2*number >= len(match) || match[2*number] < 0 {
		return "", true
	}
	return g.narrow(s[match[2*number]:match[2*number+1]]), false
}

// Match is regexp_match.
func Match(env *eval.Env, c *text.Collator, s string, p *Pattern) (_ string, null bool) {
	return MatchWith(env, c, s, p, "")
}

// MatchWith is regexp_match with flags.
func MatchWith(env *eval.Env, c *text.Collator, s string, p *Pattern, flags string) (_ string, null bool) {
	g := p.single(c, s, flags, "regexp_match")
	s = g.widen(s)
	match := g.find(s, 0, g.groups > 0)
	if match == nil {
		return "", true
	}
	b := array.NewBuilder(env, text.Type)
	for number := min(g.groups, 1); number <= g.groups; number++ {
		b.Add(g.group(s, match, number))
	}
	return b.Finish(), false
}

// Count is regexp_count.
func Count(c *text.Collator, s string, p *Pattern) (n int32) {
	g, _ := p.program(c, s, "")
	s = g.widen(s)
	for from := 0; from <= len(s); n++ {
		match := g.find(s, from, false)
		if match == nil {
			break
		}
		from = after(s, match[0], match[1])
	}
	return n
}

// Replace is regexp_replace.
func Replace(env *eval.Env, c *text.Collator, s string, p *Pattern, replacement string) string {
	return ReplaceWith(env, c, s, p, replacement, "")
}

// ReplaceWith is regexp_replace with flags.
func ReplaceWith(env *eval.Env, c *text.Collator, s string, p *Pattern, replacement, flags string) string {
	g, global := p.program(c, s, flags)
	s = g.widen(s)
	withGroups := g.groups > 0 && strings.Contains(replacement, `\`) && strings.ContainsAny(replacement, "123456789")
	b, copied := env.Buffer(), 0
	for from := 0; from <= len(s); {
		match := g.find(s, from, withGroups)
		if match == nil {
			break
		}
		b = g.expand(env, append(b, g.narrow(s[copied:match[0]])...), replacement, s, match)
		env.CheckSize(len(b))
		if copied, from = match[1], after(s, match[0], match[1]); !global {
			break
		}
	}
	return env.Keep(append(b, g.narrow(s[copied:])...))
}

// expand appends a replacement, in which \1 to \9 are groups and \& is the whole match.
func (g *program) expand(env *eval.Env, dst []byte, replacement, s string, match []int) []byte {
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
		part, _ := g.group(s, match, number)
		env.CheckSize(len(dst) + len(part))
		dst, replacement = append(dst, part...), rest[1:]
	}
}
