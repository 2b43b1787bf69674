package accum

import (
	"math"
	"strconv"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
)

// ContRank returns the positions, from 0, of the two among n sorted values that
// percentile_cont lies between, and the weight of the upper one.
func ContRank(fraction float64, n int64) (lower, upper int64, weight float64) {
	checkFraction(fraction)
	position := float64(fraction * float64(n-1))
	floor := math.Floor(position)
	return int64(floor), int64(math.Ceil(position)), position - floor
}

// DiscRank returns the position, from 0, of percentile_disc among n sorted values.
func DiscRank(fraction float64, n int64) int64 {
	checkFraction(fraction)
	return max(int64(math.Ceil(fraction*float64(n)))-1, 0)
}

// Lerp returns percentile_cont from the values at the positions of ContRank.
func Lerp(lo, hi, weight float64) float64 {
	if weight == 0 {
		return lo // even if it is infinite
	}
	return lo + float64(weight*(hi-lo))
}

func checkFraction(fraction float64) {
	if !(fraction >= 0 && fraction <= 1) {
		panic(fractionError(fraction))
	}
}

func fractionError(fraction float64) *fault.Error {
	text := strings.TrimPrefix(strconv.FormatFloat(fraction, 'g', 6, 64), "+")
	return fault.Newf(fault.OutOfRange, "percentile value %s is not between 0 and 1", strings.Replace(text, "Inf", "Infinity", 1))
}
