// Package precise computes elementary functions to as many as 100 bits and rounds
// them once. Package math is often off by one in the last bit, and differs
// between processors; C libraries come close to the correctly rounded result.
package precise

import "math"

// pair is the exact sum of two floats, where hi is that sum rounded.
type pair struct{ hi, lo float64 }

var (
	ln2    = pair{0.6931471805599453, 2.3190468138462996e-17}
	halfPi = pair{1.5707963267948966, 6.123233995736766e-17}
)

// turnsPerRadian is 1/(2*pi) in fixed point, whole part first.
var turnsPerRadian = [...]uint64{
	0x0000000000000000, 0x28be60db9391054a, 0x7f09d5f47d4d3770, 0x36d8a5664f10e410, 0x7f9458eaf7aef158,
	0x6dc91b8e909374b8, 0x01924bba82746487, 0x3f877ac72c4a69cf, 0xba208d7d4baed121, 0x3a671c09ad17df90,
	0x4e64758e60d4ce7d, 0x272117e2ef7e4a0e, 0xc7fe25fff7816603, 0xfbcbc462d6829b47, 0xdb4d9fb3c9f2c26d,
	0xd3d18fd9a797fa8b, 0x5d49eeb1faf97c5e, 0xcf41ce7de294a4ba, 0x9afed7ec47e35742, 0x1580cc11bf1edaea,
}

func exact(x float64) pair { return pair{x, 0} }

func sum(a, b float64) pair {
	s := a + b
	part := s - a
	return pair{s, (a - (s - part)) + (b - part)}
}

// normal is sum for an a that is not smaller than b.
func normal(a, b float64) pair {
	s := a + b
	return pair{s, b - (s - a)}
}

func product(a, b float64) pair {
	p := float64(a * b) // the conversion forbids fusing
	return pair{p, math.FMA(a, b, -p)}
}

func (a pair) neg() pair { return pair{-a.hi, -a.lo} }

func (a pair) add(b pair) pair {
	high, low := sum(a.hi, b.hi), sum(a.lo, b.lo)
	high = normal(high.hi, high.lo+low.hi)
	return normal(high.hi, high.lo+low.lo)
}

func (a pair) sub(b pair) pair { return a.add(b.neg()) }

func (a pair) mul(b pair) pair {
	p := product(a.hi, b.hi)
	return normal(p.hi, math.FMA(a.hi, b.lo, math.FMA(a.lo, b.hi, p.lo)))
}

func (a pair) div(b pair) pair {
	q := a.hi / b.hi
	back := product(q, b.hi)
	return normal(q, math.FMA(-q, b.lo, a.hi-back.hi-back.lo+a.lo)/b.hi)
}

func (a pair) sqrt() pair {
	r := exact(math.Sqrt(a.hi))
	if r.hi == 0 {
		return r
	}
	return normal(r.hi, a.sub(r.mul(r)).hi/(2*r.hi))
}

// scaled rounds a positive a * 2^n once, even if the result is subnormal.
func (a pair) scaled(n int) float64 {
	r := math.Ldexp(a.hi, n)
	if r >= 0x1p-1022 {
		return r
	}
	lost := a.hi - math.Ldexp(r, -n)
	if wasTie := math.Abs(lost) == math.Ldexp(1, -1075-n); wasTie && lost*a.lo > 0 {
		r += math.Copysign(math.SmallestNonzeroFloat64, lost)
	}
	return r
}

var inverseFactorials = func() (table [26]pair) {
	table[0] = exact(1)
	for n := 1; n < len(table); n++ {
		table[n] = table[n-1].div(exact(float64(n)))
	}
	return table
}()

// series returns 1/first! + x/(first+step)! + x²/(first+2*step)! and so on, up to last.
func series(x pair, first, last, step int) pair {
	total := inverseFactorials[last]
	for n := last - step; n >= first; n -= step {
		total = total.mul(x).add(inverseFactorials[n])
	}
	return total
}
