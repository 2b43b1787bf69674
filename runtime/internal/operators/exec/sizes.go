package exec

import (
	"fmt"
	"math"
	"math/bits"
	"runtime"

	"github.com/pgspecialize/specialize/runtime/internal/base/memory"
	"github.com/pgspecialize/specialize/runtime/internal/options"
	"github.com/pgspecialize/specialize/runtime/internal/table/heap"
)

const (
	kB = 1 << 10
	mB = 1 << 20

	// workerMinimum is the least that a worker needs for each operator.
	workerMinimum = 256 * kB
	// blocksPerShare leaves room for a block in each of 256 partitions and as
	// much again, and keeps any one block a small step towards the limit.
	blocksPerShare = 512
	// leastBlocksPerShare bounds a block size that is asked for.
	leastBlocksPerShare = 64
)

// Sizes is how a query divides its budget.
type Sizes struct {
	Budget     int64
	Workers    int
	ScanBuffer int // for each worker
	Ring       int // for each worker of each gather
	Operators  int // for all aggregates, sorts and joins
	Block      int
}

func chooseSizes(needs *Needs, set options.Set) (Sizes, error) {
	if set.Workers < 0 {
		return Sizes{}, fmt.Errorf("--workers must be at least 1, not %d", set.Workers)
	}
	s := Sizes{Budget: set.Memory}
	if s.Budget == 0 {
		s.Budget = memory.DefaultLimit()
	}
	budget, operators := int(s.Budget), max(needs.Operators, 1)
	if minimum := operators * workerMinimum; budget < minimum {
		return Sizes{}, fmt.Errorf("a memory budget of %s is too small for this query: the minimum is %dkB",
			memory.Size(budget), minimum/kB)
	}
	s.Workers = chooseWorkers(set.Workers, budget/(operators*workerMinimum))
	rings := max(needs.Gathers, 1) * s.Workers
	s.ScanBuffer = powerOfTwo(budget/16/s.Workers, 32*kB, 512*kB)
	s.Ring = powerOfTwo(budget/32/rings, kB, mB)
	// An eighth is kept back for what cannot spill: long rows, and sources' indexes.
	s.Operators = budget - budget/8 - s.Workers*(s.ScanBuffer+heap.Slack) - rings*s.Ring
	share := s.Operators / operators / s.Workers
	s.Block = powerOfTwo(share/blocksPerShare, 4*kB, 32*kB)
	if needs.BlockSize > 0 {
		s.Block = powerOfTwo(min(needs.BlockSize, share/leastBlocksPerShare), 4*kB, memory.MaxBlockSize)
	}
	return s, nil
}

// chooseWorkers is given the most that the budget can hold. By default workers
// grow with the root of that, so that a larger budget gives each of them more.
func chooseWorkers(requested, most int) int {
	if requested > 0 {
		return min(requested, most)
	}
	return min(runtime.GOMAXPROCS(0), most, int(math.Ceil(math.Sqrt(float64(2*most)))))
}

// powerOfTwo rounds n down to one, within bounds.
func powerOfTwo(n, least, most int) int {
	return 1 << (bits.Len(uint(min(max(n, least), most))) - 1)
}
