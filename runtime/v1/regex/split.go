package regex

import (
	"regexp"
	"slices"
	"unicode/utf8"
)

// splitter shares out a match among the groups by PostgreSQL's rule: each part
// of a sequence, from the left, takes the most that lets the others match. Go's
// rule is to take the first alternative that does.
type splitter struct {
	*node
	parts []*splitter // nil unless the node captures

	exact  *regexp.Regexp // the node, as all of a text
	prefix *regexp.Regexp // the node, as much as possible of a text's start
}

func withoutOuterAnchors(tree *node) *node {
	if tree.op != sequence {
		return tree
	}
	items := tree.children
	for len(items) > 0 && items[0].op == anchor {
		items = items[1:]
	}
	for len(items) > 0 && items[len(items)-1].op == anchor {
		items = items[:len(items)-1]
	}
	return join(sequence, items)
}

func hasAnchor(n *node) bool { return n.op == anchor || slices.ContainsFunc(n.children, hasAnchor) }

func newSplitter(n *node) *splitter {
	s := &splitter{node: n}
	children := n.children
	switch {
	case !n.captures:
		children = nil
	case n.op == repeat && (n.min > 0 || n.max != 1):
		panic(unsupported("extracting a repeated group"))
	case n.op == sequence && len(children) > 1:
		// A run of items without groups counts as one part.
		first := max(slices.IndexFunc(children, func(n *node) bool { return n.captures }), 1)
		children = []*node{join(sequence, children[:first]), join(sequence, children[first:])}
	}
	for _, child := range children {
		if hasAnchor(child) {
			panic(unsupported("extracting groups beside an inner anchor and alternatives"))
		}
		part := newSplitter(child)
		part.exact, part.prefix = compile(`\A`+child.source()+`\z`, false), compile(`\A`+child.source(), true)
		s.parts = append(s.parts, part)
	}
	return s
}

// split records the groups within text[start:end], which the node matches.
func (s *splitter) split(text string, start, end int, match []int) {
	if s.op == group {
		match[2*s.number], match[2*s.number+1] = start, end
	}
	if s.op == sequence && len(s.parts) == 2 {
		middle := start + s.firstPartLength(text[start:end])
		s.parts[0].split(text, start, middle, match)
		s.parts[1].split(text, middle, end, match)
		return
	}
	for _, part := range s.parts {
		if s.op == group || s.op == sequence || part.exact.MatchString(text[start:end]) {
			part.split(text, start, end, match)
			return
		}
	}
}

func (s *splitter) firstPartLength(text string) int {
	for limit := len(text); ; {
		found := s.parts[0].prefix.FindStringIndex(text[:limit])
		if found == nil || found[1] == 0 {
			return 0
		}
		if s.parts[1].exact.MatchString(text[found[1]:]) {
			return found[1]
		}
		_, last := utf8.DecodeLastRuneInString(text[:found[1]])
		limit = found[1] - last
	}
}
