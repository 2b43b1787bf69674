package hashing

import (
	"math"
	"math/bits"
)

const sketchBits = 9 // about 5% error

// Sketch is a HyperLogLog of hashes. It reads their top bits, since the hashes
// of one partition share their low ones. Partitioning spreads distinct keys
// evenly however skewed the rows are, so one sketch sizes every partition.
type Sketch [1 << sketchBits]uint8

// Add counts a hash.
func (s *Sketch) Add(hash uint64) {
	// The top bits of consecutive keys' hashes are too evenly spread for the estimator.
	hash = (hash ^ hash>>32) * 0xd6e8feb86659fd93
	register := &s[hash>>(64-sketchBits)]
	if rank := uint8(bits.LeadingZeros64(hash<<sketchBits|1) + 1); rank > *register {
		*register = rank
	}
}

// Union adds the hashes of another sketch.
func (s *Sketch) Union(other *Sketch) {
	for i, rank := range other {
		s[i] = max(s[i], rank)
	}
}

// Estimate returns about how many different hashes there were.
func (s *Sketch) Estimate() int {
	const m = float64(len(s))
	var sum, empty float64
	for _, rank := range s {
		sum += math.Ldexp(1, -int(rank))
		if rank == 0 {
			empty++
		}
	}
	estimate := 0.7213 / (1 + 1.079/m) * m * m / sum
	if estimate < 2.5*m && empty > 0 {
		estimate = m * math.Log(m/empty)
	}
	return int(estimate)
}
