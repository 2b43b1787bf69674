package regex

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
)

var errBadEscape = invalid(`invalid escape \ sequence`)

// referenceNumber reads a back-reference, or returns 0. Several digits are one
// only if there have been that many groups, and are otherwise in octal.
func (p *parser) referenceNumber() int {
	rest, escaped := strings.CutPrefix(p.rest, `\`)
	if !escaped || p.flavor == extended {
		return 0
	}
	digits := len(rest) - len(strings.TrimLeft(rest, "0123456789"))
	if p.flavor == basic {
		digits = min(digits, 1)
	}
	number, err := strconv.Atoi(rest[:digits])
	if err != nil || rest[0] == '0' || digits > 1 && number > len(p.groups) {
		return 0
	}
	p.rest = rest[digits:]
	return number
}

// characterOrClass reads a plain character or an escape. The set is nil unless that is a class.
func (p *parser) characterOrClass() (rune, set) {
	const letters, meanings = "abBefnrtv", "\a\b\\\x1b\f\n\r\t\v"
	if p.referenceNumber() > 0 || p.rest == `\` {
		panic(errBadEscape)
	}
	if !p.accept(`\`) || p.flavor != advanced {
		return p.nextRune(), nil
	}
	if p.rest[0]-'0' <= 9 {
		return p.code(8, 1, 3), nil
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
		return p.code(16, 1, maxRepeat), nil
	case c == 'u':
		return p.code(16, 4, 4), nil
	case c == 'U':
		return p.code(16, 8, 8), nil
	case c == 'c' && p.rest != "":
		return p.nextRune() & 0x1F, nil
	case c <= unicode.MaxASCII && unicode.IsLetter(c):
		panic(errBadEscape)
	}
	return c, nil
}

// code reads a character's number. In octal, that ends before it would outgrow a byte.
func (p *parser) code(base, fewest, most int) rune {
	code, digits := 0, 0
	for ; digits < min(most, len(p.rest)); digits++ {
		value, ok := chars.HexDigit(p.rest[digits])
		if !ok || int(value) >= base || base == 8 && code*base > 0xFF {
			break
		}
		code = min(code*base+int(value), utf8.MaxRune+1)
	}
	p.rest = p.rest[digits:]
	switch {
	case digits < fewest:
		panic(errBadEscape)
	case code > utf8.MaxRune, code > unicode.MaxASCII && p.rules.Encoding.Reordered():
		panic(unsupported("an escape beyond the encoding's own characters"))
	}
	return rune(code)
}
