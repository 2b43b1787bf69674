// Package regex runs PostgreSQL's regular expressions: on an automaton, with Go's
// engine for groups. It refuses by name whatever they cannot match in the same way.
//
// Like everything under runtime/v1, it is for generated code only.
package regex

import (
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/internal/values/ctype"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/text"
)

const (
	maxCached      = 128
	maxCachedSize  = 8 * maxSize
	maxGroups      = 100 // each takes room in every state of a match
	maxSplitGroups = 32  // each costs a few compilations of the pattern
)

// options are everything but its text that gives a pattern its meaning.
type options struct {
	rules         ctype.Rules
	ignoreCase    bool
	stopAtNewline bool // . and [^...] do not match a newline
	lineAnchors   bool // ^ and $ match at each line
}

// set applies a flag, and reports whether there is such a one.
func (o *options) set(flag rune) bool {
	switch flag {
	case 'c', 'i':
		o.ignoreCase = flag == 'i'
	case 's', 'm', 'n', 'p', 'w':
		o.stopAtNewline, o.lineAnchors = flag != 's' && flag != 'w', flag != 's' && flag != 'p'
	case 'b', 'e', 'q', 'x':
		panic(unsupported("the option " + string(flag)))
	default:
		return flag == 't'
	}
	return true
}

// Pattern is a regular expression. Goroutines may share one. It is translated
// on first use, when its collation and flags are known.
type Pattern struct{ source string }

// Compile returns the pattern with this text.
func Compile(source string) *Pattern { return &Pattern{source} }

type programKey struct {
	source string
	options
}

// cache holds the programs of one collator, and so of one goroutine.
type cache struct {
	programs     map[programKey]*program
	last         *program
	size, states int // in bytes: of the programs, and of their automata's states
}

// program returns the program with which to search s.
func (p *Pattern) program(c *text.Collator, s, flags string) (_ *program, global bool) {
	o := options{rules: ctype.Of(c)}
	for _, flag := range flags {
		if flag == 'g' {
			global = true
		} else if !o.set(flag) {
			panic(fault.Newf(fault.InvalidParameter, `invalid regular expression option: "%c"`, flag))
		}
	}
	if ctype.InDoubt(c) && p.byLocale(s, o.ignoreCase) {
		ctype.Doubt(c)
	}
	return ctype.Attached[cache](c).program(programKey{p.source, o}), global
}

func (c *cache) program(key programKey) *program {
	if c.last != nil && c.last.programKey == key {
		return c.last
	}
	if c.last = c.programs[key]; c.last == nil {
		if c.programs == nil || len(c.programs) == maxCached || c.size > maxCachedSize {
			*c = cache{programs: make(map[programKey]*program, len(c.programs))}
		}
		c.last = translate(programKey{strings.Clone(key.source), key.options}, &c.states)
		c.programs[c.last.programKey] = c.last
		c.size += c.last.size
	}
	return c.last
}

// program is a translated pattern.
type program struct {
	programKey
	features
	size      int // a measure of the memory that it holds
	automaton *automaton
	// whole is for what the automaton cannot tell: groups, and the end of a non-greedy match.
	whole func() *regexp.Regexp
	// resumed matches one character of context and then the pattern.
	resumed func() *regexp.Regexp
	// splitter places the groups where Go's engine might do so differently. Else it is nil.
	splitter func() *splitter
}

func translate(key programKey, states *int) *program {
	p := parser{options: key.options, rest: key.widen(key.source)}
	tree := p.parse()
	g := &program{programKey: key, features: p.features, size: p.size + 32*tree.steps, automaton: newAutomaton(tree, states)}
	g.whole = sync.OnceValue(func() *regexp.Regexp { return compile(tree.source(), !g.lazy) })
	g.resumed = sync.OnceValue(func() *regexp.Regexp { return compile("(?s:.)"+tree.source(), !g.lazy) })
	// Among repeats of single characters, one match is longest at every step, and both engines take it.
	if g.alternatives || g.repeatsGroup {
		g.splitter = sync.OnceValue(func() *splitter { return newSplitter(withoutOuterAnchors(tree)) })
	}
	return g
}

func compile(source string, longest bool) *regexp.Regexp {
	re, err := regexp.Compile(source)
	if err != nil {
		panic(errTooRepetitive)
	}
	if longest {
		re.Longest()
	}
	return re
}

// widen makes each byte a character, if the encoding says that it is one.
func (o options) widen(s string) string {
	if o.rules.Encoding != eval.SQLASCII || chars.IsASCII(s) {
		return s
	}
	var wide []byte
	for _, c := range []byte(s) {
		wide = utf8.AppendRune(wide, rune(c))
	}
	return string(wide)
}

// narrow is the inverse of widen.
func (o options) narrow(s string) string {
	if o.rules.Encoding != eval.SQLASCII || chars.IsASCII(s) {
		return s
	}
	var bytes []byte
	for _, c := range s {
		bytes = append(bytes, byte(c))
	}
	return string(bytes)
}

// requireExtent refuses a pattern whose match Go would end elsewhere: in
// PostgreSQL, the first quantifier's greed applies to the whole pattern.
func (g *program) requireExtent() {
	if g.lazy && (g.repeats > 1 || g.splitter != nil) {
		panic(unsupported("extracting text with a non-greedy quantifier beside other quantifiers or alternatives"))
	}
}

// requireGroups refuses a pattern whose groups cannot be placed, whether or not it matches.
func (g *program) requireGroups() {
	if g.groups > maxGroups || g.groups > maxSplitGroups && g.splitter != nil {
		panic(unsupported("extracting so many groups"))
	}
	if g.splitter != nil {
		g.splitter()
	}
}

// find returns the bounds of the first match that starts at or after from, and
// if asked those of its groups, as package regexp does.
func (g *program) find(s string, from int, withGroups bool) []int {
	g.requireExtent()
	if withGroups {
		g.requireGroups()
	}
	if !g.automaton.matches(s, from) {
		return nil
	}
	if withGroups && g.splitter == nil {
		return g.search(s, from, (*regexp.Regexp).FindStringSubmatchIndex)
	}
	match := g.extent(s, from)
	if withGroups {
		for range 2 * g.groups {
			match = append(match, -1)
		}
		g.splitter().split(s, match[0], match[1], match)
	}
	return match
}

// extent returns the bounds of the first match, given that there is one.
func (g *program) extent(s string, from int) []int {
	if !g.lazy {
		if start, end, ok := g.automaton.longest(s, from); ok {
			return []int{start, end}
		}
	}
	return g.search(s, from, (*regexp.Regexp).FindStringIndex)
}

// search has Go's engine find the first match, given that there is one.
func (g *program) search(s string, from int, find func(*regexp.Regexp, string) []int) []int {
	re, context := g.whole, 0
	if from > 0 && g.looksBack {
		_, context = utf8.DecodeLastRuneInString(s[:from])
		re, from = g.resumed, from-context
	}
	match := find(re(), s[from:])
	for i := range match {
		if match[i] >= 0 {
			match[i] += from
		}
	}
	if context > 0 && match != nil {
		match[0] = after(s, match[0], match[0])
	}
	return match
}

// after returns where to look for the match that follows one.
func after(s string, start, end int) int {
	if start < end {
		return end
	}
	_, size := utf8.DecodeRuneInString(s[end:])
	return end + max(size, 1)
}
