package regex

// direction is the way in which an automaton reads a text.
type direction uint8

const (
	forward direction = iota
	backward
)

func (d direction) opposite() direction { return 1 - d }

func (d direction) stride() int { return 1 - 2*int(d) }

// automaton finds where matches end with one look-up for each character. It works out a state
// when a text first leads to it, and keeps none at first, so a pattern that is used once costs little.
// It takes a back-reference for anything that the group could match.
type automaton struct {
	direction direction
	steps     []step
	// The steps at which a match begins: just there, or there or anywhere later.
	anchored, floating int32

	byKey   map[string]*state
	entries [2][sides]*state // by whether the match floats, and by what is before it
	size    int              // of the states, in bytes
	passed  int              // states that it did not keep
	cache   *cache

	// Scratch space for follow.
	stack, reached []int32
	key            []byte
	round          int
}

// step is a leaf or a constraint, or else a fork to next and other. Step 0 ends a match.
type step struct {
	node        *node
	next, other int32
	visited     int // the last round that came here
}

const (
	stepSize        = 24
	maxProgramSteps = 4 * maxSteps // in the automata of all of a pattern's parts
)

// automaton returns one of a part's two.
func (g *program) automaton(p *part, d direction) *automaton {
	if p.automata[d] == nil {
		p.automata[d] = g.newAutomaton(p.node, d)
	}
	return p.automata[d]
}

func (g *program) newAutomaton(tree *node, d direction) *automaton {
	if g.steps > maxProgramSteps {
		panic(unsupported("so many groups"))
	}
	a := &automaton{direction: d, steps: make([]step, 1, tree.steps+3), cache: g.cache}
	a.anchored = a.add(tree, 0, false)
	a.floating = a.anchored
	if first := a.steps[a.anchored].node; d == backward || first == nil || first.anchor != textStart {
		a.floating = a.loop(&node{op: leaf, members: anyCharacter}, a.anchored, false)
	}
	g.steps += len(a.steps)
	g.cache.size += stepSize * len(a.steps)
	return a
}

func (a *automaton) push(s step) int32 {
	a.steps = append(a.steps, s)
	return int32(len(a.steps) - 1)
}

// add returns the first of new steps that match n and go on to next. A copy, which
// stands for a back-reference, is not held to the constraints that its group was.
func (a *automaton) add(n *node, next int32, isCopy bool) int32 {
	switch n.op {
	case leaf, anchor, look:
		if n.op == leaf || !isCopy {
			next = a.push(step{node: n, next: next})
		}
	case sequence, group, reference:
		for i := range n.children {
			if a.direction == forward {
				i = len(n.children) - 1 - i
			}
			next = a.add(n.children[i], next, isCopy || n.op == reference)
		}
	case choice:
		first := a.add(n.children[0], next, isCopy)
		for _, child := range n.children[1:] {
			first = a.push(step{next: first, other: a.add(child, next, isCopy)})
		}
		return first
	case repeat:
		after := next
		if n.max == unbounded {
			next = a.loop(n.children[0], after, isCopy)
		}
		for range n.max - n.min {
			next = a.push(step{next: a.add(n.children[0], next, isCopy), other: after})
		}
		for range n.min {
			next = a.add(n.children[0], next, isCopy)
		}
	}
	return next
}

// loop is add for any number of matches of n.
func (a *automaton) loop(n *node, next int32, isCopy bool) int32 {
	fork := a.push(step{other: next})
	body := a.add(n, fork, isCopy)
	a.steps[fork].next = body
	return fork
}
