package regex

import (
	"unicode"
	"unicode/utf8"
)

// dissect shares out text[start:end], which a part's automaton matches, among
// its groups. It fails, and leaves them unset, only if a back-reference does.
func (m *matcher) dissect(p *part, start, end int) bool {
	if p.traits&(captures|refers) == 0 {
		return true
	}
	const effort = 16
	m.spend(effort)
	switch p.split {
	case group:
		if !m.dissect(p.children[0], start, end) {
			return false
		}
		m.bounds[2*p.node.number], m.bounds[2*p.node.number+1] = start, end
	case sequence:
		return m.dissectPair(p.children[0], p.children[1], start, end)
	case choice:
		for _, child := range p.children {
			if last, _ := m.scan(m.automaton(child, forward), start, end, anchored, nil); last == end && m.dissect(child, start, end) {
				return true
			}
		}
		return false
	case repeat:
		return m.dissectRounds(p, start, end) || start == end && p.node.min == 0
	case reference:
		return m.repeats(p.node, m.text[start:end])
	case leaf, anchor, look:
	}
	return true
}

// dissectPair gives the first part what it prefers, of all that lets the second match.
func (m *matcher) dissectPair(first, second *part, start, end int) bool {
	ends, starts := m.reach(first, forward, start, end), offsets{}
	if ends.count > 1 {
		starts = m.reach(second, backward, end, start)
	}
	for middle := ends.next(none, first.traits); middle != none; middle = ends.next(middle, first.traits) {
		if (ends.count == 1 || starts.has(middle)) && m.dissect(first, start, middle) {
			if m.dissect(second, middle, end) {
				return true
			}
			m.unset(first)
		}
	}
	return false
}

// dissectRounds cuts a text into one or more matches of a repeat's atom, each as the atom prefers.
func (m *matcher) dissectRounds(p *part, start, end int) bool {
	atom, least, most := p.children[0], max(p.node.min, 1), p.node.max
	if start == end && p.node.min == 0 && atom.traits&shorter != 0 {
		return true
	}
	type attempt struct{ start, round int }
	var failed map[attempt]bool
	key := func(start, round int) attempt {
		if most == unbounded {
			round = min(round, least)
		}
		return attempt{start, round}
	}
	// Each round runs from one cut to the next. The last cut is the one being moved.
	for cuts := append(make([]int, 0, 16), start, none); len(cuts) > 1; {
		round := len(cuts) - 1
		from, ends := cuts[round-1], m.reach(atom, forward, cuts[round-1], end)
		cut := ends.next(cuts[round], atom.traits)
		for ; cut != none; cut = ends.next(cut, atom.traits) {
			// A round is empty only at the end, or if too few characters are left for the rest.
			usable := cut == end && round >= least || round != most && !failed[key(cut, round+1)] &&
				cut != end && (cut > from || round < least && least-round >= utf8.RuneCountInString(m.text[cut:end]))
			m.unset(atom)
			if usable && (cut != end && atom.traits&refers == 0 || m.dissect(atom, from, cut)) {
				break
			}
		}
		cuts[round] = cut
		switch cut {
		case end:
			return true
		case none:
			if failed == nil {
				failed = map[attempt]bool{}
			}
			failed[key(from, round)], cuts = true, cuts[:round]
		default:
			cuts = append(cuts, none)
		}
	}
	m.unset(atom)
	return false
}

func (m *matcher) unset(p *part) {
	if p.traits&captures == 0 {
		return
	}
	m.spend(1)
	if p.split == group {
		m.bounds[2*p.node.number] = none
	}
	for _, child := range p.children {
		m.unset(child)
	}
}

// repeats reports whether s is as many copies of a group as a back-reference asks for.
func (m *matcher) repeats(n *node, s string) bool {
	least, most := 1, 1
	if n.op == repeat {
		least, most, n = n.min, n.max, n.children[0]
	}
	if m.bounds[2*n.number] == none {
		return false
	}
	captured, copies := m.text[m.bounds[2*n.number]:m.bounds[2*n.number+1]], 0
	if captured == "" {
		return s == ""
	}
	for ; s != ""; copies++ {
		for _, want := range captured {
			c, size := utf8.DecodeRuneInString(s)
			if size == 0 || c != want && (!m.ignoreCase || m.rules.To(unicode.LowerCase, c) != m.rules.To(unicode.LowerCase, want)) {
				return false
			}
			s = s[size:]
		}
	}
	return copies >= least && (most == unbounded || copies <= most)
}
