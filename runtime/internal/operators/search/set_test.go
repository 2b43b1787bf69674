package search

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/pgspecialize/specialize/runtime/v1/arith"
	"github.com/pgspecialize/specialize/runtime/v1/codec"
	"github.com/pgspecialize/specialize/runtime/v1/datetime"
	"github.com/pgspecialize/specialize/runtime/v1/numeric"
	"github.com/pgspecialize/specialize/runtime/v1/text"
)

var methods = []string{Linear: "linear", Binary: "binary", Hashed: "hashed"}

func setOf[T any](typ *codec.Type[T], method int, values []T) *Set[T] {
	s := NewSet(typ, Method(method))
	for _, v := range values {
		s.Add(v, false)
	}
	s.Seal()
	return s
}

func checkType[T any](t *testing.T, typ *codec.Type[T], value func(n int) T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, size := range []int{0, 1, 2, 7, 8, 150} {
		values := make([]T, size)
		for i := range values {
			values[i] = value(random.IntN(200) - 100)
		}
		for method, name := range methods {
			s := setOf(typ, method, values)
			for n := -100; n < 100; n++ {
				want := slices.ContainsFunc(values, func(v T) bool { return typ.Compare(v, value(n)) == 0 })
				if s.Contains(value(n)) != want {
					t.Errorf("%s search of %d %s values: %v is not %v", name, size, typ.Name, value(n), want)
				}
			}
		}
	}
}

func TestContains(t *testing.T) {
	spaced := func(n int) string { return strconv.Itoa(n/3) + strings.Repeat(" ", n&1) }
	checkType(t, arith.Int2Type, func(n int) int16 { return int16(n) })
	checkType(t, arith.Int8Type, func(n int) int64 { return int64(n) << 40 })
	checkType(t, arith.OIDType, func(n int) uint32 { return uint32(n) })
	checkType(t, datetime.DateType, func(n int) datetime.Date { return datetime.Date(n) })
	checkType(t, arith.Float8Type, func(n int) float64 { return math.Sqrt(float64(n)) })
	checkType(t, numeric.Type, func(n int) numeric.Value { return numeric.FromScaled(int64(n/2*10), int32(n&1)) })
	checkType(t, text.Type, spaced)
	checkType(t, text.BpcharType, spaced)
}

func TestNullIsNoMember(t *testing.T) {
	s := NewSet(arith.Int4Type, Hashed)
	s.Add(0, true)
	s.Seal()
	if s.Contains(0) || !s.HasNull() || setOf(arith.Int4Type, 0, []int32{0}).HasNull() {
		t.Error("NULL was taken for zero")
	}
}

// benchmarkType searches in no learnable order, and finds one value in four.
func benchmarkType[T any](b *testing.B, typ *codec.Type[T], value func(n int) T) {
	for size := 1; size <= 1024; size *= 2 {
		random := rand.New(rand.NewPCG(1, 2))
		values, wanted := make([]T, size), make([]T, 1<<16)
		for i := range values {
			values[i] = value(4 * i)
		}
		for i := range wanted {
			wanted[i] = value(random.IntN(4 * size))
		}
		for method, name := range methods {
			b.Run(fmt.Sprintf("type=%s/size=%d/search=%s", typ.Name, size, name), func(b *testing.B) {
				s := setOf(typ, method, values)
				for i := 0; b.Loop(); i++ {
					s.Contains(wanted[uint16(i)])
				}
			})
		}
	}
}

func BenchmarkContains(b *testing.B) {
	benchmarkType(b, arith.Int8Type, func(n int) int64 { return int64(n) })
	benchmarkType(b, text.Type, func(n int) string { return "item " + strconv.Itoa(n) })
	benchmarkType(b, numeric.Type, func(n int) numeric.Value { return numeric.FromScaled(int64(n), 2) })
}
