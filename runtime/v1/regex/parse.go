package regex

import (
	"strings"
	"unicode/utf8"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/ctype"
)

const (
	maxRepeat  = 255
	maxNesting = 100
	maxSize    = 16 << 20 // of a parsed pattern, in bytes
	nodeSize   = 128
	spanSize   = 8
	maxSteps   = 1 << 18 // of an automaton, in which each repeat is spelled out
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
	errBadQuantifier = invalid("quantifier operand invalid")
	errBadCount      = invalid("invalid repetition count(s)")
	errParentheses   = invalid("parentheses () not balanced")
)

// parser reads PostgreSQL's regular expressions.
type parser struct {
	options
	rest   string
	size   int     // of the tree so far
	groups []*node // nil until it is closed
	depth  int     // of parentheses
	looks  int     // how many of those look ahead or behind
	// inLook says that the innermost does, so that those just inside it do not capture.
	inLook    bool
	seesWords bool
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

// spelled returns a parenthesis or brace as this flavor writes it.
func (p *parser) spelled(symbol string) string {
	if p.flavor == basic {
		return `\` + symbol
	}
	return symbol
}

// unspaced returns s less what the expanded syntax ignores at its start.
func (p *parser) unspaced(s string) string {
	for p.expanded {
		s = strings.TrimLeftFunc(s, func(c rune) bool { return p.rules.Is(ctype.Space, c) })
		if !strings.HasPrefix(s, "#") {
			break
		}
		_, s, _ = strings.Cut(s, "\n")
	}
	return s
}

// skip moves to the next symbol that means something.
func (p *parser) skip() {
	for p.rest = p.unspaced(p.rest); p.flavor == advanced && p.accept("(?#"); p.rest = p.unspaced(p.rest) {
		_, p.rest, _ = strings.Cut(p.rest, ")")
	}
}

func (p *parser) parse() *node {
	p.readPrefixes()
	if p.flavor == literal {
		var items []*node
		for _, c := range p.rest {
			items = append(items, p.leaf(p.character(c)))
		}
		return join(sequence, items)
	}
	tree := p.choice()
	if p.rest != "" {
		panic(errParentheses)
	}
	return tree
}

func (p *parser) choice() *node {
	branches := []*node{p.sequence()}
	for p.accept("|") {
		branches = append(branches, p.sequence())
	}
	if len(branches) == 1 {
		return branches[0]
	}
	return p.counted(join(choice, branches))
}

func (p *parser) sequence() *node {
	var items []*node
	for p.skip(); !p.atBranchEnd(); p.skip() {
		item := p.constraint(len(items) == 0)
		if item == nil {
			// In the basic syntax, a * with nothing to repeat stands for itself.
			plainStar := p.flavor == basic && (len(items) == 0 || len(items) == 1 && items[0].anchor == p.caret())
			item = p.quantified(p.atom(plainStar))
		}
		items = append(items, item)
	}
	return p.counted(join(sequence, items))
}

func (p *parser) atBranchEnd() bool {
	return p.rest == "" || p.flavor != basic && p.rest[0] == '|' ||
		strings.HasPrefix(p.rest, p.spelled(")")) && (p.flavor != extended || p.depth > 0)
}

// counted holds the tree to its limits.
func (p *parser) counted(n *node) *node {
	p.size += nodeSize + spanSize*len(n.members)
	if p.size > maxSize {
		panic(errTooLong)
	}
	if n.steps > maxSteps {
		panic(errTooRepetitive)
	}
	return n
}

func (p *parser) leaf(members set) *node {
	return p.counted(&node{op: leaf, steps: 1, members: members})
}

func (p *parser) atom(plainStar bool) *node {
	switch {
	case plainStar && p.accept("*"):
		return p.leaf(p.character('*'))
	case p.atBound() || p.rest[0] == '*' || p.flavor != basic && strings.IndexByte("+?", p.rest[0]) >= 0:
		panic(errBadQuantifier)
	case p.accept(p.spelled("(")):
		return p.group()
	case p.accept("["):
		return p.leaf(p.brackets())
	case p.accept("."):
		if p.stopAtNewline {
			return p.leaf(notNewline)
		}
		return p.leaf(anyCharacter)
	}
	if number := p.referenceNumber(); number > 0 {
		if p.inLook || number > len(p.groups) || p.groups[number-1] == nil {
			panic(invalid("invalid backreference number"))
		} else if p.looks > 0 {
			panic(unsupported("a back-reference inside look-around"))
		}
		n := join(reference, p.groups[number-1:number])
		n.number = number
		return p.counted(n)
	}
	c, class := p.characterOrClass()
	if class == nil {
		class = p.character(c)
	}
	return p.leaf(class)
}

func (p *parser) group() *node {
	if p.flavor == advanced && p.accept("?:") || p.inLook {
		return p.parenthesized(false)
	}
	p.groups = append(p.groups, nil)
	number := len(p.groups)
	n := join(group, []*node{p.parenthesized(false)})
	n.number, p.groups[number-1] = number, n
	return p.counted(n)
}

// parenthesized reads what follows an opening parenthesis, through the closing one.
func (p *parser) parenthesized(isLook bool) *node {
	p.depth++
	if p.depth > maxNesting {
		panic(unsupported("nesting so deep"))
	}
	outer := p.inLook
	p.inLook = isLook
	inner := p.choice()
	if !p.accept(p.spelled(")")) {
		panic(errParentheses)
	}
	p.depth, p.inLook = p.depth-1, outer
	return inner
}

func (p *parser) atBound() bool {
	rest, ok := strings.CutPrefix(p.rest, p.spelled("{"))
	if !ok || p.flavor == basic {
		return ok
	}
	first, _ := utf8.DecodeRuneInString(p.unspaced(rest))
	return p.rules.Is(ctype.Digit, first)
}

func (p *parser) quantified(atom *node) *node {
	least, most, prefers := 0, unbounded, longer
	p.skip()
	switch {
	case p.accept("*"):
	case p.flavor != basic && p.accept("+"):
		least = 1
	case p.flavor != basic && p.accept("?"):
		most = 1
	case p.atBound():
		least, most, prefers = p.bounds()
	default:
		return atom
	}
	if p.flavor == advanced && p.accept("?") && prefers == longer {
		prefers = shorter
	}
	n := repeated(atom, least, most)
	n.prefers = prefers
	return p.counted(n)
}

func (p *parser) bounds() (least, most int, prefers traits) {
	p.accept(p.spelled("{"))
	least = max(p.count(), 0)
	most = least
	if p.accept(",") {
		most, prefers = p.count(), longer
	}
	switch {
	case p.rest == "":
		panic(invalid("braces {} not balanced"))
	case max(least, most) > maxRepeat || most != unbounded && most < least || !p.accept(p.spelled("}")):
		panic(errBadCount)
	}
	return least, most, prefers
}

func (p *parser) count() int {
	n := unbounded
	for p.rest = p.unspaced(p.rest); p.rest != "" && p.rest[0]-'0' <= 9 && n <= maxRepeat; p.rest = p.unspaced(p.rest) {
		n = max(n, 0)*10 + int(p.nextRune()-'0')
	}
	return n
}
