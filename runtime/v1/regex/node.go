package regex

type operator uint8

const (
	leaf operator = iota // a set of characters
	anchor
	look // ahead or behind
	sequence
	choice
	group
	repeat
	reference // to a group
)

// position is where an anchor holds.
type position uint8

const (
	textStart position = iota + 1
	textEnd
	lineStart
	lineEnd
	wordStart
	wordEnd
	wordEdge
	notWordEdge
)

// side is what lies next to a position in a text.
type side uint8

const (
	edge side = iota
	newline
	ordinary
	word // told from ordinary only if the pattern asks
	sides
)

func (p position) holds(before, after side) bool {
	return [...]bool{
		textStart: before == edge, textEnd: after == edge, lineStart: before <= newline, lineEnd: after <= newline,
		wordStart: before != word && after == word, wordEnd: before == word && after != word,
		wordEdge: (before == word) != (after == word), notWordEdge: (before == word) == (after == word),
	}[p]
}

// node is part of a parsed expression.
type node struct {
	op       operator
	children []*node // for a reference, the group
	members  set     // of a leaf
	anchor   position
	number   int // of a group, or of a reference to it

	min, max int    // of a repeat
	prefers  traits // likewise; {m} has no preference of its own

	behind, negated bool  // of a look
	sought          *part // likewise

	steps int // roughly, those that it adds to an automaton
}

func join(op operator, children []*node) *node {
	n := &node{op: op, children: children, steps: 1}
	for _, child := range children {
		n.steps += child.steps
	}
	return n
}

// repeated returns a node for min to max matches of n.
func repeated(n *node, least, most int) *node {
	return &node{op: repeat, children: []*node{n}, min: least, max: most, steps: (n.steps + 1) * max(least+1, most)}
}
