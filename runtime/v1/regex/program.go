// Package regex runs PostgreSQL's regular expressions on Go's engine. It
// refuses by name whatever that engine cannot match in the same way.
//
// Like everything under runtime/v1, it is for generated code only.
package regex

import (
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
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
type Pattern struct {
	source string
	last   atomic.Pointer[program]
}

// Compile returns the pattern with this text.
func Compile(source string) *Pattern { return &Pattern{source: source} }

type programKey struct {
	source string
	options
}

// cache spares patterns that come from a column being translated for each row.
var cache struct {
	sync.Mutex
	programs map[programKey]*program
	size     int
}

func (p *Pattern) program(c *text.Collator, flags string) (_ *program, global bool) {
	o := options{rules: ctype.Of(c)}
	for _, flag := range flags {
		if flag == 'g' {
			global = true
		} else if !o.set(flag) {
			panic(fault.Newf(fault.InvalidParameter, `invalid regular expression option: "%c"`, flag))
		}
	}
	g := p.last.Load()
	if g == nil || g.options != o {
		g = cached(programKey{p.source, o})
		p.last.Store(g)
	}
	return g, global
}

func cached(key programKey) *program {
	cache.Lock()
	defer cache.Unlock()
	g := cache.programs[key]
	if g == nil {
		if cache.programs == nil || len(cache.programs) == maxCached || cache.size > maxCachedSize {
			cache.programs, cache.size = map[programKey]*program{}, 0
		}
		key.source = strings.Clone(key.source)
		g = translate(key)
		cache.programs[key] = g
		cache.size += g.size
	}
	return g
}

// program is a translated pattern.
type program struct {
	options
	features
	size  int // a measure of the memory that it holds
	whole *regexp.Regexp
	// resumed matches one character of context and then the pattern.
	resumed func() *regexp.Regexp
	// splitter places the groups where Go's engine might do so differently. Else it is nil.
	splitter func() *splitter
}

func translate(key programKey) *program {
	p := parser{options: key.options, rest: key.widen(key.source)}
	tree := p.parse()
	g := &program{options: key.options, features: p.features, size: p.size + 8*tree.steps, whole: compile(tree.source, !p.lazy)}
	g.resumed = sync.OnceValue(func() *regexp.Regexp { return compile("(?s:.)"+tree.source, !g.lazy) })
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
	re, context := g.whole, 0
	if from > 0 && g.looksBack {
		_, context = utf8.DecodeLastRuneInString(s[:from])
		re, from = g.resumed(), from-context
	}
	var match []int
	if withGroups && g.splitter == nil {
		match = re.FindStringSubmatchIndex(s[from:])
	} else {
		match = re.FindStringIndex(s[from:])
	}
	if match == nil {
		return nil
	}
	for i := range match {
		if match[i] >= 0 {
			match[i] += from
		}
	}
	if context > 0 {
		_, context = utf8.DecodeRuneInString(s[match[0]:])
		match[0] += context
	}
	if withGroups && g.splitter != nil {
		for range 2 * g.groups {
			match = append(match, -1)
		}
		g.splitter().split(s, match[0], match[1], match)
	}
	return match
}

// after returns where to look for the match that follows one.
func after(s string, match []int) int {
	if match[0] < match[1] {
		return match[1]
	}
	_, size := utf8.DecodeRuneInString(s[match[1]:])
	return match[1] + max(size, 1)
}
