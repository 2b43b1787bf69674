// Package vector reads and prints pgvector's types. A value is as stored.
//
// Like everything under runtime/v1, it is for generated code only.
package vector

import (
	"cmp"
	"encoding/binary"
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/pgspecialize/specialize/internal/sqltype"
	"github.com/pgspecialize/specialize/runtime/internal/base/hashing"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/held"
	"github.com/pgspecialize/specialize/runtime/internal/values/numtext"
	"github.com/pgspecialize/specialize/runtime/internal/values/stored"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

const (
	dataException = "22000"
	maxElements   = 16000
	denseHeader   = 4 // the number of elements, and two unused bytes
)

// Type is vector, and HalfType is halfvec.
var (
	Type     = dense{"vector", 4}.codec(sqltype.Vector)
	HalfType = dense{"halfvec", 2}.codec(sqltype.Halfvec)
)

// dense describes a type that stores every element.
type dense struct {
	name string
	size int // of an element
}

func (d dense) codec(kind sqltype.Kind) *codec.Type[string] {
	return held.AsBytes(kind, codec.Type[string]{
		Parse: d.parse, Append: d.append, Receive: d.receive, Compare: d.compare, Hash: d.hash,
		Fit: func(_ *eval.Env, v string, modifier int32, _ bool) string { return fit(v, count(v), modifier) },
		Load: func(_ *eval.Env, datum string) string {
			held.Require(d.valid(datum), d.name)
			return datum
		},
	})
}

func count(v string) int { return int(held.Uint16(v, 0)) }

func (d dense) valid(v string) bool {
	return len(v) > denseHeader && len(v) == denseHeader+d.size*count(v)
}

func fit(v string, dimensions int, modifier int32) string {
	if modifier != codec.NoModifier && int(modifier) != dimensions {
		panic(fault.Newf(dataException, "expected %d dimensions, not %d", modifier, dimensions))
	}
	return v
}

func (d dense) at(v string, i int) float32 {
	if d.size == 2 {
		return fromHalf(held.Uint16(v, denseHeader+2*i))
	}
	return math.Float32frombits(stored.Word(v, denseHeader+4*i))
}

func (d dense) parse(env *eval.Env, text string, modifier int32) string {
	list, opened := strings.CutPrefix(strings.Trim(text, numtext.Spaces), "[")
	list, closed := strings.CutSuffix(list, "]")
	n := strings.Count(list, ",") + 1
	switch {
	case !opened || !closed:
		panic(numtext.Invalid(d.name, text))
	case numtext.Blank(list):
		panic(fault.Newf(dataException, "%s must have at least 1 dimension", d.name))
	case n > maxElements:
		panic(fault.Newf(fault.LimitExceeded, "%s cannot have more than %d dimensions", d.name, maxElements))
	}
	v := binary.LittleEndian.AppendUint32(env.Sized(denseHeader+d.size*n), uint32(n))
	for number := range strings.SplitSeq(list, ",") {
		element := parseElement(d.name, text, number)
		if d.size == 4 {
			v = binary.LittleEndian.AppendUint32(v, math.Float32bits(element))
		} else if half, ok := toHalf(element); ok {
			v = binary.LittleEndian.AppendUint16(v, half)
		} else {
			panic(outOfRange(d.name, number))
		}
	}
	return fit(env.Keep(v), n, modifier)
}

func outOfRange(typeName, number string) *fault.Error {
	return fault.Newf(fault.OutOfRange, `"%s" is out of range for type %s`, strings.Trim(number, numtext.Spaces), typeName)
}

func parseElement(typeName, text, number string) float32 {
	switch n, err := strconv.ParseFloat(strings.Trim(number, numtext.Spaces), 32); {
	case errors.Is(err, strconv.ErrRange):
		panic(outOfRange(typeName, number))
	case err != nil:
		panic(numtext.Invalid(typeName, text))
	case math.IsNaN(n):
		panic(fault.Newf(dataException, "NaN not allowed in %s", typeName))
	case math.IsInf(n, 0):
		panic(fault.Newf(dataException, "infinite value not allowed in %s", typeName))
	default:
		return float32(n)
	}
}

func (d dense) append(env *eval.Env, dst []byte, v string) []byte {
	for i, before := 0, byte('['); i < count(v); i, before = i+1, ',' {
		dst = arith.Float4Type.Append(env, append(dst, before), d.at(v, i))
	}
	return append(dst, ']')
}

func (d dense) receive(env *eval.Env, field string, modifier int32) string {
	in := stored.Wire(field)
	header := in.Take(denseHeader)
	v := env.Keep(held.Swap(held.Swap(env.Sized(len(field)), header, 2), string(in), d.size))
	if len(v) != len(field) || !d.valid(v) {
		panic(fault.ErrLongField)
	}
	return fit(v, count(v), modifier)
}

func (d dense) compare(a, b string) int {
	for i := range min(count(a), count(b)) {
		if order := cmp.Compare(d.at(a, i), d.at(b, i)); order != 0 {
			return order
		}
	}
	return cmp.Compare(count(a), count(b))
}

func (d dense) hash(v string) (h uint64) {
	for i := range count(v) {
		h = hashing.Combine(h, arith.HashFloat(d.at(v, i)))
	}
	return h
}

// A half-precision float has a sign, five bits of exponent and ten of fraction.
const (
	halfSign, halfInfinity = 0x8000, 0x7c00
	fractionBits           = 10
	leastExponent          = -24 // of the last bit of the smallest numbers
)

func fromHalf(h uint16) float32 {
	scale := max(int(h&halfInfinity>>fractionBits)-1, 0)
	size := float32(math.Ldexp(float64(int(h&^halfSign)-scale<<fractionBits), scale+leastExponent))
	if h&halfSign != 0 {
		return -size
	}
	return size
}

// toHalf rounds to the nearest, and reports whether that is finite.
func toHalf(f float32) (h uint16, ok bool) {
	size := math.Abs(float64(f))
	_, exponent := math.Frexp(max(size, math.SmallestNonzeroFloat32))
	scale := max(exponent-1-fractionBits-leastExponent, 0)
	unsigned := scale<<fractionBits + int(math.RoundToEven(math.Ldexp(size, -scale-leastExponent)))
	return uint16(math.Float32bits(f)>>16)&halfSign | uint16(unsigned), unsigned < halfInfinity
}
