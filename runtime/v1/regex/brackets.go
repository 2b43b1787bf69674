package regex

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
)

var (
	errBadEscape = &fault.Error{Code: invalidRegex, Message: `invalid regular expression: invalid escape \ sequence`}
	errBadRange  = &fault.Error{Code: invalidRegex, Message: "invalid regular expression: invalid character range"}
)

// brackets reads what follows a [, through its ].
func (p *parser) brackets() set {
	if p.accept("[:<:]]") || p.accept("[:>:]]") {
		panic(unsupported("a word boundary"))
	}
	var members set
	negated := p.accept("^")
	for first := true; first || !p.accept("]"); first = false {
		if !first && p.atRange() {
			panic(errBadRange)
		}
		if members = append(members, p.bracketItem()...); len(members) > maxSize/len(`\x{0}-\x{0}`) {
			panic(errTooLong)
		}
	}
	if !negated {
		return members
	}
	if p.stopAtNewline {
		members = members.with('\n')
	}
	return members.complement()
}

func (p *parser) atRange() bool {
	return strings.HasPrefix(p.rest, "-") && !strings.HasPrefix(p.rest, "-]")
}

func (p *parser) requireMore() {
	if p.rest == "" {
		panic(invalid("brackets [] not balanced"))
	}
}

func (p *parser) bracketItem() set {
	low, class := p.bracketElement()
	if class != nil {
		return class
	}
	if !p.atRange() {
		return p.character(low)
	}
	p.accept("-")
	if strings.HasPrefix(p.rest, "[:") {
		panic(errBadRange)
	}
	high, class := p.bracketElement()
	if p.rules.Encoding.Reordered() && high > unicode.MaxASCII {
		panic(unsupported("a range beyond ASCII under " + p.rules.Encoding.String()))
	}
	if class != nil {
		panic(errBadRange)
	}
	if p.requireMore(); high < low {
		panic(errBadRange)
	}
	return p.between(low, high)
}

func (p *parser) bracketElement() (rune, set) {
	p.requireMore()
	switch {
	case p.accept("[.") || p.accept("[="):
		panic(unsupported("a collating element or equivalence class"))
	case p.accept("[:"):
		var name string
		name, p.rest, _ = strings.Cut(p.rest, ":]")
		p.requireMore()
		return 0, p.class(name)
	}
	return p.characterOrClass()
}

// characterOrClass reads a plain character or an escape. The set is nil unless that is a class.
func (p *parser) characterOrClass() (rune, set) {
	const letters, meanings = "abBefnrtv", "\a\b\\\x1b\f\n\r\t\v"
	if !p.accept(`\`) {
		return p.nextRune(), nil
	}
	if p.rest == "" {
		panic(errBadEscape)
	}
	c := p.nextRune()
	if i := strings.IndexRune(letters, c); i >= 0 {
		return rune(meanings[i]), nil
	}
	if i := strings.IndexRune("dswDSW", c); i >= 0 {
		class := p.class([...]string{"digit", "space", "word"}[i%3])
		if unicode.IsUpper(c) {
			class = class.complement()
		}
		return 0, class
	}
	switch {
	case c == 'x':
		return p.code(1, maxRepeat), nil
	case c == 'u':
		return p.code(4, 4), nil
	case c == 'U':
		return p.code(8, 8), nil
	case c == 'c' && p.rest != "":
		return p.nextRune() & 0x1F, nil
	case strings.ContainsRune("mMyY", c):
		panic(unsupported(`the word boundary \` + string(c)))
	case c >= '0' && c <= '9':
		panic(unsupported("a back-reference or octal escape"))
	case c <= unicode.MaxASCII && isLetter(byte(c)):
		panic(errBadEscape)
	}
	return c, nil
}

// code reads a character's number in hexadecimal.
func (p *parser) code(fewest, most int) rune {
	code, digits := 0, 0
	for ; digits < min(most, len(p.rest)); digits++ {
		value, ok := chars.HexDigit(p.rest[digits])
		if !ok {
			break
		}
		code = min(code<<4|int(value), utf8.MaxRune+1)
	}
	switch p.rest = p.rest[digits:]; {
	case digits < fewest:
		panic(errBadEscape)
	case code > utf8.MaxRune, code > unicode.MaxASCII && p.rules.Encoding.Reordered():
		panic(unsupported("an escape beyond the encoding's own characters"))
	}
	return rune(code)
}
