package numeric

import (
	"bytes"
	"math"
	"strconv"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// Format is a compiled pattern of to_char, of the form
//
//	[FM] [symbols] [S|MI] 9G990 [D099] [S|MI] [symbols]
//
// D and G are a point and a comma, as in the C and en_US locales.
type Format struct {
	compact             bool   // FM: no padding, and no optional zeros at the end
	prefix, suffix      string // printed as they are
	leadSign, trailSign string // "S", "MI" or empty
	whole               string // of 9, 0 and commas
	fraction            string // of 9 and 0
	wholeDigits         int
}

// formatSymbols have no meaning in a pattern.
const formatSymbols = " $€£¥%#()+-*/:"

// CompileFormat reads a pattern, and refuses those that Format cannot hold.
func CompileFormat(pattern string) *Format {
	rest := pattern
	span := func(set string) (taken string) {
		after := strings.TrimLeft(rest, set)
		taken, rest = rest[:len(rest)-len(after)], after
		return taken
	}
	keyword := func(words ...string) string {
		for _, word := range words {
			if strings.HasPrefix(rest, word) || strings.HasPrefix(rest, strings.ToLower(word)) {
				rest = rest[len(word):]
				return word
			}
		}
		return ""
	}
	refuse := func(reason string) {
		panic(fault.Newf(fault.FeatureNotSupported, "to_char pattern %q is not supported: %s", pattern, reason))
	}
	f := &Format{compact: keyword("FM") != ""}
	f.prefix = span(formatSymbols)
	if keyword("SG") != "" {
		refuse(`it uses "SG"`)
	}
	f.leadSign = keyword("S", "MI")
	f.whole = strings.ReplaceAll(strings.ToUpper(span("90,Gg")), "G", ",")
	f.wholeDigits = len(f.whole) - strings.Count(f.whole, ",")
	hasPoint := keyword(".", "D") != ""
	f.fraction = span("90")
	if f.leadSign == "" {
		f.trailSign = keyword("S", "MI")
	}
	f.suffix = span(formatSymbols)
	switch {
	case rest != "":
		refuse(strconv.Quote(rest) + " is not known there; use 9, 0, a point or D, commas or G, FM, S and MI")
	case f.whole == "" || strings.Trim(f.whole, ",") != f.whole || hasPoint && f.fraction == "":
		refuse("it needs a digit on each side of every comma and point")
	case len(f.fraction) > maxResultScale:
		refuse("it has too many digits")
	}
	return f
}

// ToChar is to_char of a numeric.
func ToChar(env *eval.Env, v Value, f *Format) string {
	var buffer [48]byte
	return f.print(env, appendText(nil, buffer[:0], RoundTo(v, int32(len(f.fraction)))), len(f.fraction))
}

// IntToChar is to_char of an integer.
func IntToChar[T arith.Int](env *eval.Env, v T, f *Format) string { return ToChar(env, FromInt(v), f) }

// Float4ToChar is to_char of a real.
func Float4ToChar(env *eval.Env, v float32, f *Format) string {
	return f.printFloat(env, float64(v), float4Digits)
}

// Float8ToChar is to_char of a double precision.
func Float8ToChar(env *eval.Env, v float64, f *Format) string {
	return f.printFloat(env, v, float8Digits)
}

// printFloat shows no more places than the type has significant digits for.
func (f *Format) printFloat(env *eval.Env, v float64, digits int) string {
	var buffer [48]byte
	text := func(v float64, places int) []byte {
		if math.IsInf(v, 0) {
			return appendText(nil, buffer[:0], FromFloat8(v))
		}
		return strconv.AppendFloat(buffer[:0], v, 'f', places, 64)
	}
	places := min(len(f.fraction), max(digits-len(text(math.Abs(v), 0)), 0))
	return f.print(env, text(v, places), places)
}

// print lays out a number's text, which has this many places if it is finite.
func (f *Format) print(env *eval.Env, number []byte, places int) string {
	number, negative := bytes.CutPrefix(number, []byte("-"))
	whole, fraction, hasPoint := bytes.Cut(number, []byte("."))
	if len(whole) > f.wholeDigits {
		whole, fraction, hasPoint = bytes.Repeat([]byte("#"), f.wholeDigits), bytes.Repeat([]byte("#"), places), true
	}
	wanted := len(f.fraction)
	if f.compact {
		wanted = max(len(bytes.TrimRight(fraction, "0")), strings.LastIndexByte(f.fraction, '0')+1)
	}
	if string(whole) == "0" && wanted > 0 {
		whole = nil
	}
	dst := f.appendWhole(append(env.Buffer(), f.prefix...), whole, negative)
	if f.fraction != "" {
		if !hasPoint { // the server's output ends where the digits run out
			return env.Keep(dst)
		}
		dst = append(append(dst, '.'), fraction[:min(wanted, len(fraction))]...)
	}
	if wanted <= len(fraction) || f.trailSign == "S" {
		dst = f.appendSign(dst, f.trailSign, negative)
	}
	if wanted <= len(fraction) {
		dst = append(dst, f.suffix...)
	}
	return env.Keep(dst)
}

// appendWhole aligns digits to the right. Any sign but MI goes just before the first one shown.
func (f *Format) appendWhole(dst, digits []byte, negative bool) []byte {
	floating := f.leadSign
	switch {
	case f.leadSign == "MI":
		dst, floating = f.appendSign(dst, "MI", negative), ""
	case f.leadSign == "" && f.trailSign == "":
		floating = "MI"
	}
	next, pattern := len(digits)-f.wholeDigits, f.whole // next is an index into digits
	for ; pattern != "" && (pattern[0] == ',' || pattern[0] == '9' && next < 0); pattern = pattern[1:] {
		if pattern[0] != ',' {
			next++
		}
		if !f.compact {
			dst = append(dst, ' ')
		}
	}
	dst = f.appendSign(dst, floating, negative)
	for _, c := range []byte(pattern) {
		if c != ',' {
			if c = '0'; next >= 0 {
				c = digits[next]
			}
			next++
		}
		dst = append(dst, c)
	}
	return dst
}

func (f *Format) appendSign(dst []byte, style string, negative bool) []byte {
	switch {
	case style != "" && negative:
		return append(dst, '-')
	case style == "S":
		return append(dst, '+')
	case style == "MI" && !f.compact:
		return append(dst, ' ')
	}
	return dst
}
