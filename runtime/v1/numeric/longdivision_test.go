package numeric

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestLongDivisionIsBigInts(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func() uint128 {
		word := func() uint64 {
			return []uint64{0, 1, math.MaxUint64, 1 << 63, random.Uint64(), random.Uint64()}[random.IntN(6)] >> (random.IntN(2) * random.IntN(64))
		}
		return uint128{word() >> 1, word()}
	}
	for range 100_000 {
		m, factor, divisor := draw(), draw(), draw()
		if divisor == (uint128{}) {
			continue
		}
		if got, want := divisor.highestDigit(), len(divisor.toBig().String())-1; got != want {
			t.Fatalf("the highest digit of %v is %d, not %d", divisor, want, got)
		}
		want := quoRound(newInt().Mul(m.toBig(), factor.toBig()), divisor.toBig())
		if got, ok := m.mulQuoRound(factor, divisor); ok != (want.BitLen() < 128) || ok && got.toBig().Cmp(want) != 0 {
			t.Fatalf("%v * %v / %v: got %v, %t; want %v", m, factor, divisor, got, ok, want)
		}
	}
}
