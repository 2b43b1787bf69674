package bytea

import (
	"encoding/binary"
	"unsafe"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// FromInt is the cast of an integer, whose most significant byte comes first.
func FromInt[T int16 | int32 | int64](env *eval.Env, n T) string {
	const widest = 8
	return env.Keep(binary.BigEndian.AppendUint64(env.Buffer(), uint64(n)))[widest-unsafe.Sizeof(n):]
}

// ToInt2 is the cast to smallint.
func ToInt2(v string) int16 { return int16(toInt(v, 2, "smallint")) }

// ToInt4 is the cast to integer.
func ToInt4(v string) int32 { return int32(toInt(v, 4, "integer")) }

// ToInt8 is the cast to bigint.
func ToInt8(v string) int64 { return toInt(v, 8, "bigint") }

func toInt(v string, size int, typeName string) (n int64) {
	if len(v) > size {
		panic(fault.Newf(fault.OutOfRange, "%s out of range", typeName))
	}
	for i := range len(v) {
		n = n<<8 | int64(v[i])
	}
	return n
}
