// Package bitstring implements bit and bit varying. A value is as stored: the number
// of bits, and then the bits, first one highest, padded with zeros to whole bytes.
//
// Like everything under runtime/v1, it is for generated code only.
package bitstring

import (
	"cmp"
	"encoding/binary"
	"math"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/internal/values/held"
	"github.com/pgspecialize/specialize/runtime/internal/values/numtext"
	"github.com/pgspecialize/specialize/runtime/internal/values/stored"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

const (
	headerSize = 4

	lengthMismatch  = "22026"
	rightTruncation = "22001"
)

// Type is bit, and VaryingType is bit varying.
var (
	Type        = newType(sqltype.Bit, fitExactly)
	VaryingType = newType(sqltype.Varbit, fitWithin)
)

func newType(kind sqltype.Kind, fit func(*eval.Env, string, int32, bool) string) *codec.Type[string] {
	return held.AsBytes(kind, codec.Type[string]{
		Parse:  func(env *eval.Env, text string, limit int32) string { return fit(env, parse(env, text), limit, false) },
		Append: func(_ *eval.Env, dst []byte, v string) []byte { return appendDigits(dst, v) },
		Receive: func(env *eval.Env, field string, limit int32) string {
			return fit(env, receive(env, field), limit, false)
		},
		Load: load,
		Fit:  fit,
		Compare: func(a, b string) int {
			return cmp.Or(strings.Compare(a[headerSize:], b[headerSize:]), cmp.Compare(Length(a), Length(b)))
		},
	})
}

// Length is length.
func Length(v string) int32 { return int32(stored.Word(v, 0)) }

func size(v string) int { return int(Length(v)) }

func bitAt(v string, i int) byte { return v[headerSize+i/8] >> (7 - i%8) & 1 }

// build returns n bits, each of which is 0 or 1.
func build(env *eval.Env, n int, bit func(i int) byte) string {
	return fromBytes(env, n, func(i int) (b byte) {
		for j := 8 * i; j < min(8*i+8, n); j++ {
			b |= bit(j) << (7 - j%8)
		}
		return b
	})
}

// fromBytes returns n bits, given eight at a time.
func fromBytes(env *eval.Env, n int, eight func(i int) byte) string {
	if n > math.MaxInt32-7 {
		panic(fault.Newf(fault.LimitExceeded, "bit string length exceeds the maximum allowed (%d)", math.MaxInt32-7))
	}
	v := binary.LittleEndian.AppendUint32(env.Sized(headerSize+(n+7)/8), uint32(n))
	for i := range (n + 7) / 8 {
		v = append(v, eight(i))
	}
	if n%8 != 0 {
		v[len(v)-1] &^= 0xff >> (n % 8)
	}
	return env.Keep(v)
}

func parse(env *eval.Env, text string) string {
	width, base := 1, "binary"
	if text != "" && text[0]|0x20 == 'x' {
		text, width, base = text[1:], 4, "hexadecimal"
	} else if text != "" && text[0]|0x20 == 'b' {
		text = text[1:]
	}
	if _, rest := numtext.CutDigits(text, 1<<width); rest != "" {
		panic(fault.Newf(fault.InvalidText, `"%s" is not a valid %s digit`, rest[:chars.Width(env, rest)], base))
	}
	return build(env, len(text)*width, func(i int) byte { return byte(numtext.Digit(text[i/width])) >> (width - 1 - i%width) & 1 })
}

func appendDigits(dst []byte, v string) []byte {
	for i := range size(v) {
		dst = append(dst, '0'+bitAt(v, i))
	}
	return dst
}

func receive(env *eval.Env, field string) string {
	in := stored.Wire(field)
	n := int(in.Int32())
	if n < 0 {
		panic(fault.Newf(fault.InvalidBinary, "invalid length in external bit string"))
	}
	data := held.Exactly(string(in), (n+7)/8)
	return fromBytes(env, n, func(i int) byte { return data[i] })
}

func load(_ *eval.Env, datum string) string {
	held.Require(len(datum) >= headerSize && size(datum) >= 0 && len(datum) == headerSize+(size(datum)+7)/8, "bit string")
	if used := size(datum) % 8; used != 0 {
		held.Require(datum[len(datum)-1]<<used == 0, "bit string")
	}
	return datum
}

func fitExactly(env *eval.Env, v string, n int32, explicit bool) string {
	if n <= 0 || n == Length(v) {
		return v
	}
	if !explicit {
		panic(fault.Newf(lengthMismatch, "bit string length %d does not match type bit(%d)", Length(v), n))
	}
	return window(env, v, 0, int(n))
}

func fitWithin(env *eval.Env, v string, limit int32, explicit bool) string {
	if limit <= 0 || limit >= Length(v) {
		return v
	}
	if !explicit {
		panic(fault.Newf(rightTruncation, "bit string too long for type bit varying(%d)", limit))
	}
	return window(env, v, 0, int(limit))
}

// window returns n bits of v from start on, with zeros for those outside it.
func window(env *eval.Env, v string, start, n int) string {
	return build(env, n, func(i int) byte {
		if at := start + i; at >= 0 && at < size(v) {
			return bitAt(v, at)
		}
		return 0
	})
}
