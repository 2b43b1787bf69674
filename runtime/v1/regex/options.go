package regex

import (
	"strings"
	"unicode/utf8"

	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/internal/values/ctype"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// flavor is a syntax for patterns.
type flavor uint8

const (
	advanced flavor = iota
	extended
	basic
	literal
)

// options are everything but its text that gives a pattern its meaning.
type options struct {
	rules         ctype.Rules
	flavor        flavor
	expanded      bool // white space and # comments mean nothing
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
	case 't', 'x':
		o.expanded = flag == 'x'
	case 'b':
		o.flavor = basic
	case 'e':
		o.flavor = extended
	case 'q':
		o.flavor = literal
	default:
		return false
	}
	return true
}

// readPrefixes applies the options that a pattern starts with.
func (p *parser) readPrefixes() {
	switch {
	case p.flavor == literal:
		if p.expanded || p.stopAtNewline || p.lineAnchors {
			panic(invalid("invalid argument to regex function"))
		}
	case p.accept("***="):
		p.flavor = literal
	case p.accept("***:"):
		p.flavor = advanced
	case p.accept("***?"):
		panic(invalid("invalid regexp (reg version 0.8)"))
	case strings.HasPrefix(p.rest, "***") && len(p.rest) > len("***"):
		panic(errBadQuantifier)
	}
	rest, ok := strings.CutPrefix(p.rest, "(?")
	if first, _ := utf8.DecodeRuneInString(rest); ok && p.flavor == advanced && p.rules.Is(ctype.Alpha, first) {
		letters, rest, closed := strings.Cut(rest, ")")
		if !closed || strings.ContainsFunc(letters, func(c rune) bool { return !p.set(c) }) {
			panic(invalid("invalid embedded option"))
		}
		p.rest = rest
	}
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
