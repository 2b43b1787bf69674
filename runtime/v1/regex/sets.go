package regex

import (
	"github.com/pgspecialize/specialize/runtime/v1/array"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/text"
)

// Captures is the rows of regexp_matches.
type Captures struct {
	env              *eval.Env
	matcher          matcher
	global, finished bool
}

// Matches is regexp_matches.
func Matches(env *eval.Env, c *text.Collator, s string, p *Pattern) Captures {
	return MatchesWith(env, c, s, p, "")
}

// MatchesWith is regexp_matches with flags.
func MatchesWith(env *eval.Env, c *text.Collator, s string, p *Pattern, flags string) Captures {
	o, global := parseFlags(c, flags)
	return Captures{env: env, matcher: p.matcher(c, s, o), global: global}
}

// Next moves to the next match, and reports whether there is one.
func (m *Captures) Next() bool {
	found := !m.finished && m.matcher.next(true)
	m.finished = !m.global
	return found
}

// Value returns the groups of the current match, or if there are none, the whole of it.
func (m *Captures) Value() string { return m.matcher.captured(m.env) }

// Pieces is the rows of regexp_split_to_table.
type Pieces struct {
	matcher matcher
	piece   string
	start   int // of the next piece, or past the end after the last
}

// SplitToTable is regexp_split_to_table.
func SplitToTable(c *text.Collator, s string, p *Pattern) Pieces {
	return SplitToTableWith(c, s, p, "")
}

// SplitToTableWith is regexp_split_to_table with flags.
func SplitToTableWith(c *text.Collator, s string, p *Pattern, flags string) Pieces {
	return Pieces{matcher: p.matcher(c, s, singleFlags(c, flags, "regexp_split_to_table"))}
}

// Next moves to the next piece, and reports whether there is one.
func (p *Pieces) Next() bool {
	m := &p.matcher
	if p.start > len(m.text) {
		return false
	}
	for m.next(false) {
		// An empty match splits nothing at either end, or right after another match.
		if m.bounds[0] < len(m.text) && m.bounds[1] > p.start {
			p.piece, p.start = m.text[p.start:m.bounds[0]], m.bounds[1]
			return true
		}
	}
	p.piece, p.start = m.text[p.start:], len(m.text)+1
	return true
}

// Value returns the current piece.
func (p *Pieces) Value() string { return p.matcher.narrow(p.piece) }

// SplitToArray is regexp_split_to_array.
func SplitToArray(env *eval.Env, c *text.Collator, s string, p *Pattern) string {
	return SplitToArrayWith(env, c, s, p, "")
}

// SplitToArrayWith is regexp_split_to_array with flags.
func SplitToArrayWith(env *eval.Env, c *text.Collator, s string, p *Pattern, flags string) string {
	pieces := Pieces{matcher: p.matcher(c, s, singleFlags(c, flags, "regexp_split_to_array"))}
	b := array.NewBuilder(env, text.Type)
	for pieces.Next() {
		b.Add(pieces.Value(), false)
	}
	return b.Finish()
}
