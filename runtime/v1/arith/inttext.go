package arith

import (
	"math"
	"strconv"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/values/numtext"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// safeDigits is how many decimal digits always fit in an int64.
const safeDigits = 18

func parseInt[T Int](_ *eval.Env, text string, _ int32) T {
	digits, sign := text, int64(1)
	if len(digits) > 1 && digits[0] == '-' {
		digits, sign = digits[1:], -1
	}
	if digits == "" || len(digits) > safeDigits {
		return parseAnyInt[T](text)
	}
	var v int64
	for i := range len(digits) {
		digit := digits[i] - '0'
		if digit > 9 {
			return parseAnyInt[T](text)
		}
		v = v*10 + int64(digit)
	}
	v *= sign
	if int64(T(v)) == v {
		return T(v)
	}
	return parseAnyInt[T](text)
}

// parseAnyInt also reads spaces, a plus, base prefixes and underscores.
func parseAnyInt[T Int](text string) T {
	name := [...]string{"smallint", "integer", "bigint"}[sizeOf[T]()/4]
	limit := uint64(1) << (8*sizeOf[T]() - 1)
	s, negative := numtext.CutSign(strings.TrimLeft(text, numtext.Spaces))
	s, base := numtext.CutBase(s)
	digits, rest := numtext.CutGrouped(s, base)
	var magnitude uint64
	for i := range len(digits) {
		if magnitude > limit/base {
			panic(numtext.OutOfRange(name, text))
		}
		magnitude = magnitude*base + numtext.Digit(digits[i])
	}
	switch {
	case digits == "" || !numtext.Blank(rest):
		panic(numtext.Invalid(name, text))
	case negative && magnitude <= limit:
		return T(-magnitude)
	case magnitude >= limit:
		panic(numtext.OutOfRange(name, text))
	}
	return T(magnitude)
}

// parseOID follows C's strtoul: a leading zero means octal, and negative numbers wrap.
func parseOID(_ *eval.Env, text string, _ int32) uint32 {
	s, negative := numtext.CutSign(strings.TrimLeft(text, numtext.Spaces))
	base := uint64(10)
	if hex, prefix := numtext.CutBase(s); prefix == 16 {
		s, base = hex, 16
	} else if strings.HasPrefix(s, "0") {
		base = 8
	}
	digits, rest := numtext.CutDigits(s, base)
	v, err := strconv.ParseUint(digits, int(base), 64)
	if negative {
		v = -v
	}
	if digits == "" || err == nil && !numtext.Blank(rest) {
		panic(numtext.Invalid("oid", text))
	}
	if err != nil || int64(v) < math.MinInt32 || int64(v) > math.MaxUint32 {
		panic(numtext.OutOfRange("oid", text))
	}
	return uint32(v)
}
