package numeric

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/values/numtext"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// parse reads short plain decimals in one pass, and leaves the rest to parseAny.
func parse(_ *eval.Env, text string, modifier int32) Value {
	s, sign := text, int64(1)
	if len(s) > 1 && s[0] == '-' {
		s, sign = s[1:], -1
	}
	if len(s) > narrowDigits || s == "" || s == "." {
		return parseAny(text, modifier)
	}
	c, point := uint64(0), -1
	for i := range len(s) {
		switch digit := s[i] - '0'; {
		case digit <= 9:
			c = c*10 + uint64(digit)
		case s[i] == '.' && point < 0:
			point = i
		default:
			return parseAny(text, modifier)
		}
	}
	v := FromScaled(sign*int64(c), 0)
	if point >= 0 {
		v.scale = int32(len(s) - 1 - point)
	}
	if precision, scale, declared := sqltype.SplitNumeric(modifier); !declared || scale == v.scale && c < pow10[min(precision, wordDigits)] {
		return v
	}
	return fit(nil, v, modifier, false)
}

func parseAny(text string, modifier int32) Value {
	trimmed := strings.Trim(text, numtext.Spaces)
	s, negative := numtext.CutSign(trimmed)
	var v Value
	switch rest, base := numtext.CutBase(s); {
	case strings.EqualFold(trimmed, "nan"):
		return nan
	case strings.EqualFold(s, "inf") || strings.EqualFold(s, "infinity"):
		v = infinity(1)
	case base != 10:
		v = parseInBase(rest, base, text)
	default:
		v = scanDecimal(s, text).value(modifier)
	}
	if negative {
		v = Neg(v)
	}
	return fit(nil, v, modifier, false)
}

func parseInBase(s string, base uint64, text string) Value {
	digits, rest := numtext.CutGrouped(s, base)
	if digits == "" || rest != "" {
		panic(numtext.Invalid("numeric", text))
	}
	if len(strings.TrimLeft(digits, "0")) > 4*maxWholeDigits { // too long even in binary
		panic(errOverflow)
	}
	c, _ := new(big.Int).SetString(digits, int(base)) // the digits were checked
	return fromBig(c, 0)
}

// decimal is the digits of head and tail together, times 10^exponent.
type decimal struct {
	head, tail string
	exponent   int
}

func scanDecimal(s, text string) decimal {
	var d decimal
	d.head, s = numtext.CutGrouped(s, 10)
	if fraction, ok := strings.CutPrefix(s, "."); ok {
		d.tail, s = numtext.CutGrouped(fraction, 10)
	}
	valid := d.head != "" || d.tail != ""
	if valid && s != "" && s[0]|0x20 == 'e' {
		unsigned, negative := numtext.CutSign(s[1:])
		var digits string
		digits, s = numtext.CutGrouped(unsigned, 10)
		valid = digits != ""
		d.exponent, _ = strconv.Atoi(digits)
		if d.exponent > math.MaxInt32/2 { // Atoi saturates
			panic(errOverflow)
		}
		if negative {
			d.exponent = -d.exponent
		}
	}
	if !valid || s != "" {
		panic(numtext.Invalid("numeric", text))
	}
	d.exponent -= len(d.tail)
	d.head = strings.TrimLeft(d.head, "0")
	if d.head == "" {
		d.tail = strings.TrimLeft(d.tail, "0")
	}
	return d
}

// value checks sizes before it computes, and keeps only the digits that can
// affect rounding to the modifier, so that no input makes it slow.
func (d decimal) value(modifier int32) Value {
	count := len(d.head) + len(d.tail)
	if precision, scale, declared := sqltype.SplitNumeric(modifier); declared {
		if count > 0 && count+d.exponent > int(precision-scale) {
			panic(errFieldOverflow)
		}
		if excess := -d.exponent - int(scale) - 1; excess > 0 {
			count = max(count-excess, 0)
			d = decimal{d.head[:min(count, len(d.head))], d.tail[:max(count-len(d.head), 0)], d.exponent + excess}
		}
	}
	if -d.exponent > maxScale || count > 0 && count+d.exponent > maxWholeDigits {
		panic(errOverflow)
	}
	scale, zeros := int32(max(-d.exponent, 0)), max(d.exponent, 0)
	if count > 0 && count+zeros > wideDigits {
		c, _ := new(big.Int).SetString(d.head+d.tail, 10) // the digits were checked
		return fromBig(shift(c, zeros), scale)
	}
	var m uint128
	for _, digits := range [...]string{d.head, d.tail} {
		for i := range len(digits) {
			m, _ = m.mulAdd(10, uint64(digits[i]-'0'))
		}
	}
	m, _ = m.mulPow10(zeros)
	return fromMagnitude(m, false, scale)
}

func appendText(_ *eval.Env, dst []byte, v Value) []byte {
	if v.hi < 0 {
		dst = append(dst, '-')
	}
	if v.IsNaN() {
		return append(dst, "NaN"...)
	}
	if !v.isFinite() {
		return append(dst, "Infinity"...)
	}
	start := len(dst)
	dst = v.appendDigits(dst)
	if v.scale == 0 {
		return dst
	}
	if missing := int(v.scale) + 1 - (len(dst) - start); missing > 0 {
		dst = append(dst, make([]byte, missing)...)
		copy(dst[start+missing:], dst[start:])
		for i := range missing {
			dst[start+i] = '0'
		}
	}
	point := len(dst) - int(v.scale)
	dst = append(dst, 0)
	copy(dst[point+1:], dst[point:])
	dst[point] = '.'
	return dst
}

func appendJSON(env *eval.Env, dst []byte, v Value) []byte {
	if v.isFinite() {
		return appendText(env, dst, v)
	}
	return append(appendText(env, append(dst, '"'), v), '"')
}
