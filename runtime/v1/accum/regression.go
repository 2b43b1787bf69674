package accum

import "math"

// Regression is the state of the aggregates that relate two floats, y and x.
type Regression struct {
	x, y     Moments
	products float64 // the sum of the products of their distances from their means
}

// Add adds one pair.
func (r *Regression) Add(y, x float64) {
	products := (x - x) + (y - y) // NaN unless both are finite
	if before := r.x.n; before > 0 {
		n := before + 1
		dx, dy, scale := float64(x*n)-(r.x.sum+x), float64(y*n)-(r.y.sum+y), 1/(n*before)
		wereFinite := !math.IsInf(r.x.sum, 0) && !math.IsInf(r.y.sum, 0)
		r.x.addScaled(x, dx, scale)
		r.y.addScaled(y, dy, scale)
		products = r.products + float64(dx*dy*scale)
		if math.IsInf(products, 0) {
			if wereFinite && !math.IsInf(x, 0) && !math.IsInf(y, 0) {
				panic(errOverflow)
			}
			products = math.NaN()
		}
	} else {
		r.x.Add(x)
		r.y.Add(y)
	}
	r.products = products
}

// addScaled is Add as it rounds for a pair, where the server multiplies by a reciprocal.
func (m *Moments) addScaled(v, distance, scale float64) {
	m.advance(v, m.spread+float64(distance*distance*scale))
}

// Merge adds another state. One with a single pair rounds as Add does.
func (r *Regression) Merge(src *Regression) {
	switch n, m := r.x.n, src.x.n; {
	case n == 0:
		*r = *src
	case m == 1:
		r.Add(src.y.sum, src.x.sum)
	case m > 1:
		r.products = r.products + src.products + n*m*(r.x.Mean()-src.x.Mean())*(r.y.Mean()-src.y.Mean())/(n+m)
		if math.IsInf(r.products, 0) {
			panic(errOverflow)
		}
		r.x.Merge(&src.x)
		r.y.Merge(&src.y)
	}
}

// Count returns the number of pairs.
func (r *Regression) Count() int64 { return r.x.Count() }

// Distinguished is 2 unless x is known never to vary, or with both, either of x and y. Then no line fits, and it is 0.
func (r *Regression) Distinguished(both bool) int64 {
	if r.x.spread == 0 || both && r.y.spread == 0 {
		return 0
	}
	return 2
}

// MeanX is regr_avgx.
func (r *Regression) MeanX() float64 { return r.x.Mean() }

// MeanY is regr_avgy.
func (r *Regression) MeanY() float64 { return r.y.Mean() }

// SquaresX is regr_sxx.
func (r *Regression) SquaresX() float64 { return r.x.spread }

// SquaresY is regr_syy.
func (r *Regression) SquaresY() float64 { return r.y.spread }

// Products is regr_sxy.
func (r *Regression) Products() float64 { return r.products }

// Covariance returns that of a population, or of a sample.
func (r *Regression) Covariance(sample bool) float64 {
	if sample {
		return r.products / (r.x.n - 1)
	}
	return r.products / r.x.n
}

// Correlation is corr.
func (r *Regression) Correlation() float64 { return r.products / math.Sqrt(r.x.spread*r.y.spread) }

// Determination is regr_r2. A level line fits perfectly.
func (r *Regression) Determination() float64 {
	if r.y.spread == 0 {
		return 1
	}
	return r.products * r.products / (r.x.spread * r.y.spread)
}

// Slope is regr_slope.
func (r *Regression) Slope() float64 { return r.products / r.x.spread }

// Intercept is regr_intercept.
func (r *Regression) Intercept() float64 { return (r.y.sum - r.x.sum*r.products/r.x.spread) / r.x.n }
