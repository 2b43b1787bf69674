// Package regex runs PostgreSQL's regular expressions. Automata find a match,
// and then share it out among the groups by PostgreSQL's rules of preference.
//
// Like everything under runtime/v1, it is for generated code only.
package regex

import (
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/ctype"
	"github.com/pgspecialize/specialize/runtime/v1/text"
)

const (
	maxCached     = 128
	maxCachedSize = 8 << 20
)

// Pattern is a regular expression. Goroutines may share one. It is translated
// on first use, when its collation and flags are known.
type Pattern struct {
	source  string
	literal bool // with no flags, every character stands for itself
}

// Compile returns the pattern with this text.
func Compile(source string) *Pattern {
	return &Pattern{source, !strings.ContainsAny(source, `\^$.|?*+()[{`)}
}

type programKey struct {
	source string
	options
}

// cache holds the programs of one collator, and so of one goroutine.
type cache struct {
	programs     map[programKey]*program
	last         *program
	size, states int // in bytes: of the programs, and of their automata's states
	// passing is the state of whichever new automaton is reading.
	passing state
}

// parseFlags returns a function's options, and whether it is to take every match.
func parseFlags(c *text.Collator, flags string) (o options, global bool) {
	o.rules = ctype.Of(c)
	for _, flag := range flags {
		if flag == 'e' {
			flag = 'b' // as on the server, where e means extended only inside a pattern
		}
		if flag == 'g' {
			global = true
		} else if !o.set(flag) {
			panic(fault.Newf(fault.InvalidParameter, `invalid regular expression option: "%c"`, flag))
		}
	}
	return o, global
}

// singleFlags is parseFlags for a function that takes no g.
func singleFlags(c *text.Collator, flags, function string) options {
	o, global := parseFlags(c, flags)
	if global {
		panic(fault.Newf(fault.InvalidParameter, `%s() does not support the "global" option`, function))
	}
	return o
}

// matcher starts a search of s.
func (p *Pattern) matcher(c *text.Collator, s string, o options) matcher {
	if ctype.InDoubt(c) && p.byLocale(s, o.ignoreCase) {
		ctype.Doubt(c)
	}
	return matcher{program: ctype.Attached[cache](c).program(programKey{p.source, o}), text: o.widen(s)}
}

func (c *cache) program(key programKey) *program {
	if c.last != nil && c.last.key == key {
		return c.last
	}
	c.last = c.programs[key]
	if c.last == nil {
		if c.programs == nil || len(c.programs) == maxCached || c.size > maxCachedSize {
			*c = cache{programs: make(map[programKey]*program, len(c.programs))}
		}
		key.source = strings.Clone(key.source)
		p := parser{options: key.options, rest: key.widen(key.source)}
		root := partOf(p.parse())
		c.last = &program{key: key, options: p.options, cache: c, root: root, groups: len(p.groups), seesWords: p.seesWords}
		c.programs[key] = c.last
		c.size += p.size
	}
	return c.last
}

// program is a translated pattern.
type program struct {
	key       programKey
	options   // with those that the pattern itself sets
	cache     *cache
	root      *part
	groups    int
	seesWords bool
	steps     int // of its automata so far
}
