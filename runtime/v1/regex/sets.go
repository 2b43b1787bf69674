package regex

import (
	"github.com/pgspecialize/specialize/runtime/v1/array"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/text"
)

// Captures is the rows of regexp_matches.
type Captures struct {
	env     *eval.Env
	program *program
	subject string
	global  bool
	from    int
	match   []int
}

// Matches is regexp_matches.
func Matches(env *eval.Env, c *text.Collator, s string, p *Pattern) Captures {
	return MatchesWith(env, c, s, p, "")
}

// MatchesWith is regexp_matches with flags.
func MatchesWith(env *eval.Env, c *text.Collator, s string, p *Pattern, flags string) Captures {
	g, global := p.program(c, s, flags)
	return Captures{env: env, program: g, subject: g.widen(s), global: global}
}

// Next moves to the next match, and reports whether there is one.
func (m *Captures) Next() bool {
	if m.from > len(m.subject) || m.match != nil && !m.global {
		return false
	}
	if m.match = m.program.find(m.subject, m.from, m.program.groups > 0); m.match == nil {
		return false
	}
	m.from = after(m.subject, m.match[0], m.match[1])
	return true
}

// Value returns the groups of the current match, or if there are none, the whole of it.
func (m *Captures) Value() string {
	b := array.NewBuilder(m.env, text.Type)
	for number := min(m.program.groups, 1); number <= m.program.groups; number++ {
		b.Add(m.program.group(m.subject, m.match, number))
	}
	return b.Finish()
}

// Pieces is the rows of regexp_split_to_table.
type Pieces struct {
	program *program
	subject string
	piece   string
	start   int // of the next piece, or past the end after the last
	from    int // where to look for a match
}

// SplitToTable is regexp_split_to_table.
func SplitToTable(c *text.Collator, s string, p *Pattern) Pieces {
	return SplitToTableWith(c, s, p, "")
}

// SplitToTableWith is regexp_split_to_table with flags.
func SplitToTableWith(c *text.Collator, s string, p *Pattern, flags string) Pieces {
	g := p.single(c, s, flags, "regexp_split_to_table")
	return Pieces{program: g, subject: g.widen(s)}
}

// Next moves to the next piece, and reports whether there is one.
func (p *Pieces) Next() bool {
	if p.start > len(p.subject) {
		return false
	}
	for p.from <= len(p.subject) {
		match := p.program.find(p.subject, p.from, false)
		if match == nil {
			break
		}
		// An empty match splits nothing at either end, or right after another match.
		if p.from = after(p.subject, match[0], match[1]); match[0] < len(p.subject) && match[1] > p.start {
			p.piece, p.start = p.subject[p.start:match[0]], match[1]
			return true
		}
	}
	p.piece, p.start = p.subject[p.start:], len(p.subject)+1
	return true
}

// Value returns the current piece.
func (p *Pieces) Value() string { return p.program.narrow(p.piece) }
