package numberpattern

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

const noSign = ' '

type reader struct {
	*Pattern
	env      *eval.Env
	rest     string
	sign     byte
	digits   []byte
	pastDot  bool
	room     int // for whole digits
	whole    int // digits read
	fraction int
}

// Read returns the number in text as numeric's input, and how many digits it may have. V is not yet applied.
func (p *Pattern) Read(env *eval.Env, text string) (number string, precision int) {
	if p.has(exponent) {
		panic(fault.Newf(fault.FeatureNotSupported, `"EEEE" not supported for input`))
	}
	r := reader{Pattern: p, env: env, rest: text, sign: noSign, room: p.Whole, digits: append(env.Buffer(), noSign)}
	for i := 0; i < len(p.steps) && r.rest != ""; i++ {
		r.read(&p.steps[i])
	}
	r.digits[0] = r.sign
	return strings.TrimSuffix(env.Keep(r.digits), "."), r.room + p.Shift + r.fraction
}

func isDigit(c byte) bool { return c-'0' <= 9 }

func (r *reader) read(s *step) {
	switch s.kind {
	case literal:
		r.skipCharacter()
	case nine, zero, point:
		r.readSlot(s.kind)
		r.skipByte()
	case comma:
		if !r.has(compact) {
			r.rest = strings.TrimPrefix(r.rest, ",")
		}
	case currency:
		chars.IsAmerican(r.env, s.text) // in both locales the symbol is one character
		r.skipOther()
	case ordinal:
		if !r.has(roman) && !r.has(point) {
			r.skipOther()
			r.skipOther()
		}
	case minus, plus, sign:
		if !r.takeSign([...]string{"-", "+", "+-"}[s.kind-minus]) {
			r.skipOther()
		}
	case roman:
		value, rest := cutRoman(r.rest)
		written := strconv.Itoa(value)
		r.digits, r.room, r.rest = append(r.digits, written...), len(written), rest
	case anchoredSign, brackets, compact, shift, exponent, blank, ignored:
	}
}

// takeSign reads one of some signs, if it comes next.
func (r *reader) takeSign(signs string) bool {
	if r.rest == "" || strings.IndexByte(signs, r.rest[0]) < 0 {
		return false
	}
	r.sign, r.rest = r.rest[0], r.rest[1:]
	if r.sign == '<' {
		r.sign = '-'
	}
	return true
}

// readSlot takes a digit or the point, if one is there, and any sign beside it. It stops at the slot's last byte.
func (r *reader) readSlot(k kind) {
	r.rest = strings.TrimPrefix(r.rest, " ")
	if r.sign == noSign && k != point && r.whole+r.fraction == 0 && !r.takeSign("+-") && r.has(brackets) {
		r.takeSign("<")
	}
	if r.rest == "" {
		return
	}
	c, taken := r.rest[0], true
	switch {
	case isDigit(c) && !r.pastDot:
		r.whole++
	case isDigit(c) && r.fraction == r.Places:
		return
	case isDigit(c):
		r.fraction++
	case c == '.' && r.has(point) && !r.pastDot:
		r.pastDot = true
	default:
		taken = false
	}
	if taken {
		r.digits = append(r.digits, c)
	}
	switch {
	case r.sign != noSign || r.whole+r.fraction == 0:
	case taken && r.has(anchoredSign) && len(r.rest) > 1 && (r.rest[1] == '+' || r.rest[1] == '-'):
		r.sign, r.rest = r.rest[1], r.rest[1:]
	case !taken && r.seen&fixedSigns != 0 && (c == '+' || c == '-'):
		r.sign = c
	}
}

// skipOther skips a character that cannot be part of a number.
func (r *reader) skipOther() {
	if r.rest != "" && strings.IndexByte("0123456789.,+-", r.rest[0]) < 0 {
		r.skipCharacter()
	}
}

func (r *reader) skipCharacter() {
	_, size := utf8.DecodeRuneInString(r.rest)
	if r.env.Encoding == eval.SQLASCII {
		size = 1
	}
	r.rest = r.rest[size:]
}

// skipByte skips a byte of the database's encoding.
func (r *reader) skipByte() {
	switch {
	case r.rest == "":
	case r.env.Encoding == eval.UTF8:
		r.rest = r.rest[1:]
	default:
		r.skipCharacter()
	}
}
