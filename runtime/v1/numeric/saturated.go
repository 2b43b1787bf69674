package numeric

import "math"

// Saturated returns v * 10^scale, truncated, or the nearest int64 if it does
// not fit. It never reverses the order of Compare, so NaN gives the greatest.
func Saturated(v Value, scale int32) int64 {
	if v = TruncTo(v, scale); v.isNarrow() {
		return int64(v.lo)
	}
	if v.hi < 0 {
		return math.MinInt64
	}
	return math.MaxInt64
}
