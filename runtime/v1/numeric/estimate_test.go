package numeric

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/pgspecialize/specialize/runtime/internal/values/precise"
)

// At every scale up to the one where it gives up, an estimate must round as arbitrary precision does.
func TestEstimatesAreCertainOnlyWhenRight(t *testing.T) {
	const precision = 400
	r := rand.New(rand.NewPCG(1, 1))
	for i := range 1500 {
		v := FromScaled(1+r.Int64N(1<<(1+r.IntN(62))), r.Int32N(22))
		switch i % 4 {
		case 1:
			v = Add(one, FromScaled(r.Int64N(1999)-999, 3+r.Int32N(15)))
		case 2:
			v = Mul(Mul(v, v), v)
		}
		small, count := FromScaled(r.Int64N(40e9)-20e9, 9), r.Int64N(21)-10
		for name, c := range map[string]struct {
			estimate precise.Estimate
			real     *big.Float
		}{
			"sqrt":  {v.estimate().Sqrt(), newReal(precision).Sqrt(v.toReal(precision))},
			"ln":    {v.estimate().Ln(), v.realLn(precision)},
			"exp":   {small.estimate().Exp(), realExp(small.toReal(precision))},
			"power": {v.estimate().Ln().Mul(small.estimate()).Exp(), realExp(newReal(precision).Mul(v.realLn(precision), small.toReal(precision)))},
			"whole": {v.estimate().Pow(count), realPower(v.toReal(precision), count)},
		} {
			for scale := range int32(41) {
				if got, certain := fromEstimate(c.estimate, scale); certain && Compare(got, fromReal(c.real, scale)) != 0 {
					t.Fatalf("%s of %s, %s, %d = %s, want %s", name, v, small, count, got, fromReal(c.real, scale))
				}
			}
		}
	}
}

func TestWholeRoot(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		root := big.NewInt(1 + r.Int64N(1<<(1+r.IntN(62))))
		root.Exp(root, big.NewInt(1+r.Int64N(20)), nil)
		n := new(big.Int).Mul(root, root)
		n.Add(n, big.NewInt(r.Int64N(3)-1))
		if got, want := wholeRoot(n), new(big.Int).Sqrt(n); got.Cmp(want) != 0 {
			t.Fatalf("the root of %s is %s, not %s", n, want, got)
		}
	}
}

func TestEverydayPowersAllocateNothing(t *testing.T) {
	price, rate := FromScaled(1234567, 2), FromScaled(10042, 4)
	if allocations := testing.AllocsPerRun(10, func() {
		Sqrt(price)
		Log10(price)
		Exp(Ln(price))
		Power(price, rate)
		Power(price, FromScaled(-2, 0))
		Power(rate, FromScaled(360, 0))
	}); allocations != 0 {
		t.Errorf("%g allocations", allocations)
	}
}
