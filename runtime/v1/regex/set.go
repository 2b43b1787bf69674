package regex

import (
	"cmp"
	"slices"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/rangetable"

	"github.com/pgspecialize/specialize/runtime/internal/values/ctype"
)

// set is a set of characters, as ranges in any order.
type set []span

type span struct{ low, high rune }

var (
	anyCharacter = set{{0, unicode.MaxRune}}
	notNewline   = set{{0, '\n' - 1}, {'\n' + 1, unicode.MaxRune}}

	fixedClasses = map[string]set{
		"ascii":  {{0, unicode.MaxASCII}},
		"blank":  {{'\t', '\t'}, {' ', ' '}},
		"cntrl":  {{0, 0x1F}, {0x7F, 0x9F}},
		"xdigit": {{'0', '9'}, {'A', 'F'}, {'a', 'f'}},
	}
	localClasses = map[string]ctype.Class{
		"alnum": ctype.Alnum, "alpha": ctype.Alpha, "digit": ctype.Digit, "upper": ctype.Upper,
		"lower": ctype.Lower, "space": ctype.Space, "punct": ctype.Punct, "graph": ctype.Graph, "print": ctype.Print,
	}

	members sync.Map // of classKey to set
)

type classKey struct {
	rules ctype.Rules
	class ctype.Class
}

// class returns the members of a class such as "alpha", which must not be changed.
func (o options) class(name string) set {
	if fixed, ok := fixedClasses[name]; ok {
		return slices.Clip(fixed)
	}
	switch {
	case name == "word":
		return append(o.class("alnum"), span{'_', '_'})
	case o.ignoreCase && (name == "upper" || name == "lower"):
		name = "alpha"
	}
	class, ok := localClasses[name]
	if !ok {
		panic(invalid("invalid character class"))
	}
	key := classKey{o.rules, class}
	found, ok := members.Load(key)
	if !ok {
		found, _ = members.LoadOrStore(key, key.list())
	}
	return slices.Clip(found.(set))
}

// list tests each character that could be in the class.
func (k classKey) list() (s set) {
	candidates := []*unicode.RangeTable{unicode.L, unicode.M, unicode.Nl, unicode.Nd, unicode.Other_Alphabetic}
	switch {
	case k.rules.Provider == ctype.ASCII:
		candidates = []*unicode.RangeTable{{R16: []unicode.Range16{{Hi: unicode.MaxASCII, Stride: 1}}}}
	case k.class == ctype.Digit:
		candidates = []*unicode.RangeTable{unicode.Nd}
	case k.class == ctype.Space:
		candidates = []*unicode.RangeTable{unicode.Z, unicode.Cc}
	case k.class == ctype.Graph || k.class == ctype.Print:
		candidates = []*unicode.RangeTable{rangetable.Merge(unicode.L, unicode.M, unicode.N, unicode.P, unicode.S, unicode.Z, unicode.Cf, unicode.Co)}
	case k.class == ctype.Punct:
		candidates = []*unicode.RangeTable{unicode.P, unicode.S, unicode.M, unicode.No, unicode.Z, unicode.Cf, unicode.Co}
	}
	for _, table := range candidates {
		rangetable.Visit(table, func(c rune) {
			if k.rules.Is(k.class, c) {
				s = s.with(c)
			}
		})
	}
	return s
}

func (s set) has(c rune) bool {
	for _, r := range s {
		if r.low <= c && c <= r.high {
			return true
		}
	}
	return false
}

func (s set) with(c rune) set {
	if last := len(s) - 1; last >= 0 && s[last].high+1 == c {
		s[last].high = c
		return s
	}
	return append(s, span{c, c})
}

// character returns what one character of a pattern matches.
func (o options) character(c rune) set {
	if !o.ignoreCase {
		return set{{c, c}}
	}
	return set{}.with(o.rules.To(unicode.LowerCase, c)).with(o.rules.To(unicode.UpperCase, c))
}

// between returns what a range in brackets matches.
func (o options) between(low, high rune) set {
	const lastWithCase = 0x1FFFF
	s := set{{low, high}}
	for c := low; o.ignoreCase && c <= min(high, lastWithCase); c++ {
		for _, letterCase := range []int{unicode.LowerCase, unicode.UpperCase} {
			if other := o.rules.To(letterCase, c); other < low || other > high {
				s = s.with(other)
			}
		}
	}
	return s
}

func (s set) complement() (rest set) {
	s = slices.Clone(s)
	slices.SortFunc(s, func(a, b span) int { return cmp.Compare(a.low, b.low) })
	next := rune(0)
	for _, r := range s {
		if r.low > next {
			rest = append(rest, span{next, r.low - 1})
		}
		next = max(next, r.high+1)
	}
	if next <= unicode.MaxRune {
		rest = append(rest, span{next, unicode.MaxRune})
	}
	return rest
}
