// Package macaddr implements macaddr and macaddr8. A value is its six or eight bytes.
//
// Like everything under runtime/v1, it is for generated code only.
package macaddr

import (
	"cmp"
	"encoding/hex"
	"math"
	"strconv"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/internal/values/held"
	"github.com/pgspecialize/specialize/runtime/internal/values/numtext"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

const (
	shortSize, longSize = 6, 8
	// filler goes in the middle of a short address to make a long one.
	filler = "\xff\xfe"
)

// Type is macaddr.
var Type = held.AsBytes(sqltype.MACAddr, codec.Type[string]{
	Parse: parse, Append: appendText, Compare: strings.Compare,
	Receive: func(_ *eval.Env, field string, _ int32) string { return held.Exactly(field, shortSize) },
})

// LongType is macaddr8.
var LongType = held.AsBytes(sqltype.MACAddr8, codec.Type[string]{
	Parse: parseLong, Append: appendText, Compare: strings.Compare,
	Receive: func(_ *eval.Env, field string, _ int32) string { return held.Exactly(Widen(field), longSize) },
})

func appendText(_ *eval.Env, dst []byte, v string) []byte {
	for i := range len(v) {
		if i > 0 {
			dst = append(dst, ':')
		}
		dst = hex.AppendEncode(dst, chars.Bytes(v[i:i+1]))
	}
	return dst
}

// notations has an n for a number of any length, and an x for one of up to two digits.
var notations = [...]string{"n:n:n:n:n:n", "n-n-n-n-n-n", "xxx:xxx", "xxx-xxx", "xx.xx.xx", "xx-xx-xx", "xxxxxx"}

func parse(env *eval.Env, text string, _ int32) string {
	for _, notation := range notations {
		octets, ok := scan(text, notation)
		if !ok {
			continue
		}
		v := env.Buffer()
		for _, octet := range octets {
			if octet > math.MaxUint8 {
				panic(fault.Newf(fault.OutOfRange, `invalid octet value in "macaddr" value: "%s"`, text))
			}
			v = append(v, byte(octet))
		}
		return env.Keep(v)
	}
	panic(numtext.Invalid("macaddr", text))
}

func scan(text, notation string) (octets [shortSize]uint64, ok bool) {
	count := 0
	for _, mark := range []byte(notation) {
		if mark != 'n' && mark != 'x' {
			if text == "" || text[0] != mark {
				return octets, false
			}
			text = text[1:]
			continue
		}
		text = strings.TrimLeft(text, numtext.Spaces)
		digits, _ := numtext.CutDigits(text, 16)
		if mark == 'x' {
			digits = digits[:min(len(digits), 2)]
		}
		octet, err := strconv.ParseUint(digits, 16, 64)
		if err != nil {
			return octets, false
		}
		octets[count], count, text = octet, count+1, text[len(digits):]
	}
	return octets, numtext.Blank(text)
}

// parseLong reads pairs of digits, each perhaps followed by the same separator.
func parseLong(env *eval.Env, text string, _ int32) string {
	v, rest, separator := env.Buffer(), strings.Trim(text, numtext.Spaces), byte(0)
	for len(rest) >= 2 && numtext.Digit(rest[0]) < 16 && numtext.Digit(rest[1]) < 16 {
		v, rest = append(v, byte(numtext.Digit(rest[0])<<4|numtext.Digit(rest[1]))), rest[2:]
		if rest != "" && strings.IndexByte(":-.", rest[0]) >= 0 && cmp.Or(separator, rest[0]) == rest[0] {
			separator, rest = rest[0], rest[1:]
		}
	}
	if len(rest) > 1 || len(v) != shortSize && len(v) != longSize { // the server never looks at one last character
		panic(numtext.Invalid("macaddr8", text))
	}
	return Widen(env.Keep(v))
}

// Widen is the cast to macaddr8.
func Widen(v string) string {
	if len(v) != shortSize {
		return v
	}
	return v[:3] + filler + v[3:]
}

// Narrow is the cast to macaddr.
func Narrow(v string) string {
	if v[3:5] != filler {
		panic(fault.Newf(fault.OutOfRange, "macaddr8 data out of range to convert to macaddr"))
	}
	return v[:3] + v[5:]
}

// Trunc is trunc, which keeps only the manufacturer's part.
func Trunc(v string) string { return v[:3] + "\x00\x00\x00\x00\x00"[:len(v)-3] }
