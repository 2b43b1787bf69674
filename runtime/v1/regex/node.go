package regex

import (
	"fmt"
	"strings"
)

type operator uint8

const (
	leaf operator = iota // a set of characters
	anchor
	sequence
	choice
	group
	repeat
)

// position is where an anchor holds.
type position uint8

const (
	textStart position = iota + 1
	textEnd
	lineStart
	lineEnd
)

func (p position) holds(before, after side) bool {
	return [...]bool{textStart: before == edge, textEnd: after == edge, lineStart: before != ordinary, lineEnd: after != ordinary}[p]
}

// node is part of a parsed expression.
type node struct {
	op       operator
	anchor   position
	lazy     bool // it is a non-greedy repeat
	captures bool // it is or holds a capturing group
	children []*node
	members  set // of a leaf
	number   int // of a capturing group
	max      int // of a repeat
	min      int
	steps    int // roughly, the instructions that it compiles to
	copies   int // the most that repeats within it make of one leaf, or 0
}

func join(op operator, children []*node) *node {
	n := &node{op: op, children: children, steps: 1}
	for _, child := range children {
		n.captures, n.copies = n.captures || child.captures, max(n.copies, child.copies)
		n.steps += child.steps
	}
	return n
}

// source returns the expression in Go's syntax.
func (n *node) source() string {
	var parts []string
	for _, child := range n.children {
		parts = append(parts, child.source())
	}
	switch n.op {
	case leaf:
		return n.members.String()
	case anchor:
		return [...]string{textStart: `\A`, textEnd: `\z`, lineStart: `(?m:^)`, lineEnd: `(?m:$)`}[n.anchor]
	case sequence:
		return "(?:" + strings.Join(parts, "") + ")"
	case choice:
		return "(?:" + strings.Join(parts, "|") + ")"
	case group:
		return "(" + parts[0] + ")"
	case repeat:
	}
	bounds := fmt.Sprintf("{%d,%d}", n.min, n.max)
	if n.max == unbounded {
		bounds = fmt.Sprintf("{%d,}", n.min)
	}
	if n.lazy {
		bounds += "?"
	}
	return parts[0] + bounds
}
