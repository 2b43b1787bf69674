package engine

import (
	"math"
	"reflect"
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/base/hashing"
	"github.com/pgspecialize/specialize/runtime/internal/operators/record"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
)

// The fields of generated records.
type (
	// Header starts a record that has Text or Numeric fields.
	Header = record.Header
	// Text is a string field.
	Text = record.Text
	// Numeric is a numeric field.
	Numeric = record.Numeric
	// Blob is a field of a group whose bytes can change.
	Blob = record.Blob
	// Blobs holds the bytes of a table's blobs.
	Blobs = record.Blobs
)

// Begin readies a new record that starts with a Header for Put.
func Begin[R any](r *R) { record.Begin(r) }

// WideForm returns the bytes that a numeric field needs after its record: mostly none.
func WideForm(env *eval.Env, v numeric.Value) string { return record.WideForm(env, v) }

func layoutOf[R any]() record.Layout { return record.LayoutOf(reflect.TypeFor[R]()) }

// SizeOf returns the size of a record with extra bytes of variable-length fields.
func SizeOf[R any](extra int) int {
	var r *R
	return (max(int(unsafe.Sizeof(*r))+extra, 1) + 7) &^ 7
}

// New returns the zero record in the room that an operator has given for it.
func New[R any](room unsafe.Pointer) *R {
	var zero R
	*(*R)(room) = zero
	return (*R)(room)
}

// retyped converts between function types that differ only in what their
// pointers point to, which spares every record a call through an adapter.
func retyped[To, From any](f From) To { return *(*To)(unsafe.Pointer(&f)) }

type visitor = func(unsafe.Pointer)

// HashWord hashes one integer.
func HashWord(v uint64) uint64 { return hashing.Word(v) }

// HashString hashes the bytes of s.
func HashString(s string) uint64 { return hashing.String(s) }

// HashPair hashes an earlier hash and a further hash or integer.
func HashPair(h, v uint64) uint64 { return hashing.Combine(h, v) }

// Bit returns 1 for true and 0 for false.
func Bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// Both is a && b with no branch on a.
func Both(a, b bool) bool { return Bit(a)&Bit(b) != 0 }

// IntPrefix and the other prefixes map values to integers in the same order,
// for sorting. Values that differ may get equal ones.
func IntPrefix(v int64) uint64 { return uint64(v) ^ 1<<63 }

// FloatPrefix puts NaN last, and the two zeros together.
func FloatPrefix(v float64) uint64 {
	switch {
	case math.IsNaN(v):
		return math.MaxUint64
	case v < 0:
		return ^math.Float64bits(v)
	}
	return math.Float64bits(v) | 1<<63
}

// StringPrefix is the first eight bytes.
func StringPrefix(s string) uint64 {
	var prefix uint64
	for i := range min(len(s), 8) {
		prefix |= uint64(s[i]) << (56 - 8*i)
	}
	return prefix
}

// NumericPrefix is the value in ten-thousandths, as far as that fits.
func NumericPrefix(v numeric.Value) uint64 {
	switch hi, lo, _, ok := numeric.Wide(numeric.TruncTo(v, 4)); {
	case ok && hi == int64(lo)>>63:
		return IntPrefix(int64(lo))
	case v.Sign() < 0:
		return 0
	}
	return math.MaxUint64 // NaN too
}
