package regex

import "strings"

// spelledAnchors are those other than ^ and $, with the flavors that have them.
var spelledAnchors = []struct {
	spelling string
	anchor   position
	only     flavor // or literal, for all
}{
	{`\A`, textStart, advanced}, {`\Z`, textEnd, advanced},
	{`\m`, wordStart, advanced}, {`\M`, wordEnd, advanced}, {`\y`, wordEdge, advanced}, {`\Y`, notWordEdge, advanced},
	{`\<`, wordStart, basic}, {`\>`, wordEnd, basic}, {"[[:<:]]", wordStart, literal}, {"[[:>:]]", wordEnd, literal},
}

// constraint reads something that matches no character, or returns nil.
func (p *parser) constraint(startsBranch bool) *node {
	if at := p.anchor(startsBranch); at != 0 {
		p.seesWords = p.seesWords || at >= wordStart
		return p.counted(&node{op: anchor, steps: 1, anchor: at})
	}
	for _, opening := range [...]string{"(?=", "(?!", "(?<=", "(?<!"} {
		if p.flavor == advanced && p.accept(opening) {
			p.looks++
			sought := &part{node: p.parenthesized(true)}
			p.looks--
			return p.counted(&node{op: look, steps: 1, sought: sought, behind: opening[2] == '<', negated: strings.HasSuffix(opening, "!")})
		}
	}
	return nil
}

func (p *parser) anchor(startsBranch bool) position {
	if (p.flavor != basic || startsBranch) && p.accept("^") {
		return p.caret()
	}
	if rest, ok := strings.CutPrefix(p.rest, "$"); ok {
		rest = p.unspaced(rest)
		if p.flavor == basic && rest != "" && !strings.HasPrefix(rest, `\)`) {
			return 0
		}
		p.rest = rest
		if p.lineAnchors {
			return lineEnd
		}
		return textEnd
	}
	for _, a := range spelledAnchors {
		if (a.only == literal || a.only == p.flavor) && p.accept(a.spelling) {
			return a.anchor
		}
	}
	return 0
}

// caret returns what ^ means.
func (o options) caret() position {
	if o.lineAnchors {
		return lineStart
	}
	return textStart
}
