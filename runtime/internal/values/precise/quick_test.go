package precise

import (
	"math"
	"math/rand/v2"
	"testing"
)

const samples = 50_000

// signed draws floats of sizes from 2^least to 2^most.
func signed(r *rand.Rand, least, most int) float64 {
	return math.Ldexp(math.Copysign(1+r.Float64(), r.NormFloat64()), least+r.IntN(most-least))
}

// The tests of package arith compare the results with a server's. These show that
// the first attempts keep well within the errors that they admit to.

func checkMargin(t *testing.T, name string, x float64, attempt pair, margin float64, full pair) {
	t.Helper()
	if off := math.Abs(attempt.sub(full).hi); !(off <= margin/2) {
		t.Fatalf("%s(%x) is off by %g, with a margin of %g", name, x, off, margin)
	}
}

func TestQuickLogKeepsItsMargin(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range samples {
		for _, x := range []float64{math.Abs(signed(r, -1074, 1023)), math.Abs(signed(r, -2, 2)), 1 + signed(r, -52, -5), 1 + signed(r, -10, -7)} {
			attempt := quickLog(x)
			checkMargin(t, "log", x, attempt, math.Abs(attempt.hi)*quickLogError, log(x))
		}
	}
}

func TestQuickTrigKeepsItsMargin(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range samples {
		for _, x := range []float64{signed(r, -40, 41), signed(r, -9, 3), float64(1+r.IntN(1e6)) * (math.Pi / 2)} {
			x = math.Abs(x)
			quarters, angle := reduce(x)
			sin, cos := sine(quarters, angle), sine(quarters+1, angle)
			attempt, margin := inSteps(x).sin()
			checkMargin(t, "sin", x, attempt, margin, sin)
			attempt, margin = inSteps(-x).cos()
			checkMargin(t, "cos", -x, attempt, margin, cos)
			attempt, margin = inSteps(x).tan()
			checkMargin(t, "tan", x, attempt, margin, sin.div(cos))
		}
	}
}

func TestFirstAttemptsRoundAsFullPrecisionDoes(t *testing.T) {
	r, uncertain := rand.New(rand.NewPCG(1, 3)), 0
	for range samples {
		x, base := signed(r, -20, 9), math.Abs(signed(r, -4, 4))
		if got, certain := quickExp(exact(x), 0); !certain {
			uncertain++
		} else if want := exp(exact(x)); got != want {
			t.Fatalf("exp(%x) = %x, want %x", x, got, want)
		}
		if got, want := Pow(base, x/4), exp(log(base).mul(exact(x/4))); got != want {
			t.Fatalf("pow(%x, %x) = %x, want %x", base, x/4, got, want)
		}
		guess := math.Atan2(base, x)
		quarters, angle := reduce(guess)
		if got, want := Atan2(base, x), guess+angleLeft(exact(base), exact(x), sine(quarters, angle), sine(quarters+1, angle)); got != want {
			t.Fatalf("atan2(%x, %x) = %x, want %x", base, x, got, want)
		}
	}
	if uncertain > samples/1000 {
		t.Errorf("%d of %d first attempts at exp were uncertain", uncertain, samples)
	}
}
