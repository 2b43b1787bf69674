package regex

import (
	"encoding/binary"
	"slices"
	"unicode/utf8"
)

// automaton finds where matches end with one look-up for each character, which
// is many times faster than Go's engine. It works out a state when a text first
// leads to it, so a pattern that is used once costs little.
type automaton struct {
	steps []step
	// The steps at which a match begins: just there, or there or anywhere later.
	anchored, floating int32

	byKey   map[string]*state
	entries [2][sides]*state // by whether the match floats, and by what is before it
	size    int              // of the states, in bytes
	total   *int             // the same for all of a goroutine's automata

	// Scratch space for follow.
	stack, reached []int32
	key            []byte
	round          int
}

// step is a leaf or an anchor, or else a fork to next and other. Step 0 ends a match.
type step struct {
	node        *node
	next, other int32
	visited     int // the last round that came here
}

// side is what lies next to a position in a text.
type side uint8

const (
	edge side = iota
	newline
	ordinary
	sides
)

// endOfText is the character that follows the last.
const endOfText = -1

func sideOf(c rune) side {
	switch c {
	case endOfText:
		return edge
	case '\n':
		return newline
	}
	return ordinary
}

// state is the steps that the text so far can lead to.
type state struct {
	steps   []int32
	before  side
	matched bool // a match ended before the character that led here
	ascii   [utf8.RuneSelf]*state
	others  map[rune]*state
	atEnd   *state
}

// An automaton forgets its states when they take more than its share and all together take too much.
const (
	stateSize     = 8*utf8.RuneSelf + 128
	otherSize     = 32
	shareOfStates = 32 << 10
	maxStates     = 4 << 20
)

func newAutomaton(tree *node, total *int) *automaton {
	a := &automaton{steps: make([]step, 1, tree.steps+3), byKey: map[string]*state{}, total: total}
	a.anchored = a.add(tree, 0)
	a.floating = a.anchored
	if tree.op != sequence || len(tree.children) == 0 || tree.children[0].anchor != textStart {
		a.floating = a.loop(&node{op: leaf, members: anyCharacter}, a.anchored)
	}
	return a
}

func (a *automaton) push(s step) int32 {
	a.steps = append(a.steps, s)
	return int32(len(a.steps) - 1)
}

// add returns the first of new steps that match n and go on to next.
func (a *automaton) add(n *node, next int32) int32 {
	switch n.op {
	case leaf, anchor:
		next = a.push(step{node: n, next: next})
	case sequence, group:
		for _, child := range slices.Backward(n.children) {
			next = a.add(child, next)
		}
	case choice:
		first := a.add(n.children[0], next)
		for _, child := range n.children[1:] {
			first = a.push(step{next: first, other: a.add(child, next)})
		}
		return first
	case repeat:
		after := next
		if n.max == unbounded {
			next = a.loop(n.children[0], after)
		}
		for range n.max - n.min {
			next = a.push(step{next: a.add(n.children[0], next), other: after})
		}
		for range n.min {
			next = a.add(n.children[0], next)
		}
	}
	return next
}

// loop is add for any number of matches of n.
func (a *automaton) loop(n *node, next int32) int32 {
	fork := a.push(step{other: next})
	body := a.add(n, fork)
	a.steps[fork].next = body
	return fork
}

// scan reads s from an offset. If floating, it returns the earliest end of any
// match, and else the end of the longest that starts at from. That is -1 if
// there is none. It also returns how far it read.
func (a *automaton) scan(s string, from int, floating bool) (end, read int) {
	current, end := a.entry(s[:from], floating), -1
	for i := from; i < len(s); {
		c, width, next := rune(s[i]), 1, (*state)(nil)
		if c < utf8.RuneSelf {
			next = current.ascii[c]
		} else {
			c, width = utf8.DecodeRuneInString(s[i:])
			next = current.others[c]
		}
		if next == nil {
			next = a.follow(current, c)
		}
		if next.matched {
			if end = i; floating {
				return end, i
			}
		}
		if len(next.steps) == 0 {
			return end, i
		}
		current, i = next, i+width
	}
	if current.atEnd == nil {
		a.follow(current, endOfText)
	}
	if current.atEnd.matched {
		end = len(s)
	}
	return end, len(s)
}

// entry returns the state in which a scan starts.
func (a *automaton) entry(preceding string, floating bool) *state {
	before, kind, first := edge, 0, a.anchored
	if preceding != "" {
		before = sideOf(rune(preceding[len(preceding)-1]))
	}
	if floating {
		kind, first = 1, a.floating
	}
	if a.entries[kind][before] == nil {
		a.entries[kind][before] = a.state([]int32{first}, before, false)
	}
	return a.entries[kind][before]
}

// follow works out where a character leads from a state, and records it there.
func (a *automaton) follow(from *state, c rune) *state {
	if a.size > shareOfStates && *a.total > maxStates {
		*a.total -= a.size
		a.byKey, a.entries, a.size = map[string]*state{}, [2][sides]*state{}, 0
	}
	a.round++
	a.stack, a.reached = append(a.stack[:0], from.steps...), a.reached[:0]
	matched := false
	for len(a.stack) > 0 {
		i := a.stack[len(a.stack)-1]
		a.stack = a.stack[:len(a.stack)-1]
		s := &a.steps[i]
		switch {
		case s.visited == a.round:
		case i == 0:
			matched = true
		case s.node == nil:
			a.stack = append(a.stack, s.next, s.other)
		case s.node.op == anchor:
			if s.node.anchor.holds(from.before, sideOf(c)) {
				a.stack = append(a.stack, s.next)
			}
		case s.node.members.has(c):
			a.reached = append(a.reached, s.next)
		}
		s.visited = a.round
	}
	slices.Sort(a.reached)
	to := a.state(slices.Compact(a.reached), sideOf(c), matched)
	switch {
	case c == endOfText:
		from.atEnd = to
	case c < utf8.RuneSelf:
		from.ascii[c] = to
	default:
		if from.others == nil {
			from.others = map[rune]*state{}
		}
		from.others[c] = to
		a.grow(otherSize)
	}
	return to
}

// state returns the one state that has these contents.
func (a *automaton) state(steps []int32, before side, matched bool) *state {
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
	*a.total += bytes
}

// matches reports whether a match starts at or after from.
func (a *automaton) matches(s string, from int) bool {
	end, _ := a.scan(s, from, true)
	return end >= 0
}

// longest returns the bounds of the longest of the first matches, given that
// there is one. It tries each start, and gives up if that grows quadratic.
func (a *automaton) longest(s string, from int) (start, end int, ok bool) {
	const maxPasses = 64
	effort, furthest := 0, from
	for start = from; effort <= maxPasses*(furthest-from); start = after(s, start, start) {
		end, read := a.scan(s, start, false)
		if end >= 0 {
			return start, end, true
		}
		effort, furthest = effort+read-start, max(furthest, read)
	}
	return 0, 0, false
}
