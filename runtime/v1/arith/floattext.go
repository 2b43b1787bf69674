package arith

import (
	"bytes"
	"math"
	"math/bits"
	"strconv"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/numtext"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

type floatFormat struct {
	name       string
	size       int     // in bits
	precision  int     // bits of the significand
	fixedBelow float64 // larger values print with an exponent
}

var floatFormats = [...]floatFormat{{"real", 32, 24, 1e6}, {"double precision", 64, 53, 1e15}}

func formatOf[T Float]() *floatFormat { return &floatFormats[sizeOf[T]()/8] }

func appendFloat[T Float](_ *eval.Env, dst []byte, v T) []byte {
	format, f := formatOf[T](), float64(v)
	switch size := math.Abs(f); {
	case math.IsNaN(f):
		return append(dst, "NaN"...)
	case math.IsInf(f, 1):
		return append(dst, "Infinity"...)
	case math.IsInf(f, -1):
		return append(dst, "-Infinity"...)
	case size == 0 || T(size) >= 1e-4 && size < format.fixedBelow:
		return strconv.AppendFloat(dst, f, 'f', -1, format.size)
	}
	// Go accepts digits that lie exactly between two floats, such as 1e+23.
	// PostgreSQL prints more of them instead.
	out := strconv.AppendFloat(dst, f, 'e', -1, format.size)
	for {
		digits, count, exponent := splitScientific(out[len(dst):])
		if !format.isHalfway(digits, exponent) {
			return out
		}
		out = strconv.AppendFloat(dst, f, 'e', count, format.size)
		for more := count + 1; bytes.Contains(out[len(dst):], []byte("0e")); more++ { // the same number again
			out = strconv.AppendFloat(dst, f, 'e', more, format.size)
		}
	}
}

// splitScientific reads strconv's 'e' format as digits * 10^exponent, unsigned.
func splitScientific(text []byte) (digits uint64, count, exponent int) {
	mark := bytes.IndexByte(text, 'e')
	for _, c := range text[:mark] {
		if c >= '0' {
			digits = digits*10 + uint64(c-'0')
			count++
		}
	}
	exponent, _ = strconv.Atoi(string(text[mark+1:])) // strconv wrote it
	return digits, count, exponent - count + 1
}

// isHalfway reports whether digits * 10^exponent needs exactly one more bit than the format has.
func (f *floatFormat) isHalfway(digits uint64, exponent int) bool {
	odd := digits >> bits.TrailingZeros64(digits)
	for ; exponent > 0 && bits.Len64(odd) <= f.precision; exponent-- {
		odd *= 5
	}
	return exponent == 0 && bits.Len64(odd) == f.precision+1
}

func appendFloatJSON[T Float](env *eval.Env, dst []byte, v T) []byte {
	if isFinite(v) {
		return appendFloat(env, dst, v)
	}
	return append(appendFloat(env, append(dst, '"'), v), '"')
}

// parseFloat reads what C's strtod does, which is more than strconv in some ways and less in others.
func parseFloat[T Float](_ *eval.Env, text string, _ int32) T {
	format, number := formatOf[T](), text
	if number != "" && number[0] <= ' ' {
		number = strings.TrimLeft(number, numtext.Spaces)
	}
	unsigned, negative := numtext.CutSign(number)
	rest, suffix, isZero := scanFloat(unsigned)
	if len(rest) == len(unsigned) {
		return T(parseFloatWord(unsigned, negative, format.name, text))
	}
	number = number[:len(number)-len(rest)]
	v, err := strconv.ParseFloat(number+suffix, format.size)
	if err != nil || v == 0 && !isZero {
		panic(fault.Newf(fault.OutOfRange, `"%s" is out of range for type %s`, number, format.name))
	}
	if rest != "" && !numtext.Blank(rest) {
		panic(numtext.Invalid(format.name, text))
	}
	return T(v)
}

// scanFloat passes over an unsigned number, which strconv can read once suffix is added.
func scanFloat(text string) (rest, suffix string, isZero bool) {
	rest, base, exponentMark := text, uint64(10), byte('e')
	if hex, prefix := numtext.CutBase(text); prefix == 16 {
		rest, base, exponentMark, suffix = hex, 16, 'p', "p0"
	}
	var fraction string
	whole, rest := numtext.CutDigits(rest, base)
	if rest != "" && rest[0] == '.' {
		fraction, rest = numtext.CutDigits(rest[1:], base)
	}
	if whole == "" && fraction == "" {
		return text, "", false
	}
	if rest != "" && rest[0]|0x20 == exponentMark {
		unsigned, _ := numtext.CutSign(rest[1:])
		if digits, after := numtext.CutDigits(unsigned, 10); digits != "" {
			rest, suffix = after, ""
		}
	}
	return rest, suffix, strings.TrimLeft(whole, "0") == "" && strings.TrimLeft(fraction, "0") == ""
}

func parseFloatWord(word string, negative bool, typeName, text string) float64 {
	word = strings.TrimRight(word, numtext.Spaces)
	switch {
	case strings.EqualFold(word, "nan"):
		return math.NaN()
	case !strings.EqualFold(word, "inf") && !strings.EqualFold(word, "infinity"):
		panic(numtext.Invalid(typeName, text))
	case negative:
		return math.Inf(-1)
	}
	return math.Inf(1)
}
