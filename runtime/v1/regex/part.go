package regex

// traits decide how a part shares out the text that it matches.
type traits uint8

const (
	longer   traits = 1 << iota // it takes as much as it can
	shorter                     // or as little
	mixed                       // both are found within it
	captures                    // it is or holds a group
	refers                      // it is or holds a back-reference

	preference = longer | shorter
)

// inherited returns what passes to an enclosing part.
func (t traits) inherited() traits {
	if t&preference == preference {
		t |= mixed
	}
	return t &^ preference
}

// then returns the traits of one part followed by another. The first preference wins.
func (t traits) then(next traits) traits {
	if t&preference != 0 {
		return (t | next).inherited() | t&preference
	}
	return (t | next).inherited() | next&preference
}

// part is a piece of a pattern that is given its own piece of a match. As in
// PostgreSQL, a run of items without groups or opposed preferences is one part.
type part struct {
	node *node
	traits
	// split is leaf if the part is whole. A sequence has two children.
	split    operator
	children []*part
	automata [2]*automaton // by direction, once they are needed
}

func partOf(n *node) *part {
	p := &part{node: n, split: n.op}
	switch n.op {
	case sequence:
		return branch(n.children)
	case choice:
		p.traits = longer
		for _, child := range n.children {
			p.children = append(p.children, partOf(child))
			p.traits = p.then(p.children[len(p.children)-1].traits)
		}
	case group:
		p.children = []*part{partOf(n.children[0])}
		p.traits = p.children[0].traits | captures
	case reference:
		p.traits = refers
	case leaf, anchor, look, repeat:
	}
	return p
}

// branch splits a sequence before its first item that needs a part of its own, and after it.
func branch(items []*node) *part {
	whole := &part{node: &node{op: sequence, children: items}}
	for i, item := range items {
		atom, prefers := item, traits(0)
		if item.op == repeat {
			if item.max == 0 {
				continue
			}
			atom, prefers = item.children[0], item.prefers
		}
		inner := partOf(atom)
		if together := whole.traits | prefers | inner.traits; together.inherited() == 0 {
			whole.traits = together
			continue
		}
		tail := quantified(item, inner)
		if i+1 < len(items) {
			rest := branch(items[i+1:])
			tail = pair(&node{op: sequence, children: items[i:]}, prefers.then(inner.traits).then(rest.traits), tail, rest)
		}
		if i == 0 {
			return tail
		}
		return pair(whole.node, whole.then(tail.traits), &part{node: &node{op: sequence, children: items[:i]}, traits: whole.traits}, tail)
	}
	return whole
}

func pair(n *node, t traits, first, second *part) *part {
	return &part{node: n, traits: t, split: sequence, children: []*part{first, second}}
}

// quantified returns the part for an item of a sequence, given that for its atom.
func quantified(item *node, atom *part) *part {
	if item.op != repeat {
		return atom
	}
	t := item.prefers.then(atom.traits)
	switch own := atom.traits & (preference | mixed); {
	case item.children[0].op == reference:
		return &part{node: item, traits: t, split: reference}
	case item.min == 1 && item.max == 1 && (item.prefers == 0 || own == 0 || own == item.prefers):
		return atom
	case t&(captures|refers) == 0:
		return &part{node: item, traits: t}
	case item.min > 0 && t&refers == 0: // only the last round's groups are kept
		earlier := repeated(item.children[0], item.min-1, max(item.max-1, unbounded))
		return pair(item, t, &part{node: earlier, traits: t & preference}, atom)
	}
	return &part{node: item, traits: t, split: repeat, children: []*part{atom}}
}
