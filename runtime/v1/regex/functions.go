package regex

import (
	"strings"
	"unicode/utf8"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/v1/array"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/text"
)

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
	if p.literal && flags == "" {
		return strings.Contains(s, p.source)
	}
	m := p.matcher(c, s, singleFlags(c, flags, "regexp_like"))
	return m.exists()
}

// Substring is substring(s FROM p): the first group if there is one, else the whole match.
func Substring(c *text.Collator, s string, p *Pattern) (_ string, null bool) {
	m := p.matcher(c, s, singleFlags(c, "", "substring"))
	if !m.next(true) {
		return "", true
	}
	return m.group(min(m.groups, 1))
}

// Match is regexp_match.
func Match(env *eval.Env, c *text.Collator, s string, p *Pattern) (_ string, null bool) {
	return MatchWith(env, c, s, p, "")
}

// MatchWith is regexp_match with flags.
func MatchWith(env *eval.Env, c *text.Collator, s string, p *Pattern, flags string) (_ string, null bool) {
	m := p.matcher(c, s, singleFlags(c, flags, "regexp_match"))
	if !m.next(true) {
		return "", true
	}
	return m.captured(env), false
}

// captured returns an array of the current match's groups, or if there are none, of the whole of it.
func (m *matcher) captured(env *eval.Env) string {
	b := array.NewBuilder(env, text.Type)
	for number := min(m.groups, 1); number <= m.groups; number++ {
		b.Add(m.group(number))
	}
	return b.Finish()
}

func requireAtLeast(least, value int32, parameter string) {
	if value < least {
		panic(invalidValue(parameter, value))
	}
}

func invalidValue(parameter string, value int32) *fault.Error {
	return fault.Newf(fault.InvalidParameter, `invalid value for parameter "%s": %d`, parameter, value)
}

// startAt moves to a character, counted from 1.
func (m *matcher) startAt(start int32) {
	for ; start > 1 && m.from <= len(m.text); start-- {
		m.from = m.after(m.from)
	}
}

// nth moves to the nth match from here.
func (m *matcher) nth(n int32, withGroups bool) bool {
	for ; n > 1; n-- {
		if !m.next(false) {
			return false
		}
	}
	return m.next(withGroups)
}

// Count is regexp_count.
func Count(c *text.Collator, s string, p *Pattern) (n int32) { return CountFrom(c, s, p, 1) }

// CountFrom is regexp_count from a character on.
func CountFrom(c *text.Collator, s string, p *Pattern, start int32) int32 {
	return CountWith(c, s, p, start, "")
}

// CountWith is regexp_count with flags.
func CountWith(c *text.Collator, s string, p *Pattern, start int32, flags string) (n int32) {
	requireAtLeast(1, start, "start")
	m := p.matcher(c, s, singleFlags(c, flags, "regexp_count"))
	for m.startAt(start); m.next(false); {
		n++
	}
	return n
}

// nthGroup moves to the nth match, and returns the number of the group that is
// asked for, or none. In a pattern without groups, 1 stands for the whole.
func (m *matcher) nthGroup(start, n, subexpr int32) int {
	number := int(subexpr)
	m.startAt(start)
	if !m.nth(n, number > 0) || number > max(m.groups, 1) {
		return none
	}
	number = min(number, m.groups)
	if m.bounds[2*number] == none {
		return none
	}
	return number
}

// Substr is regexp_substr.
func Substr(c *text.Collator, s string, p *Pattern) (_ string, null bool) {
	return SubstrFrom(c, s, p, 1, 1)
}

// SubstrFrom is regexp_substr of the nth match from a character on.
func SubstrFrom(c *text.Collator, s string, p *Pattern, start, n int32) (_ string, null bool) {
	return SubstrWith(c, s, p, start, n, "", 0)
}

// SubstrWith is regexp_substr with flags.
func SubstrWith(c *text.Collator, s string, p *Pattern, start, n int32, flags string, subexpr int32) (_ string, null bool) {
	requireAtLeast(1, start, "start")
	requireAtLeast(1, n, "n")
	requireAtLeast(0, subexpr, "subexpr")
	m := p.matcher(c, s, singleFlags(c, flags, "regexp_substr"))
	number := m.nthGroup(start, n, subexpr)
	if number == none {
		return "", true
	}
	return m.group(number)
}

// Instr is regexp_instr.
func Instr(c *text.Collator, s string, p *Pattern, start, n, endOption int32) int32 {
	return InstrWith(c, s, p, start, n, endOption, "", 0)
}

// InstrWith is regexp_instr with flags.
func InstrWith(c *text.Collator, s string, p *Pattern, start, n, endOption int32, flags string, subexpr int32) int32 {
	requireAtLeast(1, start, "start")
	requireAtLeast(1, n, "n")
	if endOption != 0 && endOption != 1 {
		panic(invalidValue("endoption", endOption))
	}
	requireAtLeast(0, subexpr, "subexpr")
	m := p.matcher(c, s, singleFlags(c, flags, "regexp_instr"))
	number := m.nthGroup(start, n, subexpr)
	if number == none {
		return 0
	}
	return int32(utf8.RuneCountInString(m.text[:m.bounds[2*number+int(endOption)]])) + 1
}
