package regex

import (
	"unicode/utf8"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
)

// The work of finding one match is bounded, in characters read. Only
// back-references and repeated groups can need more than a few passes.
const (
	baseWork  = 1 << 28
	maxPasses = 1 << 10
)

var errTooMuchWork = fault.Newf(invalidRegex, "regular expression failed: regular expression is too complex")

// matcher finds a program's matches in one text, from left to right.
type matcher struct {
	*program
	text   string
	from   int   // where the next may start
	bounds []int // of the current match and then of each group, in pairs

	work, workBefore int // in all, and before the current search
	// looked has, for look-arounds that were asked about too often, every place where they find what they seek.
	looked map[*node]*offsets
}

func (m *matcher) spend(work int) {
	m.work += work
	if m.work-m.workBefore > baseWork+maxPasses*len(m.text) {
		panic(errTooMuchWork)
	}
}

// exists reports whether there is a match.
func (m *matcher) exists() bool {
	if m.root.traits&refers != 0 {
		return m.next(false)
	}
	end, _ := m.scan(m.automaton(m.root, forward), 0, len(m.text), floating, nil)
	return end != none
}

// next moves to the next match, and reports whether there is one. Its groups are placed only if asked.
func (m *matcher) next(withGroups bool) bool {
	whole := m.automaton(m.root, forward)
	m.workBefore = m.work
	for m.from <= len(m.text) {
		earliestEnd, _ := m.scan(whole, m.from, len(m.text), floating, nil)
		if earliestEnd == none {
			break
		}
		if m.bounds == nil {
			m.bounds = make([]int, 2+2*m.groups)
		}
		for i := range m.bounds {
			m.bounds[i] = none
		}
		start, end := m.firstMatch(earliestEnd)
		if start != none {
			if withGroups && m.root.traits&refers == 0 {
				m.dissect(m.root, start, end)
			}
			m.bounds[0], m.bounds[1], m.from = start, end, end
			if start == end {
				m.from = m.after(end)
			}
			return true
		}
		m.from = m.after(earliestEnd)
		if m.from == len(m.text) {
			break // as on the server, which tries no empty match at the end
		}
	}
	m.from = len(m.text) + 1
	return false
}

// firstMatch returns the leftmost match that starts no later than an offset, with the end that the pattern prefers.
func (m *matcher) firstMatch(latest int) (start, end int) {
	whole, spent, furthest := m.automaton(m.root, forward), m.work, m.from
	for start = m.from; start <= latest; start = m.after(start) {
		if m.root.traits&refers != 0 {
			ends := m.reach(m.root, forward, start, len(m.text))
			for end = ends.next(none, m.root.traits); end != none; end = ends.next(end, m.root.traits) {
				if m.dissect(m.root, start, end) {
					return start, end
				}
			}
			continue
		}
		const passes = 64
		if m.work-spent > passes*(furthest-m.from+1) { // trying each start has grown quadratic
			starts := m.everywhere(m.root, backward, m.from)
			start = starts.farthest
		}
		mode := anchored
		if m.root.traits&shorter != 0 {
			mode = soonest
		}
		end, read := m.scan(whole, start, len(m.text), mode, nil)
		if end != none {
			return start, end
		}
		furthest = max(furthest, read)
	}
	return none, none
}

// after returns the offset that is one character on, or past the end.
func (m *matcher) after(offset int) int {
	_, size := utf8.DecodeRuneInString(m.text[offset:])
	return offset + max(size, 1)
}

// reach returns the other end of each match of a part that has one end at from.
func (m *matcher) reach(p *part, d direction, from, limit int) offsets {
	found := offsets{origin: from, direction: d, farthest: none}
	m.scan(m.automaton(p, d), from, limit, anchored, &found)
	return found
}

// everywhere reads from one end of the text to a limit, and returns each place where a match of a part finishes.
func (m *matcher) everywhere(p *part, d direction, limit int) *offsets {
	found := &offsets{origin: m.limit(d.opposite()), direction: d}
	m.scan(m.automaton(p, d), found.origin, limit, floating, found)
	return found
}

func (m *matcher) limit(d direction) int {
	if d == backward {
		return 0
	}
	return len(m.text)
}

// sees reports whether a look-around holds at an offset.
func (m *matcher) sees(n *node, offset int) bool {
	d := forward
	if n.behind {
		d = backward
	}
	const passes = 16
	if m.work <= passes*(len(m.text)+64) {
		end, _ := m.scan(m.automaton(n.sought, d), offset, m.limit(d), soonest, nil)
		return (end != none) != n.negated
	}
	if m.looked == nil {
		m.looked = map[*node]*offsets{}
	}
	if m.looked[n] == nil {
		m.looked[n] = m.everywhere(n.sought, d.opposite(), m.limit(d.opposite()))
	}
	return m.looked[n].has(offset) != n.negated
}

// group returns the text of a group of the current match, or for 0 all of it.
func (m *matcher) group(number int) (_ string, null bool) {
	if number > m.groups || m.bounds[2*number] == none {
		return "", true
	}
	return m.narrow(m.text[m.bounds[2*number]:m.bounds[2*number+1]]), false
}
