package sqlparse

import "github.com/pgspecialize/specialize/internal/sqltext"

// maxDepth bounds the depth of parse trees, which every stage walks by
// recursion: running out of stack would end the process.
const maxDepth = 2000

// bracketDepth is what a pair of brackets adds: a subquery is several nodes deep.
const bracketDepth = 4

// level bounds the depth of the tree for what lies between two brackets. Any
// token of a list item may be an operator that adds a node above the others.
type level struct {
	chained   int // joins and set operations, which nest across list items
	tokens    int // in the current item
	inner     int // the deepest brackets in the current item
	deepest   int // of the earlier items
	inBetween bool
	isCase    bool
}

func (l *level) depth() int { return l.chained + max(l.deepest, l.tokens+l.inner) }

func (l *level) add(token sqltext.Token) {
	switch {
	case token.Is("union", "intersect", "except", "join"):
		l.chained++
		l.endItem()
	case token.Is("between"):
		l.inBetween = true
	case token.Is("and") && l.inBetween:
		l.inBetween = false
	case token.Is(",", "and", "or", "when"):
		l.endItem()
	default:
		l.tokens++
	}
}

func (l *level) endItem() {
	l.deepest = max(l.deepest, l.tokens+l.inner)
	l.tokens, l.inner = 0, 0
}

// findExcessDepth returns where the tree of text may become deeper than maxDepth.
func findExcessDepth(text string) (offset int, found bool) {
	var outer []level
	var current level
	var last sqltext.Token
	for token := range sqltext.Tokens(text) {
		isName := token.Kind == sqltext.Word && last.Is(".", "as")
		switch {
		case token.Kind == sqltext.Comment:
			continue
		case isName:
		case token.Is("(", "[", "case"):
			outer, current = append(outer, current), level{isCase: token.Is("case")}
		case len(outer) > 0 && (token.Is(")", "]") || token.Is("end") && current.isCase):
			inner := current.depth() + bracketDepth
			outer, current = outer[:len(outer)-1], outer[len(outer)-1]
			current.inner = max(current.inner, inner)
		default:
			current.add(token)
		}
		if len(outer)*bracketDepth+current.depth() > maxDepth {
			return token.Start, true
		}
		last = token
	}
	return 0, false
}
