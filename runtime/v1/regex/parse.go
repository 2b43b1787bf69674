package regex

import (
	"strings"
	"unicode/utf8"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
)

const (
	maxRepeat  = 255
	maxNesting = 100
	maxSize    = 1 << 20 // of a translation, where one class may take 15 kB
	maxSteps   = 1 << 17 // of a program, in which each repeat is spelled out
	maxCopies  = 1000    // that nested repeats make, as in Go
	unbounded  = -1

	invalidRegex = "2201B"
)

func invalid(why string) *fault.Error {
	return fault.Newf(invalidRegex, "invalid regular expression: %s", why)
}

func unsupported(what string) *fault.Error {
	return fault.Newf(fault.FeatureNotSupported, "%s in a regular expression is not supported", what)
}

var (
	errTooLong       = unsupported("so great a length")
	errTooRepetitive = unsupported("so much repetition")
)

// features are what decides whether Go's engine picks the match that PostgreSQL's does.
type features struct {
	groups, repeats int
	lazy            bool // has a non-greedy repeat
	alternatives    bool
	repeatsGroup    bool
	looksBack       bool // has an anchor that depends on the text before it
}

// parser reads PostgreSQL's advanced regular expressions.
type parser struct {
	options
	features
	rest string
	size int // of the translation so far
}

func (p *parser) accept(prefix string) (ok bool) {
	p.rest, ok = strings.CutPrefix(p.rest, prefix)
	return ok
}

func (p *parser) nextRune() rune {
	c, size := utf8.DecodeRuneInString(p.rest)
	p.rest = p.rest[size:]
	return c
}

func (p *parser) parse() *node {
	if strings.HasPrefix(p.rest, "***") {
		panic(unsupported("a *** prefix"))
	}
	if rest, ok := strings.CutPrefix(p.rest, "(?"); ok && rest != "" && isLetter(rest[0]) {
		letters, rest, closed := strings.Cut(rest, ")")
		if !closed || strings.ContainsFunc(letters, func(c rune) bool { return !p.set(c) }) {
			panic(invalid("invalid embedded option"))
		}
		p.rest = rest
	}
	tree := p.choice(0)
	if p.rest != "" {
		panic(invalid("parentheses () not balanced"))
	}
	if tree.steps > maxSteps {
		panic(errTooRepetitive)
	}
	return tree
}

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }

func (p *parser) choice(depth int) *node {
	if depth > maxNesting {
		panic(unsupported("nesting so deep"))
	}
	branches := []*node{p.sequence(depth)}
	for p.accept("|") {
		branches, p.alternatives = append(branches, p.sequence(depth)), true
	}
	if len(branches) == 1 {
		return branches[0]
	}
	return join(choice, branches)
}

func (p *parser) sequence(depth int) *node {
	var items []*node
	p.grow(len("(?:)"))
	for p.rest != "" && p.rest[0] != '|' && p.rest[0] != ')' {
		item := p.anchor()
		if item == nil {
			item = p.quantified(p.atom(depth))
		}
		p.grow(len("(?:)"))
		items = append(items, item)
	}
	return join(sequence, items)
}

// grow accounts for more bytes of translation.
func (p *parser) grow(size int) {
	if p.size += size; p.size > maxSize {
		panic(errTooLong)
	}
}

func (p *parser) anchor() *node {
	start, end := textStart, textEnd
	if p.lineAnchors {
		start, end = lineStart, lineEnd
	}
	for i, spelling := range [...]string{"^", `\A`, "$", `\Z`} {
		if p.accept(spelling) {
			p.looksBack = p.looksBack || i < 2
			return &node{op: anchor, steps: 1, anchor: [...]position{start, textStart, end, textEnd}[i]}
		}
	}
	return nil
}

func (p *parser) atBound() bool { return len(p.rest) > 1 && p.rest[0] == '{' && p.rest[1]-'0' <= 9 }

func (p *parser) atom(depth int) *node {
	var members set
	switch {
	case p.atBound() || strings.IndexByte("*+?", p.rest[0]) >= 0:
		panic(invalid("quantifier operand invalid"))
	case p.accept("("):
		return p.group(depth)
	case p.accept("["):
		members = p.brackets()
	case p.accept("."):
		if members = anyCharacter; p.stopAtNewline {
			members = notNewline
		}
	default:
		c, class := p.characterOrClass()
		if members = class; class == nil {
			members = p.character(c)
		}
	}
	p.grow(len(members) * len(`\x{000}-\x{000}`))
	return &node{op: leaf, steps: 1, members: members}
}

func (p *parser) group(depth int) *node {
	number := 0
	switch {
	case p.accept("?=") || p.accept("?!") || p.accept("?<=") || p.accept("?<!"):
		panic(unsupported("lookahead or lookbehind"))
	case p.accept("?#"):
		panic(unsupported("a comment"))
	case !p.accept("?:"):
		p.groups++
		number = p.groups
	}
	inner := p.choice(depth + 1)
	if !p.accept(")") {
		panic(invalid("parentheses () not balanced"))
	}
	if number == 0 {
		return inner
	}
	return &node{op: group, children: []*node{inner}, number: number, steps: inner.steps + 2, copies: inner.copies, captures: true}
}

func (p *parser) quantified(atom *node) *node {
	n := &node{op: repeat, children: []*node{atom}, max: unbounded, captures: atom.captures}
	switch {
	case p.accept("*"):
	case p.accept("+"):
		n.min = 1
	case p.accept("?"):
		n.max = 1
	case p.atBound():
		n.min, n.max = p.bounds()
	default:
		return atom
	}
	if n.steps = (atom.steps + 1) * max(n.min, n.max, 1); n.steps > maxSteps {
		panic(errTooRepetitive)
	}
	if n.copies = max(atom.copies, 1) * max(n.min, n.max, 1); n.copies > maxCopies {
		panic(errTooRepetitive)
	}
	if p.accept("?") {
		n.lazy, p.lazy = true, true
	}
	p.repeats++
	p.repeatsGroup = p.repeatsGroup || atom.op != leaf
	return n
}

func (p *parser) bounds() (least, most int) {
	p.accept("{")
	least = p.count()
	if most = least; p.accept(",") {
		most = p.count()
	}
	switch {
	case p.rest == "":
		panic(invalid("braces {} not balanced"))
	case max(least, most) > maxRepeat || most != unbounded && most < least || !p.accept("}"):
		panic(invalid("invalid repetition count(s)"))
	}
	return least, most
}

func (p *parser) count() int {
	n := unbounded
	for p.rest != "" && p.rest[0]-'0' <= 9 && n <= maxRepeat {
		n = max(n, 0)*10 + int(p.nextRune()-'0')
	}
	return n
}
