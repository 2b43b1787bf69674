package arith

import (
	"math"
	"math/bits"
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/values/numtext"
)

// errIntRange is indexed by a quarter of the type's size.
var errIntRange = [...]fault.Error{
	{Code: fault.OutOfRange, Message: "smallint out of range"},
	{Code: fault.OutOfRange, Message: "integer out of range"},
	{Code: fault.OutOfRange, Message: "bigint out of range"},
}

var (
	errInt2Range = &errIntRange[0]
	errInt4Range = &errIntRange[1]
	errInt8Range = &errIntRange[2]
	errOIDRange  = &fault.Error{Code: fault.OutOfRange, Message: "OID out of range"}
)

// ToInt2 is the cast from a wider integer to smallint.
func ToInt2[T int32 | int64](v T) int16 {
	if T(int16(v)) != v {
		panic(errInt2Range)
	}
	return int16(v)
}

// ToInt4 is the cast from bigint to integer.
func ToInt4(v int64) int32 {
	if int64(int32(v)) != v {
		panic(errInt4Range)
	}
	return int32(v)
}

// WrapOID is the cast from smallint or integer to oid, where negative values wrap.
func WrapOID[T int16 | int32](v T) uint32 { return uint32(v) }

// OIDToInt4 is the cast from oid to integer, which keeps the bits.
func OIDToInt4(v uint32) int32 { return int32(v) }

// ToOID is the cast from bigint to oid.
func ToOID(v int64) uint32 {
	if uint64(v) > math.MaxUint32 {
		panic(errOIDRange)
	}
	return uint32(v)
}

// AddInt2 is smallint + smallint.
func AddInt2(a, b int16) int16 { return ToInt2(int32(a) + int32(b)) }

// SubInt2 is smallint - smallint.
func SubInt2(a, b int16) int16 { return ToInt2(int32(a) - int32(b)) }

// MulInt2 is smallint * smallint.
func MulInt2(a, b int16) int16 { return ToInt2(int32(a) * int32(b)) }

// AddInt4 is integer + integer.
func AddInt4(a, b int32) int32 { return ToInt4(int64(a) + int64(b)) }

// SubInt4 is integer - integer.
func SubInt4(a, b int32) int32 { return ToInt4(int64(a) - int64(b)) }

// MulInt4 is integer * integer.
func MulInt4(a, b int32) int32 { return ToInt4(int64(a) * int64(b)) }

// AddInt8 is bigint + bigint.
func AddInt8(a, b int64) int64 {
	sum := a + b
	if (a^sum)&(b^sum) < 0 {
		panic(errInt8Range)
	}
	return sum
}

// SubInt8 is bigint - bigint.
func SubInt8(a, b int64) int64 {
	difference := a - b
	if (a^b)&(a^difference) < 0 {
		panic(errInt8Range)
	}
	return difference
}

// MulInt8 is bigint * bigint.
func MulInt8(a, b int64) int64 {
	hi, lo := bits.Mul64(uint64(a), uint64(b))
	if int64(hi)-(a>>63&b)-(b>>63&a) != int64(lo)>>63 {
		panic(errInt8Range)
	}
	return int64(lo)
}

// Div is integer division, towards zero.
func Div[T Int](a, b T) T {
	if b == 0 {
		panic(numtext.ErrDivisionByZero)
	}
	quotient := a / b
	if a&b&quotient < 0 { // only the lowest value over -1
		panic(&errIntRange[unsafe.Sizeof(a)/4])
	}
	return quotient
}

// Mod is the remainder of Div.
func Mod[T Int](a, b T) T {
	if b == 0 {
		panic(numtext.ErrDivisionByZero)
	}
	return a % b
}

// Neg is an integer's unary minus.
func Neg[T Int](v T) T {
	if v&-v < 0 {
		panic(&errIntRange[unsafe.Sizeof(v)/4])
	}
	return -v
}

// Abs is an integer's absolute value.
func Abs[T Int](v T) T {
	if v < 0 {
		return Neg(v)
	}
	return v
}

// GCD is the greatest common divisor.
func GCD[T Int](a, b T) T {
	for b != 0 {
		a, b = b, a%b
	}
	return Abs(a)
}

// LCM is the least common multiple.
func LCM[T Int](a, b T) T {
	if a == 0 || b == 0 {
		return 0
	}
	a /= GCD(a, b)
	if a*b/b != a {
		panic(&errIntRange[unsafe.Sizeof(a)/4])
	}
	return Abs(a * b)
}

// And is the & operator.
func And[T Int](a, b T) T { return a & b }

// Or is the | operator.
func Or[T Int](a, b T) T { return a | b }

// Xor is the # operator.
func Xor[T Int](a, b T) T { return a ^ b }

// Not is the ~ operator.
func Not[T Int](v T) T { return ^v }

// ShiftLeft is the << operator.
func ShiftLeft[T Int](v T, count int32) T { return v << (count & shiftMask(unsafe.Sizeof(v))) }

// ShiftRight is the >> operator.
func ShiftRight[T Int](v T, count int32) T { return v >> (count & shiftMask(unsafe.Sizeof(v))) }

// shiftMask wraps a count as the server's processor does, where smallint shifts as integer.
func shiftMask(size uintptr) int32 { return int32(max(size, 4))*8 - 1 }
