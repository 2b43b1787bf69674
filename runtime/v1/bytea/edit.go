package bytea

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// TrimLeft is ltrim.
func TrimLeft(v, set string) string {
	for v != "" && strings.IndexByte(set, v[0]) >= 0 {
		v = v[1:]
	}
	return v
}

// TrimRight is rtrim.
func TrimRight(v, set string) string {
	for v != "" && strings.IndexByte(set, v[len(v)-1]) >= 0 {
		v = v[:len(v)-1]
	}
	return v
}

// Trim is btrim.
func Trim(v, set string) string { return TrimLeft(TrimRight(v, set), set) }

// Overlay is overlay(v PLACING part FROM start).
func Overlay(env *eval.Env, v, part string, start int32) string {
	return OverlayFor(env, v, part, start, Length(part))
}

// OverlayFor is overlay(v PLACING part FROM start FOR count).
func OverlayFor(env *eval.Env, v, part string, start, count int32) string {
	if start <= 0 {
		panic(fault.Newf("22011", "negative substring length not allowed"))
	}
	before, after := Substring(v, 1, start-1), SubstringFrom(v, arith.AddInt4(start, count))
	return env.Keep(append(append(append(env.Sized(len(before)+len(part)+len(after)), before...), part...), after...))
}

// Reverse is reverse.
func Reverse(env *eval.Env, v string) string {
	b := append(env.Sized(len(v)), v...)
	slices.Reverse(b)
	return env.Keep(b)
}

func checkIndex(index int64, count int) {
	if index < 0 || index >= int64(count) {
		panic(fault.Newf("2202E", "index %d out of valid range, 0..%d", index, count-1))
	}
}

// SetByte is set_byte.
func SetByte(env *eval.Env, v string, index, value int32) string {
	checkIndex(int64(index), len(v))
	b := append(env.Sized(len(v)), v...)
	b[index] = byte(value)
	return env.Keep(b)
}

// GetBit is get_bit, which counts from the low end of each byte.
func GetBit(v string, index int64) int32 {
	checkIndex(index, 8*len(v))
	return int32(v[index/8] >> (index % 8) & 1)
}

// SetBit is set_bit.
func SetBit(env *eval.Env, v string, index int64, bit int32) string {
	old := GetBit(v, index)
	if bit != 0 && bit != 1 {
		panic(fault.Newf(fault.InvalidParameter, "new bit must be 0 or 1"))
	}
	return SetByte(env, v, int32(index/8), int32(v[index/8])^(old^bit)<<(index%8))
}

// CountBits is bit_count.
func CountBits(v string) (count int64) {
	for i := range len(v) {
		count += int64(bits.OnesCount8(v[i]))
	}
	return count
}
