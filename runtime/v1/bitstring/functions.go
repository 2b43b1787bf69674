package bitstring

import (
	"bytes"
	"math"
	"math/bits"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// And is a & b.
func And(env *eval.Env, a, b string) string {
	return combine(env, "AND", a, b, func(x, y byte) byte { return x & y })
}

// Or is a | b.
func Or(env *eval.Env, a, b string) string {
	return combine(env, "OR", a, b, func(x, y byte) byte { return x | y })
}

// Xor is a # b.
func Xor(env *eval.Env, a, b string) string {
	return combine(env, "XOR", a, b, func(x, y byte) byte { return x ^ y })
}

func combine(env *eval.Env, verb, a, b string, op func(x, y byte) byte) string {
	if Length(a) != Length(b) {
		panic(fault.Newf(lengthMismatch, "cannot %s bit strings of different sizes", verb))
	}
	return fromBytes(env, size(a), func(i int) byte { return op(a[headerSize+i], b[headerSize+i]) })
}

// Not is ~v.
func Not(env *eval.Env, v string) string {
	return fromBytes(env, size(v), func(i int) byte { return ^v[headerSize+i] })
}

// ShiftLeft is v << n.
func ShiftLeft(env *eval.Env, v string, n int32) string { return window(env, v, int(n), size(v)) }

// ShiftRight is v >> n.
func ShiftRight(env *eval.Env, v string, n int32) string { return window(env, v, -int(n), size(v)) }

// Concat is a || b.
func Concat(env *eval.Env, a, b string) string {
	return build(env, size(a)+size(b), func(i int) byte {
		if i < size(a) {
			return bitAt(a, i)
		}
		return bitAt(b, i-size(a))
	})
}

// OctetLength is octet_length.
func OctetLength(v string) int32 { return int32(len(v) - headerSize) }

// Count is bit_count.
func Count(v string) (n int64) {
	for _, b := range []byte(v[headerSize:]) {
		n += int64(bits.OnesCount8(b))
	}
	return n
}

// Substring is substring.
func Substring(env *eval.Env, v string, start, count int32) string {
	skip, take := chars.Span(start, count)
	return window(env, v, skip, max(min(take, size(v)-skip), 0))
}

// SubstringFrom is substring without a count.
func SubstringFrom(env *eval.Env, v string, start int32) string {
	return Substring(env, v, max(start, 1), Length(v))
}

// Position is position.
func Position(v, part string) int32 {
	if Length(v) == 0 {
		return 0
	}
	return int32(bytes.Index(appendDigits(nil, v), appendDigits(nil, part)) + 1)
}

// Overlay is overlay without a count.
func Overlay(env *eval.Env, v, part string, start int32) string {
	return OverlayFor(env, v, part, start, Length(part))
}

// OverlayFor is overlay.
func OverlayFor(env *eval.Env, v, part string, start, count int32) string {
	before := Substring(env, v, 1, max(start, 0)-1)
	if int64(start)+int64(count) > math.MaxInt32 {
		panic(fault.Newf(fault.OutOfRange, "integer out of range"))
	}
	return Concat(env, Concat(env, before, part), SubstringFrom(env, v, start+count))
}

// Get is get_bit.
func Get(v string, index int32) int32 {
	if index < 0 || index >= Length(v) {
		panic(fault.Newf("2202E", "bit index %d out of valid range (0..%d)", index, Length(v)-1))
	}
	return int32(bitAt(v, int(index)))
}

// Set is set_bit.
func Set(env *eval.Env, v string, index, bit int32) string {
	if Get(v, index) == bit {
		return v
	}
	if bit != 0 && bit != 1 {
		panic(fault.Newf(fault.InvalidParameter, "new bit must be 0 or 1"))
	}
	changed := append(env.Sized(len(v)), v...)
	changed[headerSize+index/8] ^= 0x80 >> (index % 8)
	return env.Keep(changed)
}

// FromInt is the cast of an integer to bit(n), which keeps its last bits.
func FromInt[T int32 | int64](env *eval.Env, v T, n int32) string {
	return build(env, int(n), func(i int) byte { return byte(v>>(int(n)-1-i)) & 1 })
}

// LastBit is the cast of an integer to bit.
func LastBit[T int32 | int64](env *eval.Env, v T) string { return FromInt(env, v, 1) }

// ToInt4 is the cast to integer.
func ToInt4(v string) int32 { return int32(toInt(v, 32, "integer")) }

// ToInt8 is the cast to bigint.
func ToInt8(v string) int64 { return toInt(v, 64, "bigint") }

func toInt(v string, width int, typeName string) (n int64) {
	if size(v) > width {
		panic(fault.Newf(fault.OutOfRange, "%s out of range", typeName))
	}
	for i := range size(v) {
		n = n<<1 | int64(bitAt(v, i))
	}
	return n
}
