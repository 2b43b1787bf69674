package numberpattern

import (
	"bytes"
	"slices"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// writer lays out one number. Each digit and point of the pattern is a slot.
type writer struct {
	*Pattern
	digits   []byte // without a sign
	negative bool
	places   int
	unused   int // slots before the first digit

	next, slot int  // indexes into digits and slots
	last       int  // under FM, the index of the last digit worth showing; otherwise -1
	signSlot   int  // a sign that trails comes after this one
	signed     bool // no leading sign is due
	signLeads  bool // of S
	bracketed  bool
	inDigits   bool // the last slot showed a digit
}

// Append lays out a number's text, which has this many places if it is finite.
func (p *Pattern) Append(env *eval.Env, dst, number []byte, places int) []byte {
	w := writer{Pattern: p, places: places, last: -1}
	w.digits, w.negative = bytes.CutPrefix(number, []byte("-"))
	if !p.has(roman) {
		w.align()
	}
	start := len(dst)
	for i := range p.steps {
		dst = w.append(env, dst, &p.steps[i])
	}
	// The server's output ends where the digits run out.
	if end := bytes.IndexByte(dst[start:], 0); end >= 0 {
		return dst[:start+end]
	}
	return dst
}

func (w *writer) align() {
	whole, pointAt := w.Whole+w.Shift, bytes.IndexByte(w.digits, '.')
	if pointAt < 0 {
		pointAt = len(w.digits)
	}
	w.unused = max(whole-pointAt, 0)
	if pointAt > whole {
		w.digits, pointAt = bytes.Repeat([]byte("#"), whole+1+w.places), whole
		w.digits[whole] = '.'
	}
	if w.has(compact) && w.has(point) && pointAt < len(w.digits) {
		w.last = len(bytes.TrimRight(w.digits, "0")) - 1
		if w.zerosTo > w.unused {
			w.last = max(w.last, min(len(w.digits)-1, w.zerosTo-w.unused))
		}
	}
	bare := w.has(compact) && !w.negative
	w.signed = w.has(minus) || w.has(sign) || bare && !w.has(plus) && !w.has(anchoredSign)
	w.bracketed = w.has(brackets) && !bare
	w.signLeads = w.signAt >= 0 && w.signAt != whole
	w.signSlot = whole + w.places - 2
	if !w.signed || w.unused > 0 {
		w.signSlot++
	}
	if w.has(point) {
		w.signSlot++
	}
}

// pad adds a space, but not under FM.
func (w *writer) pad(dst []byte) []byte {
	if w.has(compact) {
		return dst
	}
	return append(dst, ' ')
}

func (w *writer) appendSign(dst []byte, ifPositive, ifNegative byte) []byte {
	if w.negative {
		ifPositive = ifNegative
	}
	if ifPositive == ' ' {
		return w.pad(dst)
	}
	return append(dst, ifPositive)
}

func (w *writer) append(env *eval.Env, dst []byte, s *step) []byte {
	switch s.kind {
	case literal:
		return append(dst, s.text...)
	case nine, zero, point:
		if !w.has(roman) {
			return w.appendSlot(dst, s.kind)
		}
	case comma:
		if w.inDigits {
			return append(dst, ',')
		}
		return w.pad(dst)
	case currency:
		if chars.IsAmerican(env, s.text) {
			return append(dst, '$')
		}
		return append(dst, ' ')
	case minus:
		return w.appendSign(dst, ' ', '-')
	case plus:
		return w.appendSign(dst, '+', ' ')
	case sign:
		return w.appendSign(dst, '+', '-')
	case ordinal:
		return w.appendOrdinal(dst, s.text == "TH")
	case roman:
		for range romanWidth - len(w.digits) {
			dst = w.pad(dst)
		}
		if s.text == "rn" {
			return append(dst, bytes.ToLower(w.digits)...)
		}
		return append(dst, w.digits...)
	case anchoredSign, brackets, compact, shift, exponent, blank, ignored:
	}
	return dst
}

func (w *writer) appendOrdinal(dst []byte, upper bool) []byte {
	if w.has(roman) || w.has(point) || w.negative || w.digits[0] == '#' {
		return dst
	}
	if !isDigit(w.digits[len(w.digits)-1]) {
		panic(fault.Newf(fault.InvalidText, `"%s" is not a number`, string(w.digits)))
	}
	return chars.AppendOrdinal(dst, w.digits, upper)
}

func (w *writer) appendSlot(dst []byte, k kind) []byte {
	zeroPadded := w.has(zero) && w.slot >= w.zerosFrom
	// The zero of 0.5 is left out, unless no other digit would show.
	loneZero := !w.has(zero) && w.next == 0 && w.digits[0] == '0' && w.places > 0
	endsAtPoint := w.last >= 0 && w.digits[w.last] == '.'
	if !w.signed && (w.slot >= w.unused || zeroPadded) && (!loneZero || endsAtPoint) {
		dst = w.appendLeadingSign(dst)
	}
	var digit byte
	if w.next < len(w.digits) {
		digit = w.digits[w.next]
	}
	w.inDigits = false
	switch {
	case w.slot < w.unused && zeroPadded:
		dst, w.inDigits = append(dst, '0'), true
	case w.slot < w.unused:
		dst = w.pad(dst)
	case digit == '.':
		dst = append(dst, '.')
	case w.last >= 0 && w.next > w.last && k != zero:
	case loneZero && endsAtPoint:
		dst = append(dst, '0')
	case loneZero:
		dst = w.pad(dst)
	default:
		dst, w.inDigits = append(dst, digit), true
	}
	if w.slot >= w.unused && digit != 0 {
		w.next++
	}
	if w.slot == w.signSlot && w.last != w.next {
		dst = w.appendTrailingSign(dst)
	}
	w.slot++
	return dst
}

func (w *writer) appendLeadingSign(dst []byte) []byte {
	w.signed = true
	switch {
	case w.has(anchoredSign) && w.signLeads:
		return w.appendSign(dst, '+', '-')
	case w.has(anchoredSign):
		return dst
	case w.bracketed:
		return w.appendSign(dst, ' ', '<')
	}
	return w.appendSign(dst, ' ', '-')
}

func (w *writer) appendTrailingSign(dst []byte) []byte {
	switch {
	case w.signed && w.bracketed:
		return w.appendSign(dst, ' ', '>')
	case w.has(anchoredSign) && !w.signLeads:
		return w.appendSign(dst, '+', '-')
	}
	return dst
}

// AppendNotFinite is what EEEE makes of NaN and the infinities.
func (p *Pattern) AppendNotFinite(dst []byte) []byte {
	return append(dst, slices.Concat([]byte(" "), bytes.Repeat([]byte("#"), p.Whole), []byte("."), bytes.Repeat([]byte("#"), p.Places+len("e+00")))...)
}
