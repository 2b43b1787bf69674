package accum

import (
	"math"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/v1/arith"
)

var errOverflow = &fault.Error{Code: fault.OutOfRange, Message: "value out of range: overflow"}

// Moments is the state of a float average or variance, by the method of Youngs
// and Cramer. Conversions to float64 keep products from being fused with sums.
type Moments struct {
	n, sum float64
	spread float64 // the sum of squared distances from the mean
}

// Add adds one value.
func (m *Moments) Add(x float64) {
	spread := x - x // NaN unless x is finite
	if n := m.n + 1; m.n > 0 {
		distance := float64(x*n) - (m.sum + x)
		spread = m.spread + distance*distance/(n*m.n)
	}
	m.advance(x, spread)
}

// advance counts and sums x, and takes the spread that includes it.
func (m *Moments) advance(x, spread float64) {
	n, sum := m.n+1, m.sum+x
	if spread > math.MaxFloat64 || math.Abs(sum) > math.MaxFloat64 {
		if !math.IsInf(m.sum, 0) && !math.IsInf(x, 0) {
			panic(errOverflow)
		}
		spread = math.NaN()
	}
	*m = Moments{n, sum, spread}
}

// Merge adds another state. One with a single value rounds as Add does.
func (m *Moments) Merge(src *Moments) {
	switch {
	case m.n == 0:
		*m = *src
	case src.n == 1:
		m.Add(src.sum)
	case src.n > 1:
		n, distance := m.n+src.n, m.Mean()-src.Mean()
		*m = Moments{n, arith.AddFloat8(m.sum, src.sum), m.spread + src.spread + m.n*src.n*distance*distance/n}
		if math.IsInf(m.spread, 0) {
			panic(errOverflow)
		}
	}
}

// Count returns the number of values.
func (m *Moments) Count() int64 { return int64(m.n) }

// Mean returns the average of one or more values.
func (m *Moments) Mean() float64 { return m.sum / m.n }

// Variance returns that of a population of one or more values, or of a sample
// of two or more. With root it returns the standard deviation.
func (m *Moments) Variance(sample, root bool) float64 {
	freedom := m.n
	if sample {
		freedom--
	}
	if root {
		return math.Sqrt(m.spread / freedom)
	}
	return m.spread / freedom
}
