package text

import (
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

const (
	invalidEscape = "22025"

	maxFoldedPatterns = 64
)

// Pattern is a compiled LIKE pattern. Goroutines may share one.
type Pattern struct {
	// A pattern is segments with a % between each two.
	segments []segment
	// literal is set if no segment has an _, and then holds their text.
	literal []string
	// dangling means that the pattern ends in an escape, which is an error
	// only for text that matches up to it.
	dangling bool
}

// segment is the part of a pattern between two %.
type segment []piece

// piece is some text, and then perhaps an _.
type piece struct {
	text     string
	wildcard bool
}

// CompileLike compiles a pattern whose escape character is the backslash.
func CompileLike(pattern string) *Pattern {
	p := &Pattern{}
	var current segment
	var text []byte
	endPiece := func(wildcard bool) {
		current, text = append(current, piece{string(text), wildcard}), text[:0]
	}
	endSegment := func() {
		endPiece(false)
		p.segments, current = append(p.segments, current), nil
	}
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '%':
			endSegment()
		case c == '_':
			endPiece(true)
		case c != '\\':
			text = append(text, c)
		case i+1 < len(pattern):
			i++
			text = append(text, pattern[i])
		default:
			// The server gets here if a character is left, or by way of %_.
			p.dangling = true
			if run := pattern[len(strings.TrimRight(pattern[:i], "%_")):i]; !strings.Contains(run, "%_") {
				endPiece(true)
			}
			endSegment()
		}
	}
	endSegment()
	for _, s := range p.segments {
		if len(s) > 1 || p.dangling {
			p.literal = nil
			break
		}
		p.literal = append(p.literal, s[0].text)
	}
	return p
}

// Like is s LIKE p.
func Like(env *eval.Env, s string, p *Pattern) bool {
	parts := p.literal
	switch len(parts) {
	case 0:
		return p.matchWildcards(env, s)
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

// ILike is s ILIKE pattern. What the pattern matches depends on the collation,
// so the collator keeps the compiled form.
func ILike(c *Collator, s, pattern string) bool {
	p := c.folded[pattern]
	if p == nil {
		if c.folded == nil || len(c.folded) == maxFoldedPatterns {
			c.folded = map[string]*Pattern{}
		}
		p = CompileLike(Lower(c, pattern))
		c.folded[strings.Clone(pattern)] = p
	}
	return Like(c.env, Lower(c, s), p)
}

// NotILike is s NOT ILIKE pattern.
func NotILike(c *Collator, s, pattern string) bool { return !ILike(c, s, pattern) }

// matchWildcards never backtracks: the earliest place for a segment leaves the most for the rest.
func (p *Pattern) matchWildcards(env *eval.Env, s string) bool {
	s, ok := p.segments[0].cutPrefix(env, s)
	last := len(p.segments) - 1
	if last == 0 {
		return ok && s == ""
	}
	for i := 1; ok && i < last; i++ {
		s, ok = p.segments[i].cutThrough(env, s)
	}
	if ok {
		_, ok = p.segments[last].cutPrefix(env, s[lastOffset(env, s, p.segments[last].length(env)):])
	}
	if ok && p.dangling {
		panic(fault.Newf(invalidEscape, "LIKE pattern must not end with escape character"))
	}
	return ok
}

func (g segment) length(env *eval.Env) (n int) {
	for _, p := range g {
		n += chars.Count(env, p.text)
	}
	return n + len(g) - 1
}

func (g segment) cutPrefix(env *eval.Env, s string) (rest string, ok bool) {
	for _, p := range g {
		if s, ok = strings.CutPrefix(s, p.text); !ok || p.wildcard && s == "" {
			return "", false
		}
		if p.wildcard {
			s = s[chars.Width(env, s):]
		}
	}
	return s, true
}

// cutThrough returns what follows the first match of g in s.
func (g segment) cutThrough(env *eval.Env, s string) (rest string, ok bool) {
	for {
		i := strings.Index(s, g[0].text)
		if i < 0 {
			return "", false
		}
		if rest, ok = g.cutPrefix(env, s[i:]); ok || i == len(s) {
			return rest, ok
		}
		s = s[i+chars.Width(env, s[i:]):]
	}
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
