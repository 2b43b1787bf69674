package regex

import (
	"encoding/binary"
	"slices"
	"unicode/utf8"

	"github.com/pgspecialize/specialize/runtime/internal/values/ctype"
)

// endOfText is the character beyond either end.
const endOfText = -1

// state is the steps that the text so far can lead to.
type state struct {
	steps   []int32
	before  side
	matched bool // a match ended before the character that led here
	ascii   [utf8.RuneSelf]*state
	others  map[rune]*state
	atEnd   *state

	// A state that asks stands in for those that the answers lead to, false and then true.
	asks    *node
	answers [2]*state
}

// An automaton forgets its states when they take more than its share and all together take too much.
const (
	stateSize     = 8*utf8.RuneSelf + 128
	otherSize     = 32
	shareOfStates = 32 << 10
	maxStates     = 4 << 20
)

// maxPassed is how many states cost as much to work out as a few cost to keep.
const maxPassed = 128

// scanMode says which matches a scan looks for.
type scanMode uint8

const (
	anchored scanMode = iota // all that start where it does
	soonest                  // the first of those to end
	floating                 // the first to end, wherever it starts; or all, if they are gathered
)

// scan reads from one offset towards another, and gathers the ends of matches in
// found unless that is nil. It returns the last end, or none, and how far it read.
func (m *matcher) scan(a *automaton, from, limit int, mode scanMode, found *offsets) (end, read int) {
	s, stride, behind := m.text, a.direction.stride(), int(a.direction)
	before, _ := m.character(from, a.direction.opposite())
	current, i := a.entry(m.sideOf(before), mode), from
	for end = none; ; {
		next, width := (*state)(nil), stride
		if at := i - behind; uint(at) < uint(len(s)) && s[at] < utf8.RuneSelf {
			next = current.ascii[s[at]]
		}
		if next == nil || next.asks != nil {
			next, width = m.advance(a, current, i)
		}
		if next.matched {
			end = i
			if found != nil {
				found.add(i)
			} else if mode != anchored {
				break
			}
		}
		if len(next.steps) == 0 || i == limit {
			break
		}
		current, i = next, i+width
	}
	m.spend((i-from)*stride + 1)
	return end, i
}

// character returns what lies next to an offset, and what moves past it.
func (m *matcher) character(offset int, d direction) (c rune, width int) {
	switch {
	case offset == m.limit(d):
		return endOfText, 0
	case d == forward:
		return utf8.DecodeRuneInString(m.text[offset:])
	}
	c, width = utf8.DecodeLastRuneInString(m.text[:offset])
	return c, -width
}

func (g *program) sideOf(c rune) side {
	switch {
	case c == endOfText:
		return edge
	case c == '\n':
		return newline
	case g.seesWords && (c == '_' || g.rules.Is(ctype.Alnum, c)):
		return word
	}
	return ordinary
}

// entry returns the state in which a scan starts.
func (a *automaton) entry(before side, mode scanMode) *state {
	kind, first := 0, a.anchored
	if mode == floating {
		kind, first = 1, a.floating
	}
	s := a.entries[kind][before]
	if s == nil {
		s = a.state([]int32{first}, before, false)
		if s != &a.cache.passing {
			a.entries[kind][before] = s
		}
	}
	return s
}

// advance returns the state that the character at an offset leads to, and its width.
func (m *matcher) advance(a *automaton, from *state, offset int) (*state, int) {
	c, width := m.character(offset, a.direction)
	if from == &a.cache.passing {
		return m.follow(a, from, c, offset, nil), width
	}
	var first *state
	switch {
	case c == endOfText:
		first = from.atEnd
	case c < utf8.RuneSelf:
		first = from.ascii[c]
	default:
		first = from.others[c]
	}
	next := first
	for next != nil && next.asks != nil {
		next = *next.answer(m.sees(next.asks, offset))
	}
	if next != nil {
		return next, width
	}
	next = m.follow(a, from, c, offset, &first)
	switch {
	case c == endOfText:
		from.atEnd = first
	case c < utf8.RuneSelf:
		from.ascii[c] = first
	default:
		if from.others == nil {
			from.others = map[rune]*state{}
		}
		from.others[c] = first
		a.grow(otherSize)
	}
	return next, width
}

func (s *state) answer(holds bool) **state {
	if holds {
		return &s.answers[1]
	}
	return &s.answers[0]
}

// follow works out where a character leads from a state. It records that in
// link, if there is one, behind a state for each look-around that had a say.
func (m *matcher) follow(a *automaton, from *state, c rune, offset int, link **state) *state {
	if a.size > shareOfStates && a.cache.states > maxStates {
		a.cache.states -= a.size
		a.byKey, a.entries, a.size = nil, [2][sides]*state{}, 0
	}
	a.round++
	a.stack, a.reached = append(a.stack[:0], from.steps...), a.reached[:0]
	matched, left, right := false, from.before, m.sideOf(c)
	if a.direction == backward {
		left, right = right, left
	}
	for len(a.stack) > 0 {
		i := a.stack[len(a.stack)-1]
		a.stack = a.stack[:len(a.stack)-1]
		s, passes := &a.steps[i], false
		switch {
		case s.visited == a.round:
		case i == 0:
			matched = true
		case s.node == nil:
			a.stack = append(a.stack, s.next, s.other)
		case s.node.op == anchor:
			passes = s.node.anchor.holds(left, right)
		case s.node.op == look:
			passes = m.sees(s.node, offset)
			link = a.ask(link, s.node, passes)
		case s.node.members.has(c):
			a.reached = append(a.reached, s.next)
		}
		s.visited = a.round
		if passes {
			a.stack = append(a.stack, s.next)
		}
	}
	slices.Sort(a.reached)
	next := a.state(slices.Compact(a.reached), m.sideOf(c), matched)
	if link != nil {
		*link = next
	}
	return next
}

// ask puts a look-around at a link, and returns the link for its answer.
func (a *automaton) ask(link **state, look *node, holds bool) **state {
	if link == nil {
		return nil
	}
	if *link == nil {
		*link = &state{asks: look}
		a.grow(stateSize)
	}
	return (*link).answer(holds)
}

// state returns the one state that has these contents.
func (a *automaton) state(steps []int32, before side, matched bool) *state {
	if a.passed < maxPassed {
		a.passed++
		s := &a.cache.passing
		s.steps, s.before, s.matched = append(s.steps[:0], steps...), before, matched
		return s
	}
	if a.byKey == nil {
		a.byKey = map[string]*state{}
	}
	a.key = append(a.key[:0], byte(before))
	if matched {
		a.key[0] += byte(sides)
	}
	for _, i := range steps {
		a.key = binary.LittleEndian.AppendUint32(a.key, uint32(i))
	}
	s := a.byKey[string(a.key)]
	if s == nil {
		s = &state{steps: slices.Clone(steps), before: before, matched: matched}
		a.byKey[string(a.key)] = s
		a.grow(stateSize + 2*len(a.key))
	}
	return s
}

func (a *automaton) grow(bytes int) {
	a.size += bytes
	a.cache.states += bytes
}
